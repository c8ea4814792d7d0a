//! A quick test in `f32`, eight balls at a time, for which balls may touch before the window ends. It only culls:
//! whatever passes is decided in `f64`.

use super::plan::Window;
use crate::memory::{keep_if, prefetch, refill};
use crate::physics::model::{Body, Model};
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
///
/// Most catches are empty, and no processor can guess which. So all are stored, and weeded out later without a branch.
#[derive(Clone, Debug, Default)]
pub struct Caught(Vec<Catch>);

impl Caught {
    /// Empties it, with room for `capacity`.
    pub fn reset(&mut self, capacity: usize) {
        refill(&mut self.0, 0, Catch::default(), capacity);
    }

    /// Adds a pair untested, unless it is a ball and itself.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, other: usize) {
        self.0.push(Catch { slot: slot as u32, first: other as u32, lanes: u32::from(slot != other) });
    }

    /// Readies it for [`Self::pop`], and shows `coming` most of the other balls that it holds.
    #[inline(always)]
    pub fn weed(&mut self, coming: impl Fn(usize)) {
        keep_if(&mut self.0, |catch| catch.lanes != 0);
        self.0.iter().for_each(|catch| coming((catch.first + catch.lanes.trailing_zeros()) as usize));
    }

    /// Takes a pair out.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let catch = self.0.pop()?;
        let lanes = catch.lanes & (catch.lanes - 1);
        if lanes != 0 {
            self.0.push(Catch { lanes, ..catch });
        }
        Some((catch.slot as usize, (catch.first + catch.lanes.trailing_zeros()) as usize))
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
    pub fn reset(&mut self, window: &Window, count: usize) {
        (self.start, self.duration) = (window.start, window.end - window.start);
        (self.per_length, self.pitch) = (window.reach.map_or(0.0, f64::recip), count + LANES);
        self.columns.resize(5 * self.pitch, 0.0);
    }

    /// Records how the `body` in `slot` moves from `now`. A curve counts as its tangent, widened by all that it bends.
    #[inline(always)]
    pub fn set<M: Model>(&mut self, slot: usize, body: &Body<M>, model: &M, now: f64) {
        let path = body.path(now);
        let left = || body.next_change(model).min(self.start + self.duration) - now;
        let bend = if M::CURVES { 0.5 * path.acceleration.length() * left().powi(2) } else { 0.0 };
        let start = (path.position - path.velocity * (now - self.start)) * self.per_length;
        let travel = path.velocity * (self.duration * self.per_length);
        let radius = (body.radius + bend) * self.per_length;
        let radius = radius + f64::from(ROUNDING) * ((start.abs() + travel.abs()).element_sum() + radius);
        for (column, value) in [start.x, start.y, travel.x, travel.y, radius].into_iter().enumerate() {
            self.columns[column * self.pitch + slot] = value as f32;
        }
    }

    /// Starts to fetch the first eight balls from `slot`.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        for column in 0..5 {
            prefetch(&self.columns, column * self.pitch + slot);
            prefetch(&self.columns, column * self.pitch + slot + LANES - 1);
        }
    }

    /// Prepares to test the ball in `slot` against others, from `now` on. It skips itself and the slot `ignored`.
    #[inline(always)]
    pub fn probe<S: Simd>(&self, simd: S, slot: usize, ignored: usize, now: f64) -> Probe<'_, S> {
        let (columns, elapsed) = (&self.columns, (now - self.start) / self.duration);
        let column = |index: usize| &columns[index * self.pitch..][..self.pitch];
        let columns = [column(0), column(1), column(2), column(3), column(4)];
        Probe {
            columns,
            slot,
            ignored,
            ball: [columns[0][slot], columns[1][slot], columns[2][slot], columns[3][slot], columns[4][slot]],
            elapsed: f32x8::splat(simd, elapsed as f32),
        }
    }
}

/// One ball, ready to be tested against runs of slots.
pub struct Probe<'a, S: Simd> {
    columns: [&'a [f32]; 5],
    slot: usize,
    ignored: usize,
    ball: [f32; 5],
    elapsed: f32x8<S>,
}

impl<S: Simd> Probe<'_, S> {
    /// Adds to `caught` the other balls in `slots` that this one may touch.
    #[inline(always)]
    pub fn sift(&self, slots: Range<usize>, caught: &mut Caught) {
        let ([x, y, dx, dy, radius], mut first) = (self.ball, slots.start);
        loop {
            let (x, y) = (self.load(0, first) - x, self.load(1, first) - y);
            let (dx, dy) = (self.load(2, first) - dx, self.load(3, first) - dy);
            let nearest = -x.mul_add(dx, y * dy) / dx.mul_add(dx, dy.mul_add(dy, f32::MIN_POSITIVE));
            let nearest = nearest.max(self.elapsed).min(1.0);
            let (x, y, reach) = (dx.mul_add(nearest, x), dy.mul_add(nearest, y), self.load(4, first) + radius);
            // Asking which are apart lets an overflow to NaN through.
            let apart = x.mul_add(x, y * y).simd_gt(reach * reach).to_bitmask() as u32;
            let in_run = (1 << slots.end.saturating_sub(first).min(LANES)) - 1;
            let lane = |slot: usize| 1 << slot.wrapping_sub(first).min(LANES);
            caught.0.push(Catch {
                slot: self.slot as u32,
                first: first as u32,
                lanes: in_run & !(apart | lane(self.slot) | lane(self.ignored)),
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
