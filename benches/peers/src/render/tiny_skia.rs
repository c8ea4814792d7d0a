//! tiny-skia, which draws on one thread.

use super::geometry::{Call, Calls};
use carom::bench::FrameTimes;
use carom::bench::render::{RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::Error;
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};
use vello::kurbo::{BezPath, PathEl};

pub struct TinySkia {
    target: Pixmap,
    calls: Calls,
}

impl TinySkia {
    pub fn new() -> Self {
        Self { target: Pixmap::new(SIZE.x, SIZE.y).expect("the frame has pixels"), calls: Calls::new() }
    }
}

impl RenderBackend for TinySkia {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        let Self { target, calls } = self;
        target.fill(Color::BLACK);
        calls.each(shapes, false, |call, colour| {
            let (mut paint, [r, g, b, a]) = (Paint::default(), colour.to_rgba8().to_u8_array());
            paint.set_color_rgba8(r, g, b, a);
            match call {
                Call::Fill(path, matrix) => {
                    let [a, b, c, d, e, f] = matrix.as_coeffs().map(|entry| entry as f32);
                    target.fill_path(
                        &convert(path),
                        &paint,
                        FillRule::Winding,
                        Transform::from_row(a, b, c, d, e, f),
                        None,
                    );
                }
                Call::Rect(rect) => {
                    let rect = Rect::from_ltrb(rect.x0 as f32, rect.y0 as f32, rect.x1 as f32, rect.y1 as f32);
                    target.fill_rect(rect.expect("it has area"), &paint, Transform::identity(), None);
                }
                Call::Stroke(path, width) => {
                    let stroke =
                        Stroke { width: width as f32, line_join: tiny_skia::LineJoin::Bevel, ..Default::default() };
                    target.stroke_path(&convert(path), &paint, &stroke, Transform::identity(), None);
                }
                Call::Glyphs(..) => unreachable!("tiny-skia is not given text"),
            }
        });
        Ok(FrameTimes::default())
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.target.pixels().iter().map(|pixel| Colour::rgb(pixel.red(), pixel.green(), pixel.blue())).collect())
    }
}

fn convert(path: &BezPath) -> Path {
    let mut builder = PathBuilder::with_capacity(path.elements().len(), 3 * path.elements().len());
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(a, to) => builder.quad_to(a.x as f32, a.y as f32, to.x as f32, to.y as f32),
            PathEl::CurveTo(a, b, to) => {
                builder.cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, to.x as f32, to.y as f32)
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish().expect("the path has points")
}
