//! What lets bands run side by side and still give the one right answer.
//!
//! Each band owns the balls whose homes are in a strip of the table, and also runs copies of those in a halo beyond.
//! The outer copies go wrong, since they miss their neighbours, but in one window the error seldom travels far. The
//! bands' work stands if two things hold at each seam:
//!
//! 1. No ball that comes within the margin of the seam extends more than the margin from home. So only balls whose
//!    homes are within two margins of the seam can touch one from the other side.
//! 2. Both bands have the same bits for all of those.

use super::plan::Window;
use crate::geom::Rect;
use std::ops::Range;

/// The heights that one band answers for.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    owned: Range<f64>,
    margin: f64,
    halo: f64,
    /// The slots of the balls near its upper and its lower seam, in the world's order.
    pub watched: [Vec<u32>; 2],
    /// Whether a ball has broken the first rule.
    pub breached: bool,
}

impl Strip {
    /// Becomes strip `index` of `window`, on a table of `height`.
    pub fn reset(&mut self, window: &Window, index: usize, height: f64) {
        let seam = |index: usize| match index {
            0 => f64::NEG_INFINITY,
            _ if index == window.bands => f64::INFINITY,
            _ => height * (index as f64 + window.shift) / window.bands as f64,
        };
        (self.owned, self.margin, self.halo, self.breached) =
            (seam(index)..seam(index + 1), window.margin, window.halo, false);
        self.watched.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn owns(&self, home: f64) -> bool {
        (self.owned.start <= home) & (home < self.owned.end)
    }

    /// The heights of the homes that it takes in, halo and all.
    #[inline]
    pub fn span(&self) -> Range<f64> {
        self.owned.start - self.halo..self.owned.end + self.halo
    }

    /// Notes the slot of a ball, if its `home` is near a seam. Balls must come in the world's order.
    #[inline]
    pub fn watch(&mut self, slot: usize, home: f64) {
        for (seam, watched) in [self.owned.start, self.owned.end].into_iter().zip(&mut self.watched) {
            if (home - seam).abs() <= 2.0 * self.margin {
                watched.push(slot as u32);
            }
        }
    }

    /// Checks the first rule for a stray from `home` that sweeps `area`.
    pub fn check_stray(&mut self, home: f64, area: &Rect) {
        let (top, bottom) = (area.min().y, area.max().y);
        let near = |seam: f64| top <= seam + self.margin && bottom >= seam - self.margin;
        self.breached |=
            (home - top).max(bottom - home) >= self.margin && (near(self.owned.start) || near(self.owned.end));
    }
}
