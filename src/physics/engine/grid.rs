//! Which balls may be near which, for one window.
//!
//! Balls are sorted into slots by the cell of their home: where they were as the window opened. Most stay within the
//! window's reach of home, so their neighbours lie in three short runs of slots. A ball that is too large or too fast
//! for that is a stray: it searches all that it sweeps, and leaves its name in those cells for the others to find.

use crate::geom::Rect;
use crate::memory::{prefetch, refill};
use glam::DVec2;
use std::ops::Range;

/// A row is two reaches high, and this many cells are as wide.
const CELLS_ACROSS: u32 = 3;

/// One list of strays serves this many cells, as a power of two.
const STRAY_SHIFT: u32 = 2;

const END: u32 = u32::MAX;

/// A ball on its way into the grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrival {
    home: [f32; 2],
    id: u32,
    cell: u32,
}

/// A ball's place in the grid. It fills half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Seat {
    /// Any point near the ball would do, so rounding it does no harm.
    home: [f32; 2],
    /// The ball's index in the world.
    pub id: u32,
    firsts: [u32; 3],
    lengths: [u16; 3],
    /// Whether [`Self::row`] gives all its neighbours. If not, the ball must act as a stray.
    pub knows_rows: bool,
}

/// The home of a ball that is at `position` as a window opens.
#[inline]
pub fn home_at(position: DVec2) -> DVec2 {
    position.to_array().map(|coordinate| f64::from(coordinate as f32)).into()
}

impl Arrival {
    #[inline]
    pub fn height(&self) -> f64 {
        self.home[1].into()
    }
}

