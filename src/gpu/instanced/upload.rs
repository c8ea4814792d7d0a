//! The GPU's copy of a draw list. It grows to the largest frame so far, and is then reused.

use crate::canvas::list::{Batch, DrawList};
use crate::gpu::{Error, make};
use std::ops::Range;

/// The largest instance buffer, even where the adapter allows more. Drivers find room for several
/// of these more easily than for one vast buffer.
const MAX_BUFFER_BYTES: u64 = 1 << 28;

/// The points in a row of their texture, as `instanced.wgsl` reads it. Every adapter allows this width.
const ROW: usize = 2048;

/// One draw call: a batch, or the part of it that lies in one buffer. Its `bytes` count from that buffer's start.
#[derive(Debug)]
pub struct Draw {
    pub buffer: usize,
    pub batch: Batch,
}

/// The instances, split over as many buffers as the adapter's limit calls for.
#[derive(Debug, Default)]
pub struct Instances {
    pub buffers: Vec<wgpu::Buffer>,
    pub draws: Vec<Draw>,
}

impl Instances {
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList) {
        let capacity = device.limits().max_buffer_size.min(MAX_BUFFER_BYTES) as usize;
        self.draws.clear();
        // The buffer being filled, and the part of the list that it holds.
        let (mut buffer, mut held): (usize, Range<usize>) = (0, 0..0);
        for batch in list.batches() {
            let stride = batch.kind.stride();
            while held.end < batch.bytes.end {
                if capacity - held.len() < stride {
                    self.write(device, queue, buffer, &list.bytes()[held.clone()], capacity);
                    (buffer, held) = (buffer + 1, held.end..held.end);
                }
                let start = held.len();
                held.end = batch.bytes.end.min(held.end + (capacity - start) / stride * stride);
                self.draws.push(Draw { buffer, batch: Batch { bytes: start..held.len(), ..batch } });
            }
        }
        self.write(device, queue, buffer, &list.bytes()[held], capacity);
    }

    fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, index: usize, bytes: &[u8], capacity: usize) {
        if self.buffers.get(index).is_none_or(|buffer| buffer.size() < bytes.len() as u64) {
            let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
            let grown = make::buffer(device, bytes.len().next_power_of_two().min(capacity) as u64, usage);
            self.buffers.splice(index..self.buffers.len().min(index + 1), [grown]);
        }
        queue.write_buffer(&self.buffers[index], 0, bytes);
    }
}

/// The polygons' points, in a texture.
#[derive(Debug)]
pub struct Points {
    pub texture: wgpu::Texture,
}

impl Points {
    /// Makes room for `count` points.
    pub fn new(device: &wgpu::Device, count: usize) -> Self {
        let height = (count.div_ceil(ROW).next_power_of_two() as u32).min(device.limits().max_texture_dimension_2d);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { texture: make::texture(device, ROW as u32, height, wgpu::TextureFormat::Rg32Float, usage) }
    }

    pub fn capacity(&self) -> usize {
        ROW * self.texture.height() as usize
    }

    pub fn upload(&self, queue: &wgpu::Queue, points: &[[f32; 2]]) -> Result<(), Error> {
        if points.len() > self.capacity() {
            return Err(Error::TooManyCorners(points.len(), self.capacity()));
        }
        let (whole_rows, last_row) = points.split_at(points.len() / ROW * ROW);
        for (points, y) in [(whole_rows, 0), (last_row, whole_rows.len() / ROW)] {
            if !points.is_empty() {
                let origin = wgpu::Origin3d { x: 0, y: y as u32, z: 0 };
                let (width, height) = (points.len().min(ROW) as u32, points.len().div_ceil(ROW) as u32);
                queue.write_texture(
                    wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                    bytemuck::cast_slice(points),
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 8), ..Default::default() },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        }
        Ok(())
    }
}
