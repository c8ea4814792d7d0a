use super::{Error, Gpu, Renderer, Stats, upload};
use crate::canvas::Canvas;
use crate::geom::Colour;
use glam::{UVec2, uvec2};

/// The usual format of windows, and the one that Mesa's software adapter draws to fastest.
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

    /// Starts drawing `canvas`. [`Gpu::wait`] waits for the end.
    pub fn draw(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let stats = self.prepare(canvas)?;
        self.gpu.queue.submit([self.encode(canvas.background())]);
        Ok(stats)
    }

    /// The first half of [`Self::draw`]: fits the texture to `canvas`, and uploads it.
    pub fn prepare(&mut self, canvas: &Canvas) -> Result<Stats, Error> {
        let (size, limit) = (canvas.size(), self.gpu.device.limits().max_texture_dimension_2d);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(Error::Size { width: size.x, height: size.y, limit });
        }
        if size != uvec2(self.texture().width(), self.texture().height()) {
            self.target = target(&self.gpu, size);
        }
        self.renderer.prepare(canvas)
    }

    /// The second half: the commands that draw the prepared canvas, for you to submit.
    pub fn encode(&self, background: Colour) -> wgpu::CommandBuffer {
        self.renderer.encode(&self.target, background)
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
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    upload::texture(&gpu.device, size.x, size.y, FORMAT, usage).create_view(&Default::default())
}
