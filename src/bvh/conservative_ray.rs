//! A conservative f32 ray: widened by more than its rounding error, so that it hits every box that the exact ray hits.
//!
//! In quantised coordinates, with the direction's larger component scaled to 1, the ray reaches a face at b at
//! T = (b - o) / d. Rounding b, 1 / d, o / d and the result to f32 moves that by at most
//! 2^-22 (|o / d| + T). This ray allows four times as much.

use super::wide_node::{Aabb, Quantiser, WideNode, lane_numbers};
use crate::geom::Ray;
use fearless_simd::{f32x16, f64x4, mask32x16, prelude::*, u32x16};

const SLACK: f64 = 1.0 / (1 << 20) as f64;

/// The limit on quantised coordinates for which the error bound holds. It keeps every product within f32's range.
const MAX_COORDINATE: f64 = 1e8;

/// Replaces 1 / 0. It is large enough that crossing even the smallest padding takes a T beyond [`MAX_COORDINATE`].
const MAX_INVERSE: f64 = 1e20;

/// A sort key for a child: the bits of its entry T, with its lane in the low four. Keys in a node are distinct.
pub type Rank = u32;
const LANE_BITS: Rank = super::WIDTH as Rank - 1;

/// A rank beyond that of any box in range.
pub const MAX_RANK: Rank = (4.0 * MAX_COORDINATE as f32).to_bits() | LANE_BITS;

pub struct ConservativeRay {
    /// The rows of the faces that it enters by, in x and y. It leaves by the other two.
    entries: [usize; 2],
    /// T is `face * slopes[k] + offsets[k]`, for the entry in x and y, then the exit in x and y.
    slopes: [f32; 4],
    offsets: [f32; 4],
    /// T for each unit of the ray's own `t`.
    unit: f64,
    /// How much sooner than the exact ray this one may enter a box, unless at a glancing angle.
    lead: f32,
}

impl ConservativeRay {
    /// `None` if the origin is out of range, or if the exact ray's `t` could underflow or overflow within range.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, quantiser: &Quantiser, ray: &Ray) -> Option<Self> {
        let twice = |x: f64, y: f64| f64x4::simd_from(simd, [x, y, x, y]);
        let origin =
            (twice(ray.origin().x, ray.origin().y) - twice(quantiser.origin[0], quantiser.origin[1])) * quantiser.scale;
        let (offset, speed) = (origin.abs().reduce_max(), ray.direction().abs().max_element());
        let unit = speed * quantiser.scale;
        if !(offset < MAX_COORDINATE && (1e-150..1e150).contains(&unit)) {
            return None;
        }
        let pad = (offset + 1e-3) * SLACK;
        let inverse =
            (twice(speed, speed) / twice(ray.direction().x, ray.direction().y)).max(-MAX_INVERSE).min(MAX_INVERSE);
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

    /// Whether the error bound holds everywhere in `bounds`.
    #[inline(always)]
    pub fn reaches<S: Simd>(simd: S, quantiser: &Quantiser, bounds: &Aabb) -> bool {
        quantiser.one(bounds.load(simd)).iter().all(|&side| side > -MAX_COORDINATE as f32)
    }

    /// Which children it meets, and the T at which it enters each.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, node: &WideNode) -> (mask32x16<S>, f32x16<S>) {
        let [x, y] = self.entries;
        let enter = self.arrivals(node.row(simd, x), 0).max(0.0).max(self.arrivals(node.row(simd, y), 1));
        let exit = self.arrivals(node.row(simd, x ^ 2), 2).min(self.arrivals(node.row(simd, y ^ 2), 3));
        (enter.simd_le(exit), enter)
    }

    #[inline(always)]
    fn arrivals<S: Simd>(&self, faces: f32x16<S>, k: usize) -> f32x16<S> {
        faces.mul_add(self.slopes[k], self.offsets[k])
    }

    /// Each child's rank, which is beyond any limit if the ray misses it.
    #[inline(always)]
    pub fn ranks<S: Simd>(&self, simd: S, node: &WideNode) -> u32x16<S> {
        let (met, enter) = self.meets(simd, node);
        met.select(enter.to_bits() & (Rank::MAX >> 1 & !LANE_BITS) | lane_numbers(simd), u32x16::splat(simd, Rank::MAX))
    }

    /// A rank by which the exact ray has most likely entered the box of `rank`.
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

/// The smallest of `ranks` above `rank`, or `Rank::MAX`. The subtraction wraps lower ranks round to large ones.
#[inline(always)]
pub fn after<S: Simd>(ranks: u32x16<S>, rank: Rank) -> Rank {
    (ranks - (rank + 1)).reduce_min().saturating_add(rank + 1)
}
