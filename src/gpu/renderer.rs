//! The renderer: picks a draw path for each canvas, and encodes its commands.

use super::device::is_llvmpipe;
use super::instanced::{Instanced, PassLayout, float_format};
use super::tiled::{CompilePolicy, Outcome, Tiled};
use super::{DrawPath, Error, cost_model, resources};
use crate::canvas::Canvas;
use crate::geom::Colour;
use std::mem::replace;

/// Statistics of one drawn frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    /// Instances drawn.
    pub instances: usize,
    /// Draw calls issued or, in tiles, compute dispatches.
    pub draw_calls: usize,
    /// Whether it was drawn in tiles, and not from vertex buffers.
    pub tiled: bool,
}

/// Draws canvases to targets of one format, by the [`DrawPath`] that suits each.
///
/// Give it a format that is not sRGB, and colours blend as they do in browsers. With an
/// sRGB one, opaque colours come out the same but edges blend in linear light.
///
/// Any number of canvases can be encoded, or prepared and recorded, before their commands are submitted.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    path: DrawPath,
    is_llvmpipe: bool,
    warm_up: WarmUp,
    pass_layout: PassLayout,
    instanced: Instanced,
    /// Created on first use. The inner `None` means that the device or the format does not support tiles.
    tiled: Option<Option<Tiled>>,
}

/// Compiling a tile shader must win its time back within this many frames.
pub(super) const AMORTISED_FRAMES: f32 = 1000.0;

/// In a window, compiling a shader is a visible stutter, so tiles must win that time back within this many frames.
const WINDOW_AMORTISED_FRAMES: f32 = 100.0;

/// When the tile shaders are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WarmUp {
    /// All in the first frame that needs them.
    Immediate,
    /// Like `Gradual`, but the first frame is still to come, and compiles none.
    AfterFirstFrame,
    /// One per frame.
    Gradual,
    /// Like `Gradual`, and the last frame fell back to instancing because some were missing.
    Compiling,
}

