//! The second step of binning: one band's instances are sorted into runs, tile by tile.
//!
//! They are taken from the front, so that a tile which an opaque shape covers takes no more.

use super::deal::{Layer, Pile, Record};
use super::grid::{BAND_ROWS, Clip, TILE};
use super::kernels::Kernel;
use super::polygon::{ROWS, Row};
use crate::canvas::footprint::{Footprint, Inside, with_instances};
use crate::canvas::list::PolygonInstance;
use crate::geom::Colour;
use glam::{UVec2, vec4};
use std::ops::Range;

/// Mesa's software adapter leaves every loop once a thread has been round loops 65,535 times.
const MAX_STEPS: u32 = 60_000;

/// What is the same for all bands of a picture.
pub struct Frame<'a> {
    /// Its size in tiles.
    pub tiles: UVec2,
    pub background: u32,
    pub is_bgra: bool,
    pub clips: &'a [Clip],
    pub points: &'a [[f32; 2]],
    pub longest_chain: u32,
    /// What stands in for each kernel.
    pub kernels: [Kernel; Kernel::ALL.len()],
}

/// A colour as the target holds it: premultiplied, and in its order of bytes.
pub fn pixel(Colour { r, g, b, a }: Colour, is_bgra: bool) -> u32 {
    let [r, g, b] = [r, g, b].map(|value| ((u32::from(value) * u32::from(a) + 127) / 255) as u8);
    u32::from_le_bytes(if is_bgra { [b, g, r, a] } else { [r, g, b, a] })
}

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    /// The layer that would join its hindmost run, or `HIDDEN` once it takes no more shapes.
    open: Layer,
    /// That run's place in `Band::runs`, and how many shapes it has so far.
    pub run: u32,
    pub count: u32,
    /// The pixel that lies behind that run.
    pub ground: u32,
}

/// Shapes of one layer that follow each other in one tile.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub layer: Layer,
    pub count: u32,
    /// How many runs lie in front of it, and the place of the next of them.
    pub depth: u32,
    pub front: u32,
}

/// A band's runs. Its memory is kept for the next.
#[derive(Debug, Default)]
pub struct Band {
    pub first_row: u32,
    pub columns: u32,
    pub tiles: Vec<Tile>,
    /// Each tile's frontmost, in the tiles' order, and then the rest.
    pub runs: Vec<Run>,
    /// A run and an entry, for each time that a shape touches a tile.
    pub touches: Vec<[u32; 2]>,
}

/// Where a layer's shapes go in a band.
#[derive(Clone, Copy)]
struct Place<'a> {
    layer: Layer,
    clip: Clip,
    frame: &'a Frame<'a>,
    longest_run: u32,
    /// The most touches that the band may hold.
    room: usize,
}

impl Band {
    /// Bins the `index`th band's piles, given from the front with the place of each one's first record.
    /// Gives up, with `None`, past `room` touches.
    pub fn bin<'a>(
        &mut self,
        frame: &Frame<'_>,
        index: u32,
        piles: impl Iterator<Item = (&'a Pile, usize)>,
        room: usize,
    ) -> Option<()> {
        (self.first_row, self.columns) = (index * BAND_ROWS, frame.tiles.x);
        let tiles = BAND_ROWS.min(frame.tiles.y - self.first_row) * self.columns;
        self.tiles.clear();
        self.tiles.extend((0..tiles).map(|run| Tile { open: Layer::FILL, run, count: 0, ground: frame.background }));
        self.runs.clear();
        self.runs.resize(tiles as usize, Run { layer: Layer::FILL, count: 0, depth: 0, front: 0 });
        self.touches.clear();
        let longest_run = (MAX_STEPS / (2 + frame.longest_chain)).max(1);
        for (pile, base) in piles {
            for (layer, records) in pile.layers_from_front() {
                let (first, bytes) = ((base + records.start) as u32, bytemuck::cast_slice(&pile.records[records]));
                let (kernel, clip) = (layer.kernel(), frame.clips[layer.clip()].in_band(index));
                let layer = Layer::new(frame.kernels[kernel as usize], layer.clip());
                let place = Place { layer, clip, frame, longest_run, room };
                with_instances!(kernel.recipe().0, bytes, |instances| {
                    self.add_all(instances.aligned_to(size_of::<Record>()), first, &place)?
                });
            }
        }
        self.tiles.iter().for_each(|tile| self.runs[tile.run as usize].count = tile.count);
        Some(())
    }

