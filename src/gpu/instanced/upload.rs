//! The GPU's copy of a draw list. It grows to the largest frame so far, and is then reused.

use crate::canvas::Canvas;
use crate::canvas::list::{Batch, DrawList};
use crate::gpu::{Error, resources};
use glam::UVec2;
use std::{ops::Range, sync::Arc};

/// The largest instance buffer, even where the adapter allows more. Drivers find room for several
/// of these more easily than for one vast buffer.
const MAX_BUFFER_BYTES: u64 = 1 << 28;

/// The points in a row of their texture, as `instanced.wgsl` reads it. Every adapter allows this width.
const ROW: usize = 2048;

/// All that the GPU holds of one canvas.
#[derive(Debug)]
pub struct Upload {
    pub size: UVec2,
    pub instances: Instances,
    picture: wgpu::Buffer,
    points: Points,
    bindings: wgpu::BindGroup,
    /// Each pass that reads the buffers holds a clone, until it has run or is dropped.
    readers: Arc<()>,
}

impl Upload {
    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let (picture, points) =
            (resources::buffer(device, size_of::<[f32; 4]>() as u64, usage), Points::new(device, 0));
        let bindings = bind_group(device, layout, &picture, &points);
        Self { size: UVec2::ZERO, instances: Instances::default(), picture, points, bindings, readers: Arc::default() }
    }

    /// Replaces what it holds with `canvas`.
    pub fn write(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        canvas: &Canvas,
    ) -> Result<(), Error> {
        let list = canvas.list();
        self.instances.draws.clear();
        if list.points().len() > self.points.capacity() {
            self.points = Points::new(device, list.points().len());
            self.bindings = bind_group(device, layout, &self.picture, &self.points);
        }
        self.points.upload(queue, list.points())?;
        if self.size != canvas.size() {
            self.size = canvas.size();
            queue.write_buffer(&self.picture, 0, bytemuck::bytes_of(&self.size.as_vec2().to_array()));
        }
        self.instances.upload(device, queue, list);
        Ok(())
    }

    /// Sets its bind group on `pass`, and counts as in use until that has run.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.bindings, &[]);
        let reader = self.readers.clone();
        pass.on_submitted_work_done(move || drop(reader));
    }

    pub fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.readers) > 1
    }
}

fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    picture: &wgpu::Buffer,
    points: &Points,
) -> wgpu::BindGroup {
    let points = points.texture.create_view(&Default::default());
    resources::bind_group(device, layout, [picture.as_entire_binding(), wgpu::BindingResource::TextureView(&points)])
}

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
    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList) {
        let capacity = device.limits().max_buffer_size.min(MAX_BUFFER_BYTES) as usize;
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
            let grown = resources::buffer(device, bytes.len().next_power_of_two().min(capacity) as u64, usage);
            self.buffers.splice(index..self.buffers.len().min(index + 1), [grown]);
        }
        queue.write_buffer(&self.buffers[index], 0, bytes);
    }
}

/// The polygons' points, in a texture.
#[derive(Debug)]
struct Points {
    texture: wgpu::Texture,
}

impl Points {
    /// Makes room for `count` points.
    pub fn new(device: &wgpu::Device, count: usize) -> Self {
        let height = (count.div_ceil(ROW).next_power_of_two() as u32).min(device.limits().max_texture_dimension_2d);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { texture: resources::texture(device, ROW as u32, height, wgpu::TextureFormat::Rg32Float, usage) }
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
