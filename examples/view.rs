//! A view of your own in carom's window, which adds panning, zooming, a grid, pausing, stepping and screenshots.

use carom::geom::{Colour, Rect};
use carom::views::{Deadline, Stage, View};
use carom::{canvas::Canvas, glam::DVec2, gpu::DrawPath};

struct Orbit {
    seconds: f64,
}

impl View for Orbit {
    fn name(&self) -> &str {
        "Orbit"
    }
    fn home(&self) -> Rect {
        Rect::around(DVec2::ZERO, DVec2::splat(5.0))
    }
    fn time(&self) -> f64 {
        self.seconds
    }
    fn is_moving(&self) -> bool {
        true
    }
    fn advance_to(&mut self, time: f64, _: Deadline) {
        self.seconds = time;
    }
    fn paint(&mut self, canvas: &mut Canvas) {
        canvas.disc(DVec2::ZERO, 1.0, Colour::hex(0xf2b84b));
        canvas.disc(4.0 * DVec2::from_angle(self.seconds), 0.4, Colour::hex(0x56b4e9));
    }
}

fn main() -> Result<(), carom::window::Error> {
    carom::window::run(Stage::of(Orbit { seconds: 0.0 }), None, DrawPath::Auto)
}
