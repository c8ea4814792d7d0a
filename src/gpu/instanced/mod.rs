//! Drawing from instanced vertex buffers: a batch is a draw call.

mod pipelines;
mod upload;

use super::Error;
use crate::canvas::list::Kind;
use crate::canvas::{Canvas, Viewport};
use pipelines::Pipeline;
use upload::{Draw, Upload};

#[derive(Debug)]
pub struct Instanced {
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    /// Each is compiled when its kind is first drawn, which shortens the wait for the first frame.
    pipelines: [Option<Pipeline>; Kind::ALL.len()],
    /// The canvas that was prepared last.
    prepared: Upload,
    /// Earlier ones, kept for their buffers until the commands that read them have run.
    earlier: Vec<Upload>,
}

impl Instanced {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let layout = pipelines::bind_group_layout(device);
        let prepared = Upload::new(device, &layout);
        Self { format, layout, pipelines: Default::default(), prepared, earlier: Vec::new() }
    }

    /// Uploads a canvas, and returns how many draw calls it takes.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, canvas: &Canvas) -> Result<usize, Error> {
        // The queue writes before all the commands of a submission, so buffers that those still read must be left alone.
        let spare = self.earlier.extract_if(.., |upload| !upload.is_in_use()).last();
        if self.prepared.is_in_use() {
            let next = spare.unwrap_or_else(|| Upload::new(device, &self.layout));
            self.earlier.push(std::mem::replace(&mut self.prepared, next));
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
        for Draw { buffer, batch } in &instances.draws {
            let shape = self.pipelines[batch.kind as usize].as_ref().expect("`prepare` made it");
            if clip.replace(batch.clip) != Some(batch.clip) {
                scissor(pass, batch.clip);
            }
            pass.set_pipeline(&shape.pipeline);
            let bytes = batch.bytes.start as u64..batch.bytes.end as u64;
            pass.set_vertex_buffer(0, instances.buffers[*buffer].slice(bytes));
            pass.draw(0..shape.vertices, 0..(batch.bytes.len() / batch.kind.stride()) as u32);
        }
        scissor(pass, Viewport::whole(*size));
    }
}