impl Renderer {
    /// The usages that a target needs for both draw paths. Instancing needs only `RENDER_ATTACHMENT`.
    pub const TARGET_USAGES: wgpu::TextureUsages =
        wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::COPY_DST);

    /// A renderer for targets of `format`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            path: DrawPath::Auto,
            is_llvmpipe: is_llvmpipe(&device.adapter_info()),
            warm_up: WarmUp::Immediate,
            pass_layout: PassLayout::default(),
            instanced: Instanced::new(device, queue),
            tiled: None,
        }
    }

    /// Says what the pass for [`Self::prepare`] and [`Self::record`] is like: by default, one sample and no depth
    /// buffer.
    pub fn with_pass_layout(self, pass_layout: PassLayout) -> Self {
        Self { pass_layout, ..self }
    }

    /// Sets how [`Self::draw`] and [`Self::encode`] draw from now on.
    pub fn set_path(&mut self, path: DrawPath) {
        self.path = path;
    }

    /// Keeps a window responsive. Tile shaders take a tenth of a second or more each to compile, so from now on
    /// [`DrawPath::Auto`] compiles one a frame after the first, and uses instancing until it has them all.
    pub fn warm_up_gradually(&mut self) {
        self.warm_up = WarmUp::AfterFirstFrame;
    }

    /// True while tile shaders are still compiling, after [`Self::warm_up_gradually`]. Draw again until it is false.
    pub fn is_warming_up(&self) -> bool {
        (self.path, self.warm_up) == (DrawPath::Auto, WarmUp::Compiling)
    }

    /// Clears `target`, which has the canvas's size, to the canvas's background, and draws on it.
    pub fn draw(&mut self, canvas: &Canvas, target: &wgpu::TextureView) -> Result<Stats, Error> {
        let (commands, stats) = self.encode(canvas, target)?;
        self.queue.submit([commands]);
        Ok(stats)
    }

    /// Does what [`Self::draw`] does, but leaves the commands for you to submit.
    pub fn encode(
        &mut self,
        canvas: &Canvas,
        target: &wgpu::TextureView,
    ) -> Result<(wgpu::CommandBuffer, Stats), Error> {
        let frames = if self.warm_up == WarmUp::Immediate { AMORTISED_FRAMES } else { WINDOW_AMORTISED_FRAMES };
        self.encode_amortised(frames, canvas, canvas, target)
    }

    /// Like [`Self::encode`], but tiles must win back their shader compilation time within `frames` similar frames.
    /// `canvas` is `whole` or a piece of it. All pieces are drawn in the way that suits the whole, so no seam shows.
    pub(super) fn encode_amortised(
        &mut self,
        frames: f32,
        whole: &Canvas,
        canvas: &Canvas,
        target: &wgpu::TextureView,
    ) -> Result<(wgpu::CommandBuffer, Stats), Error> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let (format, floats) = (self.format, float_format(&self.device, whole));
        let wants_tiles = match self.path {
            DrawPath::Tiled => true,
            DrawPath::Auto => self.is_llvmpipe && cost_model::favours_tiles(whole, floats.is_some(), frames),
            DrawPath::Instanced => false,
        };
        let dispatches = self.try_tiles(wants_tiles, frames, canvas, target.texture(), &mut encoder);
        let draw_calls = match dispatches {
            Some(dispatches) => dispatches,
            None => self.instanced.keeping_prepared(|instanced| {
                let draw_calls = instanced.prepare(canvas, floats, format, PassLayout::default())?;
                instanced.blend_floats(&mut encoder);
                instanced.record(&mut resources::render_pass(&mut encoder, target, clear(format, canvas.background())));
                Ok::<_, Error>(draw_calls)
            })?,
        };
        let stats = Stats { instances: canvas.list().instances(), draw_calls, tiled: dispatches.is_some() };
        Ok((encoder.finish(), stats))
    }

    /// Draws in tiles if that is wanted and the warm-up and the device allow it, and returns the number of dispatches.
    fn try_tiles(
        &mut self,
        is_wanted: bool,
        frames: f32,
        canvas: &Canvas,
        target: &wgpu::Texture,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Option<usize> {
        let is_gradual = self.path == DrawPath::Auto && self.warm_up != WarmUp::Immediate;
        if is_gradual && replace(&mut self.warm_up, WarmUp::Gradual) == WarmUp::AfterFirstFrame {
            return None;
        }
        let create = || Tiled::new(&self.device, &self.queue, self.format);
        let tiled = is_wanted.then(|| self.tiled.get_or_insert_with(create))?.as_mut()?;
        match tiled.draw(canvas, target, CompilePolicy { frames, is_gradual }, encoder) {
            Outcome::Drawn(dispatches) => return Some(dispatches),
            Outcome::Compiling => self.warm_up = WarmUp::Compiling,
            Outcome::Refused => {}
        }
        None
    }

    /// Uploads a canvas for [`Self::record`].
    pub fn prepare(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let draw_calls =
            self.instanced.prepare(canvas, float_format(&self.device, canvas), self.format, self.pass_layout)?;
        if self.instanced.uses_floats() {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.instanced.blend_floats(&mut encoder);
            self.queue.submit([encoder.finish()]);
        }
        Ok(Stats { instances: canvas.list().instances(), draw_calls, tiled: false })
    }

    /// Draws the canvas that was prepared last, by instancing and without its background, into a pass of your own.
    /// The pass has one colour target, of the canvas's size.
    ///
    /// It sets the pass's pipeline, bind groups 0 and 1, vertex buffer 0 and scissor.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.instanced.record(pass);
    }

    /// Begins a pass that clears `target` to `background`.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: Colour,
    ) -> wgpu::RenderPass<'a> {
        resources::render_pass(encoder, target, clear(self.format, background))
    }
}

/// The operation that clears a target of `format` to `background`.
fn clear(format: wgpu::TextureFormat, background: Colour) -> wgpu::LoadOp<wgpu::Color> {
    let a = f64::from(background.a) / 255.0;
    let [r, g, b] = [background.r, background.g, background.b].map(|byte| match f64::from(byte) / 255.0 {
        value if !format.is_srgb() => a * value,
        value if value <= 0.04045 => a * value / 12.92,
        value => a * ((value + 0.055) / 1.055).powf(2.4),
    });
    wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
}
