use super::instanced::Instanced;
use super::tiled::Tiled;
use super::{DrawPath, Error};
use crate::canvas::Canvas;
use crate::geom::Colour;

/// What a frame took to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
/// Give it a format that is not sRGB, and colours blend as bytes, as they do in browsers. With an
/// sRGB one, opaque colours come out the same but edges blend in linear light.
///
/// It holds one canvas at a time: submit the commands for one before preparing the next.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    path: DrawPath,
    instanced: Instanced,
    /// `None` if the device or the format does not allow it.
    tiled: Option<Tiled>,
}

impl Renderer {
    /// What a target must allow for either path to draw on it. Instancing needs only the first.
    pub const TARGET_USAGES: wgpu::TextureUsages =
        wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::COPY_DST);

    /// A renderer for single-sampled targets of `format`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let (instanced, tiled) = (Instanced::new(device, format), Tiled::new(device, format));
        Self { device: device.clone(), queue: queue.clone(), format, path: DrawPath::Auto, instanced, tiled }
    }

    /// Sets how [`Self::draw`] and [`Self::encode`] draw from now on.
    pub fn set_path(&mut self, path: DrawPath) {
        self.path = path;
    }

    /// Clears `target`, which has the canvas's size, to the canvas's background, and draws on it.
    pub fn draw(&mut self, canvas: &Canvas, target: &wgpu::TextureView) -> Result<Stats, Error> {
        let (commands, stats) = self.encode(canvas, target)?;
        self.queue.submit([commands]);
        Ok(stats)
    }

    /// Does what [`Self::draw`] does, but leaves the commands for you to submit.
    pub fn encode(&mut self, canvas: &Canvas, target: &wgpu::TextureView) -> Result<(wgpu::CommandBuffer, Stats), Error> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let tiled = self.tiled.as_mut().filter(|_| self.path.wants_tiles(&self.device, canvas));
        let stats = match tiled.and_then(|tiled| tiled.draw(&self.queue, &mut encoder, canvas, target.texture())) {
            Some(draw_calls) => Stats { instances: canvas.list().instances(), draw_calls, tiled: true },
            None => {
                let stats = self.prepare(canvas)?;
                self.record(&mut self.begin_pass(&mut encoder, target, canvas.background()));
                stats
            }
        };
        Ok((encoder.finish(), stats))
    }

    /// Uploads a canvas for [`Self::record`].
    pub fn prepare(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let draw_calls = self.instanced.prepare(&self.device, &self.queue, canvas)?;
        Ok(Stats { instances: canvas.list().instances(), draw_calls, tiled: false })
    }

    /// Draws the prepared canvas, by instancing and without its background, into a pass of your own.
    /// The pass has one colour target of the canvas's size, and no depth buffer.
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
