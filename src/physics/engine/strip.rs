//! The domain decomposition that lets workers run in parallel and still give the exact serial result.
//!
//! Each worker owns the balls whose start positions are in one horizontal strip of the table, and also simulates copies
//! of those in a halo beyond it. The outermost copies go wrong, since they lack their neighbours, but in one epoch the
//! error seldom travels far. The workers' results are accepted if two conditions hold at each boundary:
//!
//! 1. No ball that comes within the margin of the boundary extends more than the margin from its start position. So
//!    only balls that start within two margins of the boundary can touch one from the other side.
//! 2. Both workers have the same bits for all of those balls.

use super::plan::Epoch;
use crate::geom::Rect;
use std::ops::Range;

/// The range of y that one worker owns, and the checks at its two boundaries.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    owned: Range<f64>,
    margin: f64,
    halo: f64,
    /// The slots of the balls near its upper and its lower boundary, in the world's order.
    pub boundary_slots: [Vec<u32>; 2],
    /// Whether a ball has violated condition 1 in the module's documentation.
    pub margin_exceeded: bool,
}

impl Strip {
    /// Resets to strip `index` of `epoch`, on a table of `height`.
    pub fn reset(&mut self, epoch: &Epoch, index: usize, height: f64) {
        let boundary = |index: usize| match index {
            0 => f64::NEG_INFINITY,
            _ if index == epoch.workers => f64::INFINITY,
            _ => height * (index as f64 + epoch.boundary_shift) / epoch.workers as f64,
        };
        (self.owned, self.margin, self.halo, self.margin_exceeded) =
            (boundary(index)..boundary(index + 1), epoch.margin, epoch.halo, false);
        self.boundary_slots.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn owns(&self, start_y: f64) -> bool {
        (self.owned.start <= start_y) & (start_y < self.owned.end)
    }

    /// The range of start y of the balls that the worker simulates, halo included.
    #[inline]
    pub fn range_with_halo(&self) -> Range<f64> {
        self.owned.start - self.halo..self.owned.end + self.halo
    }

    /// Records a ball's slot if `start_y` is near a boundary. Balls must come in the world's order.
    #[inline]
    pub fn track_if_near_boundary(&mut self, slot: usize, start_y: f64) {
        for (boundary, boundary_slots) in [self.owned.start, self.owned.end].into_iter().zip(&mut self.boundary_slots) {
            if (start_y - boundary).abs() <= 2.0 * self.margin {
                boundary_slots.push(slot as u32);
            }
        }
    }

    /// Checks condition 1 for an outlier that started at `start_y` and sweeps `area`.
    pub fn check_outlier(&mut self, start_y: f64, area: &Rect) {
        let (top, bottom) = (area.min().y, area.max().y);
        let is_near = |boundary: f64| top <= boundary + self.margin && bottom >= boundary - self.margin;
        self.margin_exceeded |= (start_y - top).max(bottom - start_y) >= self.margin
            && (is_near(self.owned.start) || is_near(self.owned.end));
    }
}
