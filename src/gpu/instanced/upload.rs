//! The GPU's copy of a draw list. It grows to the largest frame so far, and is then reused.

use crate::canvas::Canvas;
use crate::canvas::list::{Batch, DrawList};
use crate::gpu::{Error, resources};
use glam::UVec2;
use std::{ops::Range, sync::Arc};

/// The size limit of an instance buffer, even where the adapter allows more. Drivers allocate several of these more
/// easily than one huge buffer.
const MAX_BUFFER_BYTES: u64 = 1 << 28;

/// The width of the point texture, as `instanced.wgsl` reads it. Every adapter allows this width.
const POINTS_PER_ROW: usize = 2048;

/// The GPU resources that hold one canvas.
#[derive(Debug)]
pub struct Upload {
    pub size: UVec2,
    pub instances: InstanceBuffers,
    uniforms: wgpu::Buffer,
    points: PointTexture,
    bindings: wgpu::BindGroup,
    /// Each pass that reads the buffers holds a clone, until it has run or is dropped.
    readers: Arc<()>,
}

impl Upload {
    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let (uniforms, points) =
            (resources::buffer(device, size_of::<[f32; 4]>() as u64, usage), PointTexture::new(device, 0));
        let bindings = bind_group(device, layout, &uniforms, &points);
        Self {
            size: UVec2::ZERO,
            instances: InstanceBuffers::default(),
            uniforms,
            points,
            bindings,
            readers: Arc::default(),
        }
    }

    /// Replaces the contents with `canvas`.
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
            self.points = PointTexture::new(device, list.points().len());
            self.bindings = bind_group(device, layout, &self.uniforms, &self.points);
        }
        self.points.upload(queue, list.points())?;
        if self.size != canvas.size() {
            self.size = canvas.size();
            queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&self.size.as_vec2().to_array()));
        }
        self.instances.upload(device, queue, list);
        Ok(())
    }

    /// Sets the bind group on `pass`, and marks this upload as in use until the pass has run.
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
    uniforms: &wgpu::Buffer,
    points: &PointTexture,
) -> wgpu::BindGroup {
    let points = points.texture.create_view(&Default::default());
    resources::bind_group(device, layout, [uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&points)])
}

/// One draw call: a batch, or the part of it that lies in one buffer. Its `bytes` count from that buffer's start.
#[derive(Debug)]
pub struct DrawCall {
    pub buffer: usize,
    pub batch: Batch,
}

/// The instances, split over as many buffers as the adapter's limit calls for.
#[derive(Debug, Default)]
pub struct InstanceBuffers {
    pub buffers: Vec<wgpu::Buffer>,
    pub draws: Vec<DrawCall>,
}

impl InstanceBuffers {
    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList) {
        let capacity = device.limits().max_buffer_size.min(MAX_BUFFER_BYTES) as usize;
        // The buffer being filled, and the part of the list that it holds.
        let (mut buffer, mut range): (usize, Range<usize>) = (0, 0..0);
        for batch in list.batches() {
            let stride = batch.kind.stride();
            while range.end < batch.bytes.end {
                if capacity - range.len() < stride {
                    self.write(device, queue, buffer, &list.bytes()[range.clone()], capacity);
                    (buffer, range) = (buffer + 1, range.end..range.end);
                }
                let start = range.len();
                range.end = batch.bytes.end.min(range.end + (capacity - start) / stride * stride);
                self.draws.push(DrawCall { buffer, batch: Batch { bytes: start..range.len(), ..batch } });
            }
        }
        self.write(device, queue, buffer, &list.bytes()[range], capacity);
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
struct PointTexture {
    texture: wgpu::Texture,
}

impl PointTexture {
    /// Allocates a texture for `count` points.
    pub fn new(device: &wgpu::Device, count: usize) -> Self {
        let height =
            (count.div_ceil(POINTS_PER_ROW).next_power_of_two() as u32).min(device.limits().max_texture_dimension_2d);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self {
            texture: resources::texture(device, POINTS_PER_ROW as u32, height, wgpu::TextureFormat::Rg32Float, usage),
        }
    }

    pub fn capacity(&self) -> usize {
        POINTS_PER_ROW * self.texture.height() as usize
    }

    pub fn upload(&self, queue: &wgpu::Queue, points: &[[f32; 2]]) -> Result<(), Error> {
        if points.len() > self.capacity() {
            return Err(Error::TooManyCorners(points.len(), self.capacity()));
        }
        let (whole_rows, last_row) = points.split_at(points.len() / POINTS_PER_ROW * POINTS_PER_ROW);
        for (points, y) in [(whole_rows, 0), (last_row, whole_rows.len() / POINTS_PER_ROW)] {
            if !points.is_empty() {
                let origin = wgpu::Origin3d { x: 0, y: y as u32, z: 0 };
                let (width, height) =
                    (points.len().min(POINTS_PER_ROW) as u32, points.len().div_ceil(POINTS_PER_ROW) as u32);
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
