//! One texture that holds the bitmaps of all brushes, packed on shelves.

use super::{Error, resources};
use crate::canvas::brush::Brush;
use crate::canvas::brush::bitmap::Bitmap;
use crate::canvas::list::Span;
use crate::canvas::segment::Segment;
use glam::{UVec2, uvec2};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// The width of an atlas that holds anything, where the adapter allows it.
const WIDTH: u32 = 4096;

#[derive(Debug)]
pub struct Atlas {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// It changes whenever the bitmaps move.
    pub generation: u64,
    /// By the address of each bitmap, which its weak pointer keeps from being used again.
    positions: FxHashMap<usize, (Weak<Bitmap>, UVec2)>,
    /// Where the next bitmap goes, and the bottom of that shelf.
    cursor: UVec2,
    shelf_end: u32,
    /// Each pass that reads the texture holds a clone, until it has run or is dropped.
    pub readers: Arc<()>,
}

impl Atlas {
    pub const BINDINGS: [wgpu::BindingType; 2] = [
        wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ];

    pub fn new(device: &wgpu::Device) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let (view, positions, readers) = (texture(device, UVec2::ONE), Default::default(), Arc::default());
        Self { view, sampler, generation: 0, positions, cursor: UVec2::ZERO, shelf_end: 0, readers }
    }

    /// Makes sure that it holds the bitmaps of `spans`. When it is full, it starts again with only those.
    pub fn add(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, spans: &[Span<'_>]) -> Result<(), Error> {
        let bitmaps = || spans.iter().flat_map(|span| &span.segment.bitmaps).map(|(_, bitmap)| bitmap);
        let (limit, mut size) = (device.limits().max_texture_dimension_2d, self.size());
        let mut is_fresh = false;
        while !bitmaps().all(|bitmap| self.place(queue, bitmap)) {
            let needed = bitmaps().map(|bitmap| bitmap.pixels.len()).sum::<usize>();
            if is_fresh && size == UVec2::splat(limit) {
                return Err(Error::TooManyCorners(needed, (limit as usize).pow(2)));
            }
            // Room for twice as many, so that a pan does not fill it at once.
            size.x = if is_fresh && size.y == limit { 2 * size.x } else { size.x.max(WIDTH) }.min(limit);
            size.y = (size.y << u32::from(is_fresh))
                .max((2 * needed / size.x as usize + 1024).next_power_of_two() as u32)
                .min(limit);
            // Writes through the queue run before commands that were encoded earlier, so those keep the old texture.
            if size != self.size() || Arc::strong_count(&self.readers) > 1 {
                (self.view, self.readers) = (texture(device, size), Arc::default());
            }
            self.positions.clear();
            (self.cursor, self.shelf_end, self.generation, is_fresh) = (UVec2::ZERO, 0, self.generation + 1, true);
        }
        Ok(())
    }

    /// The brush whose data starts at `index` in `segment`, with its bitmap's position filled in if it has one.
    pub fn brush(&self, segment: &Segment, index: usize) -> Brush {
        let mut brush = Brush::read(&segment.data[index..]);
        if let Ok(found) = segment.bitmaps.binary_search_by_key(&index, |&(index, _)| index) {
            let (_, position) = self.positions[&Arc::as_ptr(&segment.bitmaps[found].1).addr()];
            brush.parameters[2..].copy_from_slice(bytemuck::cast_slice(
                &[position.as_vec2(), self.size().as_vec2().recip()].map(<[f32; 2]>::from),
            ));
        }
        brush
    }

    fn size(&self) -> UVec2 {
        uvec2(self.view.texture().width(), self.view.texture().height())
    }

    /// Uploads `bitmap` unless it is here already. False if there is no room.
    fn place(&mut self, queue: &wgpu::Queue, bitmap: &Arc<Bitmap>) -> bool {
        let (address, UVec2 { x: width, y: height }) = (Arc::as_ptr(bitmap).addr(), bitmap.size);
        if self.positions.contains_key(&address) {
            return true;
        }
        let corner = if self.cursor.x + width <= self.size().x { self.cursor } else { uvec2(0, self.shelf_end) };
        if (corner + bitmap.size).cmpgt(self.size()).any() {
            return false;
        }
        (self.cursor, self.shelf_end) = (corner + uvec2(width, 0), self.shelf_end.max(corner.y + height));
        self.positions.insert(address, (Arc::downgrade(bitmap), corner));
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
            bitmap.pixels.as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        true
    }
}

fn texture(device: &wgpu::Device, size: UVec2) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    resources::texture(device, size.x, size.y, wgpu::TextureFormat::Rgba8Unorm, usage).create_view(&Default::default())
}
