//! epaint at its fastest: one reused tessellator and mesh, with its pre-rasterised discs.

use carom::bench::FrameTimes;
use carom::bench::render::{ARROW, RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::glam::Vec2;
use carom::gpu::{Error, Gpu, Image, wgpu};
use egui::epaint::{self, Color32, Pos2, pos2};

pub struct Epaint {
    gpu: Gpu,
    target: wgpu::TextureView,
    renderer: egui_wgpu::Renderer,
    tessellator: epaint::Tessellator,
    mesh: epaint::Mesh,
}

impl Epaint {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Bgra8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, texture.format(), options);
        let mut atlas = epaint::TextureAtlas::new([2048, 32], Default::default());
        let delta = atlas.take_delta().expect("a new atlas is dirty");
        renderer.update_texture(&gpu.device, &gpu.queue, Default::default(), &delta);
        let tessellator = epaint::Tessellator::new(1.0, Default::default(), atlas.resolution(), atlas.prepared_discs());
        let target = texture.create_view(&Default::default());
        Self { gpu: gpu.clone(), target, renderer, tessellator, mesh: Default::default() }
    }

    fn tessellate(&mut self, shapes: &Shapes) {
        let Self { tessellator, mesh, .. } = self;
        mesh.vertices.clear();
        mesh.indices.clear();
        for &(centre, radius, colour) in &shapes.discs {
            tessellator.tessellate_circle(epaint::CircleShape::filled(pos(centre), radius, rgb(colour)), mesh);
        }
        for &(min, size, colour) in &shapes.outlines {
            let rect = egui::Rect::from_min_max(pos(min), pos(min + size));
            let shape = epaint::RectShape::stroke(rect, 0.0, (1.0, rgb(colour)), egui::StrokeKind::Middle);
            tessellator.tessellate_rect(&shape.with_round_to_pixels(false), mesh);
        }
        // The arrow is concave but star-shaped from its first vertex, so epaint's triangle fan fills it correctly.
        let mut arrow = epaint::PathShape::convex_polygon(Vec::new(), Color32::WHITE, egui::Stroke::NONE);
        for &(matrix, colour) in &shapes.arrows {
            arrow.points.clear();
            arrow.points.extend(ARROW.map(|point| pos(matrix.transform_point2(point.into()))));
            arrow.fill = rgb(colour);
            tessellator.tessellate_path(&arrow, mesh);
        }
    }
}

impl RenderBackend for Epaint {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        self.tessellate(shapes);
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: SIZE.into(), pixels_per_point: 1.0 };
        let jobs = [epaint::ClippedPrimitive {
            clip_rect: egui::Rect::from_min_max(Pos2::ZERO, pos(SIZE.as_vec2())),
            primitive: epaint::Primitive::Mesh(std::mem::take(&mut self.mesh)),
        }];
        let mut encoder = device.create_command_encoder(&Default::default());
        self.renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let target =
            wgpu::RenderPassColorAttachment { view: &self.target, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &jobs, &screen);
        queue.submit([encoder.finish()]);
        if let [epaint::ClippedPrimitive { primitive: epaint::Primitive::Mesh(mesh), .. }] = jobs {
            self.mesh = mesh;
        }
        self.gpu.wait().map(|()| FrameTimes::default())
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(Image::read(&self.gpu, self.target.texture())?.pixels().to_vec())
    }
}

fn pos(point: Vec2) -> Pos2 {
    pos2(point.x, point.y)
}

fn rgb(colour: Colour) -> Color32 {
    Color32::from_rgb(colour.r, colour.g, colour.b)
}
