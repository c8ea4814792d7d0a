//! The cost model that chooses between instancing and tiles for a canvas.
//!
//! A GPU's rasteriser is faster than binning on the CPU, so `DrawPath::Auto` considers tiles only on Mesa's software
//! adapter. The model reads only the canvas and never a clock, so the same canvas always gives the same bytes.

use super::shapes::Shape;
use super::tiled::TILE;
use crate::canvas::Canvas;
use crate::canvas::footprint::{Footprint, Inside, with_instances};
use crate::canvas::list::{Batch, Kind, SHORT_CHAIN};
use glam::{Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

// Costs in nanoseconds on one core.
const DRAW_CALL: f32 = 28_000.0;
const QUAD: f32 = 800.0;
const BIN_PER_SHAPE: f32 = 40.0;
const BIN_PER_TILE: f32 = 10.0;
const STORE_PER_TILE: f32 = 90.0;
const DISPATCH: f32 = 100_000.0;
const COPY_PER_TILE: f32 = 15.0;
/// Compiling one tile shader with Mesa's shader cache warm. With a cold cache it takes several times as long.
const COMPILE_PER_SHADER: f32 = 2e8;

/// Scales down the estimated cost of instancing. The model is rough, so close calls should go to instancing.
const INSTANCING_BIAS: f32 = 0.75;

/// The cost of shading `[one pixel when instanced, one tile when tiled]`. A polygon's cost also grows with its edges.
const fn shading_cost(kind: Kind) -> [f32; 2] {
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

/// The model samples large canvases: at most this many batches, and this many instances in each.
const MAX_SAMPLED_BATCHES: usize = 256;
const MAX_SAMPLES_PER_BATCH: usize = 32;

/// The nanoseconds that tiles would save on `canvas`, before the [`overhead`] of dispatches, which is known only after
/// binning. Shader compilation is amortised over `frames`.
pub fn saving(canvas: &Canvas, frames: f32) -> f32 {
    let (list, tiles) = (canvas.list(), (canvas.size() / TILE).as_vec2().element_product());
    let (batches, mut is_used) = (list.batches().count(), [false; Kind::ALL.len()]);
    let step = batches.div_ceil(MAX_SAMPLED_BATCHES) | 1;
    let batch = |Batch { kind, clip, bytes }| {
        is_used[kind as usize] = true;
        let (count, clip) = (bytes.len() / kind.stride(), clip.rect());
        let clip = [clip.min(), clip.max()].map(|corner| corner.as_vec2().xyxy());
        let samples = count.min(MAX_SAMPLES_PER_BATCH);
        // Stratified sampling, with golden-ratio offsets so that a periodic list does not alias.
        let index = |sample: usize| {
            ((sample as f64 + (sample as f64 * 0.618).fract()) / samples as f64 * count as f64) as usize
        };
        let sample = |sample| {
            let bytes = &list.bytes()[bytes.start + index(sample) * kind.stride()..][..kind.stride()];
            with_instances!(kind, bytes, |instance| instance
                .aligned_to(1)
                .map(|instance| instance_saving(&instance, kind, clip))
                .sum::<Vec2>())
        };
        let [saved, touched] = ((0..samples).map(sample).sum::<Vec2>() * (count as f32 / samples as f32)).into();
        DRAW_CALL + saved - STORE_PER_TILE * touched.min(tiles)
    };
    let saved = list.batches().step_by(step).map(batch).sum::<f32>() * step as f32;
    let shaders = is_used.iter().filter(|&&is_used| is_used).count() + 4 * usize::from(is_used[Kind::Slab as usize]);
    saved - (BIN_PER_TILE + COPY_PER_TILE) * tiles - COMPILE_PER_SHADER * shaders as f32 / frames
}

/// The cost of the compute dispatches, and of the tiles copied between them.
pub fn overhead(dispatches: usize, copied_tiles: usize) -> f32 {
    DISPATCH * dispatches as f32 + COPY_PER_TILE * copied_tiles as f32
}

/// The time that tiles save on one instance (x), and the number of tiles that it touches (y).
fn instance_saving(instance: &impl Footprint, kind: Kind, [min, max]: [Vec4; 2]) -> Vec2 {
    let size_of = |sides: Vec4| {
        let sides = sides.max(min).min(max);
        (sides.zw() - sides.xy()).max(Vec2::ZERO)
    };
    let ((core, inside), outer) = (instance.core(), size_of(instance.bounds()));
    let hole = if inside == Inside::Empty { size_of(core) } else { Vec2::ZERO };
    let (mut area, half_perimeter, [mut per_pixel, per_tile]) =
        (outer.x * outer.y - hole.x * hole.y, outer + hole, shading_cost(kind));
    if let Some(polygon) = instance.polygon() {
        area = area.min(4.0 * Mat2::from_cols_array(&polygon.axes).determinant().abs());
        per_pixel *= (polygon.chain[1] as f32 / SHORT_CHAIN as f32).max(1.0);
    }
    // The rasteriser works in blocks of 4 by 4.
    let cells_touched = |cell: Vec2| area / (cell.x * cell.y) + (half_perimeter / cell).element_sum() + 1.0;
    let (pixels, tiles) = (16.0 * cells_touched(Vec2::splat(4.0)), cells_touched(TILE.as_vec2()));
    let instanced = QUAD * Shape::of(kind).quads as f32 + per_pixel * pixels;
    Vec2::new(INSTANCING_BIAS * instanced - BIN_PER_SHAPE - per_tile * tiles, tiles)
}
