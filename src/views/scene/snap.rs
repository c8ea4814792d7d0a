//! Rounds what the mouse gives: coarsely when snapping, and else only past what it can tell apart.

use crate::geom::round::round_to_multiple;
use glam::{DAffine2, DVec2};

/// The fewest points on the screen between two places to snap to.
const SPACING: f64 = 10.0;

/// How finely the mouse works.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    /// The world length of one point on the screen.
    pub point: f64,
    pub snap: bool,
}

impl Aim {
    /// Rounds a position in `frame`. Snapping is to 1, 2.5 or 5 times a power of ten, as suits the zoom.
    pub fn position(self, position: DVec2, frame: DAffine2) -> DVec2 {
        let round = |value: f64, axis: DVec2| {
            let point = self.point / axis.length();
            let least = if self.snap { SPACING * point } else { point / 100.0 };
            let power = least.log10().floor() as i32;
            let times = [1.0, 2.5, 5.0].into_iter().find(|times| self.snap && times * 10f64.powi(power) >= least);
            round_to_multiple(value, times.unwrap_or(10.0), power)
        };
        DVec2::new(round(position.x, frame.x_axis), round(position.y, frame.y_axis))
    }

    pub fn degrees(self, degrees: f64) -> f64 {
        if self.snap { round_to_multiple(degrees, 15.0, 0) } else { round_to_multiple(degrees, 1.0, -2) }
    }

    pub fn factor(self, factor: f64) -> f64 {
        if self.snap { round_to_multiple(factor, 2.5, -1) } else { tidy(factor) }
    }
}

/// Keeps four digits.
pub(super) fn tidy(value: f64) -> f64 {
    round_to_multiple(value, 1.0, (value.abs().log10().floor() as i32).saturating_sub(3))
}
