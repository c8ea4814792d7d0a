//! The two forms in which the tree stores bounds: one box in f64, or a node's sixteen children in f32.

use super::WIDTH;
use crate::geom::Rect;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x16, f64x2, f64x4, mask32x16, prelude::*, u32x16};
use glam::DVec2;

/// A rectangle as `[xmin, ymin, -xmax, -ymax]`. With the maxima negated, all four sides are treated alike:
/// a union is an elementwise minimum.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Aabb(pub [f64; 4]);

impl Aabb {
    #[inline(always)]
    pub fn new(rect: &Rect) -> Self {
        Self([rect.min().x, rect.min().y, -rect.max().x, -rect.max().y])
    }

    #[inline(always)]
    pub fn rect(&self) -> Rect {
        let [xmin, ymin, xmax, ymax] = self.0;
        Rect::from_valid(DVec2::new(xmin, ymin), -DVec2::new(xmax, ymax))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x4<S> {
        self.0.simd_into(simd)
    }

    #[inline(always)]
    pub fn intersects<S: Simd>(&self, simd: S, other: &Self) -> bool {
        let (mins, maxes) = other.0.split_at(2);
        let swapped = f64x2::from_slice(simd, maxes).combine(f64x2::from_slice(simd, mins));
        !(self.load(simd) + swapped).simd_gt(0.0).any_true()
    }
}

/// Converts f64 to f32, relative to an origin and at a scale where f32 has the range and precision to tell boxes apart.
///
/// The conversion is monotonic: less in f32 implies less in f64. Only equality in f32 is inconclusive.
#[derive(Clone, Copy, Debug)]
pub struct Quantiser {
    pub origin: [f64; 4],
    pub scale: f64,
}

impl Quantiser {
    pub const IDENTITY: Self = Self { origin: [0.0; 4], scale: 1.0 };

    /// Two groups of four numbers, converted and clamped to the finite range.
    #[inline(always)]
    fn narrow<S: Simd>(&self, a: f64x4<S>, b: f64x4<S>) -> [f32; 8] {
        let origin = f64x4::simd_from(a.simd, self.origin);
        let both = ((a - origin) * self.scale).narrow((b - origin) * self.scale);
        both.max(f32::MIN).min(f32::MAX).into()
    }

    #[inline(always)]
    pub fn one<S: Simd>(&self, aabb: f64x4<S>) -> [f32; 4] {
        let [a, b, c, d, ..] = self.narrow(aabb, aabb);
        [a, b, c, d]
    }

    /// Converts sixteen groups of four numbers, and transposes them into four rows of sixteen.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, mut group: impl FnMut(usize) -> f64x4<S>) -> [f32x16<S>; 4] {
        let [a, b, c, d] = [
            self.square(simd, 0, &mut group),
            self.square(simd, 4, &mut group),
            self.square(simd, 8, &mut group),
            self.square(simd, 12, &mut group),
        ];
        let mut rows = [f32x16::splat(simd, 0.0); 4];
        for (k, row) in rows.iter_mut().enumerate() {
            *row = a[k].combine(b[k]).combine(c[k].combine(d[k]));
        }
        rows
    }

    /// Converts and transposes the four groups from index `at`.
    #[inline(always)]
    fn square<S: Simd>(&self, simd: S, at: usize, group: &mut impl FnMut(usize) -> f64x4<S>) -> [f32x4<S>; 4] {
        let numbers = [self.narrow(group(at), group(at + 1)), self.narrow(group(at + 2), group(at + 3))];
        f32x4::load_four_interleaved(simd, numbers.as_flattened())
    }
}

/// The [`Aabb`] of a node's children after the tree's [`Quantiser`], a SIMD row for each side. Unused lanes hold infinity,
/// which nothing overlaps.
#[repr(C, align(64))]
#[derive(Clone, Copy, Debug)]
pub struct WideNode(pub [[f32; WIDTH]; 4]);

impl WideNode {
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, side: usize) -> f32x16<S> {
        self.0[side % 4].simd_into(simd)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [f32x16<S>; 4] {
        [self.row(simd, 0), self.row(simd, 1), self.row(simd, 2), self.row(simd, 3)]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [f32; 4] {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane], self.0[3][lane]]
    }

    /// The widest gap between each child and `other`: below 0 if they surely overlap, above 0 if surely not.
    #[inline(always)]
    pub fn gaps<S: Simd>(&self, simd: S, other: [f32; 4]) -> f32x16<S> {
        let [left, bottom, right, top] = self.load(simd);
        (left + other[2]).max(bottom + other[3]).max((right + other[0]).max(top + other[1]))
    }
}

/// 0, 1, .. 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].simd_into(simd)
}

/// A bit mask of lanes. The halves stay apart, because joining them takes several slow shuffles on AVX2.
#[derive(Clone, Copy)]
pub struct LaneMask {
    pub low: u8,
    pub high: u8,
}

impl LaneMask {
    pub const NONE: Self = Self { low: 0, high: 0 };

    #[inline(always)]
    pub fn new<S: Simd>(mask: mask32x16<S>) -> Self {
        let (low, high) = mask.token().split_mask32x16(mask);
        Self { low: low.to_bitmask() as u8, high: high.to_bitmask() as u8 }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        u64::from(self.low).count_ones() as usize + u64::from(self.high).count_ones() as usize
    }

    /// The number of the one lane that is set.
    #[inline(always)]
    pub fn only(self) -> u32 {
        self.low.trailing_zeros() + self.high.trailing_zeros() % 8
    }

    /// Only those that are also set in `keep`.
    #[inline(always)]
    pub fn and(self, keep: u16) -> Self {
        Self { low: self.low & keep as u8, high: self.high & (keep >> 8) as u8 }
    }
}

/// The numbers of the lanes that are set, ascending.
#[inline(always)]
pub fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
