//! Cuts a view into cells, and keeps the cells that a part has recorded.
//!
//! A cell holds every shape that may touch it, in painter's order, and is clipped to its own pixels. So cells join
//! without a seam, and which cells are drawn depends on the camera alone.

use super::impostor;
use super::part::Part;
use crate::canvas::camera::solve;
use crate::canvas::instance::Placement;
use crate::canvas::segment::Segment;
use crate::canvas::{Camera, DrawList, Recorder, Viewport};
use crate::geom::Rect;
use glam::{DMat2, DVec2, dvec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A cell's side, in the pixels that it is recorded in. It is shown at a zoom from 1/2 to 1.
const SIDE: f64 = 512.0;

/// Borders are rounded to this many pixels of the picture, so that they cut none of the renderer's tiles.
const BORDER_STEP: f64 = 8.0;

/// How far past its side a cell is recorded, which allows for that rounding at the least zoom.
const OVERLAP: f64 = BORDER_STEP + 4.0;

/// Past this many pixels from the layer's origin, f64 cannot place a cell's border.
const MAX_COORDINATE: f64 = (1u64 << 48) as f64;

/// A cell with an impostor is recorded for this many zooms in each octave, so that its bitmap stays sharp.
const STEPS: f64 = 4.0;

/// A part keeps cells that are out of view up to this many bytes.
const MAX_CACHE_BYTES: usize = 256 << 20;

/// For this many draws, it also keeps those of another angle or aspect, as a second view of the layer has.
const MAX_OTHER_VIEW_AGE: u64 = 8;

/// The cells of one camera.
pub struct CellGrid {
    camera: Camera,
    clip: Viewport,
    pixel_ratio: f64,
    /// The camera's axes, scaled up to a power of two. Cells are recorded with these.
    axes: DMat2,
    zoom: f64,
    /// The middle of the clip, in recorded pixels from the layer's origin.
    middle: DVec2,
    key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    /// The bits of the axes at a scale of 1, and of the pixel ratio.
    view: ([u32; 4], u64),
    octave: i32,
    /// Which of the octave's zooms, if that matters to the cell.
    step: Option<u8>,
    cell: [i64; 2],
}

impl CellGrid {
    /// `None` if cells cannot be placed exactly, or if shapes with this `margin` would be in nearly all of them.
    pub fn new(camera: &Camera, clip: Viewport, pixel_ratio: f64, margin: f64) -> Option<Self> {
        let octave = camera.scale().log2().ceil();
        // Rounding to f32 hides the last bits, which a zoom changes.
        let unit = (camera.axes() * camera.scale().recip()).as_mat2();
        let (axes, zoom) = (unit.as_dmat2() * octave.exp2(), camera.scale() / octave.exp2());
        let middle = axes * camera.to_world(clip.rect().centre());
        let view = (unit.to_cols_array().map(f32::to_bits), pixel_ratio.to_bits());
        let key = Key { view, octave: octave as i32, step: Some((-zoom.log2() * STEPS).round() as u8), cell: [0; 2] };
        // Very unequal axes that are turned lose too much to that rounding.
        let is_true = |offset: DVec2| (axes * solve(camera.axes(), offset) * zoom).abs_diff_eq(offset, 1e-5);
        let is_placed =
            middle.abs().cmplt(DVec2::splat(MAX_COORDINATE)).all() && is_true(DVec2::X) && is_true(DVec2::Y);
        let is_valid = is_placed && zoom >= 0.49 && pixel_ratio > 0.0 && margin * pixel_ratio <= SIDE;
        is_valid.then_some(Self { camera: *camera, clip, pixel_ratio, axes, zoom, middle, key })
    }

    /// The key and the clip of each cell in view.
    fn cells(&self) -> impl Iterator<Item = (Key, Viewport)> + Clone {
        let clip = self.clip.rect();
        let reach = clip.half_size() / self.zoom + OVERLAP;
        let [first, last] = [-reach, reach].map(|offset| ((self.middle + offset) / SIDE).floor());
        let border = move |cell: DVec2| {
            let exact = clip.centre() + (cell * SIDE - self.middle) * self.zoom;
            ((exact / BORDER_STEP).round() * BORDER_STEP).clamp(clip.min(), clip.max()).as_uvec2()
        };
        let cell = move |cell: [i64; 2]| {
            let corner = dvec2(cell[0] as f64, cell[1] as f64);
            (Key { cell, ..self.key }, Viewport { origin: border(corner), size: border(corner + 1.0) - border(corner) })
        };
        let rows =
            (first.y as i64..=last.y as i64).flat_map(move |y| (first.x as i64..=last.x as i64).map(move |x| [x, y]));
        rows.map(cell).filter(|(_, clip)| clip.size.min_element() > 0)
    }

    fn record(&self, part: &Part, key: Key) -> (Key, Cell) {
        let origin = solve(self.axes, dvec2(key.cell[0] as f64, key.cell[1] as f64) * SIDE);
        // At the least zoom, a margin in pixels reaches twice as far into the cell.
        let margin = part.margin * self.pixel_ratio;
        let clip = Rect::spanning(DVec2::ZERO, DVec2::splat(SIDE)).grown(OVERLAP + margin);
        let mut recorder =
            Recorder::new(Camera::new(self.clip, DVec2::ZERO, origin, self.axes), clip, self.pixel_ratio);
        part.record(&mut recorder, margin + 1.0);
        let area = Rect::spanning(DVec2::ZERO, DVec2::splat(SIDE)).grown(OVERLAP);
        let zoom = (-f64::from(key.step.unwrap_or(0)) / STEPS).exp2();
        let has_impostor =
            recorder.is_scalable && impostor::merge_specks(&mut recorder, area, zoom, part.is_one_colour());
        recorder.segment.instances.shrink_to_fit();
        let segment = recorder.is_scalable.then(|| Arc::new(recorder.segment));
        (Key { step: key.step.filter(|_| has_impostor), ..key }, Cell { origin, segment, last_draw: 0 })
    }
}

#[derive(Debug)]
struct Cell {
    /// The world point at its top left.
    origin: DVec2,
    /// `None` if it holds something that must be recorded for each frame.
    segment: Option<Arc<Segment>>,
    last_draw: u64,
}

#[derive(Debug, Default)]
pub struct CellCache {
    cells: FxHashMap<Key, Cell>,
    draws: u64,
}

impl CellCache {
    /// Adds the cells in view to `list`, recording those that are new. False, with none added, if one cannot be kept.
    pub fn draw(&mut self, part: &Part, grid: &CellGrid, list: &mut DrawList) -> bool {
        let missing = Vec::from_iter(grid.cells().map(|(key, _)| key).filter(|&key| self.find(key).is_none()));
        if !missing.is_empty() {
            self.cells.par_extend(missing.par_iter().with_max_len(1).map(|&key| grid.record(part, key)));
        }
        self.draws += 1;
        let (draws, mut is_retained) = (self.draws, true);
        for (key, _) in grid.cells() {
            let cell = self.find(key).expect("it was just recorded");
            (cell.last_draw, is_retained) = (draws, is_retained && cell.segment.is_some());
        }
        for (key, clip) in grid.cells().filter(|_| is_retained) {
            if let Some(Cell { origin, segment: Some(segment), .. }) = self.find(key) {
                list.push_retained(
                    segment.clone(),
                    clip,
                    Placement { zoom: grid.zoom, shift: grid.camera.to_pixels(*origin) },
                );
            }
        }
        if !missing.is_empty() {
            self.evict(grid.key);
        }
        is_retained
    }

    fn find(&mut self, key: Key) -> Option<&mut Cell> {
        let key = if self.cells.contains_key(&key) { key } else { Key { step: None, ..key } };
        self.cells.get_mut(&key)
    }

    /// Drops the cells that were drawn longest ago.
    fn evict(&mut self, current: Key) {
        self.cells.retain(|key, cell| key.view == current.view || self.draws - cell.last_draw <= MAX_OTHER_VIEW_AGE);
        let bytes = |cell: &Cell| 4096 + cell.segment.as_ref().map_or(0, |segment| segment.bytes());
        let mut ages = Vec::from_iter(self.cells.values().map(|cell| (self.draws - cell.last_draw, bytes(cell))));
        ages.sort_unstable();
        let mut total = 0;
        let too_old = ages.into_iter().filter(|&(age, _)| age > 0).find(|&(_, bytes)| {
            total += bytes;
            total > MAX_CACHE_BYTES
        });
        if let Some((too_old, _)) = too_old {
            self.cells.retain(|_, cell| self.draws - cell.last_draw < too_old);
        }
    }
}
