//! Turns paths into tiles: a mask for each tile that an edge crosses, and spans of solid tiles between them. These are
//! the "sparse strips" of Vello. Both draw paths use them, and the cost is a path's edges plus its rows.

mod accumulator;
mod tile_clip;

pub use tile_clip::TileClip;

use crate::canvas::geometry::path::Path;
use crate::canvas::instance::{Placement, Texel};
use crate::geom::Rect;
use accumulator::Accumulator;
use fearless_simd::{Level, Simd, dispatch};
use glam::{DAffine2, DVec2, UVec2, UVec4, Vec2, Vec4Swizzles, uvec2};
use std::ops::Range;

/// A tile's size in pixels, as the shaders have it.
pub const TILE: UVec2 = uvec2(8, 4);

/// The most rows of tiles that are rasterised at once: a band. A band's sums stay in a core's own cache.
pub const BAND_ROWS: u32 = 8;

/// A tile's coverage: a texel for its left half and one for its right, with a word for each row and a byte a pixel.
pub type Mask = [Texel; 2];

/// Takes a path's tiles, from left to right in each row.
pub trait TileSink {
    /// A tile that is partly covered.
    fn mask(&mut self, row: u32, column: u32, mask: Mask);
    /// Tiles that are wholly covered.
    fn solid(&mut self, row: u32, columns: Range<u32>);

    /// Tiles that all have one `mask`, which may be empty or solid.
    #[inline(always)]
    fn tiles(&mut self, row: u32, columns: Range<u32>, mask: Mask) {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(mask);
        if a & b & c & d == u64::MAX {
            self.solid(row, columns);
        } else if a | b | c | d != 0 {
            for column in columns {
                self.mask(row, column, mask);
            }
        }
    }
}

/// A tangled path is rasterised at this many times the size. A tile at that scale is half a pixel.
const SUPERSAMPLING: u32 = 8;

/// It is rasterised in windows this many tiles wide, which bounds the memory.
const WINDOW_COLUMNS: u32 = 32;

#[derive(Debug, Default)]
pub struct Rasteriser {
    sums: Accumulator,
}

impl Rasteriser {
    /// Fills closed outlines that are given as edges in pixels. `tiles` is a box of columns and rows within one band.
    #[inline(always)]
    pub fn fill_edges<S: Simd>(
        &mut self,
        simd: S,
        edges: impl Iterator<Item = [Vec2; 2]>,
        tiles: UVec4,
        sink: &mut impl TileSink,
    ) {
        let origin = self.sums.start(tiles).as_vec2();
        for [from, to] in edges {
            self.sums.add_edge(simd, from - origin, to - origin);
        }
        self.sums.finish(simd, sink);
    }

    /// Fills a path in the same way.
    pub fn fill_path(&mut self, path: &Path, placement: Placement, tiles: UVec4, sink: &mut impl TileSink) {
        let map = placement.matrix() * path.pixel_from_polygon;
        if path.polygon.boundary().is_tangled {
            self.fill_supersampled(path, map, tiles, sink);
        } else {
            self.fill(path, map, tiles, sink);
        }
    }

    fn fill(&mut self, path: &Path, mut map: DAffine2, tiles: UVec4, sink: &mut impl TileSink) {
        map.translation -= self.sums.start(tiles).as_dvec2();
        let (area, simd) = (Rect::spanning(DVec2::ZERO, ((tiles.zw() - tiles.xy()) * TILE).as_dvec2()), Level::new());
        path.polygon.boundary().contours(map.matrix2).visit_near(&map, area, &mut |points| {
            dispatch!(simd, simd => for &[from, to] in points.array_windows() {
                self.sums.add_far_edge(simd, from, to);
            });
        });
        dispatch!(simd, simd => self.sums.finish(simd, sink));
    }

    /// Where the winding number takes both signs in a pixel, signed areas cancel. So this clamps them in much smaller
    /// cells, and takes the mean of those.
    #[cold]
    fn fill_supersampled(&mut self, path: &Path, map: DAffine2, tiles: UVec4, sink: &mut impl TileSink) {
        let map = DAffine2::from_scale(DVec2::splat(SUPERSAMPLING.into())) * map;
        for row in tiles.y..tiles.w {
            for first in (tiles.x..tiles.z).step_by(WINDOW_COLUMNS as usize) {
                let window = UVec4::new(first, row, tiles.z.min(first + WINDOW_COLUMNS), row + 1);
                let mut means = Downsampler { origin: window.xy() * SUPERSAMPLING, sums: [[0; _]; _] };
                self.fill(path, map, window * SUPERSAMPLING, &mut means);
                (window.x..window.z)
                    .for_each(|column| sink.tiles(row, column..column + 1, means.mask((column - first) as usize)));
            }
        }
    }
}

/// Sums the coverage of a window at the fine scale, for each pixel.
struct Downsampler {
    origin: UVec2,
    sums: [[u32; (WINDOW_COLUMNS * TILE.x) as usize]; TILE.y as usize],
}

impl Downsampler {
    fn add(&mut self, row: u32, column: u32, sum: u32) {
        self.sums[((row - self.origin.y) * TILE.y / SUPERSAMPLING) as usize][(column - self.origin.x) as usize] += sum;
    }

    fn mask(&self, tile: usize) -> Mask {
        let mean = |sum: u32| ((sum + SUPERSAMPLING.pow(2) / 2) / SUPERSAMPLING.pow(2)) as u8;
        let word = |x: usize, y: usize| u32::from_le_bytes(std::array::from_fn(|byte| mean(self.sums[y][x + byte])));
        [0, 4].map(|half| std::array::from_fn(|y| word(8 * tile + half, y)))
    }
}

impl TileSink for Downsampler {
    fn mask(&mut self, row: u32, column: u32, mask: Mask) {
        self.add(row, column, bytemuck::bytes_of(&mask).iter().map(|&byte| u32::from(byte)).sum());
    }

    fn solid(&mut self, row: u32, columns: Range<u32>) {
        columns.for_each(|column| self.add(row, column, 255 * TILE.element_product()));
    }
}
