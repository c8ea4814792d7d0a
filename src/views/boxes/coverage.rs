//! How much of each pixel of a tile some boxes cover. The sums are exact, so boxes that touch leave no seam.

use crate::canvas::Patch;
use glam::UVec2;

/// A tile's side in pixels, and the steps in a pixel to which it places an edge.
pub const TILE: usize = 64;
pub const STEPS: u32 = 16;

/// A tile, and the room for a box at its edge.
type Grid = [[u32; TILE + 2]; TILE + 2];

/// Areas in square steps.
pub struct Coverage {
    /// Boxes within two pixels each way, which are most of a crowd, go straight to those.
    small: Grid,
    /// A large box adds only the changes at its corners, and summing those fills it. The terms wrap.
    changes: Grid,
}

impl Coverage {
    pub const EMPTY: Self = Self { small: [[0; _]; _], changes: [[0; _]; _] };

    /// Adds a box, whose corners are in steps from the tile's.
    #[inline(always)]
    pub fn add(&mut self, min: UVec2, max: UVec2) {
        let first = min / STEPS;
        let border = (first + 1) * STEPS;
        if max.cmpgt(border + STEPS).any() {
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
        let shares = |at: u32| [((at / STEPS) as usize, STEPS - at % STEPS), ((at / STEPS) as usize + 1, at % STEPS)];
        for (x, y, sign) in [(min.x, min.y, 1), (max.x, min.y, u32::MAX), (min.x, max.y, u32::MAX), (max.x, max.y, 1)] {
            for (row, height) in shares(y) {
                for (column, width) in shares(x) {
                    let change = &mut self.changes[row][column];
                    *change = change.wrapping_add(sign.wrapping_mul(width * height));
                }
            }
        }
    }

    /// Each pixel's coverage, from 0 to [`Patch::FULL`].
    pub fn into_levels(mut self) -> Grid {
        const WHOLE: u32 = STEPS * STEPS;
        let mut above = [0_u32; TILE + 2];
        for (row, small) in self.changes.iter_mut().zip(&self.small) {
            let mut left = 0_u32;
            for ((cell, above), &small) in row.iter_mut().zip(&mut above).zip(small) {
                left = left.wrapping_add(*cell);
                *above = above.wrapping_add(left);
                *cell = (above.saturating_add(small).min(WHOLE) * Patch::FULL + WHOLE / 2) / WHOLE;
            }
        }
        self.changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::uvec2;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn boxes_of_any_size_cover_the_steps_that_counting_finds() {
        const SIDE: u32 = TILE as u32 * STEPS;
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut point = |most: u32| uvec2(random.random_range(0..=most), random.random_range(0..=most));
        let boxes = (0..900).map(|index| (point(SIDE), point([16, 40, 100][index % 3])));
        let edges = [(UVec2::splat(SIDE), UVec2::ONE), (UVec2::splat(SIDE - 5), UVec2::splat(5))];
        let (mut coverage, mut counts) = (Coverage::EMPTY, [[0; TILE]; TILE]);
        for (min, size) in boxes.chain(edges) {
            let max = (min + size).min(UVec2::splat(SIDE));
            coverage.add(min, max);
            for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                counts[(y / STEPS) as usize][(x / STEPS) as usize] += 1;
            }
        }
        for (levels, counts) in coverage.into_levels().iter().zip(counts) {
            assert_eq!(levels[..TILE], counts.map(|count| (f64::from(count.min(256)) / 256.0 * 7.0).round() as u32));
        }
    }
}
