//! The workloads' shapes in the forms that the peers share.

use carom::bench::render::{ARROW, LABEL_SIZE, Shape, Shapes, WORDS, region};
use carom::geom::Colour;
use carom::glam::Vec2;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use vello::kurbo::{Affine, BezPath, Circle, Rect, Shape as _};
use vello::peniko::{Blob, Color, FontData};

/// How far in pixels a circle's path may stray from it.
const TOLERANCE: f64 = 0.1;

/// carom makes its font bolder, and spaces it this many ems wider.
pub const LETTER_SPACING: f32 = 0.016;

/// A frame's shapes, where lines that join come together as one polyline.
pub fn groups(shapes: &Shapes) -> impl Iterator<Item = &[(Shape, Colour)]> {
    shapes.all.chunk_by(
        |a, b| matches!((a.0, b.0), (Shape::Line(_, end, _), Shape::Line(start, ..)) if end == start && a.1 == b.1),
    )
}

/// The points of a group of lines.
pub fn polyline(lines: &[(Shape, Colour)]) -> impl Iterator<Item = Vec2> {
    let ends =
        lines.iter().filter_map(|line| if let Shape::Line(from, to, _) = line.0 { Some([from, to]) } else { None });
    ends.clone().take(1).map(|[from, _]| from).chain(ends.map(|[_, to]| to))
}

/// One call to a renderer of the Vello family.
pub enum Call<'a> {
    Fill(&'a BezPath, Affine),
    Rect(Rect),
    /// A stroke with flat ends and bevelled joins, and its width.
    Stroke(&'a BezPath, f64),
    /// Glyph ids and their offsets along the baseline, and that baseline's start.
    Glyphs(&'a [(u32, f32)], Vec2),
}

/// Paths and laid-out words, made once and reused.
pub struct Calls {
    scratch: BezPath,
    polygons: [BezPath; 2],
    words: [Vec<(u32, f32)>; WORDS.len()],
}

impl Calls {
    pub fn new() -> Self {
        let polygons = [ARROW.map(Vec2::from).to_vec(), region().collect()].map(|points| {
            let mut path = BezPath::new();
            trace(&mut path, points.into_iter());
            path.close_path();
            path
        });
        let font = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the font is sound");
        let words = WORDS.map(|word| {
            let (metrics, mut pen) = (font.glyph_metrics(Size::new(LABEL_SIZE), LocationRef::default()), 0.0);
            let place = |id: skrifa::GlyphId| {
                let next = pen + metrics.advance_width(id).unwrap_or(0.0) + LETTER_SPACING * LABEL_SIZE;
                (id.to_u32(), std::mem::replace(&mut pen, next))
            };
            word.chars().filter_map(|character| font.charmap().map(character)).map(place).collect()
        });
        Self { scratch: BezPath::new(), polygons, words }
    }

    pub fn font() -> FontData {
        FontData::new(Blob::new(std::sync::Arc::new(epaint_default_fonts::UBUNTU_LIGHT)), 0)
    }

    /// Calls `draw` for each shape. With `splits_outlines`, an outline is four thin rectangles and not a stroke.
    pub fn each(&mut self, shapes: &Shapes, splits_outlines: bool, mut draw: impl FnMut(Call<'_>, Color)) {
        let rect = |min: Vec2, size: Vec2| Rect::from_origin_size((min.x, min.y), (size.x.into(), size.y.into()));
        for group in groups(shapes) {
            let (shape, Colour { r, g, b, a }) = group[0];
            let (colour, path) = (Color::from_rgba8(r, g, b, a), &mut self.scratch);
            path.truncate(0);
            match shape {
                Shape::Disc(centre, radius) => {
                    path.extend(Circle::new((centre.x, centre.y), radius.into()).path_elements(TOLERANCE));
                    draw(Call::Fill(path, Affine::IDENTITY), colour);
                }
                Shape::Bar(min, size) => draw(Call::Rect(rect(min, size)), colour),
                Shape::Outline(min, size) => {
                    let (outer, inner) = (rect(min, size).inflate(0.5, 0.5), rect(min, size).inflate(-0.5, -0.5));
                    if splits_outlines {
                        let [top, bottom] = [Rect { y1: inner.y0, ..outer }, Rect { y0: inner.y1, ..outer }];
                        let sides = [
                            Rect { x0: outer.x0, x1: inner.x0, ..inner },
                            Rect { x0: inner.x1, x1: outer.x1, ..inner },
                        ];
                        [top, bottom].into_iter().chain(sides).for_each(|side| draw(Call::Rect(side), colour));
                    } else {
                        path.extend(rect(min, size).path_elements(TOLERANCE));
                        draw(Call::Stroke(path, 1.0), colour);
                    }
                }
                // A lone line is quicker to fill than to stroke.
                Shape::Line(from, to, width) if group.len() == 1 => {
                    let across = (to - from).normalize().perp() * width / 2.0;
                    trace(path, [from + across, to + across, to - across, from - across].into_iter());
                    path.close_path();
                    draw(Call::Fill(path, Affine::IDENTITY), colour);
                }
                Shape::Line(_, _, width) => {
                    trace(path, polyline(group));
                    draw(Call::Stroke(path, width.into()), colour);
                }
                Shape::Arrow(matrix) => draw(Call::Fill(&self.polygons[0], Affine::new(matrix.map(f64::from))), colour),
                Shape::Region(matrix) => {
                    draw(Call::Fill(&self.polygons[1], Affine::new(matrix.map(f64::from))), colour)
                }
                Shape::Label(at, word) => draw(Call::Glyphs(&self.words[usize::from(word)], at), colour),
            }
        }
    }
}

fn trace(path: &mut BezPath, mut points: impl Iterator<Item = Vec2>) {
    points.next().into_iter().for_each(|first| path.move_to((first.x, first.y)));
    points.for_each(|point| path.line_to((point.x, point.y)));
}

pub fn stroke(width: f64) -> vello::kurbo::Stroke {
    vello::kurbo::Stroke::new(width).with_caps(vello::kurbo::Cap::Butt).with_join(vello::kurbo::Join::Bevel)
}

/// Paints `$shapes` on the scene of `$backend`, which is of vello_cpu or vello_gpu. The two have the same methods.
macro_rules! paint_sparse_strips {
    ($backend:expr, $shapes:expr) => {{
        use $crate::render::geometry::{Call, stroke};
        let Self { scene, resources, calls, font, caches_glyphs, .. } = $backend;
        scene.reset();
        calls.each($shapes, true, |call, colour| {
            scene.set_paint(colour);
            scene.set_transform(if let Call::Fill(_, matrix) = call { matrix } else { Default::default() });
            match call {
                Call::Fill(path, _) => scene.fill_path(path),
                Call::Rect(rect) => scene.fill_rect(&rect),
                Call::Stroke(path, width) => {
                    scene.set_stroke(stroke(width));
                    scene.stroke_path(path);
                }
                Call::Glyphs(glyphs, at) => {
                    let run = scene.glyph_run(resources, font).font_size(carom::bench::render::LABEL_SIZE).hint(false);
                    let glyphs = glyphs.iter().map(|&(id, x)| Glyph { id, x: at.x + x, y: at.y });
                    run.atlas_cache(*caches_glyphs).fill_glyphs(glyphs).expect("the font has outlines");
                }
            }
        });
    }};
}
pub(super) use paint_sparse_strips;
