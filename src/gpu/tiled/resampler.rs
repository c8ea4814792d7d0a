//! Scales a bitmap to the picture's pixels, a row of tiles at a time.
//!
//! This is the filter of `bitmap.wgsl`. Mesa fetches lane by lane, so there it costs ten times as much.

use crate::canvas::brush::Brush;
use crate::canvas::instance::Texel;
use crate::gpu::raster::TILE;
use glam::Vec2;
use std::ops::Range;

/// A tile's premultiplied pixels, in rows from the top.
pub type TilePixels = [[u32; TILE.x as usize]; TILE.y as usize];

#[derive(Debug, Default)]
pub struct Resampler {
    /// For each column of pixels: the bitmap's column to its left, and the weight of the next for each channel.
    columns: Vec<u32>,
    weights: Vec<[u8; 4]>,
    /// A row of the bitmap, filtered vertically, and the pixels from it on each side of each column.
    line: Vec<u32>,
    sides: [Vec<u32>; 2],
    rows: [Vec<u32>; TILE.y as usize],
}

impl Resampler {
    /// Starts on the tiles in `columns`, for a brush that is not turned.
    #[inline(always)]
    pub fn start(&mut self, brush: &Brush, columns: Range<u32>) {
        let taps = (columns.start * TILE.x..columns.end * TILE.x).map(|x| tap(brush, x, 0));
        self.columns.clear();
        self.weights.clear();
        for (column, weight) in taps {
            self.columns.push(column);
            self.weights.push([weight; 4]);
        }
        self.sides.iter_mut().chain(&mut self.rows).for_each(|pixels| pixels.resize(self.columns.len(), 0));
    }

    /// Filters a row of tiles. `data` starts with the bitmap's pixels.
    #[inline(always)]
    pub fn fill_row(&mut self, brush: &Brush, data: &[Texel], row: u32) {
        let [width, height] = [0, 1].map(|axis| brush.parameters[axis] as usize);
        let bitmap_row = |y: usize| &bytemuck::cast_slice::<Texel, u32>(data)[y.min(height - 1) * width..][..width];
        // One more, for the last column's neighbour, whose weight is 0.
        self.line.resize(width + 1, 0);
        for (pixels, y) in self.rows.iter_mut().zip(row * TILE.y..) {
            let (above, weight) = tap(brush, y, 1);
            mix(
                &mut self.line,
                bitmap_row(above as usize),
                bitmap_row(above as usize + 1),
                (0..4 * width).map(|_| weight),
            );
            let [left, right] = &mut self.sides;
            for ((left, right), &column) in left.iter_mut().zip(&mut *right).zip(&self.columns) {
                (*left, *right) = (self.line[column as usize], self.line[column as usize + 1]);
            }
            mix(pixels, left, right, self.weights.as_flattened().iter().copied());
        }
    }

    /// The nth tile of that row.
    #[inline(always)]
    pub fn tile(&self, index: usize) -> TilePixels {
        std::array::from_fn(|y| self.rows[y].as_chunks().0[index])
    }
}

/// Along `axis`, the bitmap's pixel before the middle of the picture's, and the weight of the next in 256ths.
#[inline(always)]
fn tap(brush: &Brush, pixel: u32, axis: usize) -> (u32, u8) {
    let point = brush.to_brush(Vec2::splat(pixel as f32 + 0.5))[axis];
    let position = ((point * 256.0 - 127.5) as u32).min((brush.parameters[axis] as u32 - 1) * 256);
    (position >> 8, position as u8)
}

/// Interpolates each byte, by its own weight.
#[inline(always)]
fn mix(mixed: &mut [u32], from: &[u32], to: &[u32], weights: impl Iterator<Item = u8>) {
    let [from, to] = [from, to].map(bytemuck::cast_slice::<u32, u8>);
    for (((mixed, &from), &to), weight) in
        bytemuck::cast_slice_mut::<u32, u8>(mixed).iter_mut().zip(from).zip(to).zip(weights)
    {
        *mixed = ((u16::from(from) * (256 - u16::from(weight)) + u16::from(to) * u16::from(weight) + 128) >> 8) as u8;
    }
}