impl Seat {
    /// The seat of ball `id` where there is no grid.
    pub fn alone(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    #[inline]
    pub fn home(&self) -> DVec2 {
        self.home.map(f64::from).into()
    }

    /// The slots whose homes may be within two reaches of its own: in the row above (0), its own (1) or below (2).
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        self.firsts[row] as usize..self.firsts[row] as usize + usize::from(self.lengths[row])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Grid {
    cells_per_length: DVec2,
    /// What the number of a cell grows by from one row to the next. Numbers wrap round, under `mask`.
    stride: u32,
    mask: u32,
    /// The first slot of each cell. The counting sort keeps its counts two places on, and its cursors one.
    starts: Vec<u32>,
    stray_heads: Vec<u32>,
    /// A stray's slot, and the next entry of the list.
    strays: Vec<(u32, u32)>,
}

impl Grid {
    /// Empties it, for about `count` balls that lie in an area of `size`.
    pub fn reset(&mut self, size: DVec2, reach: f64, count: usize) {
        // A little over two reaches, for the rounding of the cell's index.
        self.cells_per_length = DVec2::new(CELLS_ACROSS.into(), 1.0) / (2.0 * reach * (1.0 + 1e-5));
        let shape = (size * self.cells_per_length).floor() + DVec2::new(2.0, 5.0);
        // Bunched balls need more cells than there is room for. Distant cells then share numbers, and a stride of the
        // golden ratio spreads any block of them evenly.
        let cells = (shape.element_product() as usize).min(2 * count).max(64).next_power_of_two();
        let fits = shape.element_product() <= cells as f64;
        self.stride = if fits { shape.x as u32 } else { (0.618034 * cells as f64) as u32 | 1 };
        self.mask = cells as u32 - 1;
        let most_cells = (2 * count).max(64).next_power_of_two();
        refill(&mut self.starts, cells + 2, 0, most_cells + 2);
        refill(&mut self.stray_heads, cells >> STRAY_SHIFT, END, most_cells >> STRAY_SHIFT);
        self.strays.clear();
        self.strays.reserve(4 * count + 4096);
    }

    #[inline]
    fn column_and_row(&self, point: DVec2) -> [u32; 2] {
        (point * self.cells_per_length).to_array().map(|index| index as u32)
    }

    #[inline]
    fn cell(&self, point: DVec2) -> u32 {
        // Starting in the second row keeps the cells round every home from wrapping, in a grid that fits.
        let [column, row] = self.column_and_row(point);
        row.wrapping_add(1).wrapping_mul(self.stride).wrapping_add(column).wrapping_add(CELLS_ACROSS) & self.mask
    }

    /// Counts ball `id` in.
    #[inline]
    pub fn admit(&mut self, id: u32, home: DVec2) -> Arrival {
        let cell = self.cell(home);
        self.starts[cell as usize + 2] += 1;
        Arrival { home: [home.x as f32, home.y as f32], id, cell }
    }

    /// Ends the admissions. Returns how many balls share a ball's cell, on average, itself included.
    pub fn close(&mut self) -> f64 {
        let (mut total, mut squares) = (0, 0);
        for start in &mut self.starts {
            squares += u64::from(*start).pow(2);
            total += *start;
            *start = total;
        }
        squares as f64 / f64::from(total.max(1))
    }

    /// The slot of the next ball. Once every ball has one, the grid is ready.
    #[inline]
    pub fn take_slot(&mut self, arrival: &Arrival) -> usize {
        let next = &mut self.starts[arrival.cell as usize + 1];
        *next += 1;
        *next as usize - 1
    }

    /// Looks up the rows round a ball.
    #[inline]
    pub fn seat(&self, &Arrival { home, id, cell }: &Arrival) -> Seat {
        let mut seat = Seat { home, id, knows_rows: true, ..Seat::default() };
        for (row, middle) in
            [cell.wrapping_sub(self.stride), cell, cell.wrapping_add(self.stride)].into_iter().enumerate()
        {
            let first = middle.wrapping_sub(CELLS_ACROSS) & self.mask;
            let last = first + 2 * CELLS_ACROSS;
            let slots = || self.starts[first as usize]..self.starts[last as usize + 1];
            if last > self.mask || slots().len() > u16::MAX.into() {
                return Seat { home, id, ..Seat::default() };
            }
            (seat.firsts[row], seat.lengths[row]) = (slots().start, slots().len() as u16);
        }
        seat
    }

    /// The slots of `count` cells from `first`: one run, or two if the cells' numbers wrap round.
    #[inline(always)]
    fn runs(&self, first: u32, count: u32) -> impl Iterator<Item = Range<usize>> {
        let cells = self.mask as usize + 1;
        let (mut first, mut left) = ((first & self.mask) as usize, cells.min(count as usize));
        std::iter::from_fn(move || {
            let (start, end) = (first, cells.min(first + left));
            (first, left) = (0, left - (end - start));
            (end > start).then(|| self.starts[start] as usize..self.starts[end] as usize)
        })
    }

    /// Each row's first cell in `area`, and how many follow it there, itself included.
    fn rows(&self, area: &Rect) -> impl Iterator<Item = (u32, u32)> + use<> {
        let ([left, top], [right, bottom]) = (self.column_and_row(area.min()), self.column_and_row(area.max()));
        let (rows, columns) = (u64::from(bottom - top) + 1, u64::from(right - left) + 1);
        let (rows, columns) = if rows.saturating_mul(columns) > self.mask.into() {
            (1, self.mask + 1)
        } else {
            (rows as u32, columns as u32)
        };
        let (first, stride) = (self.cell(area.min()), self.stride);
        (0..rows).map(move |row| (first.wrapping_add(row.wrapping_mul(stride)), columns))
    }

    /// The slots whose homes may be in `area`.
    #[inline(always)]
    pub fn within(&self, area: &Rect) -> impl Iterator<Item = Range<usize>> {
        self.rows(area).flat_map(|(first, count)| self.runs(first, count))
    }

    /// The lists of strays that serve `area`.
    fn lists(&self, area: &Rect) -> impl Iterator<Item = usize> + use<> {
        let mask = self.mask;
        self.rows(area).flat_map(move |(first, count)| {
            let first = first & mask;
            (first >> STRAY_SHIFT..=(first + count - 1) >> STRAY_SHIFT)
                .map(move |list| (list & mask >> STRAY_SHIFT) as usize)
        })
    }

    #[inline]
    fn list(&self, list: usize) -> impl Iterator<Item = usize> {
        let entry = |link: u32| self.strays.get(link as usize);
        std::iter::successors(entry(self.stray_heads[list]), move |&&(_, next)| entry(next))
            .map(|&(slot, _)| slot as usize)
    }

    /// The strays that may come within reach of `home`.
    #[inline]
    pub fn strays_at(&self, home: DVec2) -> impl Iterator<Item = usize> {
        self.list((self.cell(home) >> STRAY_SHIFT) as usize)
    }

    /// Starts to fetch what [`Self::strays_at`] reads first.
    #[inline]
    pub fn prefetch(&self, home: DVec2) {
        prefetch(&self.stray_heads, (self.cell(home) >> STRAY_SHIFT) as usize);
    }

    /// The strays that may come into `area`, some of them more than once.
    pub fn strays_in(&self, area: &Rect) -> impl Iterator<Item = usize> {
        self.lists(area).flat_map(|list| self.list(list))
    }

    /// Makes the stray in `slot` known to the balls whose homes are in `area`.
    pub fn add_stray(&mut self, slot: usize, area: &Rect) {
        for list in self.lists(area) {
            if self.list(list).next() != Some(slot) {
                let next = std::mem::replace(&mut self.stray_heads[list], self.strays.len() as u32);
                self.strays.push((slot as u32, next));
            }
        }
    }

    /// How many entries the strays have left.
    pub fn load(&self) -> usize {
        self.strays.len()
    }
}
