//! Drawing from instanced vertex buffers.
//!
//! What a frame records is uploaded as one list. A segment that a layer keeps is uploaded once, and from then on costs
//! a uniform and a draw call.

mod float_blending;
mod pipelines;
mod strips;
mod upload;

pub use float_blending::float_format;
pub use pipelines::PassLayout;

use super::staging::Staging;
use super::{Error, resources};
use crate::canvas::instance::Placement;
use crate::canvas::list::Span;
use crate::canvas::segment::Segment;
use crate::canvas::{Canvas, Viewport};
use float_blending::FloatTarget;
use pipelines::{Pipeline, Pipelines};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};
use upload::{Upload, Uploader};

#[derive(Debug)]
pub struct Instanced {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    uploader: Uploader,
    staging: Staging,
    /// The segments that layers keep, by address.
    resident: FxHashMap<usize, (Weak<Segment>, Upload)>,
    /// The canvas that was prepared last.
    prepared: Frame,
    /// Takes the place of `prepared` while the renderer draws in a pass of its own.
    other: Frame,
    /// Earlier frames, kept until the commands that read their buffers have run.
    in_flight: Vec<Frame>,
}

/// All that the commands of one canvas read.
#[derive(Debug, Default)]
struct Frame {
    upload: Upload,
    draws: Vec<Draw>,
    picture: Viewport,
    /// The uniforms.
    bindings: Option<wgpu::BindGroup>,
    float_target: Option<FloatTarget>,
    /// If the draws have gone to `float_target`, the pipeline that copies from there.
    composite: Option<wgpu::RenderPipeline>,
    /// Each pass that reads the frame holds a clone, until it has run or is dropped.
    readers: Arc<()>,
}

#[derive(Debug)]
struct Draw {
    pipeline: Pipeline,
    buffer: wgpu::Buffer,
    data: wgpu::BindGroup,
    instances: Range<u32>,
    clip: Viewport,
    uniform: u32,
}

