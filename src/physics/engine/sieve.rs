//! A quick test in `f32`, eight balls at a time, for which balls may touch before the window ends. It only culls:
//! whatever passes is decided in `f64`.

use super::plan::Window;
use crate::physics::contact::Path;
use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Range;

const LANES: usize = 8;

/// The share of a sweep's coordinates that it is widened by, to cover all that `f32` rounds away.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// Some of the eight slots from `first`, that the ball in `slot` may touch.
#[derive(Clone, Copy, Debug, Default)]
struct Catch {
    slot: u32,
    first: u32,
    lanes: u32,
}

/// The pairs of slots that have passed the sieve.
#[derive(Clone, Debug, Default)]
pub struct Caught {
    catches: Vec<Catch>,
    len: usize,
}

impl Caught {
    /// Keeps `catch` if it has any lane. Always writing it saves a branch that cannot be predicted.
    #[inline(always)]
    fn push(&mut self, catch: Catch) {
        if self.len >= self.catches.len() {
            self.grow();
        }
        self.catches[self.len] = catch;
        self.len += usize::from(catch.lanes != 0);
    }

    /// Adds a pair untested, unless it is a ball and itself.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, other: usize) {
        self.push(Catch { slot: slot as u32, first: other as u32, lanes: u32::from(slot != other) });
    }

    #[cold]
    fn grow(&mut self) {
        self.catches.resize(2 * self.len + 2048, Catch::default());
    }

    /// Takes a pair out.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let catch = &mut self.catches[self.len.checked_sub(1)?];
        let other = catch.first + catch.lanes.trailing_zeros();
        catch.lanes &= catch.lanes - 1;
        self.len -= usize::from(catch.lanes == 0);
        Some((catch.slot as usize, other as usize))
    }
}

/// Each slot's ball as a disc that moves in a straight line, in reaches and windows.
#[derive(Clone, Debug, Default)]
pub struct Sieve {
    start: f64,
    duration: f64,
    per_length: f64,
    /// Columns of x and y at the window's start, x and y travelled in it, and radius. Each is `pitch` long.
    columns: Vec<f32>,
    pitch: usize,
}

impl Sieve {
    /// Makes room for `count` balls.
    pub fn reset(&mut self, window: &Window, reach: f64, count: usize) {
        (self.start, self.duration, self.per_length) = (window.start, window.end - window.start, 1.0 / reach);
        self.pitch = count + LANES;
        self.columns.resize(5 * self.pitch, 0.0);
    }

    /// Records that the ball in `slot`, of `radius`, takes `path` from `now`, and leaves its tangent by at most `bend`.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, path: &Path, radius: f64, now: f64, bend: f64) {
        let start = (path.position - path.velocity * (now - self.start)) * self.per_length;
        let travel = path.velocity * (self.duration * self.per_length);
        let radius = (radius + bend) * self.per_length;
        let radius = radius + f64::from(ROUNDING) * ((start.abs() + travel.abs()).element_sum() + radius);
        for (column, value) in [start.x, start.y, travel.x, travel.y, radius].into_iter().enumerate() {
            self.columns[column * self.pitch + slot] = value as f32;
        }
    }

    /// Prepares to test the ball in `slot` against others, from `now` on.
    #[inline(always)]
    pub fn probe<S: Simd>(&self, simd: S, slot: usize, now: f64) -> Probe<'_, S> {
        let at = |column: usize| self.columns[column * self.pitch + slot];
        let ball = [
            f32x8::splat(simd, at(0)),
            f32x8::splat(simd, at(1)),
            f32x8::splat(simd, at(2)),
            f32x8::splat(simd, at(3)),
            f32x8::splat(simd, at(4)),
        ];
        Probe { sieve: self, slot, ball, elapsed: f32x8::splat(simd, ((now - self.start) / self.duration) as f32) }
    }
}

/// One ball, ready to be tested against runs of slots.
pub struct Probe<'a, S: Simd> {
    sieve: &'a Sieve,
    slot: usize,
    ball: [f32x8<S>; 5],
    elapsed: f32x8<S>,
}

impl<S: Simd> Probe<'_, S> {
    /// Adds to `caught` the other balls in `runs` that this one may touch.
    #[inline(always)]
    pub fn sift(&self, runs: impl Iterator<Item = Range<usize>>, caught: &mut Caught) {
        for slots in runs {
            self.sift_run(slots, caught);
        }
    }

    #[inline(always)]
    fn sift_run(&self, slots: Range<usize>, caught: &mut Caught) {
        let ([x, y, dx, dy, radius], mut first) = (self.ball, slots.start);
        loop {
            let (x, y) = (self.load(0, first) - x, self.load(1, first) - y);
            let (dx, dy) = (self.load(2, first) - dx, self.load(3, first) - dy);
            let nearest = -x.mul_add(dx, y * dy) / dx.mul_add(dx, dy.mul_add(dy, f32::MIN_POSITIVE));
            let nearest = nearest.max(self.elapsed).min(1.0);
            let (x, y, reach) = (dx.mul_add(nearest, x), dy.mul_add(nearest, y), self.load(4, first) + radius);
            // Asking which are apart lets an overflow to NaN through.
            let apart = x.mul_add(x, y * y).simd_gt(reach * reach).to_bitmask() as u32;
            let in_run = (1 << (slots.end - first).min(LANES)) - 1;
            let itself = 1 << self.slot.wrapping_sub(first).min(LANES);
            caught.push(Catch { slot: self.slot as u32, first: first as u32, lanes: in_run & !(apart | itself) });
            first += LANES;
            if first >= slots.end {
                return;
            }
        }
    }

    #[inline(always)]
    fn load(&self, column: usize, first: usize) -> f32x8<S> {
        f32x8::from_slice(self.elapsed.simd, &self.sieve.columns[column * self.sieve.pitch + first..][..LANES])
    }
}