    #[inline(never)]
    fn add_all<T: Footprint>(
        &mut self,
        instances: impl DoubleEndedIterator<Item = T> + ExactSizeIterator,
        first_record: u32,
        place: &Place<'_>,
    ) -> Option<()> {
        for (index, instance) in instances.enumerate().rev() {
            let entry = (first_record + (index * size_of::<T>().div_ceil(size_of::<Record>())) as u32) << 8;
            match instance.polygon() {
                Some(polygon) => self.add_polygon(polygon, entry, place),
                None => self.add(&instance, entry, place),
            }
            if self.touches.len() > place.room {
                return None;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn add(&mut self, instance: &impl Footprint, entry: u32, place: &Place<'_>) {
        let (touched, (core, inside)) = (place.clip.touched(instance.bounds()), instance.core());
        let has_core = inside != Inside::Unknown && core.z - core.x >= TILE.x as f32;
        let core = if has_core { place.clip.covered(core) } else { Default::default() };
        for row in touched.y..touched.w {
            if !(core.x < core.z && (core.y..core.w).contains(&row)) {
                self.touch(row, touched.x..touched.z, place, |_| entry);
                continue;
            }
            self.touch(row, touched.x..core.x, place, |_| entry);
            self.touch(row, core.z..touched.z, place, |_| entry);
            match inside {
                Inside::Plain(colour) => self.hide(row, core.x..core.z, pixel(colour, place.frame.is_bgra)),
                Inside::Opaque => {
                    self.touch(row, core.x..core.z, &Place { layer: place.layer.inside(), ..*place }, |_| entry);
                    self.hide(row, core.x..core.z, 0);
                }
                Inside::Empty | Inside::Unknown => {}
            }
        }
    }

    #[inline(always)]
    fn add_polygon(&mut self, polygon: &PolygonInstance, entry: u32, place: &Place<'_>) {
        let touched = place.clip.touched(polygon.bounds());
        for first in (touched.y / ROWS * ROWS..touched.w).step_by(ROWS as usize) {
            let rows = Row::four(polygon, place.frame.points, first, place.clip);
            for index in touched.y.max(first)..touched.w.min(first + ROWS) {
                let row = &rows[(index % ROWS) as usize];
                // Out of the clip, the nearest tile might get an entry with no edges.
                if row.right > place.clip.0.x && row.left < place.clip.0.z {
                    let touched = place.clip.touched(vec4(row.left, 0.0, row.right, 0.0));
                    self.touch(index, touched.x..touched.z, place, |column| {
                        entry | row.groups(column, polygon.centre[0])
                    });
                }
            }
        }
    }

    /// Puts a shape behind all that some tiles of a row hold.
    #[inline(always)]
    fn touch(&mut self, row: u32, columns: Range<u32>, place: &Place<'_>, entry: impl Fn(u32) -> u32) {
        let start = (row - self.first_row) * self.columns;
        for column in columns {
            let tile = &mut self.tiles[(start + column) as usize];
            // With `&` and `|`, a tile's first shape costs no branch that would be hard to foresee.
            let is_first = tile.open == Layer::FILL;
            if !(is_first | (tile.open == place.layer) & (tile.count < place.longest_run)) {
                if tile.open == Layer::HIDDEN {
                    continue;
                }
                let front = &mut self.runs[tile.run as usize];
                front.count = tile.count;
                let run = Run { layer: place.layer, count: 0, depth: front.depth + 1, front: tile.run };
                (tile.run, tile.count) = (self.runs.len() as u32, 0);
                self.runs.push(run);
            }
            (tile.open, tile.count) = (place.layer, tile.count + 1);
            self.runs[tile.run as usize].layer = place.layer;
            self.touches.push([tile.run, entry(column)]);
        }
    }

    /// Puts an opaque pixel behind all that some tiles of a row hold.
    fn hide(&mut self, row: u32, columns: Range<u32>, ground: u32) {
        let start = ((row - self.first_row) * self.columns) as usize;
        for tile in &mut self.tiles[start..][columns.start as usize..columns.end as usize] {
            if tile.open != Layer::HIDDEN {
                (tile.open, tile.ground) = (Layer::HIDDEN, ground);
            }
        }
    }
}
