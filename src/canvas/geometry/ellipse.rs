//! Ellipses. One that is huge, or long and thin, becomes a polygon.

use super::FieldUnit::{Fixed, Length, X, Y};
use super::disc::GENTLE_RADIUS;
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, around, narrow};
use crate::canvas::{Canvas, Drawable, Extent, Paint, Recorder};
use crate::geom::{Colour, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DMat2, DMat3, DVec2, Vec2, Vec2Swizzles, Vec4, vec2};

/// The product of a thin ellipse's radii past which its exact areas are too coarse in f32.
const NEEDLE_AREA: f64 = 2000.0;

/// The radius of curvature, in pixels, under which an ellipse's tip is sharp.
const SHARP_TIP: f64 = 0.5;

/// How far, in pixels, a chord may stray from the arc of a flattened ellipse.
const CHORD_TOLERANCE: f64 = 0.005;

/// The most halvings of a quarter arc. After these, f64 cannot tell the arc from its chord.
const MAX_HALVINGS: u32 = 30;

/// The unit disc under an affine matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    /// The matrix.
    pub world_from_disc: DMat3,
    /// Its colour.
    pub colour: Colour,
}

impl Canvas {
    /// A filled ellipse, its first radius turned by `angle` radians from +x towards +y.
    pub fn ellipse(&mut self, centre: DVec2, radii: DVec2, angle: f64, colour: Colour) {
        self.ellipse_under(DMat3::from_scale_angle_translation(radii, angle, centre), colour);
    }

    /// The unit disc, transformed by an affine matrix.
    #[inline]
    pub fn ellipse_under(&mut self, world_from_disc: DMat3, colour: Colour) {
        self.draw(&Ellipse { world_from_disc, colour });
    }
}

impl Drawable for Ellipse {
    #[inline]
    fn record(&self, to: &mut Recorder) {
        to.ellipse(to.camera.pixel_from(self.world_from_disc), self.colour.into());
    }

    fn extent(&self) -> Extent {
        let matrix = DAffine2::from_mat3(self.world_from_disc);
        Extent::of(Rect::around(matrix.translation, reach(matrix.matrix2)), 0.0)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.colour)
    }
}

/// Half the size of the box round the unit disc under `axes`.
#[inline]
fn reach(DMat2 { x_axis: x, y_axis: y }: DMat2) -> DVec2 {
    (x * x + y * y).map(f64::sqrt)
}

impl Recorder {
    #[inline]
    pub(super) fn ellipse(&mut self, pixel_from_disc: DAffine2, paint: Paint) {
        let DAffine2 { matrix2: axes, translation: centre } = pixel_from_disc;
        let (reach, area) = (reach(axes), axes.determinant().abs());
        if !(area > 0.0 && self.shows(centre, reach)) {
            return;
        }
        let (swapped, height) = (reach.x > reach.y, reach.max_element());
        let width = area / height;
        // A wide one is shaded by the distance to its edge, which fails at a tip that turns within a pixel.
        let is_needle = area > NEEDLE_AREA && (width < GENTLE_RADIUS || width * width < SHARP_TIP * height);
        if height > F32_REACH || is_needle {
            return self.huge_ellipses(&[pixel_from_disc], paint);
        }
        let shear = (axes.x_axis.element_product() + axes.y_axis.element_product()) / (height * height);
        let radii = narrow(DVec2::new(width, height));
        self.push(
            EllipseGeometry { centre: narrow(centre), radii, shear: shear as f32, swapped: swapped.into() },
            paint,
        );
    }

    /// Draws the unit disc under each map as one path.
    #[cold]
    pub(super) fn huge_ellipses(&mut self, maps: &[DAffine2], paint: Paint) {
        let rings = maps.iter().map(|map| self.flatten(&|point| map.transform_point2(point))).collect();
        self.oriented_rings(rings, paint);
    }

