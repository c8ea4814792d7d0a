//! A ray in f32, widened by more than all its rounding, so that it meets whatever the exact ray does.
//!
//! In the tree's frame, with the direction's larger component made 1, the ray reaches a face at b at
//! T = (b - o) / d. Rounding b, 1 / d, o / d and the result to f32 moves that by at most
//! 2^-22 (|o / d| + T). The beam allows four times as much.

use super::lanes::{Frame, Lanes, Planes, lane_numbers};
use crate::geom::Ray;
use fearless_simd::{f32x16, f64x4, mask32x16, prelude::*, u32x16};

const SLACK: f64 = 1.0 / (1 << 20) as f64;

/// How far from the frame's origin a beam holds. It keeps every product within the range of f32.
const REACH: f64 = 1e8;

/// Stands for 1 / 0: so steep that even the least padding takes longer than [`REACH`] to cross.
const STEEPEST: f64 = 1e20;

/// The bits of a T with a lane's number in place of the last four. Ranks in a node all differ, and order as T does.
pub type Rank = u32;
const LANE_BITS: Rank = super::WIDTH as Rank - 1;

/// Past any box within reach.
pub const HORIZON: Rank = (4.0 * REACH as f32).to_bits() | LANE_BITS;

pub struct Beam {
    /// The rows of the faces that it enters by, in x and y. It leaves by the other two.
    entries: [usize; 2],
    /// T is `face * slopes[k] + offsets[k]`, for the entry in x and y, then the exit in x and y.
    slopes: [f32; 4],
    offsets: [f32; 4],
    /// T for each unit of the ray's own `t`.
    unit: f64,
    /// How much sooner than the ray the beam may enter a box, unless at a glancing angle.
    lead: f32,
}

impl Beam {
    /// The beam, unless the ray starts out of reach, or its own `t` could underflow or overflow within reach.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, frame: &Frame, ray: &Ray) -> Option<Self> {
        let twice = |x: f64, y: f64| f64x4::simd_from(simd, [x, y, x, y]);
        let origin = (twice(ray.origin().x, ray.origin().y) - twice(frame.origin[0], frame.origin[1])) * frame.scale;
        let (offset, speed) = (origin.abs().reduce_max(), ray.direction().abs().max_element());
        let unit = speed * frame.scale;
        if !(offset < REACH && (1e-150..1e150).contains(&unit)) {
            return None;
        }
        let pad = (offset + 1e-3) * SLACK;
        let inverse = (twice(speed, speed) / twice(ray.direction().x, ray.direction().y)).max(-STEEPEST).min(STEEPEST);
        let stretch = f64x4::simd_from(simd, [1.0 - SLACK, 1.0 - SLACK, 1.0 + SLACK, 1.0 + SLACK]);
        let slopes = inverse.abs() * (stretch * f64x4::simd_from(simd, [1.0, 1.0, -1.0, -1.0]));
        let [slopes, offsets] = bytemuck::cast(slopes.narrow(slopes * -pad - origin * stretch * inverse).to_array());
        let backwards = ray.direction().to_array().map(|step| usize::from(step.is_sign_negative()));
        Some(Self {
            entries: [2 * backwards[0], 2 * backwards[1] + 1],
            slopes,
            offsets,
            unit,
            lead: (64.0 * pad) as f32,
        })
    }

    /// Whether beams hold all over `bounds`.
    #[inline(always)]
    pub fn reaches<S: Simd>(simd: S, frame: &Frame, bounds: &Planes) -> bool {
        frame.one(bounds.load(simd)).iter().all(|&side| side > -REACH as f32)
    }

    /// Which children it meets, and the T at which it enters each.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, lanes: &Lanes) -> (mask32x16<S>, f32x16<S>) {
        let [x, y] = self.entries;
        let enter = self.arrivals(lanes.row(simd, x), 0).max(0.0).max(self.arrivals(lanes.row(simd, y), 1));
        let exit = self.arrivals(lanes.row(simd, x ^ 2), 2).min(self.arrivals(lanes.row(simd, y ^ 2), 3));
        (enter.simd_le(exit), enter)
    }

    #[inline(always)]
    fn arrivals<S: Simd>(&self, faces: f32x16<S>, k: usize) -> f32x16<S> {
        faces.mul_add(self.slopes[k], self.offsets[k])
    }

    /// Each child's rank, which is beyond any limit if the beam misses it.
    #[inline(always)]
    pub fn ranks<S: Simd>(&self, simd: S, lanes: &Lanes) -> u32x16<S> {
        let (met, enter) = self.meets(simd, lanes);
        met.select(enter.to_bits() & (Rank::MAX >> 1 & !LANE_BITS) | lane_numbers(simd), u32x16::splat(simd, Rank::MAX))
    }

    /// A rank by which the ray itself has most likely entered the box of `rank`.
    #[inline(always)]
    pub fn limit(&self, rank: Rank) -> Rank {
        (f32::from_bits(rank) * 1.0001 + self.lead).to_bits() | LANE_BITS
    }

    /// Whether every box that the ray enters by `t` has a rank within `limit`.
    #[inline(always)]
    pub fn covers(&self, limit: Rank, t: f64) -> bool {
        t * self.unit < f64::from(f32::from_bits(limit))
    }
}

/// The lane that `rank` belongs to.
#[inline(always)]
pub fn lane(rank: Rank) -> usize {
    (rank & LANE_BITS) as usize
}

/// The least of `ranks` above `rank`, or the greatest rank of all. The rest wrap round to the top.
#[inline(always)]
pub fn after<S: Simd>(ranks: u32x16<S>, rank: Rank) -> Rank {
    (ranks - (rank + 1)).reduce_min().saturating_add(rank + 1)
}
