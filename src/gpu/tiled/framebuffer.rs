//! The picture while it is being drawn: a buffer, which Mesa writes twice as fast as a texture.

use crate::gpu::raster::TILE;
use crate::gpu::resources;
use glam::{UVec2, uvec2};
use wgpu::BufferUsages as Usages;

/// The pixels of background that are copied at a time: few enough to stay in a core's cache.
const SWATCH: usize = 1 << 16;

/// Its memory grows to the largest picture so far, and is then reused.
#[derive(Debug)]
pub struct Framebuffer {
    pub buffer: wgpu::Buffer,
    /// A block of one pixel value, and that value.
    swatch: Option<(wgpu::Buffer, u32)>,
}

impl Framebuffer {
    pub fn new(device: &wgpu::Device, size: UVec2) -> Self {
        Self {
            buffer: resources::buffer(device, Self::bytes(size), Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST),
            swatch: None,
        }
    }

    /// A picture's size with whole tiles, and with rows as long as a copy demands.
    pub fn padded(size: UVec2) -> UVec2 {
        uvec2(size.x.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4), size.y.next_multiple_of(TILE.y))
    }

    pub fn bytes(size: UVec2) -> u64 {
        4 * u64::from(Self::padded(size).x) * u64::from(Self::padded(size).y)
    }

    /// Sets every pixel of a picture of `size`. Copies do that several times faster than a shader.
    pub fn clear(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        size: UVec2,
        pixel: u32,
    ) {
        // Another colour takes a new swatch, because commands that are not yet submitted may still read the old one.
        self.swatch.take_if(|(_, old)| *old != pixel);
        let (swatch, _) = self.swatch.get_or_insert_with(|| {
            let swatch = resources::buffer(device, 4 * SWATCH as u64, Usages::COPY_SRC | Usages::COPY_DST);
            queue.write_buffer(&swatch, 0, bytemuck::cast_slice(&vec![pixel; SWATCH]));
            (swatch, pixel)
        });
        for start in (0..Self::bytes(size)).step_by(4 * SWATCH) {
            encoder.copy_buffer_to_buffer(swatch, 0, &self.buffer, start, swatch.size().min(Self::bytes(size) - start));
        }
    }

    /// Copies the picture to `target`, which has its size.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
        let bytes_per_row = Some(4 * Self::padded(uvec2(target.width(), target.height())).x);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout },
            target.as_image_copy(),
            target.size(),
        );
    }
}
