//! Orders boxes along a Hilbert curve, so that neighbours in the order are neighbours in the plane.
//!
//! Keys are short, to sort in few passes. Where many boxes share one, as all do when a single box lies far away,
//! that run is ordered again on a grid of its own.

use super::WIDTH;
use super::wide_node::{Quantiser, set_lanes};
use crate::geom::Rect;
use fearless_simd::{f32x16, f64x4, prelude::*, u32x16};

/// A grid has 2^11 cells a side. With two bits for a box's shape, a key fills three bytes.
const GRID_BITS: u32 = 11;
const LAST_CELL: f32 = ((1 << GRID_BITS) - 1) as f32;

/// A box is a wall if it is this many times longer than it is wide, and than the mean spacing of the boxes.
const WALL_ASPECT: f32 = 32.0;
const WALL_SPACINGS: f32 = 4.0;

/// Walls are sorted apart from the rest if, end to end, they would cross the whole grid once every this many spacings.
/// With fewer, searching a second subtree in every query costs more than the enlarged nodes that walls cause.
const WALL_PITCH: f32 = 6.0;

/// Below this many items, a comparison sort is quicker than a radix sort.
const RADIX_FROM: usize = 96;

/// A key in the high half, and a box's index in the low.
pub type Item = u64;

#[inline(always)]
pub fn index(item: Item) -> usize {
    item as u32 as usize
}

#[inline(always)]
fn key(item: Item) -> u32 {
    (item >> 32) as u32
}

#[inline(always)]
fn keyed(key: u32, item: Item) -> Item {
    Item::from(key) << 32 | index(item) as Item
}

/// Fills `items` with the boxes in order, and `split_scores` with a score for splitting after each: the higher the
/// quadtree border between a box and the next, the greater. `spare` is working space. All are as long as `boxes`.
#[inline(always)]
pub fn order<S: Simd>(simd: S, boxes: &[Rect], items: &mut [Item], spare: &mut [Item], split_scores: &mut [u32]) {
    items.iter_mut().zip(0..).for_each(|(item, index)| *item = index);
    let mut run = 0..boxes.len();
    loop {
        let items = &mut items[run.clone()];
        let scale_score = assign_keys(simd, boxes, items, spare);
        sort(items, &mut spare[run.clone()]);
        let mut from = run.end;
        if key(items[0]) != key(items[items.len() - 1]) {
            from = run.start;
            for (score, pair) in split_scores[run].iter_mut().zip(items.windows(2)) {
                let differing = key(pair[0] ^ pair[1]);
                // The exponent of an f32 is the highest bit set, and unlike `ilog2` it has a SIMD form.
                *score = if differing == 0 { 0 } else { scale_score + ((differing as i32 as f32).to_bits() >> 23) };
            }
        } else {
            // No grid separates these centres. A score of 0 would request yet another grid.
            split_scores[run.start..run.end - 1].fill(1);
        }
        let Some(next) = crowded_run(&split_scores[..boxes.len() - 1], from) else { return };
        run = next;
    }
}

/// The first run of items, at or after `from`, that share a key and are sure to be too many for one node.
#[inline(always)]
fn crowded_run(split_scores: &[u32], from: usize) -> Option<std::ops::Range<usize>> {
    let blocks = split_scores.get(from..)?.as_chunks::<WIDTH>().0;
    let inside = from + WIDTH * blocks.iter().position(|block| block.iter().fold(0, |all, score| all | score) == 0)?;
    let start = split_scores[..inside].iter().rposition(|&score| score != 0).map_or(0, |before| before + 1);
    let more = split_scores[inside..].iter().take_while(|&&score| score == 0).count();
    Some(start..inside + more + 1)
}

