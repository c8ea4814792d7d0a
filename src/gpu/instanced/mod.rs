//! Drawing from instanced vertex buffers: a batch is a draw call.

mod pipelines;
mod upload;

use super::Error;
use crate::canvas::list::Kind;
use crate::canvas::{Canvas, Viewport};
use pipelines::Pipeline;
use upload::{DrawCall, Upload};

#[derive(Debug)]
pub struct Instanced {
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    /// A pipeline is compiled when its kind is first drawn, which shortens the wait for the first frame.
    pipelines: [Option<Pipeline>; Kind::ALL.len()],
    /// The canvas that was prepared last.
    prepared: Upload,
    /// Earlier uploads, kept until the commands that read their buffers have run.
    in_flight: Vec<Upload>,
}

impl Instanced {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let layout = pipelines::bind_group_layout(device);
        let prepared = Upload::new(device, &layout);
        Self { format, layout, pipelines: Default::default(), prepared, in_flight: Vec::new() }
    }

    /// Uploads a canvas, and returns how many draw calls it takes.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, canvas: &Canvas) -> Result<usize, Error> {
        // Queue writes run before every command of a submission, so buffers that pending commands read must not be
        // overwritten.
        let spare = self.in_flight.extract_if(.., |upload| !upload.is_in_use()).last();
        if self.prepared.is_in_use() {
            let next = spare.unwrap_or_else(|| Upload::new(device, &self.layout));
            self.in_flight.push(std::mem::replace(&mut self.prepared, next));
        }
        self.prepared.write(device, queue, &self.layout, canvas)?;
        for kind in canvas.list().batches().map(|batch| batch.kind) {
            self.pipelines[kind as usize].get_or_insert_with(|| Pipeline::new(device, &self.layout, self.format, kind));
        }
        Ok(self.prepared.instances.draws.len())
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        let scissor = |pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }| {
            pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
        };
        let Upload { instances, size, .. } = &self.prepared;
        self.prepared.bind(pass);
        let mut clip = None;
        for DrawCall { buffer, batch } in &instances.draws {
            let pipeline = self.pipelines[batch.kind as usize].as_ref().expect("`prepare` made it");
            if clip.replace(batch.clip) != Some(batch.clip) {
                scissor(pass, batch.clip);
            }
            pass.set_pipeline(&pipeline.pipeline);
            let bytes = batch.bytes.start as u64..batch.bytes.end as u64;
            pass.set_vertex_buffer(0, instances.buffers[*buffer].slice(bytes));
            pass.draw(0..pipeline.vertices, 0..(batch.bytes.len() / batch.kind.stride()) as u32);
        }
        scissor(pass, Viewport::whole(*size));
    }
}
