//! Signed-area accumulation, as in FreeType and font-rs, for eight rows of pixels at once.
//!
//! An edge adds to each pixel the change of coverage from the pixel before. A running sum along the row then gives each
//! pixel's coverage, and carries the winding number across tiles that no edge touches.

use super::{BAND_ROWS, Mask, TILE, TileSink};
use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::{DVec2, UVec2, UVec4, Vec2, Vec4Swizzles};

/// The rows of pixels in a strip, which is two rows of tiles.
const LANES: usize = 8;

/// Within this many pixels of a band, f32 places an edge to a 500th of a pixel.
const F32_REACH: f64 = 16384.0;

/// A change of coverage for each pixel of one tile column of a strip: by column, then by row.
type TileColumn = [[f32; LANES]; TILE.x as usize];

/// All zero between paths.
#[derive(Debug, Default)]
pub struct Accumulator {
    tiles: UVec4,
    /// The size of `tiles` in pixels.
    size: Vec2,
    /// The blocks in a strip. The last takes what lies past the right side.
    stride: usize,
    blocks: Vec<TileColumn>,
    is_touched: Vec<bool>,
}

impl Accumulator {
    /// Starts a path in a box of tiles, and returns the pixel that edges are measured from.
    #[inline(always)]
    pub fn start(&mut self, tiles: UVec4) -> UVec2 {
        debug_assert!(tiles.w - tiles.y <= BAND_ROWS);
        (self.tiles, self.size) = (tiles, ((tiles.zw() - tiles.xy()) * TILE).as_vec2());
        self.stride = (tiles.z - tiles.x) as usize + 1;
        let blocks = self.stride * BAND_ROWS as usize / 2;
        if self.blocks.len() < blocks {
            self.blocks.resize(blocks, TileColumn::default());
            self.is_touched.resize(blocks, false);
        }
        tiles.xy() * TILE
    }

    /// Adds an edge that may be too long or too far for f32.
    #[inline(always)]
    pub fn add_far_edge<S: Simd>(&mut self, simd: S, from: DVec2, to: DVec2) {
        if from.abs().max(to.abs()).max_element() <= F32_REACH {
            return self.add_edge(simd, from.as_vec2(), to.as_vec2());
        }
        for [from, to] in clamped(from, to, self.size.as_dvec2()).array_windows() {
            self.add_edge(simd, from.as_vec2(), to.as_vec2());
        }
    }

    #[inline(always)]
    pub fn add_edge<S: Simd>(&mut self, simd: S, from: Vec2, to: Vec2) {
        let (top, bottom) = (max(min(from.y, to.y), 0.0), min(max(from.y, to.y), self.size.y));
        if bottom - top <= 1e-7 {
            return;
        }
        let (slope, splat) = ((to.x - from.x) / (to.y - from.y), |value| f32x8::splat(simd, value));
        let mut strip = whole(top) / LANES;
        loop {
            let strip_top = (strip * LANES) as i32 as f32;
            let tops = f32x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + strip_top;
            // The part of the edge in each row.
            let (y0, y1) = (splat(from.y).max(tops).min(tops + 1.0), splat(to.y).max(tops).min(tops + 1.0));
            let (x0, x1) = ((y0 - from.y).mul_add(slope, from.x), (y1 - from.y).mul_add(slope, from.x));
            let (left, width, height) = (x0.min(x1), (x1 - x0).abs().max(1e-4), y1 - y0);
            let [a, b] =
                [max(top, strip_top), min(bottom, strip_top + LANES as f32)].map(|y| from.x + (y - from.y) * slope);
            let [first, last] = [min(a, b), max(a, b)].map(|x| whole(min(max(x, 0.0), self.size.x - 1.0)));

            let (row, density) = (strip * self.stride, height / width);
            // The area of each row that lies right of the edge and left of a line, given that line's offset from
            // `left`.
            let area_before = |offset: f32x8<S>| {
                let slanted = offset.max(0.0).min(width);
                slanted.mul_add(-0.5, offset) * (slanted * density)
            };
            let mut offset = splat(first as i32 as f32) - left;
            let (mut area, mut coverage) = (area_before(offset), splat(0.0));
            let columns = &mut self.blocks.as_flattened_mut()[row * TILE.x as usize..][first..last + 2];
            let (beyond, crossed) = columns.split_last_mut().expect("there are two columns or more");
            for column in crossed {
                offset += 1.0;
                let (next_area, last_coverage) = (area_before(offset), coverage);
                (coverage, area) = (next_area - area, next_area);
                *column = (f32x8::simd_from(simd, *column) + (coverage - last_coverage)).into();
            }
            *beyond = (f32x8::simd_from(simd, *beyond) + (height - coverage)).into();
            let (mut block, end) = (row + first / TILE.x as usize, row + (last + 1) / TILE.x as usize);
            self.is_touched[end] = true;
            loop {
                self.is_touched[block] = true;
                block += 1;
                if block >= end {
                    break;
                }
            }
            strip += 1;
            if strip_top + LANES as f32 >= bottom {
                break;
            }
        }
    }

