//! Drawing to a texture, with no window.

use super::{DrawPath, Error, Gpu, Renderer, Stats, resources};
use crate::canvas::Canvas;
use glam::{UVec2, uvec2};

/// The most common format of windows, and the one that Mesa's software adapter draws to fastest.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;

/// A [`Renderer`] with a texture of its own, for drawing with no window.
#[derive(Debug)]
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::TextureView,
}

impl Offscreen {
    /// Prepares to draw on `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(&gpu.device, &gpu.queue, FORMAT),
            target: target(gpu, UVec2::ONE),
        }
    }

    /// Sets the draw path, as [`Renderer::set_path`] does.
    pub fn with_path(mut self, path: DrawPath) -> Self {
        self.renderer.set_path(path);
        self
    }

    /// Starts drawing `canvas`, unless the device has failed. [`Gpu::wait`] waits for the end.
    pub fn draw(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let (commands, stats) = self.encode(canvas)?;
        self.gpu.guard(|| self.gpu.queue.submit([commands]))?;
        self.gpu.check().map(|()| stats)
    }

    /// Does what [`Self::draw`] does, but leaves the commands for you to submit.
    pub fn encode(&mut self, canvas: &Canvas) -> Result<(wgpu::CommandBuffer, Stats), Error> {
        self.encode_amortised(super::renderer::AMORTISED_FRAMES, canvas, canvas)
    }

    /// Like [`Self::encode`], with shader compilation amortised over `frames`: see [`Renderer::encode_amortised`].
    pub(super) fn encode_amortised(
        &mut self,
        frames: f32,
        whole: &Canvas,
        canvas: &Canvas,
    ) -> Result<(wgpu::CommandBuffer, Stats), Error> {
        let (size, limit) = (canvas.size(), self.gpu.device.limits().max_texture_dimension_2d);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(Error::Size { width: size.x, height: size.y, limit });
        }
        self.gpu.guard(|| {
            if size != uvec2(self.target.texture().width(), self.target.texture().height()) {
                self.target = target(&self.gpu, size);
            }
            self.renderer.encode_amortised(frames, whole, canvas, &self.target)
        })?
    }

    /// The texture that holds the last picture.
    pub fn texture(&self) -> &wgpu::Texture {
        self.target.texture()
    }

    /// The device that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }
}

fn target(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let usage = Renderer::TARGET_USAGES | wgpu::TextureUsages::COPY_SRC;
    resources::texture(&gpu.device, size.x, size.y, FORMAT, usage).create_view(&Default::default())
}
