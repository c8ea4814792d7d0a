//! Turns a canvas into what the tile shaders read, on all cores.

use super::band::{Band, Frame, pixel};
use super::deal::{Deck, Hand, Record};
use super::grid::{BAND_ROWS, MAX_SIDE, TILE};
use super::kernels::Kernel;
use super::lists::{Lists, PLAIN};
use crate::canvas::Canvas;
use crate::canvas::list::{GENTLE_RADIUS, Kind};
use glam::{UVec2, uvec2};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One band may take this part of all the room, which bounds the memory that is spent before giving up.
const BAND_SHARE: usize = 8;

/// With more batches of ellipses than this, some tile is likely to be deep in them.
const MANY_BATCHES: usize = 100;

/// The fewest runs for which it is worth compiling a second form of a shader.
const MANY_RUNS: usize = 8192;

/// One dispatch: runs of one kernel, in different tiles.
#[derive(Debug)]
pub struct Dispatch {
    pub kernel: Kernel,
    /// Whether to use the shader's quicker form for runs with nothing below them and no clip.
    pub is_plain: bool,
    /// Where the runs lie among the records.
    pub runs: Range<u32>,
    /// The box of tiles in which to copy what is drawn so far to where runs can read it, before this starts.
    pub refresh: Option<[UVec2; 2]>,
}

/// A binned canvas. Its memory is kept for the next.
#[derive(Debug, Default)]
pub struct Bins {
    deck: Deck,
    points: Vec<Record>,
    hands: Vec<Hand>,
    /// Where the records of each band's pile from each hand start.
    bases: Vec<usize>,
    workers: Vec<(Band, Lists)>,
    runs: Vec<Record>,
    /// The pixel of every tile that has no run.
    pub background: u32,
    /// From back to front.
    pub dispatches: Vec<Dispatch>,
}

impl Bins {
    /// Bins `canvas`, or gives up if it is too large or would take more than `room` records or entries.
    pub fn fill(&mut self, canvas: &Canvas, is_bgra: bool, room: usize) -> Option<()> {
        (canvas.size().max_element() <= MAX_SIDE).then_some(())?;
        let (list, threads) = (canvas.list(), rayon::current_num_threads());
        let tiles = (canvas.size() + TILE - 1) / TILE;
        let bands = tiles.y.div_ceil(BAND_ROWS) as usize;
        self.deck.fill(canvas);
        self.points.clear();
        let next_points = list.points().iter().cycle().skip(1);
        self.points.extend(
            list.points().iter().zip(next_points).map(|(&point, &next)| bytemuck::cast::<_, Record>([point, next])),
        );

        let share = list.bytes().len().div_ceil(threads);
        self.hands.resize_with(threads, Default::default);
        self.hands.par_iter_mut().enumerate().try_for_each(|(index, hand)| {
            hand.deal(list, &self.deck, index * share..(index + 1) * share, bands, room / threads)
        })?;
        let mut records = self.points.len();
        self.bases.clear();
        for pile in (0..bands).flat_map(|band| self.hands.iter().map(move |hand| &hand.piles[band])) {
            self.bases.push(records);
            records += pile.records.len();
        }

        let longest_chain = self.hands.iter().map(|hand| hand.longest_chain).max().unwrap_or(0);
        let only_small_discs = self.hands.iter().all(|hand| f64::from(hand.largest_disc) < GENTLE_RADIUS);
        let alternates = list.batches().filter(|batch| batch.kind == Kind::Ellipse).nth(MANY_BATCHES).is_some();
        let kernels = Kernel::ALL.map(|kernel| match kernel {
            Kernel::Disc if only_small_discs => Kernel::SmallDisc,
            Kernel::Ellipse | Kernel::Polygon if alternates => Kernel::EllipseOrPolygon,
            _ => kernel,
        });
        self.background = pixel(canvas.background(), is_bgra);
        let frame = Frame {
            tiles,
            background: self.background,
            is_bgra,
            clips: &self.deck.clips,
            points: list.points(),
            longest_chain,
            kernels,
        };
        let entries = AtomicUsize::new(0);
        self.workers.resize_with(threads, Default::default);
        self.workers.par_iter_mut().enumerate().try_for_each(|(first, (band, lists))| {
            lists.clear();
            // Bands are taken in turn, which evens the load here and again on the adapter's threads.
            (first..bands).step_by(threads).try_for_each(|index| {
                let piles = self.hands.iter().map(|hand| &hand.piles[index]);
                let bases = self.bases[index * threads..][..threads].iter().copied();
                band.bin(&frame, index as u32, piles.zip(bases).rev(), room / BAND_SHARE)?;
                (entries.fetch_add(band.touches.len(), Relaxed) + band.touches.len() <= room).then_some(())?;
                lists.add(band, &frame)
            })
        })?;
        self.gather(records as u32);
        (records + self.runs.len() <= room).then_some(())
    }

    /// Joins the workers' runs into dispatches, to lie among the records from `first_record` on.
    fn gather(&mut self, first_record: u32) {
        self.runs.clear();
        self.dispatches.clear();
        let depths = self.workers.iter().map(|(_, lists)| lists.runs.len()).max().unwrap_or(0);
        let mut behind = 0..0;
        for depth in (0..depths).rev() {
            // The runs that continue are in just the tiles that have a run behind them.
            let mut refresh = box_of(&self.runs[behind.clone()]);
            for kernel in Kernel::ALL {
                let (start, mut first_entry) = (self.runs.len(), 0);
                for (_, lists) in &self.workers {
                    let runs = lists.runs.get(depth).map_or(&[][..], |runs| &runs[kernel as usize]);
                    self.runs
                        .extend(runs.iter().map(|&[at, first, form, ground]| [at, first_entry + first, form, ground]));
                    first_entry += lists.entries.len() as u32;
                }
                if start < self.runs.len() {
                    let runs = first_record + start as u32..first_record + self.runs.len() as u32;
                    let is_plain =
                        runs.len() >= MANY_RUNS && self.runs[start..].iter().all(|run| run[2] >> 16 == PLAIN);
                    self.dispatches.push(Dispatch { kernel, is_plain, runs, refresh: refresh.take() });
                }
            }
            behind = behind.end..self.runs.len();
        }
    }

    /// The records, in pieces.
    pub fn records(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let bands = 0..self.hands.first().map_or(0, |hand| hand.piles.len());
        let piles = bands.flat_map(|band| self.hands.iter().map(move |hand| &hand.piles[band].records));
        [&self.points].into_iter().chain(piles).chain([&self.runs]).map(|records| bytemuck::cast_slice(records))
    }

    /// The entries, in pieces.
    pub fn entries(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.workers.iter().map(|(_, lists)| bytemuck::cast_slice(&lists.entries))
    }
}

/// The first and the last tile of the box that holds `runs`.
fn box_of(runs: &[Record]) -> Option<[UVec2; 2]> {
    let tiles = runs.iter().map(|run| [uvec2(run[0] & 0xffff, run[0] >> 16); 2]);
    tiles.reduce(|[first, last], [tile, _]| [first.min(tile), last.max(tile)])
}

#[test]
fn a_picture_too_large_for_f32_to_tell_its_tiles_is_given_up() {
    for (width, is_binned) in [(16_384, true), (32_768, false)] {
        let mut canvas = Canvas::new(uvec2(width, 4), crate::geom::Colour::BLACK);
        canvas.rect(canvas.viewport().rect(), crate::geom::Colour::WHITE);
        assert_eq!(Bins::default().fill(&canvas, true, 1 << 24).is_some(), is_binned);
    }
}
