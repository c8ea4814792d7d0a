//! Drawing from instanced vertex buffers: a batch is a draw call.

mod pipelines;
mod upload;

use super::{Error, make};
use crate::canvas::list::Kind;
use crate::canvas::{Canvas, Viewport};
use glam::UVec2;
use pipelines::Pipeline;
use upload::{Draw, Instances, Points};

#[derive(Debug)]
pub struct Instanced {
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    /// Each is compiled when its kind is first drawn, which shortens the wait for the first frame.
    pipelines: [Option<Pipeline>; Kind::ALL.len()],
    picture: wgpu::Buffer,
    size: UVec2,
    points: Points,
    bindings: wgpu::BindGroup,
    instances: Instances,
}

impl Instanced {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let picture = make::buffer(device, size_of::<[f32; 4]>() as u64, usage);
        let (layout, points) = (pipelines::bind_group_layout(device), Points::new(device, 0));
        Self {
            format,
            pipelines: Default::default(),
            bindings: bind(device, &layout, &picture, &points),
            layout,
            picture,
            size: UVec2::ZERO,
            points,
            instances: Instances::default(),
        }
    }

    /// Uploads a canvas, and returns how many draw calls it takes.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, canvas: &Canvas) -> Result<usize, Error> {
        let list = canvas.list();
        if list.points().len() > self.points.capacity() {
            self.points = Points::new(device, list.points().len());
            self.bindings = bind(device, &self.layout, &self.picture, &self.points);
        }
        self.points.upload(queue, list.points())?;
        if self.size != canvas.size() {
            self.size = canvas.size();
            queue.write_buffer(&self.picture, 0, bytemuck::bytes_of(&self.size.as_vec2().to_array()));
        }
        self.instances.upload(device, queue, list);
        for kind in list.batches().map(|batch| batch.kind) {
            self.pipelines[kind as usize].get_or_insert_with(|| Pipeline::new(device, &self.layout, self.format, kind));
        }
        Ok(self.instances.draws.len())
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        let scissor = |pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }| {
            pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
        };
        pass.set_bind_group(0, &self.bindings, &[]);
        let mut clip = None;
        for Draw { buffer, batch } in &self.instances.draws {
            let shape = self.pipelines[batch.kind as usize].as_ref().expect("`prepare` made it");
            if clip.replace(batch.clip) != Some(batch.clip) {
                scissor(pass, batch.clip);
            }
            pass.set_pipeline(&shape.pipeline);
            let bytes = batch.bytes.start as u64..batch.bytes.end as u64;
            pass.set_vertex_buffer(0, self.instances.buffers[*buffer].slice(bytes));
            pass.draw(0..shape.vertices, 0..(batch.bytes.len() / batch.kind.stride()) as u32);
        }
        scissor(pass, Viewport::whole(self.size));
    }
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    picture: &wgpu::Buffer,
    points: &Points,
) -> wgpu::BindGroup {
    let points = points.texture.create_view(&Default::default());
    make::bind_group(device, layout, [picture.as_entire_binding(), wgpu::BindingResource::TextureView(&points)])
}