    /// Draws the area within `half_width` pixels of the unit circle under `map`.
    #[cold]
    pub(super) fn stroke_ellipse(&mut self, map: &DAffine2, half_width: f64, paint: Paint) {
        let DMat2 { x_axis: x, y_axis: y } = map.matrix2;
        self.is_scalable = false;
        // An offset curve, by the direction of its normal.
        let offset = |distance: f64| {
            self.flatten(&|normal| {
                let touching = DVec2::new(x.dot(normal), y.dot(normal)).normalize();
                map.transform_point2(touching) + normal * distance
            })
        };
        let mut rings = vec![offset(half_width)];
        // The least radius, from the sum and the product of the two.
        let (squares, product) = (x.length_squared() + y.length_squared(), x.perp_dot(y).abs());
        if half_width < product / ((squares + 2.0 * product).sqrt() + (squares - 2.0 * product).max(0.0).sqrt()) * 2.0 {
            rings.push(offset(-half_width).into_iter().rev().collect());
        }
        self.oriented_rings(rings, paint);
    }

    /// Chords along a closed convex curve, given as a function of a unit vector. They are short only in the viewport.
    fn flatten(&self, curve: &dyn Fn(DVec2) -> DVec2) -> Vec<DVec2> {
        let mut ring = Vec::new();
        for from in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            self.flatten_quadrant(curve, from, &mut ring);
        }
        ring
    }

    /// Adds the ends of the chords along the quarter of such a curve that starts at `from`.
    pub(super) fn flatten_quadrant(&self, curve: &dyn Fn(DVec2) -> DVec2, from: DVec2, ring: &mut Vec<DVec2>) {
        self.flatten_arc(curve, from, from.perp(), MAX_HALVINGS, ring);
    }

    fn flatten_arc(
        &self,
        curve: &dyn Fn(DVec2) -> DVec2,
        from: DVec2,
        to: DVec2,
        halvings: u32,
        ring: &mut Vec<DVec2>,
    ) {
        let middle = (from + to).normalize();
        let [a, b, top] = [from, to, middle].map(curve);
        // The arc lies between its chord and the chord moved out by the bulge.
        let bulge = top - a.midpoint(b);
        let in_view = self.shows(top - bulge / 2.0, ((b - a).abs() + bulge.abs()) / 2.0);
        if in_view && halvings > 0 && bulge.length() > CHORD_TOLERANCE {
            self.flatten_arc(curve, from, middle, halvings - 1, ring);
            self.flatten_arc(curve, middle, to, halvings - 1, ring);
        } else {
            ring.push(b);
        }
    }
}

/// An axis-aligned ellipse, sheared along x. Any ellipse has this form, with a shear of at most 1, if x and y may swap.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct EllipseGeometry {
    centre: [f32; 2],
    /// The radii before shearing. The first is the smaller.
    radii: [f32; 2],
    /// How far x moves for a step in y.
    shear: f32,
    /// 1 if x and y are swapped, else 0.
    swapped: f32,
}

impl EllipseGeometry {
    #[inline(always)]
    fn reach(&self, margin: f32) -> Vec2 {
        let reach = vec2(vec2(self.radii[0], self.shear * self.radii[1]).length() + margin, self.radii[1]);
        if self.swapped > 0.5 { reach.yx() } else { reach }
    }
}

impl Geometry for EllipseGeometry {
    const KIND: Kind = Kind::Ellipse;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Length, Fixed, Fixed];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        // The shader shears the pixels too, which moves coverage by up to half of one.
        around(self.centre, self.reach(0.5))
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        std::f32::consts::PI * self.radii[0] * self.radii[1]
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        let ([width, length], height) = (self.radii, self.reach(0.0).y.max(1e-6));
        let shear = self.shear * (length / height) * (length / height);
        ellipse_rows(self.centre, vec2(width * length / height, height), shear, 0.5)
    }
}

/// The rows of an axis-aligned ellipse that is sheared along x, whose edge may stray by `margin` pixels.
#[inline(always)]
pub(super) fn ellipse_rows(centre: [f32; 2], radii: Vec2, shear: f32, margin: f32) -> impl Fn(f32, f32) -> RowExtent {
    let aspect = radii.x / radii.y.max(1e-6);
    move |top, bottom| {
        let (y, half_height) = (0.5 * (top + bottom) - centre[1], 0.5 * (bottom - top) + margin);
        let half_chord = |y: f32| aspect * ((radii.y - y) * (radii.y + y)).max(0.0).sqrt();
        let (x, slant) = (centre[0] + shear * y, shear.abs() * half_height + margin);
        let outer = half_chord((y.abs() - half_height).max(0.0)) + slant;
        let core = half_chord(y.abs() + half_height) - slant;
        RowExtent { outer: [x - outer, x + outer], core: [x - core, x + core] }
    }
}
