//! A conservative SIMD test in `f32`, eight balls at a time, of which pairs may touch before the epoch ends. It only
//! culls: pairs that pass are tested exactly in `f64`.

use super::plan::Epoch;
use crate::memory::{keep_if, prefetch, refill};
use crate::physics::model::{Body, Model};
use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Range;

const LANES: usize = 8;

/// A swept disc is widened by this fraction of its coordinates, to cover `f32` rounding.
const ROUNDING_MARGIN: f32 = 8.0 * f32::EPSILON;

/// A bit mask of the eight slots from `first` that the ball in `slot` may touch.
#[derive(Clone, Copy, Debug, Default)]
struct CandidateMask {
    slot: u32,
    first: u32,
    lanes: u32,
}

/// The pairs of slots that have passed the filter.
///
/// Most masks are empty, and a branch on that would be unpredictable. So all are stored, and compacted later without a
/// branch.
#[derive(Clone, Debug, Default)]
pub struct CandidatePairs(Vec<CandidateMask>);

impl CandidatePairs {
    /// Clears the list, and reserves `capacity`.
    pub fn reset(&mut self, capacity: usize) {
        refill(&mut self.0, 0, CandidateMask::default(), capacity);
    }

    /// Adds a pair untested, unless it is a ball and itself.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, other: usize) {
        self.0.push(CandidateMask { slot: slot as u32, first: other as u32, lanes: u32::from(slot != other) });
    }

    /// Drops the empty masks, which [`Self::pop`] requires, and calls `prefetch_slot` with the first candidate of each
    /// other mask.
    #[inline(always)]
    pub fn compact(&mut self, prefetch_slot: impl Fn(usize)) {
        keep_if(&mut self.0, |mask| mask.lanes != 0);
        self.0.iter().for_each(|mask| prefetch_slot((mask.first + mask.lanes.trailing_zeros()) as usize));
    }

    /// Removes and returns one pair.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let mask = self.0.pop()?;
        let lanes = mask.lanes & (mask.lanes - 1);
        if lanes != 0 {
            self.0.push(CandidateMask { lanes, ..mask });
        }
        Some((mask.slot as usize, (mask.first + mask.lanes.trailing_zeros()) as usize))
    }
}

/// Each slot's ball as a disc that moves in a straight line. Lengths are in reaches, and times in epochs.
#[derive(Clone, Debug, Default)]
pub struct PairFilter {
    start: f64,
    duration: f64,
    inverse_reach: f64,
    /// Five columns of `column_len` each: x and y at the epoch's start, x and y travelled during the epoch, and radius.
    columns: Vec<f32>,
    column_len: usize,
}

impl PairFilter {
    /// Resets the filter for `count` balls in `epoch`.
    pub fn reset(&mut self, epoch: &Epoch, count: usize) {
        (self.start, self.duration) = (epoch.start, epoch.end - epoch.start);
        (self.inverse_reach, self.column_len) = (epoch.reach.map_or(0.0, f64::recip), count + LANES);
        self.columns.resize(5 * self.column_len, 0.0);
    }

    /// Records how the `body` in `slot` moves from `now`. A curved path is stored as its tangent, with the radius
    /// widened by its largest deviation.
    #[inline(always)]
    pub fn set<M: Model>(&mut self, slot: usize, body: &Body<M>, model: &M, now: f64) {
        let path = body.path(now);
        let time_left = || body.next_transition(model).min(self.start + self.duration) - now;
        let deviation = if M::ACCELERATES { 0.5 * path.acceleration.length() * time_left().powi(2) } else { 0.0 };
        let start = (path.position - path.velocity * (now - self.start)) * self.inverse_reach;
        let travel = path.velocity * (self.duration * self.inverse_reach);
        let radius = (body.radius + deviation) * self.inverse_reach;
        let radius = radius + f64::from(ROUNDING_MARGIN) * ((start.abs() + travel.abs()).element_sum() + radius);
        for (column, value) in [start.x, start.y, travel.x, travel.y, radius].into_iter().enumerate() {
            self.columns[column * self.column_len + slot] = value as f32;
        }
    }

    /// Prefetches the eight balls from `slot`.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        for column in 0..5 {
            prefetch(&self.columns, column * self.column_len + slot);
            prefetch(&self.columns, column * self.column_len + slot + LANES - 1);
        }
    }

    /// Prepares to test the ball in `slot` against others, from `now` on. The query skips `slot` and `ignored`.
    #[inline(always)]
    pub fn query<S: Simd>(&self, simd: S, slot: usize, ignored: usize, now: f64) -> FilterQuery<'_, S> {
        let (columns, elapsed) = (&self.columns, (now - self.start) / self.duration);
        let column = |index: usize| &columns[index * self.column_len..][..self.column_len];
        let columns = [column(0), column(1), column(2), column(3), column(4)];
        FilterQuery {
            columns,
            slot,
            ignored,
            ball: [columns[0][slot], columns[1][slot], columns[2][slot], columns[3][slot], columns[4][slot]],
            elapsed: f32x8::splat(simd, elapsed as f32),
        }
    }
}

/// One ball, ready to be tested against ranges of slots.
pub struct FilterQuery<'a, S: Simd> {
    columns: [&'a [f32]; 5],
    slot: usize,
    ignored: usize,
    ball: [f32; 5],
    elapsed: f32x8<S>,
}

impl<S: Simd> FilterQuery<'_, S> {
    /// Adds to `candidates` the other balls in `slots` that this one may touch.
    #[inline(always)]
    pub fn find_candidates(&self, slots: Range<usize>, candidates: &mut CandidatePairs) {
        let ([x, y, dx, dy, radius], mut first) = (self.ball, slots.start);
        loop {
            let (x, y) = (self.load(0, first) - x, self.load(1, first) - y);
            let (dx, dy) = (self.load(2, first) - dx, self.load(3, first) - dy);
            let nearest = -x.mul_add(dx, y * dy) / dx.mul_add(dx, dy.mul_add(dy, f32::MIN_POSITIVE));
            let nearest = nearest.max(self.elapsed).min(1.0);
            let (x, y, distance) = (dx.mul_add(nearest, x), dy.mul_add(nearest, y), self.load(4, first) + radius);
            // Testing for "apart", not for "near", keeps a pair whose arithmetic overflowed to NaN.
            let apart = x.mul_add(x, y * y).simd_gt(distance * distance).to_bitmask() as u32;
            let in_range = (1 << slots.end.saturating_sub(first).min(LANES)) - 1;
            let lane = |slot: usize| 1 << slot.wrapping_sub(first).min(LANES);
            candidates.0.push(CandidateMask {
                slot: self.slot as u32,
                first: first as u32,
                lanes: in_range & !(apart | lane(self.slot) | lane(self.ignored)),
            });
            first += LANES;
            if first >= slots.end {
                return;
            }
        }
    }

    #[inline(always)]
    fn load(&self, column: usize, first: usize) -> f32x8<S> {
        f32x8::from_slice(self.elapsed.simd, &self.columns[column][first..first + LANES])
    }
}
