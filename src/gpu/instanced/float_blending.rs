//! The rasteriser rounds every blend to bytes, so a pile of faint shapes stops short of its true colour. A picture with
//! such a pile is blended in a floating-point texture, and copied to its target. Other pictures do not pay for that.

use crate::canvas::Canvas;
use crate::canvas::list::Span;
use crate::canvas::segment::MAX_LISTED_FAINT;
use crate::gpu::resources;
use glam::{UVec2, UVec4, Vec4, uvec2};
use wgpu::TextureFormat::{Rgba16Float, Rgba32Float};

/// Each blend rounds by up to half a level, so this many layers stay within 2.
const MAX_LAYERS_IN_BYTES: i32 = 4;

/// Under this opacity, from 0 to 255, half floats may also stop more than 2 levels short.
const MIN_ALPHA_IN_HALF_FLOATS: u8 = 16;

/// The cells along each side of the grid in which layers are counted.
const CELLS: usize = 128;

/// The format to blend `canvas` in, if bytes will not do.
pub fn float_format(device: &wgpu::Device, canvas: &Canvas) -> Option<wgpu::TextureFormat> {
    let (size, spans) = (canvas.size(), &Vec::from_iter(canvas.list().spans()));
    let transparency = spans.iter().map(|span| span.segment.transparency).max()?;
    let is_full = u8::MAX - transparency < MIN_ALPHA_IN_HALF_FLOATS
        && device.features().contains(wgpu::Features::FLOAT32_BLENDABLE);
    has_pile(size, spans).then_some(if is_full { Rgba32Float } else { Rgba16Float })
}

/// Whether the boxes of faint instances lie too deep anywhere.
fn has_pile(size: UVec2, spans: &[Span<'_>]) -> bool {
    let count = spans.iter().map(|span| span.segment.faint.len()).sum::<usize>();
    if count <= MAX_LAYERS_IN_BYTES as usize || count >= MAX_LISTED_FAINT {
        return count >= MAX_LISTED_FAINT;
    }
    // A box marks its four corners, and a prefix sum then gives each cell's depth.
    let (mut corners, cells_per_pixel) = (vec![[0i32; CELLS + 1]; CELLS + 1], CELLS as f32 / size.as_vec2());
    for Span { segment, placement, .. } in spans {
        for &index in &segment.faint {
            let sides = placement.on_instances()(&segment.instances[index as usize]).bounds()
                * Vec4::from((cells_per_pixel, cells_per_pixel));
            let cells = (sides + Vec4::new(0.0, 0.0, 1.0, 1.0)).as_uvec4().min(UVec4::splat(CELLS as u32));
            for (x, y, change) in
                [(cells.x, cells.y, 1), (cells.z, cells.y, -1), (cells.x, cells.w, -1), (cells.z, cells.w, 1)]
            {
                corners[y as usize][x as usize] += change;
            }
        }
    }
    let mut columns = [0; CELLS + 1];
    corners.iter().any(|row| {
        columns.iter_mut().zip(row).for_each(|(column, change)| *column += change);
        columns.iter().fold((0, 0), |(depth, most), change| (depth + change, most.max(depth + change))).1
            > MAX_LAYERS_IN_BYTES
    })
}

#[derive(Debug)]
pub struct FloatTarget {
    pub view: wgpu::TextureView,
    pub bindings: wgpu::BindGroup,
}

impl FloatTarget {
    pub fn new(
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = resources::texture(device, size.x, size.y, format, usage).create_view(&Default::default());
        Self { bindings: resources::bind_group(device, layout, [wgpu::BindingResource::TextureView(&view)]), view }
    }

    pub fn is(&self, size: UVec2, format: wgpu::TextureFormat) -> bool {
        let texture = self.view.texture();
        (uvec2(texture.width(), texture.height()), texture.format()) == (size, format)
    }
}
