//! Estimates of what drawing costs on Mesa's software adapter, in nanoseconds on one core. They choose between
//! instancing and tiles, and among tile kernels.
//!
//! A GPU's rasteriser is faster than binning on the CPU, so `DrawPath::Auto` considers tiles only on that adapter. The
//! model reads only the canvas and never a clock, so the same canvas always gives the same bytes.

use super::raster::{TILE, TileClip};
use crate::canvas::Canvas;
use crate::canvas::brush::BrushKind;
use crate::canvas::geometry::{Kind, with_geometry};
use crate::canvas::instance::{Features, Instance};
use crate::canvas::list::Span;
use glam::{Vec2, Vec4Swizzles};

const QUAD: f32 = 800.0;
const BLEND_PIXEL: f32 = 3.0;
/// Shading a pixel by itself costs this much of shading a tile, whose pixels share terms.
const PIXEL_PER_TILE: f32 = 1.0 / 6.0;
/// Blending in floating point and copying to the target, for each pixel of the picture.
const FLOAT_PIXEL: f32 = 10.0;
const BIN_SHAPE: f32 = 30.0;
const BLEND_ENTRY: f32 = 25.0;
const STORE_TILE: f32 = 90.0;
const COPY_TILE: f32 = 20.0;

/// Scales down the estimated cost of instancing. The model is rough, so close calls should go to instancing.
const INSTANCING_BIAS: f32 = 0.75;

/// The model looks at this many instances, and at each of a smaller picture.
const SAMPLES: usize = 512;

/// Shading and blending one entry in a kernel of `features`.
pub fn entry_cost(features: Features) -> f32 {
    let brushes = features.brushes().map(BrushKind::cost).sum::<f32>();
    let factor = if features.contains(Features::TURNED_BRUSH) { 2.0 } else { 1.0 };
    BLEND_ENTRY + features.kinds().map(Kind::cost).sum::<f32>() + factor * brushes
}

/// Compiling that kernel with Mesa's shader cache warm. With a cold cache it takes several times as long.
pub fn compile_cost(features: Features) -> f32 {
    1e8 + 5e5 * entry_cost(features)
}

/// Whether tiles would draw `canvas` faster, and win back the compilation of a kernel within `frames` such frames.
pub fn favours_tiles(canvas: &Canvas, needs_floats: bool, frames: f32) -> bool {
    let (size, spans) = (canvas.size(), &Vec::from_iter(canvas.list().spans())[..]);
    let count = spans.iter().map(|span| span.segment.instances.len()).sum::<usize>();
    let (samples, mut sum, mut features) = (count.min(SAMPLES), Vec2::ZERO, Features::NONE);
    let (mut remaining, mut first) = (spans, 0);
    for sample in (0..samples).map(|sample| sample as f64) {
        // Stratified sampling, with golden-ratio offsets so that a periodic list does not alias.
        let index = ((sample + (sample * 0.618).fract()) * (count as f64 / samples as f64)) as usize;
        while let [span, rest @ ..] = remaining
            && index >= first + span.segment.instances.len()
        {
            (remaining, first) = (rest, first + span.segment.instances.len());
        }
        let Span { segment, clip, placement, .. } = remaining[0];
        let instance = placement.on_instances()(&segment.instances[index - first]);
        let edges = if instance.style.kind() == Kind::Polygon { segment.data[instance.style.data()][0] } else { 0 };
        (sum, features) = (sum + saving(&instance, edges, TileClip::of(clip)), features | instance.style.features());
    }
    let ([saved, touched], tiles) =
        ((sum * (count as f32 / samples.max(1) as f32)).into(), (size / TILE).as_vec2().element_product());
    let floats = if needs_floats { FLOAT_PIXEL * size.as_vec2().element_product() } else { 0.0 };
    saved + floats - STORE_TILE * touched.min(tiles) - COPY_TILE * tiles > compile_cost(features) / frames
}

/// The time that tiles save on one instance (x), and the number of tiles that it touches (y).
fn saving(instance: &Instance, edges: u32, clip: TileClip) -> Vec2 {
    let (bounds, area) = with_geometry!(instance, |geometry| (geometry.bounds(), geometry.area()));
    let (kind, size) =
        (instance.style.kind(), (bounds.zw().min(clip.0.zw()) - bounds.xy().max(clip.0.xy())).max(Vec2::ZERO));
    let (area, brush) = (area.min(size.element_product()), instance.style.brush().cost());
    let along_edges = |cell: Vec2| (size / cell).element_sum() * if kind.quads() > 1 { 2.0 } else { 1.0 } + 1.0;
    // The rasteriser works in blocks of 4 by 4.
    let pixels = area + 16.0 * along_edges(Vec2::splat(4.0));
    let quads = if kind == Kind::Path { 1.0 + size.y / 2.0 } else { kind.quads() as f32 };
    let coverage = if kind == Kind::Polygon { 50.0 * edges as f32 } else { kind.cost() };
    let instanced = QUAD * quads + pixels * (BLEND_PIXEL + PIXEL_PER_TILE * (coverage + brush));
    let (edge_tiles, inner_tiles) = (along_edges(TILE.as_vec2()), area / TILE.element_product() as f32);
    let tiled = BIN_SHAPE + edge_tiles * (BLEND_ENTRY + kind.cost() + brush) + inner_tiles * (2.0 + brush);
    Vec2::new(INSTANCING_BIAS * instanced - tiled, edge_tiles + inner_tiles)
}