impl Instanced {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let pipelines = Pipelines::new(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            uploader: Uploader::new(device, &pipelines.data_layout),
            pipelines,
            staging: Staging::new(device),
            resident: Default::default(),
            prepared: Frame::default(),
            other: Frame::default(),
            in_flight: Vec::new(),
        }
    }

    /// Readies `canvas` for a pass of `layout`, and returns how many draw calls it takes. It submits its own uploads,
    /// so layers are on the GPU whatever becomes of the pass.
    pub fn prepare(
        &mut self,
        canvas: &Canvas,
        float_format: Option<wgpu::TextureFormat>,
        format: wgpu::TextureFormat,
        layout: PassLayout,
    ) -> Result<usize, Error> {
        // These uploads run before the commands that were encoded earlier, so they must not overwrite what those read.
        let is_in_use = |frame: &Frame| Arc::strong_count(&frame.readers) > 1;
        let spare = self.in_flight.extract_if(.., |frame| !is_in_use(frame)).last();
        if is_in_use(&self.prepared) {
            self.in_flight.push(std::mem::replace(&mut self.prepared, spare.unwrap_or_default()));
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let outcome = self.encode(canvas, float_format, pipelines::PipelineTarget::new(format, layout), &mut encoder);
        self.staging.finish(&encoder);
        self.queue.submit([encoder.finish()]);
        outcome.inspect_err(|_| self.prepared = Frame::default())
    }

    fn encode(
        &mut self,
        canvas: &Canvas,
        float_format: Option<wgpu::TextureFormat>,
        target: pipelines::PipelineTarget,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<usize, Error> {
        // A path's masks depend on where it lies, so a segment with one is uploaded for each frame.
        let is_resident = |span: &Span<'_>| span.retained.is_some() && span.segment.paths.is_empty();
        let spans = &Vec::from_iter(canvas.list().spans());
        self.resident.retain(|_, (segment, _)| segment.strong_count() > 0);
        for (span, segment) in
            spans.iter().filter(|span| is_resident(span)).filter_map(|span| Some((span, span.retained?)))
        {
            if let std::collections::hash_map::Entry::Vacant(entry) = self.resident.entry(Arc::as_ptr(segment).addr()) {
                let mut upload = Upload::default();
                self.uploader.write(&mut upload, &[*span], &[0], &self.staging, encoder)?;
                entry.insert((Arc::downgrade(segment), upload));
            }
        }
        let (frame, immediate) =
            (&mut self.prepared, Vec::from_iter((0..spans.len()).filter(|&index| !is_resident(&spans[index]))));
        self.uploader.write(&mut frame.upload, spans, &immediate, &self.staging, encoder)?;

        let shaded = float_format.map_or(target, |format| target.in_floats(format));
        let in_view = spans
            .iter()
            .filter_map(|span| self.resident.get(&Arc::as_ptr(span.retained?).addr()))
            .map(|(_, upload)| upload);
        self.pipelines
            .compile(in_view.chain([&frame.upload]).flat_map(|upload| &upload.calls).map(|call| call.features), shaded);
        let (mut placements, mut calls) = (Vec::<Placement>::new(), frame.upload.calls.iter().peekable());
        frame.draws.clear();
        for (index, span) in spans.iter().enumerate() {
            if placements.last() != Some(&span.placement) {
                placements.push(span.placement);
            }
            let mut add = |upload: &Upload, call: &upload::Call| {
                frame.draws.push(Draw {
                    pipeline: self.pipelines.get(call.features, shaded).clone(),
                    buffer: upload.buffers[call.buffer].clone(),
                    data: self.uploader.data_bindings(upload).clone(),
                    instances: call.instances.clone(),
                    clip: span.clip,
                    uniform: ((placements.len() - 1) * resources::UNIFORM_STRIDE) as u32,
                });
            };
            match span.retained.filter(|_| is_resident(span)) {
                Some(segment) => {
                    let (_, upload) = &self.resident[&Arc::as_ptr(segment).addr()];
                    upload.calls.iter().for_each(|call| add(upload, call));
                }
                None => std::iter::from_fn(|| calls.next_if(|call| call.span == index))
                    .for_each(|call| add(&frame.upload, call)),
            }
        }

        let size = canvas.size().as_vec2();
        let view = |it: Placement| {
            [size.x, size.y, it.shift.x as f32, it.shift.y as f32, it.zoom as f32, 0.0, 0.0, 0.0].map(f32::to_bits)
        };
        let uniforms = resources::uniforms(&self.device, &self.queue, placements.into_iter().map(view));
        let bindings = [resources::first_uniform(&uniforms)];
        frame.bindings = Some(resources::bind_group(&self.device, &self.pipelines.view_layout, bindings));
        frame.picture = canvas.viewport();

        frame.composite = float_format.map(|_| self.pipelines.composite(target).clone());
        frame.float_target = float_format.map(|format| {
            let reusable = frame.float_target.take().filter(|it| it.is(canvas.size(), format));
            reusable.unwrap_or_else(|| {
                FloatTarget::new(&self.device, &self.pipelines.composite_layout, canvas.size(), format)
            })
        });
        Ok(frame.draws.len() + usize::from(float_format.is_some()))
    }

    /// Blends the prepared canvas in floating point, if it needs that. These commands must run before those of
    /// `record`.
    pub fn blend_floats(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(FloatTarget { view, .. }) = &self.prepared.float_target {
            self.prepared.draw(&mut resources::render_pass(
                encoder,
                view,
                wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
            ));
        }
    }

    /// Runs `draw`, which prepares and records a canvas, and then restores the canvas that was prepared before.
    pub fn keeping_prepared<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.prepared, &mut self.other);
        let result = draw(self);
        std::mem::swap(&mut self.prepared, &mut self.other);
        result
    }

    pub fn uses_floats(&self) -> bool {
        self.prepared.float_target.is_some()
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        let frame = &self.prepared;
        let readers = frame.readers.clone();
        pass.on_submitted_work_done(move || drop(readers));
        if let (Some(pipeline), Some(target)) = (&frame.composite, &frame.float_target) {
            set_scissor(pass, frame.picture);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &target.bindings, &[]);
            pass.draw(0..3, 0..1);
        } else {
            frame.draw(pass);
        }
    }
}

impl Frame {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(bindings) = &self.bindings else { return };
        let mut last: Option<&Draw> = None;
        for draw in &self.draws {
            if last.is_none_or(|last| last.clip != draw.clip) {
                set_scissor(pass, draw.clip);
            }
            if last.is_none_or(|last| last.uniform != draw.uniform) {
                pass.set_bind_group(0, bindings, &[draw.uniform]);
            }
            pass.set_bind_group(1, &draw.data, &[]);
            pass.set_pipeline(&draw.pipeline.pipeline);
            // An offset into the buffer, because not every backend can start at another instance than the first.
            pass.set_vertex_buffer(0, draw.buffer.slice(u64::from(draw.instances.start) * upload::STRIDE as u64..));
            pass.draw(0..draw.pipeline.vertices, 0..draw.instances.end - draw.instances.start);
            last = Some(draw);
        }
        set_scissor(pass, self.picture);
    }
}

fn set_scissor(pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }: Viewport) {
    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
}
