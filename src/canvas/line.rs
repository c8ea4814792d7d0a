//! Lines and rays, which are thin polygons.

use super::{Canvas, Stroke};
use crate::geom::{Polygon, Ray};
use glam::{DAffine2, DVec2};
use std::sync::LazyLock;

static SQUARE: LazyLock<Polygon> = LazyLock::new(Polygon::square);

impl Canvas {
    /// A straight line with flat ends.
    pub fn line(&mut self, from: DVec2, to: DVec2, stroke: Stroke) {
        let (from, to) = (self.camera.to_pixels(from), self.camera.to_pixels(to));
        // Measured from the nearer end, so that a far one costs no precision.
        let away = |end: DVec2| (end - self.clip.centre()).abs().max_element();
        let (near, far) = if away(from) <= away(to) { (from, to) } else { (to, from) };
        self.stretch(near, far - near, 1.0, stroke);
    }

    /// A line from a ray's origin to beyond the viewport.
    pub fn ray(&mut self, ray: Ray, stroke: Stroke) {
        let direction = ray.direction() / ray.direction().abs().max_element();
        let step = self.camera.offset_to_pixels(direction);
        self.stretch(self.camera.to_pixels(ray.origin()), step, f64::INFINITY, stroke);
    }

    /// Draws what shows of the line that goes `steps` times `step` from `start`, in pixels.
    fn stretch(&mut self, start: DVec2, step: DVec2, steps: f64, stroke: Stroke) {
        let width = stroke.width * self.pixel_ratio;
        let bounds = self.clip.grown(width);
        // A line along an axis gives infinities here, which min and max treat rightly.
        let (low, high) = ((bounds.min() - start) / step, (bounds.max() - start) / step);
        let (enter, leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(steps));
        if enter < leave && width > 0.0 {
            let (along, middle) = (step * (leave - enter), start + step * enter.midpoint(leave));
            let across = along.normalize().perp() * width;
            self.polygon_in_pixels(&SQUARE, DAffine2::from_cols(along, across, middle), stroke.colour);
        }
    }
}
