//! Any number of filled boxes, at a cost that follows the picture.
//!
//! While few show, each is an instance. Past that they are rasterised here, into tiles that are kept while the camera
//! only pans: a million boxes then cost a frame no more than the pixels that they cover.

use super::coverage::{Coverage, STEPS, TILE};
use crate::bvh::Bvh;
use crate::canvas::{Camera, Canvas, Patch};
use crate::geom::{Colour, Rect};
use glam::{DVec2, dvec2};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::ControlFlow;

/// The most boxes that are drawn one by one.
const MOST_INSTANCES: f64 = 12_000.0;

/// How many of those a box that fills the viewport counts as.
const VIEWPORT_WEIGHT: f64 = 500.0;

/// How many a box of the least size counts as. Drawn one by one, a crowd of those would let the background through.
const SPECK_WEIGHT: f64 = MOST_INSTANCES / 8.0;

/// Up to this many boxes, tiles are made again after a pan by part of a pixel. Past it they move by whole pixels.
const QUICK_COUNT: usize = 50_000;

/// The patches that are not blank, each with its offset in the tile.
type Tile = Vec<(DVec2, Patch)>;

/// The tiles of one tree in one style. Start a new one when the tree changes.
#[derive(Debug, Default)]
pub(super) struct Mosaic {
    /// The camera in whose pixels the tiles lie, and the least size of a box in them.
    anchor: Option<(Camera, f64)>,
    tiles: HashMap<(i32, i32), Tile>,
}

impl Mosaic {
    /// Fills the boxes of `bvh`, each at least `least` pixels wide and high so that none fades away.
    pub fn paint(&mut self, canvas: &mut Canvas, bvh: &Bvh, least: f64, colour: Colour) {
        let (camera, least) = (*canvas.camera(), least * canvas.pixel_ratio());
        let (viewport, mut load) = (camera.viewport().rect(), 0.0);
        let weight = VIEWPORT_WEIGHT / viewport.size().element_product();
        let few = each_in_pixels(bvh, &camera, viewport, least, |pixels| {
            let is_speck = pixels.size().max_element() < least + 0.01;
            load += if is_speck { SPECK_WEIGHT } else { 1.0 + weight * pixels.size().element_product() };
            if load > MOST_INSTANCES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if few.is_break() {
            return self.paint_tiles(canvas, bvh, least, colour);
        }
        canvas.in_pixels(|canvas| {
            _ = each_in_pixels(bvh, &camera, viewport, least, |pixels| {
                canvas.rect(pixels, colour);
                ControlFlow::Continue(())
            });
        });
    }

    fn paint_tiles(&mut self, canvas: &mut Canvas, bvh: &Bvh, least: f64, colour: Colour) {
        let camera = *canvas.camera();
        let viewport = camera.viewport().rect();
        let shift_from = |anchor: &Camera| viewport.centre() - anchor.to_pixels(camera.to_world(viewport.centre()));
        let holds = |(anchor, size): &(Camera, f64)| {
            let shift = shift_from(anchor);
            let is_aligned = shift.abs_diff_eq(shift.round(), 0.01) || bvh.len() > QUICK_COUNT;
            anchor.scale() == camera.scale() && *size == least && shift.length() < 1e6 && is_aligned
        };
        if self.anchor.filter(holds).is_none() {
            self.anchor = None;
            self.tiles.clear();
        }
        let (anchor, _) = *self.anchor.get_or_insert((camera, least));
        // A viewport that grows by one pixel shifts by exactly a half, which must not round both ways by turns.
        let shift = (shift_from(&anchor) + 0.49).floor();
        let [first, last] = [viewport.min(), viewport.max()].map(|it| ((it - shift) / TILE as f64).floor());
        let span = |axis: usize| first[axis] as i32..=last[axis] as i32;
        let places = span(1).flat_map(|y| span(0).map(move |x| (x, y)));
        let missing: Vec<_> = places.clone().filter(|place| !self.tiles.contains_key(place)).collect();
        let corner = |(x, y): (i32, i32)| dvec2(x.into(), y.into()) * TILE as f64;
        if !missing.is_empty() {
            let near = Rect::around(viewport.centre() - shift, 1.5 * viewport.size() + TILE as f64);
            self.tiles.retain(|&place, _| near.contains_point(corner(place)));
            self.tiles.par_extend(missing.into_par_iter().map(|it| (it, rasterise(bvh, &anchor, corner(it), least))));
        }
        for place in places {
            for (offset, patch) in &self.tiles[&place] {
                canvas.patch(corner(place) + shift + *offset, patch, colour);
            }
        }
    }
}

/// Calls `found` with the part of each box that lies in `area`, all in pixels. A subtree within a pixel is one box.
fn each_in_pixels(
    bvh: &Bvh,
    camera: &Camera,
    area: Rect,
    least: f64,
    mut found: impl FnMut(Rect) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let near = area.grown(least / 2.0);
    let world = Rect::spanning(camera.to_world(near.min()), camera.to_world(near.max()));
    bvh.overlapping_coarsely(&world, 1.0 / camera.scale(), |rect| {
        let (a, b) = (camera.to_pixels(rect.min()), camera.to_pixels(rect.max()));
        let growth = (least - (a - b).abs()).max(DVec2::ZERO) / 2.0;
        let (min, max) = ((a.min(b) - growth).max(area.min()), (a.max(b) + growth).min(area.max()));
        if min.cmple(max).all() { found(Rect::from_valid(min, max)) } else { ControlFlow::Continue(()) }
    })
}

fn rasterise(bvh: &Bvh, camera: &Camera, corner: DVec2, least: f64) -> Tile {
    let area = Rect::spanning(corner, corner + TILE as f64);
    let (mut coverage, mut is_blank) = (Coverage::EMPTY, true);
    _ = each_in_pixels(bvh, camera, area, least, |pixels| {
        is_blank = false;
        let steps = |at: DVec2| ((at - corner) * f64::from(STEPS) + 0.5).as_uvec2();
        coverage.add(steps(pixels.min()), steps(pixels.max()));
        if pixels == area { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if is_blank {
        return Tile::new();
    }
    let sums = coverage.into_levels();
    let starts = || (0..TILE).step_by(Patch::SIDE);
    let patch = |x0: usize, y0: usize| (dvec2(x0 as f64, y0 as f64), Patch::from_fn(|x, y| sums[y0 + y][x0 + x]));
    let patches = starts().flat_map(|y0| starts().map(move |x0| patch(x0, y0)));
    patches.filter(|(_, patch)| *patch != Patch::default()).collect()
}

/// Some boxes with a tree and a mosaic of their own.
#[derive(Debug, Default)]
pub(super) struct Blocks {
    pub bvh: Bvh,
    mosaic: Mosaic,
}

impl Blocks {
    /// As [`Mosaic::paint`].
    pub fn paint(&mut self, canvas: &mut Canvas, least: f64, colour: Colour) {
        self.mosaic.paint(canvas, &self.bvh, least, colour);
    }
}

impl FromIterator<Rect> for Blocks {
    fn from_iter<I: IntoIterator<Item = Rect>>(rects: I) -> Self {
        Self { bvh: Bvh::new(&Vec::from_iter(rects)), mosaic: Mosaic::default() }
    }
}
