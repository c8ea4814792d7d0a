//! Discs, with a radius in world units or in pixels.

use super::FieldUnit::{Fixed, Length, X, Y};
use super::ellipse::ellipse_rows;
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, around, narrow};
use crate::canvas::{Canvas, Drawable, Extent, Paint, Recorder};
use crate::geom::{Colour, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DMat2, DVec2, Vec2, Vec4};

/// As in `coverage.wgsl`: a disc or an ellipse with a smaller radius than this is shaded by exact areas.
pub(super) const GENTLE_RADIUS: f64 = 12.0;

/// A filled circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// Its centre.
    pub centre: DVec2,
    /// Its radius, in world units.
    pub radius: f64,
    /// Its colour.
    pub colour: Colour,
}

/// A filled circle that keeps its size and stays round under any camera, like a point in a scatter plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    /// Its centre.
    pub centre: DVec2,
    /// Its radius, in pixels.
    pub radius: f64,
    /// Its colour.
    pub colour: Colour,
}

impl Canvas {
    /// A filled circle.
    #[inline]
    pub fn disc(&mut self, centre: DVec2, radius: f64, colour: Colour) {
        self.draw(&Disc { centre, radius, colour });
    }
}

impl Drawable for Disc {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        to.disc(self.centre, self.radius, self.colour.into());
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::around(self.centre, DVec2::splat(self.radius)), 0.0)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.colour)
    }
}

impl Drawable for Dot {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        to.disc_in_pixels(to.camera.to_pixels(self.centre), 0.0, self.radius * to.pixel_ratio, self.colour.into());
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::spanning(self.centre, self.centre), self.radius)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.colour)
    }
}

impl Recorder {
    #[inline(always)]
    pub(in crate::canvas) fn disc(&mut self, centre: DVec2, radius: f64, paint: Paint) {
        let centre = self.camera.to_pixels(centre);
        if self.camera.is_conformal() {
            self.disc_in_pixels(centre, radius * self.camera.scale(), 0.0, paint);
        } else if radius > 0.0 {
            self.ellipse(DAffine2::from_mat2_translation(self.camera.axes() * radius, centre), paint);
        }
    }

    #[inline(always)]
    pub(super) fn disc_in_pixels(&mut self, centre: DVec2, radius: f64, fixed_radius: f64, paint: Paint) {
        let reach = radius + fixed_radius;
        if !((reach > 0.0) & self.shows(centre, DVec2::splat(reach))) {
            return;
        }
        if reach > F32_REACH {
            self.is_scalable &= fixed_radius == 0.0;
            return self.huge_ellipses(&[DAffine2::from_mat2_translation(DMat2::IDENTITY * reach, centre)], paint);
        }
        self.push(DiscGeometry { centre: narrow(centre), radii: narrow(DVec2::new(radius, fixed_radius)) }, paint);
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct DiscGeometry {
    centre: [f32; 2],
    /// The part of its radius that zooms, and the part that does not.
    radii: [f32; 2],
}

impl DiscGeometry {
    #[inline(always)]
    fn radius(&self) -> f32 {
        self.radii[0] + self.radii[1]
    }
}

impl Geometry for DiscGeometry {
    const KIND: Kind = Kind::Disc;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Fixed];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::splat(self.radius()))
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        std::f32::consts::PI * self.radius() * self.radius()
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        ellipse_rows(self.centre, Vec2::splat(self.radius()), 0.0, 0.0)
    }

    #[inline(always)]
    fn tile_form(&self) -> (Kind, impl Pod) {
        let kind = if self.radius() < GENTLE_RADIUS as f32 { Kind::SmallDisc } else { Kind::LargeDisc };
        (kind, [self.centre[0], self.centre[1], self.radius()])
    }
}
