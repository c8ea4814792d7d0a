//! The picture while it is being drawn.

use super::grid::TILE;
use super::sheet::Sheet;
use crate::gpu::resources;
use glam::{UVec2, uvec2};
use wgpu::BufferUsages as Usages;

/// The pixels of background that are copied at a time: few enough to stay in a core's cache.
const SWATCH: usize = 1 << 16;

/// Its memory grows to the largest picture so far, and is then reused.
#[derive(Debug)]
pub struct Sketch {
    size: UVec2,
    /// What the shaders write.
    pub drawn: wgpu::Buffer,
    /// A copy of that for them to read, four pixels to a texel.
    pub below: Sheet,
    swatch: wgpu::Buffer,
    background: u32,
}

impl Sketch {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            size: UVec2::ONE,
            drawn: resources::buffer(
                device,
                Self::bytes(UVec2::ONE),
                Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
            ),
            below: below(device, TILE),
            swatch: resources::buffer(device, 4 * SWATCH as u64, Usages::COPY_SRC | Usages::COPY_DST),
            background: 0,
        }
    }

    /// The room that a picture of `size` takes.
    pub fn bytes(size: UVec2) -> u64 {
        4 * u64::from(padded(size).x) * u64::from(padded(size).y)
    }

    /// Starts a picture of `size`, with every pixel `background`. Copies do that several times faster than a shader.
    pub fn clear(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        size: UVec2,
        background: u32,
    ) {
        self.size = size;
        resources::room(device, &mut self.drawn, Self::bytes(size));
        if std::mem::replace(&mut self.background, background) != background {
            // Commands that were encoded earlier and not yet submitted still read the old one.
            self.swatch = resources::buffer(device, self.swatch.size(), self.swatch.usage());
            queue.write_buffer(&self.swatch, 0, bytemuck::cast_slice(&vec![background; SWATCH]));
        }
        for start in (0..Self::bytes(size)).step_by(4 * SWATCH) {
            let bytes = self.swatch.size().min(Self::bytes(size) - start);
            encoder.copy_buffer_to_buffer(&self.swatch, 0, &self.drawn, start, bytes);
        }
    }

    /// Makes room for all of it in `below`, which only a picture with runs on top of others needs.
    pub fn deepen(&mut self, device: &wgpu::Device) {
        let (texture, wanted) = (self.below.view.texture(), padded(self.size));
        if uvec2(4 * texture.width(), texture.height()).cmplt(wanted).any() {
            self.below = below(device, wanted);
        }
    }

    /// Brings `below` up to date in the box from the `first` tile to the `last`.
    pub fn refresh(&self, encoder: &mut wgpu::CommandEncoder, [first, last]: [UVec2; 2]) {
        let (corner, size) = (first * TILE, (last + 1 - first) * TILE);
        let origin = wgpu::Origin3d { x: corner.x / 4, y: corner.y, z: 0 };
        encoder.copy_buffer_to_texture(
            self.starting_at(corner),
            wgpu::TexelCopyTextureInfo { origin, ..self.below.view.texture().as_image_copy() },
            wgpu::Extent3d { width: size.x / 4, height: size.y, depth_or_array_layers: 1 },
        );
    }

    /// Copies it to `target`, which has its size.
    pub fn show(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
        encoder.copy_buffer_to_texture(self.starting_at(UVec2::ZERO), target.as_image_copy(), target.size());
    }

    fn starting_at(&self, pixel: UVec2) -> wgpu::TexelCopyBufferInfo<'_> {
        let row_bytes = 4 * padded(self.size).x;
        let offset = u64::from(pixel.y) * u64::from(row_bytes) + u64::from(pixel.x) * 4;
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
        wgpu::TexelCopyBufferInfo { buffer: &self.drawn, layout }
    }
}

/// Room for a copy of so many pixels. Its sides are odd, because Mesa compiles every shader again if one of them
/// becomes, or stops being, a power of two.
fn below(device: &wgpu::Device, size: UVec2) -> Sheet {
    Sheet::new(device, (size.x / 4) | 1, size.y | 1, wgpu::TextureFormat::Rgba32Uint)
}

/// A picture's size with whole tiles, and with rows as long as a copy demands.
fn padded(size: UVec2) -> UVec2 {
    uvec2(size.x.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4), size.y.next_multiple_of(TILE.y))
}
