//! The window's surface, and drawing the canvas and then the panel on it.

use super::{Error, relay::Relay};
use crate::canvas::Canvas;
use crate::gpu::{DrawPath, Gpu, GpuTimer, Renderer, Stats, resources};
use crate::timing::{FrameTimes, ms, timed};
use egui::epaint::{ImageDelta, TextureAtlas, TextureId};
use glam::{UVec2, uvec2};
use std::{mem::take, sync::Arc};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::{event_loop::ActiveEventLoop, window::Window};

/// The formats on which colours blend as bytes, the quickest first.
const PLAIN: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];

/// All that belongs to one device. When that fails, the window gets a new `Screen`.
pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before the next frame.
    stale: bool,
    /// Stands in for a surface that offers no plain format.
    relay: Option<Relay>,
    renderer: Renderer,
    panel: egui_wgpu::Renderer,
    /// If it is there, each frame is waited for and timed.
    timer: Option<GpuTimer>,
}

impl Screen {
    pub fn new(event_loop: &ActiveEventLoop, window: Arc<Window>, path: DrawPath) -> Result<Self, Error> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        // With no driver there is no surface either, and the missing driver is what to report.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.map_err(Error::window)?;
        let unfit = || Error::window(format!("{} cannot draw to it", gpu.describe()));
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unfit)?;
        let wgpu::SurfaceCapabilities { formats: offered, usages, .. } = surface.get_capabilities(&gpu.adapter);
        config.usage = Renderer::TARGET_USAGES & usages;
        let plain = PLAIN.into_iter().find(|format| offered.contains(format));
        config.format = plain.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (device, format) = (&gpu.device, plain.unwrap_or(Relay::FORMAT));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let (relay, mut renderer, panel) = gpu.guard(|| {
            let relay = plain.is_none().then(|| Relay::new(device, config.format));
            (relay, Renderer::new(device, &gpu.queue, format), egui_wgpu::Renderer::new(device, format, options))
        })?;
        renderer.set_path(path);
        renderer.warm_up_gradually();
        Ok(Self { gpu, window, instance, surface, config, stale: true, relay, renderer, panel, timer: None })
    }

    /// Starts or stops timing the device. While it is timed, returns by what method.
    pub fn time_device(&mut self, on: bool) -> Option<&'static str> {
        self.timer = on.then(|| self.timer.take().unwrap_or_else(|| GpuTimer::new(&self.gpu)));
        self.timer.as_ref().map(GpuTimer::method)
    }

    /// Whether more frames now would make later ones faster.
    pub fn is_warming_up(&self) -> bool {
        self.renderer.is_warming_up()
    }

    /// The most pixels along a side that it can draw. Of a larger window it draws the top left.
    pub fn limit(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// The size of the texture that [`Self::acquire`] gave last.
    pub fn size(&self) -> UVec2 {
        uvec2(self.config.width, self.config.height)
    }

    /// The texture for the next frame, or `None` if the window has none just now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let inner = self.window.inner_size();
        let size = uvec2(inner.width, inner.height).min(UVec2::splat(self.limit()));
        if size.min_element() == 0 {
            return Ok(None);
        }
        if take(&mut self.stale) || size != self.size() {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.stale = true;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(Error::window)?;
                self.stale = true;
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => self.stale = true,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
        }
        Ok(None)
    }

    /// Draws the canvas, then egui's output over it, and shows the frame. Of its time, it knows the last two parts.
    pub fn draw(
        &mut self,
        target: wgpu::SurfaceTexture,
        canvas: &Canvas,
        context: &egui::Context,
        mut ui: egui::FullOutput,
    ) -> Result<(Stats, FrameTimes), Error> {
        let Gpu { device, queue, .. } = &self.gpu;
        let (mut changes, unused) = (take(&mut ui.textures_delta.set), take(&mut ui.textures_delta.free));
        // egui sends only what has changed in its one texture, the font's, and a new device has none of it.
        if self.panel.texture(&TextureId::default()).is_none() {
            let whole = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
            changes.entry(TextureId::default()).or_default().insert(0, whole);
        }
        for (id, deltas) in changes {
            deltas.into_iter().for_each(|delta| self.panel.update_texture(device, queue, id, &delta));
        }
        let meshes = context.tessellate(ui.shapes, ui.pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: self.size().into(), pixels_per_point: ui.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.panel.update_buffers(device, queue, &mut encoder, &meshes, &screen);

        let (size, shown) = (self.size(), target.texture.create_view(&Default::default()));
        let view = self.relay.as_mut().map_or_else(|| shown.clone(), |relay| relay.target(device, size));
        let (upload, encoded) = timed(|| self.renderer.encode(canvas, &view));
        let ((picture, stats), mut split) = (encoded?, FrameTimes { upload, ..FrameTimes::default() });
        self.panel.render(
            &mut resources::render_pass(&mut encoder, &view, wgpu::LoadOp::Load).forget_lifetime(),
            &meshes,
            &screen,
        );
        if let Some(relay) = &self.relay {
            relay.pass_on(device, &mut encoder, &shown);
        }
        let commands = uploads.into_iter().chain([picture, encoder.finish()]);
        match &mut self.timer {
            Some(timer) => split.gpu = ms(timer.time(commands)?),
            None => _ = queue.submit(commands),
        }
        self.window.pre_present_notify();
        queue.present(target);
        unused.iter().for_each(|id| self.panel.free_texture(id));
        Ok((stats, split))
    }
}
