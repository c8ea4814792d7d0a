//! tiny-skia, which draws on one thread.

use carom::bench::FrameTimes;
use carom::bench::render::{ARROW, RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::Error;
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

pub struct TinySkia {
    target: Pixmap,
    arrow: Path,
}

impl TinySkia {
    pub fn new() -> Self {
        let mut arrow = PathBuilder::new();
        arrow.move_to(ARROW[0][0], ARROW[0][1]);
        ARROW[1..].iter().for_each(|&[x, y]| arrow.line_to(x, y));
        arrow.close();
        let target = Pixmap::new(SIZE.x, SIZE.y).expect("the frame has pixels");
        Self { target, arrow: arrow.finish().expect("the arrow has area") }
    }
}

impl RenderBackend for TinySkia {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        self.target.fill(Color::BLACK);
        for &(centre, radius, colour) in &shapes.discs {
            let path = PathBuilder::from_circle(centre.x, centre.y, radius).expect("the disc has area");
            self.target.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
        for &(min, size, colour) in &shapes.outlines {
            let path = PathBuilder::from_rect(Rect::from_xywh(min.x, min.y, size.x, size.y).expect("it has area"));
            self.target.stroke_path(&path, &paint(colour), &Stroke::default(), Transform::identity(), None);
        }
        for &(matrix, colour) in &shapes.arrows {
            let [a, b, c, d, e, f] = matrix.to_cols_array();
            let transform = Transform::from_row(a, b, c, d, e, f);
            self.target.fill_path(&self.arrow, &paint(colour), FillRule::Winding, transform, None);
        }
        Ok(FrameTimes::default())
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.target.pixels().iter().map(|pixel| Colour::rgb(pixel.red(), pixel.green(), pixel.blue())).collect())
    }
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(colour.r, colour.g, colour.b, colour.a);
    paint
}