    /// Gives `sink` the path's tiles, and clears the sums.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, sink: &mut impl TileSink) {
        let (tiles, columns) = (self.tiles, self.stride - 1);
        // Adding 2^23 leaves the rounded value in the low byte, and the two bytes above it clear.
        let byte = |winding: f32x8<S>| -> u32x8<S> { winding.abs().min(1.0).mul_add(255.0, 8_388_608.0).to_bits() };
        for (strip, row) in (tiles.y..tiles.w).step_by(2).enumerate() {
            let blocks = &mut self.blocks[strip * self.stride..][..self.stride];
            let is_touched = &mut self.is_touched[strip * self.stride..][..self.stride];
            let (mut winding, mut column) = (f32x8::splat(simd, 0.0), 0);
            while column < columns {
                let mut end = column + 1;
                let halves: [[u32; LANES]; 2] = if std::mem::take(&mut is_touched[column]) {
                    let mut bytes = [u32x8::splat(simd, 0); TILE.x as usize];
                    for (byte_column, change) in bytes.iter_mut().zip(&mut blocks[column]) {
                        winding += f32x8::simd_from(simd, std::mem::take(change));
                        *byte_column = byte(winding);
                    }
                    let [a, b, c, d, e, f, g, h] = bytes;
                    [((a & 0xff) | b << 8 | c << 16 | d << 24).into(), ((e & 0xff) | f << 8 | g << 16 | h << 24).into()]
                } else {
                    end += is_touched[end..columns].iter().take_while(|&&is_touched| !is_touched).count();
                    [((byte(winding) & 0xff) * 0x0101_0101).into(); 2]
                };
                let [[upper_left, lower_left], [upper_right, lower_right]]: [Mask; 2] = bytemuck::cast(halves);
                let span = tiles.x + column as u32..tiles.x + end as u32;
                sink.tiles(row, span.clone(), [upper_left, upper_right]);
                if row + 1 < tiles.w {
                    sink.tiles(row + 1, span, [lower_left, lower_right]);
                }
                column = end;
            }
            (blocks[columns], is_touched[columns]) = (TileColumn::default(), false);
        }
    }
}

/// A polyline in the box from 0 to `size` that winds round the box's pixels as an edge does. Each point is measured
/// from the edge's nearer end, so that a far one costs no precision.
#[cold]
fn clamped(from: DVec2, to: DVec2, size: DVec2) -> [DVec2; 4] {
    let cut = |point: DVec2, [from, to]: [DVec2; 2], axis: usize| {
        let at = point[axis].clamp(0.0, size[axis]);
        if at == point[axis] || !(from[axis].min(to[axis])..=from[axis].max(to[axis])).contains(&at) {
            return point;
        }
        let (near, far) = if (from[axis] - at).abs() < (to[axis] - at).abs() { (from, to) } else { (to, from) };
        let mut crossing = near + (far - near) * ((at - near[axis]) / (far[axis] - near[axis]));
        crossing[axis] = at;
        crossing
    };
    let ends = [from, to].map(|end| cut(end, [from, to], 1));
    let [first, last] = ends.map(|end| cut(end, ends, 0));
    [ends[0], first, last, ends[1]].map(|point| point.max(DVec2::ZERO).min(size))
}

// Unlike `f32::min` and `f32::max`, these are one instruction. If `a` is NaN, they give `b`.

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The whole part of a number from 0 to 2^22, with none of the checks that `as` makes.
#[inline(always)]
fn whole(value: f32) -> usize {
    ((value.floor() + 8_388_608.0).to_bits() & 0x7f_ffff) as usize
}
