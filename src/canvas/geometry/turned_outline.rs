//! Strokes round rectangles that are turned.

use super::FieldUnit::{Fixed, Length, X, Y};
use super::parallelogram::ParallelogramGeometry;
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, narrow};
use crate::canvas::{Paint, Recorder};
use crate::geom::Rect;
use bytemuck::{Pod, Zeroable};
use glam::{DMat2, Vec2, Vec4};

/// The least half length in pixels, which keeps the direction of a rectangle that has no width.
const MIN_HALF_LENGTH: f64 = 1e-4;

impl Recorder {
    /// Draws the outline of `rect`, and returns true, if the camera keeps its corners square and it fits in f32.
    pub(super) fn turned_outline(&mut self, rect: Rect, half_width: f64, paint: Paint) -> bool {
        let DMat2 { x_axis: x, y_axis: y } = self.camera.axes();
        let (centre, along) = (self.camera.to_pixels(rect.centre()), x.normalize());
        let (half_length, half_height) =
            ((x.length() * rect.half_size().x).max(MIN_HALF_LENGTH), y.length() * rect.half_size().y);
        let is_drawn = along.dot(y.normalize()).abs() < 1e-7 && half_length + half_height + half_width <= F32_REACH;
        let reach = along.abs() * (half_length + half_width) + along.perp().abs() * (half_height + half_width);
        if is_drawn && half_width > 0.0 && self.shows(centre, reach) {
            let [half_height, half_width] = [half_height as f32, half_width as f32];
            self.push(
                TurnedOutlineGeometry {
                    centre: narrow(centre),
                    axis: narrow(along * half_length),
                    half_height,
                    half_width,
                },
                paint,
            );
        }
        is_drawn
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct TurnedOutlineGeometry {
    centre: [f32; 2],
    /// The offset from the centre to the middle of a side, and the distance to the next side.
    axis: [f32; 2],
    half_height: f32,
    half_width: f32,
}

impl TurnedOutlineGeometry {
    /// The rectangle with its sides moved out by `margin`.
    #[inline(always)]
    fn grown(&self, margin: f32) -> ParallelogramGeometry {
        let (along, half_length) = Vec2::from(self.axis).normalize_and_length();
        let axes = [along * (half_length + margin).max(0.0), along.perp() * (self.half_height + margin).max(0.0)];
        ParallelogramGeometry { centre: self.centre, axes: axes.map(Into::into) }
    }
}

impl Geometry for TurnedOutlineGeometry {
    const KIND: Kind = Kind::TurnedOutline;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Length, Length, Fixed];
    const QUADS: u32 = 4;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        self.grown(self.half_width).bounds()
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        self.grown(self.half_width).area() - self.grown(-self.half_width).area()
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        RowExtent::of_border([self.half_width, -self.half_width].map(|margin| self.grown(margin).into_rows()))
    }

    #[inline(always)]
    fn is_hollow(&self) -> bool {
        true
    }
}
