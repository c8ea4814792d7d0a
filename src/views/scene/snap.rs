//! Rounds dragged values: to coarse steps when snapping is on, and otherwise only below the mouse's precision.

use crate::geom::round::round_to_multiple;
use glam::{DAffine2, DVec2};

/// The minimum distance between snap positions, in points on the screen.
const MIN_SNAP_SPACING: f64 = 10.0;

/// The settings for rounding dragged values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snapping {
    /// The world length of one point on the screen.
    pub world_per_point: f64,
    pub enabled: bool,
}

impl Snapping {
    /// Rounds a position in the local space that `to_world` maps to the world. Snapping is to 1, 2.5 or 5 times a power
    /// of ten, as suits the zoom.
    pub fn position(self, position: DVec2, to_world: DAffine2) -> DVec2 {
        let round = |value: f64, axis: DVec2| {
            let local_per_point = self.world_per_point / axis.length();
            let min_step = if self.enabled { MIN_SNAP_SPACING * local_per_point } else { local_per_point / 100.0 };
            let power = min_step.log10().floor() as i32;
            let multiplier = [1.0, 2.5, 5.0]
                .into_iter()
                .find(|multiplier| self.enabled && multiplier * 10f64.powi(power) >= min_step);
            round_to_multiple(value, multiplier.unwrap_or(10.0), power)
        };
        DVec2::new(round(position.x, to_world.x_axis), round(position.y, to_world.y_axis))
    }

    pub fn degrees(self, degrees: f64) -> f64 {
        if self.enabled { round_to_multiple(degrees, 15.0, 0) } else { round_to_multiple(degrees, 1.0, -2) }
    }

    pub fn factor(self, factor: f64) -> f64 {
        if self.enabled { round_to_multiple(factor, 2.5, -1) } else { round_to_four_digits(factor) }
    }
}

/// Rounds to four significant digits.
pub(super) fn round_to_four_digits(value: f64) -> f64 {
    round_to_multiple(value, 1.0, (value.abs().log10().floor() as i32).saturating_sub(3))
}
