//! epaint at its fastest: one reused tessellator and mesh, with its pre-rasterised discs and glyphs.

use super::geometry::{LETTER_SPACING, groups, polyline};
use super::{read_premultiplied, target};
use carom::bench::FrameTimes;
use carom::bench::render::{ARROW, LABEL_SIZE, RenderBackend, SIZE, Shape, Shapes, WORDS};
use carom::geom::Colour;
use carom::glam::{Affine2, Vec2};
use carom::gpu::{Error, Gpu, wgpu};
use egui::epaint::{self, Color32, Pos2, pos2};

pub struct Epaint {
    gpu: Gpu,
    target: wgpu::TextureView,
    renderer: egui_wgpu::Renderer,
    tessellator: epaint::Tessellator,
    mesh: epaint::Mesh,
    words: [std::sync::Arc<epaint::Galley>; WORDS.len()],
}

impl Epaint {
    pub fn new(gpu: &Gpu) -> Self {
        let target = target(gpu, wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, target.texture().format(), options);
        let mut fonts = epaint::text::Fonts::new(Default::default(), Default::default());
        let format = epaint::text::TextFormat {
            extra_letter_spacing: LETTER_SPACING * LABEL_SIZE,
            ..epaint::text::TextFormat::simple(egui::FontId::proportional(LABEL_SIZE), Color32::PLACEHOLDER)
        };
        let job = |word: &str| epaint::text::LayoutJob::single_section(word.into(), format.clone());
        let words = WORDS.map(|word| fonts.with_pixels_per_point(1.0).layout_job(job(word)));
        let delta = fonts.font_image_delta().expect("a new atlas is dirty");
        renderer.update_texture(&gpu.device, &gpu.queue, Default::default(), &delta);
        let atlas = fonts.texture_atlas();
        let tessellator = epaint::Tessellator::new(1.0, Default::default(), atlas.resolution(), atlas.prepared_discs());
        Self { gpu: gpu.clone(), target, renderer, tessellator, mesh: Default::default(), words }
    }

    fn tessellate(&mut self, shapes: &Shapes) {
        let Self { tessellator, mesh, words, .. } = self;
        mesh.vertices.clear();
        mesh.indices.clear();
        let rect = |min: Vec2, size: Vec2| egui::Rect::from_min_max(pos(min), pos(min + size));
        let mut path = epaint::PathShape::convex_polygon(Vec::new(), Color32::WHITE, egui::Stroke::NONE);
        for group in groups(shapes) {
            let (shape, Colour { r, g, b, a }) = group[0];
            let colour = Color32::from_rgba_unmultiplied(r, g, b, a);
            path.points.clear();
            match shape {
                Shape::Disc(centre, radius) => {
                    tessellator.tessellate_circle(epaint::CircleShape::filled(pos(centre), radius, colour), mesh)
                }
                Shape::Bar(min, size) => {
                    tessellator.tessellate_rect(
                        &epaint::RectShape::filled(rect(min, size), 0.0, colour).with_round_to_pixels(false),
                        mesh,
                    );
                }
                Shape::Outline(min, size) => {
                    let shape =
                        epaint::RectShape::stroke(rect(min, size), 0.0, (1.0, colour), egui::StrokeKind::Middle);
                    tessellator.tessellate_rect(&shape.with_round_to_pixels(false), mesh);
                }
                Shape::Line(_, _, width) => {
                    path.points.extend(polyline(group).map(pos));
                    (path.closed, path.fill, path.stroke) = (false, Color32::TRANSPARENT, (width, colour).into());
                    tessellator.tessellate_path(&path, mesh);
                }
                // The arrow is concave but star-shaped from its first vertex, so epaint's triangle fan fills it
                // correctly.
                Shape::Arrow(matrix) => {
                    path.points.extend(
                        ARROW.map(|point| pos(Affine2::from_cols_array(&matrix).transform_point2(point.into()))),
                    );
                    (path.closed, path.fill, path.stroke) = (true, colour, epaint::PathStroke::NONE);
                    tessellator.tessellate_path(&path, mesh);
                }
                Shape::Region(_) => unreachable!("epaint is not given concave outlines"),
                Shape::Label(baseline, word) => {
                    let galley = words[usize::from(word)].clone();
                    let top_left = baseline - Vec2::Y * galley.rows[0].glyphs[0].pos.y;
                    tessellator.tessellate_text(&epaint::TextShape::new(pos(top_left), galley, colour), mesh);
                }
            }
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
        read_premultiplied(&self.gpu, &self.target)
    }
}

fn pos(point: Vec2) -> Pos2 {
    pos2(point.x, point.y)
}
