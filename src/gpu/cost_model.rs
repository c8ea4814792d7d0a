//! Which way to draw a canvas.
//!
//! A GPU's rasteriser outruns the CPU's binning, so only Mesa's software adapter is ever given tiles unasked. There the
//! choice comes from a model of both ways. It looks at the canvas alone and never at a clock, so
//! the same canvas always gives the same bytes.

use super::shapes::Shape;
use super::tiled::TILE;
use crate::canvas::Canvas;
use crate::canvas::footprint::{Footprint, Inside, with_instances};
use crate::canvas::list::{Batch, Kind, SHORT_CHAIN};
use glam::{Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

// What things cost, in nanoseconds on one core.
const DRAW_CALL: f32 = 28_000.0;
const QUAD: f32 = 800.0;
const BINNING_A_SHAPE: f32 = 40.0;
const BINNING_A_TILE: f32 = 10.0;
const STORING_A_TILE: f32 = 90.0;
const DISPATCH: f32 = 100_000.0;
const COPYING_A_TILE: f32 = 15.0;
/// A kind's tile shader is long. This is with Mesa's cache; the very first time takes several times as much.
const COMPILING: f32 = 2e8;

/// The model is rough, so instancing is taken to cost only this much of what it says. Close calls then go its way.
const DOUBT: f32 = 0.75;

/// The cost of shading one pixel with the rasteriser, and one tile without. A polygon's grows with its edges.
const fn shading(kind: Kind) -> [f32; 2] {
    match kind {
        Kind::Disc => [7.0, 55.0],
        Kind::Ring => [11.0, 170.0],
        Kind::Ellipse => [12.0, 220.0],
        Kind::Ball => [15.0, 330.0],
        Kind::Rect | Kind::Outline => [3.0, 30.0],
        Kind::Patch => [5.0, 60.0],
        Kind::Slab => [18.0, 180.0],
        Kind::Polygon | Kind::LongPolygon => [10.0, 100.0],
    }
}

/// The most batches that are looked at, and the most instances in each.
const BATCHES: usize = 256;
const SAMPLES: usize = 32;

/// The time that tiles would save on `canvas`, less their dispatches, which are known only once it is binned.
/// Compiling is shared among so many `frames`.
pub fn saving(canvas: &Canvas, frames: f32) -> f32 {
    let (list, tiles) = (canvas.list(), (canvas.size() / TILE).as_vec2().element_product());
    let (batches, mut is_used) = (list.batches().count(), [false; Kind::ALL.len()]);
    let step = batches.div_ceil(BATCHES) | 1;
    let batch = |Batch { kind, clip, bytes }| {
        is_used[kind as usize] = true;
        let (count, clip) = (bytes.len() / kind.stride(), clip.rect());
        let clip = [clip.min(), clip.max()].map(|corner| corner.as_vec2().xyxy());
        let samples = count.min(SAMPLES);
        // One from each stretch, at a place that no pattern in the list keeps step with.
        let index = |sample: usize| {
            ((sample as f64 + (sample as f64 * 0.618).fract()) / samples as f64 * count as f64) as usize
        };
        let sample = |sample| {
            let bytes = &list.bytes()[bytes.start + index(sample) * kind.stride()..][..kind.stride()];
            with_instances!(kind, bytes, |one| one.aligned_to(1).map(|one| costs(&one, kind, clip)).sum::<Vec2>())
        };
        let [saved, touched] = ((0..samples).map(sample).sum::<Vec2>() * (count as f32 / samples as f32)).into();
        DRAW_CALL + saved - STORING_A_TILE * touched.min(tiles)
    };
    let saved = list.batches().step_by(step).map(batch).sum::<f32>() * step as f32;
    let shaders = is_used.iter().filter(|&&is_used| is_used).count() + 4 * usize::from(is_used[Kind::Slab as usize]);
    saved - (BINNING_A_TILE + COPYING_A_TILE) * tiles - COMPILING * shaders as f32 / frames
}

/// What so many dispatches cost, with so many tiles copied between them.
pub fn overhead(dispatches: usize, copied_tiles: usize) -> f32 {
    DISPATCH * dispatches as f32 + COPYING_A_TILE * copied_tiles as f32
}

/// The time that tiles save on one instance, and how many it touches.
fn costs(instance: &impl Footprint, kind: Kind, [min, max]: [Vec4; 2]) -> Vec2 {
    let size_of = |sides: Vec4| {
        let sides = sides.max(min).min(max);
        (sides.zw() - sides.xy()).max(Vec2::ZERO)
    };
    let ((core, inside), outer) = (instance.core(), size_of(instance.bounds()));
    let hole = if inside == Inside::Empty { size_of(core) } else { Vec2::ZERO };
    let (mut area, rim, [mut per_pixel, per_tile]) = (outer.x * outer.y - hole.x * hole.y, outer + hole, shading(kind));
    if let Some(polygon) = instance.polygon() {
        area = area.min(4.0 * Mat2::from_cols_array(&polygon.axes).determinant().abs());
        per_pixel *= (polygon.chain[1] as f32 / SHORT_CHAIN as f32).max(1.0);
    }
    // The rasteriser works in blocks of 4 by 4.
    let in_cells = |cell: Vec2| area / (cell.x * cell.y) + (rim / cell).element_sum() + 1.0;
    let (pixels, tiles) = (16.0 * in_cells(Vec2::splat(4.0)), in_cells(TILE.as_vec2()));
    let instanced = QUAD * Shape::of(kind).quads as f32 + per_pixel * pixels;
    Vec2::new(DOUBT * instanced - BINNING_A_SHAPE - per_tile * tiles, tiles)
}
