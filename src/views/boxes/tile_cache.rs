//! Draws any number of filled boxes, at a cost bounded by the pixels that they cover.
//!
//! When few boxes are visible, each is one instance. Otherwise they are rasterised on the CPU into tiles, which are
//! reused while the camera only pans.

use super::coverage::{Coverage, SUBPIXELS, TILE};
use crate::bvh::Bvh;
use crate::canvas::{Camera, Canvas, Patch};
use crate::geom::{Colour, Rect};
use glam::{DVec2, dvec2};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::ControlFlow;

/// The budget for drawing boxes as instances. Above it, tiles are used.
const MAX_INSTANCES: f64 = 12_000.0;

/// How many instances a box that fills the viewport counts as.
const VIEWPORT_WEIGHT: f64 = 500.0;

/// How many instances a box of the minimum size counts as. Many such boxes, blended one by one, would let the
/// background through.
const TINY_BOX_WEIGHT: f64 = MAX_INSTANCES / 8.0;

/// Up to this many boxes, tiles are rasterised again after a subpixel pan. With more, they move by whole pixels.
const MAX_BOXES_FOR_SUBPIXEL_PAN: usize = 50_000;

/// The patches that are not blank, each with its offset in the tile.
type Tile = Vec<(DVec2, Patch)>;

/// The rasterised tiles of one BVH at one minimum box size. Make a new cache when the BVH changes.
#[derive(Debug, Default)]
pub(super) struct TileCache {
    /// The camera that the tiles were rasterised for, and the minimum box size used.
    anchor: Option<(Camera, f64)>,
    tiles: HashMap<(i32, i32), Tile>,
}

impl TileCache {
    /// Fills the boxes of `bvh`, each at least `min_size` pixels wide and high so that none fades away.
    pub fn paint(&mut self, canvas: &mut Canvas, bvh: &Bvh, min_size: f64, colour: Colour) {
        let (camera, min_size) = (*canvas.camera(), min_size * canvas.pixel_ratio());
        let (viewport, mut cost) = (camera.viewport().rect(), 0.0);
        let weight = VIEWPORT_WEIGHT / viewport.size().element_product();
        let outcome = for_each_pixel_rect(bvh, &camera, viewport, min_size, |pixels| {
            let is_tiny = pixels.size().max_element() < min_size + 0.01;
            cost += if is_tiny { TINY_BOX_WEIGHT } else { 1.0 + weight * pixels.size().element_product() };
            if cost > MAX_INSTANCES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if outcome.is_break() {
            return self.paint_tiles(canvas, bvh, min_size, colour);
        }
        canvas.in_pixels(|canvas| {
            _ = for_each_pixel_rect(bvh, &camera, viewport, min_size, |pixels| {
                canvas.rect(pixels, colour);
                ControlFlow::Continue(())
            });
        });
    }

    fn paint_tiles(&mut self, canvas: &mut Canvas, bvh: &Bvh, min_size: f64, colour: Colour) {
        let camera = *canvas.camera();
        let viewport = camera.viewport().rect();
        let shift_from = |anchor: &Camera| viewport.centre() - anchor.to_pixels(camera.to_world(viewport.centre()));
        let is_reusable = |(anchor, size): &(Camera, f64)| {
            let shift = shift_from(anchor);
            let is_aligned = shift.abs_diff_eq(shift.round(), 0.01) || bvh.len() > MAX_BOXES_FOR_SUBPIXEL_PAN;
            anchor.scale() == camera.scale() && *size == min_size && shift.length() < 1e6 && is_aligned
        };
        if self.anchor.filter(is_reusable).is_none() {
            self.anchor = None;
            self.tiles.clear();
        }
        let (anchor, _) = *self.anchor.get_or_insert((camera, min_size));
        // A viewport that grows by one pixel shifts by exactly a half, which must not round up and down alternately.
        let shift = (shift_from(&anchor) + 0.49).floor();
        let [first, last] = [viewport.min(), viewport.max()].map(|it| ((it - shift) / TILE as f64).floor());
        let span = |axis: usize| first[axis] as i32..=last[axis] as i32;
        let keys = span(1).flat_map(|y| span(0).map(move |x| (x, y)));
        let missing: Vec<_> = keys.clone().filter(|key| !self.tiles.contains_key(key)).collect();
        let corner = |(x, y): (i32, i32)| dvec2(x.into(), y.into()) * TILE as f64;
        if !missing.is_empty() {
            let near = Rect::around(viewport.centre() - shift, 1.5 * viewport.size() + TILE as f64);
            self.tiles.retain(|&key, _| near.contains_point(corner(key)));
            self.tiles
                .par_extend(missing.into_par_iter().map(|it| (it, rasterise(bvh, &anchor, corner(it), min_size))));
        }
        for key in keys {
            for (offset, patch) in &self.tiles[&key] {
                canvas.patch(corner(key) + shift + *offset, patch, colour);
            }
        }
    }
}

/// Calls `visit` with the part of each box that lies in `area`, all in pixels. A subtree within a pixel is one box.
fn for_each_pixel_rect(
    bvh: &Bvh,
    camera: &Camera,
    area: Rect,
    min_size: f64,
    mut visit: impl FnMut(Rect) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let near = area.grown(min_size / 2.0);
    let world = Rect::spanning(camera.to_world(near.min()), camera.to_world(near.max()));
    bvh.overlapping_coarsely(&world, 1.0 / camera.scale(), |rect| {
        let (a, b) = (camera.to_pixels(rect.min()), camera.to_pixels(rect.max()));
        let growth = (min_size - (a - b).abs()).max(DVec2::ZERO) / 2.0;
        let (min, max) = ((a.min(b) - growth).max(area.min()), (a.max(b) + growth).min(area.max()));
        if min.cmple(max).all() { visit(Rect::from_valid(min, max)) } else { ControlFlow::Continue(()) }
    })
}

fn rasterise(bvh: &Bvh, camera: &Camera, corner: DVec2, min_size: f64) -> Tile {
    let area = Rect::spanning(corner, corner + TILE as f64);
    let (mut coverage, mut is_blank) = (Coverage::EMPTY, true);
    _ = for_each_pixel_rect(bvh, camera, area, min_size, |pixels| {
        is_blank = false;
        let subpixels = |at: DVec2| ((at - corner) * f64::from(SUBPIXELS) + 0.5).as_uvec2();
        coverage.add(subpixels(pixels.min()), subpixels(pixels.max()));
        if pixels == area { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if is_blank {
        return Tile::new();
    }
    let levels = coverage.into_levels();
    let starts = || (0..TILE).step_by(Patch::SIDE);
    let patch = |x0: usize, y0: usize| (dvec2(x0 as f64, y0 as f64), Patch::from_fn(|x, y| levels[y0 + y][x0 + x]));
    let patches = starts().flat_map(|y0| starts().map(move |x0| patch(x0, y0)));
    patches.filter(|(_, patch)| *patch != Patch::default()).collect()
}

/// A set of boxes with its own BVH and tile cache.
#[derive(Debug, Default)]
pub(super) struct BoxSet {
    pub bvh: Bvh,
    tile_cache: TileCache,
}

impl BoxSet {
    /// As [`TileCache::paint`].
    pub fn paint(&mut self, canvas: &mut Canvas, min_size: f64, colour: Colour) {
        self.tile_cache.paint(canvas, &self.bvh, min_size, colour);
    }
}

impl FromIterator<Rect> for BoxSet {
    fn from_iter<I: IntoIterator<Item = Rect>>(rects: I) -> Self {
        Self { bvh: Bvh::new(&Vec::from_iter(rects)), tile_cache: TileCache::default() }
    }
}