/// Keys `items` on a grid that just covers their centres. Returns a number that rises by 2 as that grid's side
/// doubles, which makes split scores from different grids comparable. `walls` is working space.
#[inline(always)]
fn assign_keys<S: Simd>(simd: S, boxes: &[Rect], items: &mut [Item], walls: &mut [Item]) -> u32 {
    let (mut min, mut max) = (f64x4::splat(simd, f64::MAX), f64x4::splat(simd, f64::MIN));
    for &item in &*items {
        let shape = centre_and_size(simd, &boxes[index(item)]);
        (min, max) = (min.min(shape), max.max(shape));
    }
    let side = f64::max(max[0] - min[0], max[1] - min[1]);
    let grid = Quantiser { origin: [min[0], min[1], 0.0, 0.0], scale: (f64::from(LAST_CELL) / side).min(f64::MAX) };
    let spacing = LAST_CELL / (items.len() as f32).sqrt();
    let (mut wall_count, mut wall_length) = (0, 0.0);
    for (chunk, first) in items.chunks_mut(WIDTH).zip((0..).step_by(WIDTH)) {
        let last = chunk.len() - 1;
        let [x, y, width, height] = grid.rows(
            simd,
            #[inline(always)]
            |lane| centre_and_size(simd, &boxes[index(chunk[lane.min(last)])]),
        );
        let (x, y) = (cell(x), cell(y));
        for (item, key) in chunk.iter_mut().zip(hilbert_index(x, y).to_array()) {
            *item = keyed(key, *item);
        }
        let length = width.max(height);
        let is_wall = length.simd_gt((width.min(height) * WALL_ASPECT).max(WALL_SPACINGS * spacing));
        for lane in set_lanes(is_wall.to_bitmask()).filter(|&lane| lane <= last) {
            // Flat walls go after the other boxes and upright ones last, each ordered across its length.
            let (kind, across, along) = if width[lane] > height[lane] { (2, y, x) } else { (3, x, y) };
            walls[wall_count] =
                keyed((kind << GRID_BITS | across[lane]) << GRID_BITS | along[lane], first + lane as Item);
            (wall_count, wall_length) = (wall_count + 1, wall_length + length[lane].min(LAST_CELL));
        }
    }
    if wall_length * WALL_PITCH * spacing > LAST_CELL * LAST_CELL {
        for &wall in &walls[..wall_count] {
            let item = &mut items[index(wall)];
            *item = keyed(key(wall), *item);
        }
    }
    2 * (side.to_bits() >> 52) as u32
}

/// The centre and the size, both halved so that no difference overflows.
#[inline(always)]
fn centre_and_size<S: Simd>(simd: S, rect: &Rect) -> f64x4<S> {
    let (min, max) = (rect.min(), rect.max());
    let four = |numbers: [f64; 4]| f64x4::simd_from(simd, numbers);
    four([max.x, max.y, max.x, max.y]) * four([0.25, 0.25, 0.5, 0.5])
        + four([min.x, min.y, min.x, min.y]) * four([0.25, 0.25, -0.5, -0.5])
}

#[inline(always)]
fn cell<S: Simd>(position: f32x16<S>) -> u32x16<S> {
    position.to_int::<fearless_simd::i32x16<S>>().bitcast()
}

/// The Hilbert index of a cell. From the top bit down, it rotates and mirrors the lower bits into their quadrant's orientation.
#[inline(always)]
fn hilbert_index<S: Simd>(mut x: u32x16<S>, mut y: u32x16<S>) -> u32x16<S> {
    for bit in (1..GRID_BITS).rev() {
        let lower = (1 << bit) - 1;
        let swap = ((y >> bit & 1) - 1) & lower;
        let keep = (x >> bit & 1) - 1;
        let change = (x ^ y ^ !keep) & swap;
        (x, y) = (x ^ change, y ^ change);
    }
    spread(x) << 1 | spread(x ^ y)
}

/// Moves bit k to bit 2k.
#[inline(always)]
fn spread<S: Simd>(mut bits: u32x16<S>) -> u32x16<S> {
    for (shift, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

/// Radix-sorts by key, a byte at a time. Equal keys stay in the order of their indices.
fn sort(items: &mut [Item], spare: &mut [Item]) {
    if items.len() < RADIX_FROM {
        return items.sort_unstable();
    }
    let digit = |item: Item, byte: usize| usize::from((item >> (32 + 8 * byte)) as u8);
    let mut counts = [[0_u32; 256]; 3];
    for (&item, copy) in items.iter().zip(&mut *spare) {
        *copy = item;
        (0..3).for_each(|byte| counts[byte][digit(item, byte)] += 1);
    }
    let (mut from, mut to) = (spare, items);
    for (byte, next) in counts.iter_mut().enumerate() {
        next.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for &item in &*from {
            let next = &mut next[digit(item, byte)];
            to[*next as usize] = item;
            *next += 1;
        }
        (from, to) = (to, from);
    }
}
