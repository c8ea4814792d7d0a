//! The per-pixel coverage of a tile by boxes. The sums are exact, so boxes that touch leave no seam.

use crate::canvas::Patch;
use glam::UVec2;

/// A tile's side in pixels, and the subpixel positions per pixel to which an edge is rounded.
pub const TILE: usize = 64;
pub const SUBPIXELS: u32 = 16;

/// A value for each pixel of a tile, with padding for boxes on the far edges.
type Grid = [[u32; TILE + 2]; TILE + 2];

/// The covered area of each pixel, in square subpixels.
pub struct Coverage {
    /// Boxes that span at most two pixels each way, the common case in a dense map, are added here directly.
    small: Grid,
    /// A 2D difference array: a large box adds only its corners, and a prefix sum fills it. The arithmetic wraps.
    differences: Grid,
}

impl Coverage {
    pub const EMPTY: Self = Self { small: [[0; _]; _], differences: [[0; _]; _] };

    /// Adds a box, whose corners are in subpixels from the tile's corner.
    #[inline(always)]
    pub fn add(&mut self, min: UVec2, max: UVec2) {
        let first = min / SUBPIXELS;
        let border = (first + 1) * SUBPIXELS;
        if max.cmpgt(border + SUBPIXELS).any() {
            return self.add_large(min, max);
        }
        let (cut, column) = (border.min(max), first.x as usize);
        let (near, far) = (cut - min, max - cut);
        for (row, height) in self.small[first.y as usize..][..2].iter_mut().zip([near.y, far.y]) {
            for (area, width) in row[column..][..2].iter_mut().zip([near.x, far.x]) {
                *area = area.saturating_add(width * height);
            }
        }
    }

    fn add_large(&mut self, min: UVec2, max: UVec2) {
        let split_edge = |at: u32| {
            [((at / SUBPIXELS) as usize, SUBPIXELS - at % SUBPIXELS), ((at / SUBPIXELS) as usize + 1, at % SUBPIXELS)]
        };
        for (x, y, sign) in [(min.x, min.y, 1), (max.x, min.y, u32::MAX), (min.x, max.y, u32::MAX), (max.x, max.y, 1)] {
            for (row, height) in split_edge(y) {
                for (column, width) in split_edge(x) {
                    let difference = &mut self.differences[row][column];
                    *difference = difference.wrapping_add(sign.wrapping_mul(width * height));
                }
            }
        }
    }

    /// Each pixel's coverage, from 0 to [`Patch::FULL`].
    pub fn into_levels(mut self) -> Grid {
        const PIXEL_AREA: u32 = SUBPIXELS * SUBPIXELS;
        let mut above = [0_u32; TILE + 2];
        for (row, small) in self.differences.iter_mut().zip(&self.small) {
            let mut left = 0_u32;
            for ((cell, above), &small) in row.iter_mut().zip(&mut above).zip(small) {
                left = left.wrapping_add(*cell);
                *above = above.wrapping_add(left);
                *cell = (above.saturating_add(small).min(PIXEL_AREA) * Patch::FULL + PIXEL_AREA / 2) / PIXEL_AREA;
            }
        }
        self.differences
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::uvec2;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn coverage_matches_counting_subpixels_for_boxes_of_any_size() {
        const SIDE: u32 = TILE as u32 * SUBPIXELS;
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut point = |limit: u32| uvec2(random.random_range(0..=limit), random.random_range(0..=limit));
        let boxes = (0..900).map(|index| (point(SIDE), point([16, 40, 100][index % 3])));
        let edges = [(UVec2::splat(SIDE), UVec2::ONE), (UVec2::splat(SIDE - 5), UVec2::splat(5))];
        let (mut coverage, mut counts) = (Coverage::EMPTY, [[0; TILE]; TILE]);
        for (min, size) in boxes.chain(edges) {
            let max = (min + size).min(UVec2::splat(SIDE));
            coverage.add(min, max);
            for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                counts[(y / SUBPIXELS) as usize][(x / SUBPIXELS) as usize] += 1;
            }
        }
        for (levels, counts) in coverage.into_levels().iter().zip(counts) {
            assert_eq!(levels[..TILE], counts.map(|count| (f64::from(count.min(256)) / 256.0 * 7.0).round() as u32));
        }
    }
}
