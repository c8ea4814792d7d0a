//! Which tiles a polygon touches, and which of its edges matter to each, by the rule of `tiles/edges.wgsl`.

use super::grid::{BAND_ROWS, Clip, TILE};
use crate::canvas::list::PolygonInstance;
use glam::{Affine2, Mat2, Mat4, Vec4, vec4};

/// The edges of a chain are in at most this many groups.
const GROUPS: usize = 8;

/// A band is worked out four rows of tiles at a time, with no branch.
pub const ROWS: u32 = 4;
const _: () = assert!(BAND_ROWS.is_multiple_of(ROWS));

/// How far a polygon reaches in one row of tiles.
#[derive(Clone, Copy)]
pub struct Row {
    pub left: f32,
    pub right: f32,
    /// Of each group.
    lefts: [Vec4; GROUPS / 4],
    rights: [Vec4; GROUPS / 4],
}

impl Row {
    /// The rows from the `first` on, as far as they lie in `clip`.
    #[inline(always)]
    pub fn four(polygon: &PolygonInstance, points: &[[f32; 2]], first: u32, clip: Clip) -> [Self; ROWS as usize] {
        let map = Affine2::from_mat2_translation(Mat2::from_cols_array(&polygon.axes), polygon.centre.into());
        let chain = &points[polygon.chain[0] as usize..][..polygon.chain[1] as usize];
        let shift = chain.len().div_ceil(GROUPS).next_power_of_two().ilog2();
        let lines = (vec4(0.0, 1.0, 2.0, 3.0) + first as f32) * TILE.y as f32;
        let (tops, bottoms) = (lines.max(Vec4::splat(clip.0.y)), (lines + TILE.y as f32).min(Vec4::splat(clip.0.w)));

        let (mut lefts, mut rights) = ([Vec4::INFINITY; GROUPS], [Vec4::NEG_INFINITY; GROUPS]);
        let mut end = map.transform_point2(chain[0].into());
        for (index, &point) in chain.iter().enumerate().rev() {
            let (start, group) = (map.transform_point2(point.into()), (index >> shift) % GROUPS);
            let [start_y, end_y] = [start.y, end.y].map(Vec4::splat);
            let (top, bottom) = (tops.max(start_y.min(end_y)), bottoms.min(start_y.max(end_y)));
            let [a, b] = [top, bottom].map(|y| start.x + (y - start_y) * ((end.x - start.x) / (end.y - start.y)));
            // An edge that is level, or outside a row, takes no area of it.
            let crosses = (bottom - top).cmpgt(Vec4::splat(1e-6));
            lefts[group] = lefts[group].min(Vec4::select(crosses, a.min(b), Vec4::INFINITY));
            rights[group] = rights[group].max(Vec4::select(crosses, a.max(b), Vec4::NEG_INFINITY));
            end = start;
        }

        let left = lefts.into_iter().fold(Vec4::INFINITY, Vec4::min);
        let right = rights.into_iter().fold(Vec4::NEG_INFINITY, Vec4::max);
        let by_row = |[a, b, c, d, e, f, g, h]: [Vec4; GROUPS]| {
            [Mat4::from_cols(a, b, c, d).transpose(), Mat4::from_cols(e, f, g, h).transpose()]
        };
        let (lefts, rights) = (by_row(lefts), by_row(rights));
        std::array::from_fn(|row| Self {
            left: left[row],
            right: right[row],
            lefts: [lefts[0].col(row), lefts[1].col(row)],
            rights: [rights[0].col(row), rights[1].col(row)],
        })
    }

    /// A bit for each group that matters to the tile in `column`, of a polygon whose centre is at `centre_x`.
    #[inline(always)]
    pub fn groups(&self, column: u32, centre_x: f32) -> u32 {
        let left = (column * TILE.x) as f32;
        let [a, b] = self.lefts.map(|lefts| lefts.cmplt(Vec4::splat(left + TILE.x as f32)).bitmask());
        let [c, d] = self.rights.map(|rights| rights.cmpgt(Vec4::splat(left)).bitmask());
        std::hint::select_unpredictable(left + TILE.x as f32 / 2.0 < centre_x, a | b << 4, c | d << 4)
    }
}
