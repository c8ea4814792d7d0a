//! Which tiles a polygon touches, and which of its edges matter to each.

use super::grid::{BAND_ROWS, Clip, TILE};
use crate::canvas::list::PolygonInstance;
use glam::{Affine2, Mat2, Vec2, Vec4, vec4};

/// The edges of a chain are in at most this many groups, as `tiled_edges.wgsl` has them.
const GROUPS: usize = 8;

/// What a polygon's edges do in one row of tiles.
#[derive(Clone, Copy)]
pub struct Row {
    left: f32,
    /// How far right each group reaches.
    rights: [f32; GROUPS],
}

impl Row {
    const EMPTY: Self = Self { left: f32::INFINITY, rights: [f32::NEG_INFINITY; GROUPS] };

    /// The rows of the band that `clip` lies in.
    #[inline(always)]
    pub fn all(polygon: &PolygonInstance, points: &[[f32; 2]], clip: Clip) -> [Self; BAND_ROWS as usize] {
        let map = Affine2::from_mat2_translation(Mat2::from_cols_array(&polygon.axes), polygon.centre.into());
        let chain = &points[polygon.chain[0] as usize..][..polygon.chain[1] as usize];
        let shift = chain.len().div_ceil(GROUPS).next_power_of_two().ilog2();
        let (mut rows, mut end) = ([Self::EMPTY; BAND_ROWS as usize], map.transform_point2(chain[0].into()));
        for (index, &point) in chain.iter().enumerate().rev() {
            let start = map.transform_point2(point.into());
            let (low, high): (Vec2, Vec2) = (start.min(end), start.max(end));
            let (step, touched) = (end - start, clip.touched(vec4(0.0, low.y, 0.0, high.y)));
            // A level edge takes no area, and its ends belong to others.
            if step.y.abs() > 1e-6 {
                let (slope, top) = (step.x / step.y, (touched.y * TILE.y) as f32);
                let (mut y, mut x) = (top, start.x + (later(top, low.y) - start.y) * slope);
                for row in touched.y..touched.w {
                    let row = &mut rows[(row % BAND_ROWS) as usize];
                    y += TILE.y as f32;
                    let next = start.x + (earlier(y, high.y) - start.y) * slope;
                    let right = &mut row.rights[(index >> shift) % GROUPS];
                    (row.left, *right, x) = (earlier(row.left, earlier(x, next)), later(*right, later(x, next)), next);
                }
            }
            end = start;
        }
        rows
    }

    /// The left and right of the polygon in it.
    #[inline(always)]
    pub fn across(&self) -> [f32; 2] {
        let [first, second]: [Vec4; 2] = bytemuck::cast::<_, [[f32; 4]; 2]>(self.rights).map(Vec4::from);
        [self.left, first.max(second).max_element()]
    }

    /// A bit for each group that takes any area of the tile in `column`. An edge takes none that is to its right.
    #[inline(always)]
    pub fn groups(&self, column: u32) -> u32 {
        let left = Vec4::splat((column * TILE.x) as f32);
        let bits = |rights: &[f32]| Vec4::from_slice(rights).cmpgt(left).bitmask();
        bits(&self.rights[..4]) | bits(&self.rights[4..]) << 4
    }
}

// One instruction each, which `f32::min` and `f32::max` are not.
#[inline(always)]
fn earlier(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn later(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
