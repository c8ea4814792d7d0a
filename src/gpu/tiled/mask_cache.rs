//! Keeps the masks of small upright polygons. Text draws the same few again and again.

use crate::canvas::geometry::polygon::PolygonGeometry;
use crate::canvas::geometry::{Geometry, parallelogram::ParallelogramGeometry};
use crate::canvas::instance::Texel;
use crate::gpu::raster::{Mask, Rasteriser, TILE, TileSink};
use fearless_simd::Simd;
use glam::{UVec2, UVec4, Vec2, Vec4Swizzles, uvec2};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A polygon's position is rounded to this many steps in a pixel, which changes its coverage by a level at most.
const STEPS: u32 = 256;

/// The largest width and height that is kept, in pixels. With its offset in a tile, it fits in a band.
const MAX_SIZE: f32 = 27.0;

/// Positions are counted from this many tiles outside the picture, so that none is negative.
const MARGIN: u32 = 8;

/// When the cache has this many masks, it starts again.
const MAX_MASKS: usize = 1 << 17;

/// The polygon's edges, the bits of its half size, and its offset in its first tile.
type Key = (u64, [u32; 2], u32);

#[derive(Debug, Default)]
pub struct MaskCache {
    ranges: FxHashMap<Key, Range<u32>>,
    tiles: Tiles,
}

/// Masks, each after its column and row from its polygon's first tile.
#[derive(Debug, Default)]
struct Tiles(Vec<(UVec2, Mask)>);

impl TileSink for Tiles {
    fn mask(&mut self, row: u32, column: u32, mask: Mask) {
        self.0.push((uvec2(column, row), mask));
    }

    fn solid(&mut self, row: u32, columns: Range<u32>) {
        columns.for_each(|column| self.mask(row, column, [[u32::MAX; 4]; 2]));
    }
}

impl MaskCache {
    /// Gives `sink` a polygon's masks within the box `tiles`. False, with nothing given, if it is not small and
    /// upright.
    #[inline(always)]
    pub fn fill(
        &mut self,
        simd: impl Simd,
        rasteriser: &mut Rasteriser,
        polygon: PolygonGeometry,
        data: &[Texel],
        tiles: UVec4,
        sink: &mut impl TileSink,
    ) -> bool {
        let ParallelogramGeometry { centre, axes: axes @ [[x, skew_y], [skew_x, y]] } = polygon.0;
        let half_size = Vec2::new(x, y).abs();
        if skew_x != 0.0 || skew_y != 0.0 || 2.0 * half_size.max_element() > MAX_SIZE {
            return false;
        }
        let corner = ((Vec2::from(centre) - half_size + (MARGIN * TILE).as_vec2()) * STEPS as f32 + 0.5).as_uvec2();
        let (first, offset) = (corner / (TILE * STEPS), corner % (TILE * STEPS));
        if self.tiles.0.len() > MAX_MASKS {
            self.ranges.clear();
            self.tiles.0.clear();
        }
        let key = (PolygonGeometry::id(data), [x, y].map(f32::to_bits), offset.x << 16 | offset.y);
        if !self.ranges.contains_key(&key) {
            let centre = (offset.as_vec2() / STEPS as f32 + half_size).into();
            let (moved, start) = (PolygonGeometry(ParallelogramGeometry { centre, axes }), self.tiles.0.len() as u32);
            let all = UVec4::from((UVec2::ZERO, moved.bounds().zw().as_uvec2() / TILE + 1));
            rasteriser.fill_edges(simd, moved.edges(data), all, &mut self.tiles);
            self.ranges.insert(key, start..self.tiles.0.len() as u32);
        }
        let Range { start, end } = self.ranges[&key];
        for &(offset, mask) in &self.tiles.0[start as usize..end as usize] {
            let at = (first + offset).wrapping_sub(UVec2::splat(MARGIN));
            if (at.cmpge(tiles.xy()) & at.cmplt(tiles.zw())).all() {
                sink.mask(at.y, at.x, mask);
            }
        }
        true
    }
}
