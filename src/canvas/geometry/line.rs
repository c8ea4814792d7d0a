//! Straight lines and rays.

use super::FieldUnit::{Fixed, X, Y};
use super::parallelogram::ParallelogramGeometry;
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, narrow};
use crate::canvas::{Canvas, Drawable, Extent, Recorder, Stroke};
use crate::geom::{Colour, Ray, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2, Vec4};

/// A straight line with flat ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// One end.
    pub from: DVec2,
    /// The other.
    pub to: DVec2,
    /// The stroke.
    pub stroke: Stroke,
}

impl Canvas {
    /// A straight line with flat ends.
    #[inline]
    pub fn line(&mut self, from: DVec2, to: DVec2, stroke: Stroke) {
        self.draw(&Line { from, to, stroke });
    }

    /// A line from a ray's origin to beyond the viewport.
    pub fn ray(&mut self, ray: Ray, stroke: Stroke) {
        let to = self.recorder();
        let step = to.camera.offset_to_pixels(ray.direction() / ray.direction().abs().max_element());
        to.clipped_line(to.camera.to_pixels(ray.origin()), step, f64::INFINITY, stroke);
    }
}

impl Drawable for Line {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        let (a, b) = (to.camera.to_pixels(self.from), to.camera.to_pixels(self.to));
        if to.clip.contains_point(a) & to.clip.contains_point(b) {
            return to.line_in_pixels(a, b, self.stroke);
        }
        // Measured from the nearer end, so that a far one costs no precision.
        let away = |end: DVec2| (end - to.clip.centre()).abs().max_element();
        let (near, far) = if away(a) <= away(b) { (a, b) } else { (b, a) };
        to.clipped_line(near, far - near, 1.0, self.stroke);
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::spanning(self.from, self.to), self.stroke.width / 2.0)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.stroke.colour)
    }
}

impl Recorder {
    /// Draws what shows of the line that goes `steps` times `step` from `start`, in pixels.
    fn clipped_line(&mut self, start: DVec2, step: DVec2, steps: f64, stroke: Stroke) {
        let bounds = self.clip.grown(stroke.width * self.pixel_ratio);
        // A line along an axis gives infinities here, which min and max treat rightly.
        let (low, high) = ((bounds.min() - start) / step, (bounds.max() - start) / step);
        let (enter, leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(steps));
        if enter < leave && (start + step).is_finite() {
            self.line_in_pixels(start + step * enter, start + step * leave, stroke);
        }
    }

    #[inline(always)]
    fn line_in_pixels(&mut self, from: DVec2, to: DVec2, Stroke { width, colour }: Stroke) {
        let half_width = width * self.pixel_ratio / 2.0;
        let geometry = LineGeometry { from: narrow(from), to: narrow(to), half_width: half_width as f32 };
        if half_width > F32_REACH {
            let (along, across) = ((to - from) / 2.0, (to - from).normalize().perp() * half_width);
            self.is_scalable = false;
            self.parallelogram(DAffine2::from_cols(along, across, from + along), colour.into());
        } else if geometry.half_width > 0.0 && geometry.from != geometry.to {
            self.push(geometry, colour.into());
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct LineGeometry {
    from: [f32; 2],
    to: [f32; 2],
    half_width: f32,
}

impl LineGeometry {
    #[inline(always)]
    fn parallelogram(&self) -> ParallelogramGeometry {
        let along = 0.5 * (Vec2::from(self.to) - Vec2::from(self.from));
        let across = along.perp() * (self.half_width / along.length().max(1e-12));
        ParallelogramGeometry { centre: (Vec2::from(self.from) + along).into(), axes: [along.into(), across.into()] }
    }
}

impl Geometry for LineGeometry {
    const KIND: Kind = Kind::Line;
    const UNITS: &[FieldUnit] = &[X, Y, X, Y, Fixed];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        self.parallelogram().bounds()
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        2.0 * self.half_width * Vec2::from(self.from).distance(self.to.into())
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        self.parallelogram().into_rows()
    }

    #[inline(always)]
    fn tile_form(&self) -> (Kind, impl Pod) {
        (Kind::Parallelogram, self.parallelogram())
    }
}
