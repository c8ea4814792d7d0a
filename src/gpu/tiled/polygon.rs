//! Which tiles a polygon touches, and which of its edges matter to each.

use super::grid::{BAND_ROWS, Clip, TILE};
use crate::canvas::list::PolygonInstance;
use glam::{Affine2, Mat2, Vec4, vec4};
use std::array::from_fn;

/// The edges of a chain are in at most this many groups, as `tiles/edges.wgsl` has them.
const GROUPS: usize = 8;

/// A number for each row of tiles in a band.
type Rows = [Vec4; BAND_ROWS as usize / 4];

/// How far a polygon's edges reach in each row of a band.
pub struct Reach {
    left: Rows,
    /// Of each group.
    rights: [Rows; GROUPS],
}

impl Reach {
    /// In the part `clip` of the band that starts at `first_row`. All rows are worked out at once, with no branch.
    #[inline(always)]
    pub fn of(polygon: &PolygonInstance, points: &[[f32; 2]], first_row: u32, clip: Clip) -> Self {
        let map = Affine2::from_mat2_translation(Mat2::from_cols_array(&polygon.axes), polygon.centre.into());
        let chain = &points[polygon.chain[0] as usize..][..polygon.chain[1] as usize];
        let shift = chain.len().div_ceil(GROUPS).next_power_of_two().ilog2();
        let lines = |row: u32| (vec4(0.0, 1.0, 2.0, 3.0) + (first_row + row) as f32) * TILE.y as f32;
        let tops: Rows = from_fn(|four| lines(4 * four as u32).max(Vec4::splat(clip.0.y)));
        let bottoms: Rows = from_fn(|four| lines(4 * four as u32 + 1).min(Vec4::splat(clip.0.w)));

        let mut reach = Self { left: [Vec4::INFINITY; _], rights: [[Vec4::NEG_INFINITY; _]; _] };
        let mut end = map.transform_point2(chain[0].into());
        for (index, &point) in chain.iter().enumerate().rev() {
            let start = map.transform_point2(point.into());
            let [start_y, end_y] = [start.y, end.y].map(Vec4::splat);
            let x_at = |y: Vec4| start.x + (y - start_y) * ((end.x - start.x) / (end.y - start.y));
            for four in 0..tops.len() {
                let (top, bottom) = (tops[four].max(start_y.min(end_y)), bottoms[four].min(start_y.max(end_y)));
                // An edge that is level, or outside a row, takes no area of it.
                let crosses = (bottom - top).cmpgt(Vec4::splat(1e-6));
                let (left, right) = (&mut reach.left[four], &mut reach.rights[(index >> shift) % GROUPS][four]);
                *left = Vec4::select(crosses, left.min(x_at(top).min(x_at(bottom))), *left);
                *right = Vec4::select(crosses, right.max(x_at(top).max(x_at(bottom))), *right);
            }
            end = start;
        }
        reach
    }

    /// The band's nth row.
    #[inline(always)]
    pub fn row(&self, index: u32) -> Row {
        let of = |rows: &Rows| {
            bytemuck::cast::<_, [f32; BAND_ROWS as usize]>(rows.map(|four| four.to_array()))
                [(index % BAND_ROWS) as usize]
        };
        let rights: [Vec4; GROUPS / 4] =
            from_fn(|four| Vec4::from(from_fn::<_, 4, _>(|group| of(&self.rights[4 * four + group]))));
        Row { left: of(&self.left), right: rights[0].max(rights[1]).max_element(), rights }
    }
}

/// How far a polygon reaches in one row of tiles.
pub struct Row {
    pub left: f32,
    pub right: f32,
    rights: [Vec4; GROUPS / 4],
}

impl Row {
    /// A bit for each group that takes any area of the tile in `column`. An edge takes none that is to its right.
    #[inline(always)]
    pub fn groups(&self, column: u32) -> u32 {
        let [low, high] = self.rights.map(|rights| rights.cmpgt(Vec4::splat((column * TILE.x) as f32)).bitmask());
        low | high << 4
    }
}
