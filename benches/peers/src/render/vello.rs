//! vello, which does all but the encoding in compute shaders. It uses analytic anti-aliasing, its fastest.

use super::geometry::{Call, Calls, stroke};
use super::{read_premultiplied, target};
use carom::bench::FrameTimes;
use carom::bench::render::{LABEL_SIZE, RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::{Error, Gpu, wgpu};
use vello::kurbo::Affine;
use vello::peniko::{Color, Fill, FontData};
use vello::{AaConfig, AaSupport, Glyph, RenderParams, Renderer, RendererOptions, Scene};

pub struct Vello {
    gpu: Gpu,
    renderer: Renderer,
    scene: Scene,
    calls: Calls,
    font: FontData,
    target: wgpu::TextureView,
}

impl Vello {
    pub fn new(gpu: &Gpu) -> Self {
        let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
        let renderer = Renderer::new(&gpu.device, options).expect("the adapter has compute shaders");
        let target = target(gpu, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::STORAGE_BINDING);
        Self { gpu: gpu.clone(), renderer, scene: Scene::new(), calls: Calls::new(), font: Calls::font(), target }
    }
}

impl RenderBackend for Vello {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        let Self { gpu, renderer, scene, calls, font, target } = self;
        scene.reset();
        calls.each(shapes, false, |call, colour| match call {
            Call::Fill(path, matrix) => scene.fill(Fill::NonZero, matrix, colour, None, path),
            Call::Rect(rect) => scene.fill(Fill::NonZero, Affine::IDENTITY, colour, None, &rect),
            Call::Stroke(path, width) => scene.stroke(&stroke(width), Affine::IDENTITY, colour, None, path),
            Call::Glyphs(glyphs, at) => {
                let glyphs = glyphs.iter().map(|&(id, x)| Glyph { id, x: at.x + x, y: at.y });
                scene.draw_glyphs(font).font_size(LABEL_SIZE).brush(colour).draw(Fill::NonZero, glyphs);
            }
        });
        let parameters = RenderParams {
            base_color: Color::BLACK,
            width: SIZE.x,
            height: SIZE.y,
            antialiasing_method: AaConfig::Area,
        };
        let drawn = renderer.render_to_texture(&gpu.device, &gpu.queue, scene, target, &parameters);
        drawn.map_err(|error| Error::Device(std::sync::Arc::new(std::io::Error::other(error.to_string()))))?;
        gpu.wait().map(|()| FrameTimes::default())
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        read_premultiplied(&self.gpu, &self.target)
    }
}
