//! Discs, rings and ellipses.

use super::list::{DiscInstance, EllipseInstance, GENTLE_RADIUS, Kind, RingInstance};
use super::{Canvas, F32_REACH, Stroke, narrow};
use crate::geom::Colour;
use glam::{DAffine2, DMat2, DMat3, DVec2};

/// The product of a thin ellipse's radii past which its exact areas are too coarse in f32.
const NEEDLE_AREA: f64 = 2000.0;

/// The radius of curvature, in pixels, under which an ellipse's tip is sharp.
const SHARP_TIP: f64 = 0.5;

/// How far, in pixels, a chord may stray from the arc of a huge ellipse.
const CHORD_TOLERANCE: f64 = 0.005;

/// The most halvings of a quarter arc. After these, f64 cannot tell the arc from its chord.
const MAX_HALVINGS: u32 = 30;

impl Canvas {
    /// A filled circle.
    #[inline]
    pub fn disc(&mut self, centre: DVec2, radius: f64, colour: Colour) {
        let (centre, radius) = (self.camera.to_pixels(centre), radius * self.camera.scale());
        if !(radius > 0.0 && self.shows(centre, DVec2::splat(radius))) {
            return;
        }
        if radius > F32_REACH {
            return self.huge_ellipses(&[circle(centre, DVec2::splat(radius))], colour);
        }
        self.list.push(Kind::Disc, DiscInstance { centre: narrow(centre), radius: radius as f32, colour });
    }

    /// A stroke centred on a circle.
    pub fn ring(&mut self, centre: DVec2, radius: f64, Stroke { width, colour }: Stroke) {
        let (centre, radius) = (self.camera.to_pixels(centre), radius * self.camera.scale());
        let half_width = width * self.pixel_ratio / 2.0;
        let (outer, inner) = (radius + half_width, (radius - half_width).max(0.0));
        if !(radius >= 0.0 && half_width > 0.0 && self.shows(centre, DVec2::splat(outer))) {
            return;
        }
        if outer > F32_REACH {
            // Mirrored, the inner circle runs the other way, and so is a hole.
            return self
                .huge_ellipses(&[DVec2::splat(outer), DVec2::new(inner, -inner)].map(|it| circle(centre, it)), colour);
        }
        self.list
            .push(Kind::Ring, RingInstance { centre: narrow(centre), radii: [outer as f32, inner as f32], colour });
    }

    /// A filled ellipse, its first radius turned by `angle` radians from +x towards +y.
    pub fn ellipse(&mut self, centre: DVec2, radii: DVec2, angle: f64, colour: Colour) {
        self.ellipse_under(DMat3::from_scale_angle_translation(radii, angle, centre), colour);
    }

    /// The unit disc, transformed by an affine matrix.
    pub fn ellipse_under(&mut self, world_from_disc: DMat3, colour: Colour) {
        let pixel_from_disc = self.pixel_from(world_from_disc);
        let (rows, centre) = (pixel_from_disc.matrix2.transpose(), pixel_from_disc.translation);
        let reach = DVec2::new(rows.x_axis.length(), rows.y_axis.length());
        let area = rows.determinant().abs();
        if !(area > 0.0 && self.shows(centre, reach)) {
            return;
        }
        let (swapped, height) = (reach.x > reach.y, reach.max_element());
        let width = area / height;
        // A wide one is shaded by the distance to its edge, which fails at a tip that turns within a pixel.
        let is_needle = area > NEEDLE_AREA && (width < GENTLE_RADIUS || width * width < SHARP_TIP * height);
        if height > F32_REACH || is_needle {
            return self.huge_ellipses(&[pixel_from_disc], colour);
        }
        let instance = EllipseInstance {
            centre: narrow(centre),
            radii: narrow(DVec2::new(width, height)),
            shear: (rows.x_axis.dot(rows.y_axis) / (height * height)) as f32,
            swapped: swapped.into(),
            colour,
        };
        self.list.push(Kind::Ellipse, instance);
    }

    /// Draws the unit disc under each map as one polygon, which is fine only where it crosses the viewport.
    #[cold]
    fn huge_ellipses(&mut self, maps: &[DAffine2], colour: Colour) {
        for pixel_from_disc in maps {
            for from in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
                self.trace_arc(pixel_from_disc, from, from.perp(), MAX_HALVINGS);
            }
            self.cells.end_ring();
        }
        self.cells.fill(self.clip, colour, &mut self.list);
    }

    fn trace_arc(&mut self, pixel_from_disc: &DAffine2, from: DVec2, to: DVec2, halvings: u32) {
        let middle = (from + to).normalize();
        let [a, b, top] = [from, to, middle].map(|point| pixel_from_disc.transform_point2(point));
        // The arc lies between its chord and the chord moved out by the bulge.
        let bulge = top - a.midpoint(b);
        let in_view = self.shows(top - bulge / 2.0, ((b - a).abs() + bulge.abs()) / 2.0);
        if in_view && halvings > 0 && bulge.length() > CHORD_TOLERANCE {
            self.trace_arc(pixel_from_disc, from, middle, halvings - 1);
            self.trace_arc(pixel_from_disc, middle, to, halvings - 1);
        } else {
            self.cells.add_point(b);
        }
    }
}

fn circle(centre: DVec2, radii: DVec2) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::from_diagonal(radii), centre)
}
