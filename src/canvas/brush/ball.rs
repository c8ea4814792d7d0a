//! Lit balls, and the numbers that roll with them.

use super::{BrushKind, SHADED_REACH};
use crate::canvas::{Canvas, Drawable, Extent, Recorder};
use crate::geom::{Colour, Rect};
use glam::{DAffine2, DMat2, DMat3, DQuat, DVec2, DVec3};

/// The smallest radius, in pixels, at which a ball's number is more than a smudge.
const NUMBER_MIN_RADIUS: f64 = 4.0;

/// What is painted on a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markings {
    /// Nothing.
    Plain,
    /// Six red dots, which show a cue ball's spin.
    Dots,
    /// A white spot for a number, front and back.
    Spot,
    /// White caps, top and bottom.
    Stripe,
    /// Both the caps and the spots.
    StripeAndSpot,
}

/// A sphere, lit from the top left of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub centre: DVec2,
    /// Its radius.
    pub radius: f64,
    /// Its colour in full light.
    pub colour: Colour,
    /// What is painted on it.
    pub markings: Markings,
    /// Its rotation from facing the viewer, with x to the right, y down and z into the picture.
    pub orientation: DQuat,
}

impl Ball {
    /// A plain ball.
    pub fn new(centre: DVec2, radius: f64, colour: Colour) -> Self {
        Self { centre, radius, colour, markings: Markings::Plain, orientation: DQuat::IDENTITY }
    }
}

impl Drawable for Ball {
    #[inline]
    fn record(&self, to: &mut Recorder) {
        let (centre, axes) = (to.camera.to_pixels(self.centre), to.camera.axes());
        // The light stays at the picture's top left, however the camera is turned.
        let radii = (axes.x_axis * axes.x_axis + axes.y_axis * axes.y_axis).map(f64::sqrt) * self.radius;
        if radii.max_element() > SHADED_REACH {
            to.disc(self.centre, self.radius, self.colour.into());
        } else if self.radius > 0.0 && to.shows(centre, radii) {
            // A ball under a pixel wide is shaded as if by its middle, not its dark rim.
            let axes = DMat2::from_diagonal(radii.max(DVec2::splat(1.5)));
            let [x, y, z, w] = self.orientation.as_quat().into();
            let parameters = [f32::from(self.markings as u8), 0.0, x, y, z, w];
            let paint =
                to.brush(BrushKind::Ball, self.colour, DAffine2::from_mat2_translation(axes, centre), parameters);
            to.disc(self.centre, self.radius, paint);
        }
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::around(self.centre, DVec2::splat(self.radius)), 0.0)
    }
}

impl Canvas {
    /// A lit ball.
    #[inline]
    pub fn ball(&mut self, ball: &Ball) {
        self.draw(ball);
    }

    /// Writes `number` on the spot of a ball that faces the viewer.
    pub fn ball_number(&mut self, ball: &Ball, number: u32) {
        let (centre, radius) = (self.camera().to_pixels(ball.centre), ball.radius * self.camera().scale());
        if radius < NUMBER_MIN_RADIUS || !self.recorder().shows(centre, DVec2::splat(radius)) {
            return;
        }
        // The spot is small enough to pass for flat, and a flat thing seen from above is under an affine map.
        let front = ball.orientation * DVec3::NEG_Z;
        let side = if front.z < 0.0 { 1.0 } else { -1.0 };
        let em = radius * [0.78, 0.62, 0.44, 0.32][(number.max(1).ilog10() as usize).min(3)];
        let [right, up] = [DVec3::X * side, DVec3::NEG_Y].map(|axis| (ball.orientation * axis).truncate() * em);
        let at = centre + front.truncate() * (side * radius * 0.965);
        let pixel_from_text = DMat3::from_cols(right.extend(0.0), up.extend(0.0), at.extend(1.0));
        // Near the rim the flat number would stick out of the ball, so it fades before.
        let opacity = ((front.z.abs() - 0.12) / 0.2).clamp(0.0, 1.0) * f64::from(ball.colour.a);
        let ink = Colour::hex(0x111114).with_alpha(opacity as u8);
        self.in_pixels(|canvas| canvas.text_under(pixel_from_text, number, ink));
    }
}
