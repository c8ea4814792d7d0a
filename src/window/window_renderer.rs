//! Owns the window's surface, and draws the canvas and then egui's output to it.

use super::{Error, blit_target::BlitTarget};
use crate::canvas::Canvas;
use crate::gpu::{DrawPath, Gpu, GpuTimer, Renderer, Stats, resources};
use crate::timing::{FrameTimes, ms, timed};
use egui::epaint::{ImageDelta, TextureAtlas, TextureId};
use glam::{UVec2, uvec2};
use std::{mem::take, sync::Arc};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::{event_loop::ActiveEventLoop, window::Window};

/// The surface formats that blend directly on sRGB bytes, fastest first.
const UNORM_FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];

/// Everything tied to one GPU device. If the device fails, the window gets a new `WindowRenderer`.
pub struct WindowRenderer {
    pub gpu: Gpu,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before the next frame.
    needs_configure: bool,
    /// The intermediate target, if the surface offers none of `UNORM_FORMATS`.
    blit_target: Option<BlitTarget>,
    renderer: Renderer,
    egui_renderer: egui_wgpu::Renderer,
    /// While set, each frame waits for the GPU and times its work.
    timer: Option<GpuTimer>,
}

impl WindowRenderer {
    pub fn new(event_loop: &ActiveEventLoop, window: Arc<Window>, path: DrawPath) -> Result<Self, Error> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        // With no driver there is no surface either, and the missing driver is what to report.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.map_err(Error::window)?;
        let unsupported = || Error::window(format!("{} cannot draw to it", gpu.describe()));
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unsupported)?;
        let wgpu::SurfaceCapabilities { formats: offered, usages, .. } = surface.get_capabilities(&gpu.adapter);
        config.usage = Renderer::TARGET_USAGES & usages;
        let unorm = UNORM_FORMATS.into_iter().find(|format| offered.contains(format));
        config.format = unorm.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (device, format) = (&gpu.device, unorm.unwrap_or(BlitTarget::FORMAT));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let (blit_target, mut renderer, egui_renderer) = gpu.guard(|| {
            let blit_target = unorm.is_none().then(|| BlitTarget::new(device, config.format));
            (blit_target, Renderer::new(device, &gpu.queue, format), egui_wgpu::Renderer::new(device, format, options))
        })?;
        renderer.set_path(path);
        renderer.warm_up_gradually();
        Ok(Self {
            gpu,
            window,
            instance,
            surface,
            config,
            needs_configure: true,
            blit_target,
            renderer,
            egui_renderer,
            timer: None,
        })
    }

    /// Turns GPU timing on or off. Returns the name of the timing method while it is on.
    pub fn set_gpu_timing(&mut self, on: bool) -> Option<&'static str> {
        self.timer = on.then(|| self.timer.take().unwrap_or_else(|| GpuTimer::new(&self.gpu)));
        self.timer.as_ref().map(GpuTimer::method)
    }

    /// True while tile shaders are still compiling. Draw again until it is false.
    pub fn is_warming_up(&self) -> bool {
        self.renderer.is_warming_up()
    }

    /// The largest drawable width or height, in pixels. Only the top left of a larger window is drawn.
    pub fn max_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// The size of the texture that [`Self::acquire`] last returned.
    pub fn size(&self) -> UVec2 {
        uvec2(self.config.width, self.config.height)
    }

    /// The surface texture for the next frame, or `None` if none is available right now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let inner = self.window.inner_size();
        let size = uvec2(inner.width, inner.height).min(UVec2::splat(self.max_side()));
        if size.min_element() == 0 {
            return Ok(None);
        }
        if take(&mut self.needs_configure) || size != self.size() {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.needs_configure = true;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(Error::window)?;
                self.needs_configure = true;
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => self.needs_configure = true,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
        }
        Ok(None)
    }

    /// Draws the canvas, then egui's output over it, and presents. Only `upload` and `gpu` are set in the times
    /// returned.
    pub fn draw(
        &mut self,
        target: wgpu::SurfaceTexture,
        canvas: &Canvas,
        context: &egui::Context,
        mut ui: egui::FullOutput,
    ) -> Result<(Stats, FrameTimes), Error> {
        let Gpu { device, queue, .. } = &self.gpu;
        let (mut changes, unused) = (take(&mut ui.textures_delta.set), take(&mut ui.textures_delta.free));
        // egui sends only the changes to its font atlas, so a new device needs the full atlas first.
        if self.egui_renderer.texture(&TextureId::default()).is_none() {
            let full_atlas = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
            changes.entry(TextureId::default()).or_default().insert(0, full_atlas);
        }
        for (id, deltas) in changes {
            deltas.into_iter().for_each(|delta| self.egui_renderer.update_texture(device, queue, id, &delta));
        }
        let meshes = context.tessellate(ui.shapes, ui.pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: self.size().into(), pixels_per_point: ui.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.egui_renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);

        let (size, surface_view) = (self.size(), target.texture.create_view(&Default::default()));
        let view = self
            .blit_target
            .as_mut()
            .map_or_else(|| surface_view.clone(), |blit_target| blit_target.target(device, size));
        let (upload, encoded) = timed(|| self.renderer.encode(canvas, &view));
        let ((picture, stats), mut times) = (encoded?, FrameTimes { upload, ..FrameTimes::default() });
        self.egui_renderer.render(
            &mut resources::render_pass(&mut encoder, &view, wgpu::LoadOp::Load).forget_lifetime(),
            &meshes,
            &screen,
        );
        if let Some(blit_target) = &self.blit_target {
            blit_target.blit_to(device, &mut encoder, &surface_view);
        }
        let commands = uploads.into_iter().chain([picture, encoder.finish()]);
        match &mut self.timer {
            Some(timer) => times.gpu = ms(timer.time(commands)?),
            None => _ = queue.submit(commands),
        }
        self.window.pre_present_notify();
        queue.present(target);
        unused.iter().for_each(|id| self.egui_renderer.free_texture(id));
        Ok((stats, times))
    }
}
