use super::Error;
use super::pipelines::{self, Pipeline};
use super::upload::{Draw, Instances, Points};
use crate::canvas::list::Kind;
use crate::canvas::{Canvas, Viewport};
use crate::geom::Colour;
use glam::UVec2;

/// What a frame took to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Instances drawn.
    pub instances: usize,
    /// Draw calls issued.
    pub draw_calls: usize,
}

/// Draws canvases to targets of one format, from instanced vertex buffers.
///
/// Give it a format that is not sRGB, and colours blend as bytes, as they do in browsers. With an
/// sRGB one, opaque colours come out the same but edges blend in linear light.
///
/// It holds one canvas at a time: submit the commands for one before preparing the next.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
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

impl Renderer {
    /// A renderer for single-sampled targets of `format`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let picture = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("carom picture"),
            size: size_of::<[f32; 4]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (layout, points) = (pipelines::bind_group_layout(device), Points::new(device, 0));
        Self {
            device: device.clone(),
            queue: queue.clone(),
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

    /// Clears `target`, which has the canvas's size, to the canvas's background, and draws on it.
    pub fn draw(&mut self, canvas: &Canvas, target: &wgpu::TextureView) -> Result<Stats, Error> {
        let stats = self.prepare(canvas)?;
        self.queue.submit([self.encode(target, canvas.background())]);
        Ok(stats)
    }

    /// The commands that clear `target` to `background`, and draw the prepared canvas on it.
    pub fn encode(&self, target: &wgpu::TextureView, background: Colour) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.record(&mut self.begin_pass(&mut encoder, target, background));
        encoder.finish()
    }

    /// Uploads a canvas for [`Self::record`].
    pub fn prepare(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let (device, list) = (&self.device, canvas.list());
        if list.points().len() > self.points.capacity() {
            self.points = Points::new(device, list.points().len());
            self.bindings = bind(device, &self.layout, &self.picture, &self.points);
        }
        self.points.upload(&self.queue, list.points())?;
        if self.size != canvas.size() {
            self.size = canvas.size();
            self.queue.write_buffer(&self.picture, 0, bytemuck::bytes_of(&self.size.as_vec2().to_array()));
        }
        self.instances.upload(device, &self.queue, list);
        for kind in list.batches().map(|batch| batch.kind) {
            self.pipelines[kind as usize].get_or_insert_with(|| Pipeline::new(device, &self.layout, self.format, kind));
        }
        Ok(Stats { instances: list.instances(), draw_calls: self.instances.draws.len() })
    }

    /// Draws the prepared canvas, without its background, into a pass of your own. The pass has one
    /// colour target of the canvas's size, and no depth buffer.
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

    /// Begins a pass that clears `target` to `background`.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: Colour,
    ) -> wgpu::RenderPass<'a> {
        let a = f64::from(background.a) / 255.0;
        let [r, g, b] = [background.r, background.g, background.b].map(|byte| match f64::from(byte) / 255.0 {
            value if !self.format.is_srgb() => a * value,
            value if value <= 0.04045 => a * value / 12.92,
            value => a * ((value + 0.055) / 1.055).powf(2.4),
        });
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("carom"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    picture: &wgpu::Buffer,
    points: &Points,
) -> wgpu::BindGroup {
    let points = points.texture.create_view(&Default::default());
    let entries = [
        wgpu::BindGroupEntry { binding: 0, resource: picture.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&points) },
    ];
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("carom"), layout, entries: &entries })
}
