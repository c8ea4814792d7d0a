//! vello_gpu, which makes sparse strips on the CPU and blends them with the rasteriser.

use super::geometry::{Calls, paint_sparse_strips};
use super::{read_premultiplied, target};
use carom::bench::FrameTimes;
use carom::bench::render::{RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::{Error, Gpu, wgpu};
use glifo::Glyph;
use vello::peniko::FontData;
use vello_gpu::{RenderSize, RenderTargetConfig, Renderer, Resources, Scene, TargetInit, TextureBindings};

const RENDER_SIZE: RenderSize = RenderSize { width: SIZE.x as u16, height: SIZE.y as u16 };

pub struct VelloGpu {
    scene: Scene,
    resources: Resources,
    calls: Calls,
    font: FontData,
    caches_glyphs: bool,
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl VelloGpu {
    pub fn new(gpu: &Gpu, caches_glyphs: bool) -> Self {
        let (target, RenderSize { width, height }) =
            (target(gpu, wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureUsages::RENDER_ATTACHMENT), RENDER_SIZE);
        let (renderer, resources) =
            Renderer::new(&gpu.device, &RenderTargetConfig { format: target.texture().format(), width, height });
        let (scene, depth) =
            (Scene::new(width, height), Renderer::create_depth_texture_view(&gpu.device, &RENDER_SIZE));
        Self {
            scene,
            resources,
            calls: Calls::new(),
            font: Calls::font(),
            caches_glyphs,
            gpu: gpu.clone(),
            renderer,
            target,
            depth,
        }
    }
}

impl RenderBackend for VelloGpu {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        paint_sparse_strips!(&mut *self, shapes);
        let Self { scene, resources, gpu: Gpu { device, queue, .. }, renderer, target, depth, .. } = self;
        let (mut encoder, clear) =
            (device.create_command_encoder(&Default::default()), TargetInit::Clear(Default::default()));
        let textures = TextureBindings::new();
        let drawn = renderer.render(
            scene,
            resources,
            device,
            queue,
            &mut encoder,
            &RENDER_SIZE,
            target,
            Some(depth),
            &textures,
            clear,
        );
        drawn.map_err(|error| Error::Device(std::sync::Arc::new(error)))?;
        queue.submit([encoder.finish()]);
        self.gpu.wait().map(|()| FrameTimes::default())
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        read_premultiplied(&self.gpu, &self.target)
    }
}
