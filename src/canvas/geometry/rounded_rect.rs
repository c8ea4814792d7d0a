//! Rectangles with round corners, and borders of them.

use super::FieldUnit::{Length, X, Y};
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, around, narrow};
use crate::canvas::{Paint, Recorder};
use crate::geom::Rect;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec4};

/// Just over the fraction of a corner's radius by which its arc falls short of the corner, along each axis.
const CORNER_INSET: f32 = 0.293;

impl Recorder {
    /// A rounded rectangle. If `border` is less than half its size, it has a square-cornered hole that far in.
    pub(in crate::canvas) fn rounded_rect(&mut self, rect: Rect, rounding: f64, border: f64, paint: Paint) {
        let (scale, most) = (self.camera.scale(), rect.half_size().min_element());
        // A hole's corners stay inside the outline.
        let most_rounding = if border < most { most.min(border / f64::from(CORNER_INSET)) } else { most };
        let (rounding, border) = (rounding.min(most_rounding), border.min(most));
        let (centre, half_size) = (self.camera.to_pixels(rect.centre()), rect.half_size() * scale);
        if rounding == 0.0 && border == most {
            self.rect(rect, 0.0, paint);
        } else if half_size.max_element() > F32_REACH || !(self.camera.is_upright() && self.camera.is_conformal()) {
            self.rounded_rect_as_path(rect, rounding, (border < most).then(|| rect.grown(-border)), paint);
        } else if self.shows(centre, half_size) {
            let [rounding, border] = narrow(DVec2::new(rounding, border) * scale);
            self.push(
                RoundedRectGeometry { centre: narrow(centre), half_size: narrow(half_size), rounding, border },
                paint,
            );
        }
    }

    #[cold]
    fn rounded_rect_as_path(&mut self, rect: Rect, rounding: f64, hole: Option<Rect>, paint: Paint) {
        let (core, mut outline) = (rect.half_size() - rounding, Vec::new());
        for from in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let centre = rect.centre() + core * (from + from.perp());
            let arc = |direction| self.camera.to_pixels(centre + direction * rounding);
            outline.push(arc(from));
            self.flatten_quadrant(&arc, from, &mut outline);
        }
        let hole =
            hole.map(|hole| hole.corners().into_iter().rev().map(|corner| self.camera.to_pixels(corner)).collect());
        self.oriented_rings([outline].into_iter().chain(hole).collect(), paint);
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct RoundedRectGeometry {
    centre: [f32; 2],
    half_size: [f32; 2],
    /// The radius of its corners.
    rounding: f32,
    /// How far in its hole starts.
    border: f32,
}

impl Geometry for RoundedRectGeometry {
    const KIND: Kind = Kind::RoundedRect;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Length, Length, Length];
    const QUADS: u32 = 4;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, self.half_size.into())
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        4.0 * self.half_size[0] * self.half_size[1]
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        let inset = if self.is_hollow() { self.border } else { self.rounding * CORNER_INSET };
        RowExtent::of_boxes(self.bounds(), around(self.centre, Vec2::from(self.half_size) - inset))
    }

    #[inline(always)]
    fn is_hollow(&self) -> bool {
        self.border < self.half_size[0].min(self.half_size[1])
    }
}
