//! Strokes round circles.

use super::FieldUnit::{Fixed, Length, X, Y};
use super::ellipse::ellipse_rows;
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, around, narrow};
use crate::canvas::{Canvas, Drawable, Extent, Recorder, Stroke};
use crate::geom::{Colour, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2, Vec4};

/// A stroke centred on a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ring {
    /// The circle's centre.
    pub centre: DVec2,
    /// The circle's radius, in world units.
    pub radius: f64,
    /// The stroke.
    pub stroke: Stroke,
}

impl Canvas {
    /// A stroke centred on a circle.
    pub fn ring(&mut self, centre: DVec2, radius: f64, stroke: Stroke) {
        self.draw(&Ring { centre, radius, stroke });
    }
}

impl Drawable for Ring {
    #[inline]
    fn record(&self, to: &mut Recorder) {
        let (centre, radius) = (to.camera.to_pixels(self.centre), self.radius * to.camera.scale());
        let half_width = self.stroke.width * to.pixel_ratio / 2.0;
        if !(radius >= 0.0 && half_width > 0.0) {
            return;
        }
        if radius == 0.0 {
            to.disc_in_pixels(centre, 0.0, half_width, self.stroke.colour.into());
        } else if radius + half_width > F32_REACH || !to.camera.is_conformal() {
            let pixel_from_disc = DAffine2::from_mat2_translation(to.camera.axes() * self.radius, centre);
            to.stroke_ellipse(&pixel_from_disc, half_width, self.stroke.colour.into());
        } else if to.shows(centre, DVec2::splat(radius + half_width)) {
            let geometry =
                RingGeometry { centre: narrow(centre), radius: radius as f32, half_width: half_width as f32 };
            to.push(geometry, self.stroke.colour.into());
        }
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::around(self.centre, DVec2::splat(self.radius)), self.stroke.width / 2.0)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.stroke.colour)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct RingGeometry {
    centre: [f32; 2],
    radius: f32,
    half_width: f32,
}

impl RingGeometry {
    /// The outer radius and the inner.
    #[inline(always)]
    fn radii(&self) -> [f32; 2] {
        [self.radius + self.half_width, (self.radius - self.half_width).max(0.0)]
    }
}

impl Geometry for RingGeometry {
    const KIND: Kind = Kind::Ring;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Fixed];
    const QUADS: u32 = 4;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::splat(self.radii()[0]))
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        let [outer, inner] = self.radii();
        std::f32::consts::PI * (outer - inner) * (outer + inner)
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        RowExtent::of_border(self.radii().map(|radius| ellipse_rows(self.centre, Vec2::splat(radius), 0.0, 0.0)))
    }

    #[inline(always)]
    fn is_hollow(&self) -> bool {
        true
    }
}
