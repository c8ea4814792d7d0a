//! The broad phase's uniform grid, built once for each epoch.
//!
//! Balls are sorted into slots by the cell of their start position: where they were when the epoch began. Most stay
//! within the epoch's reach of that position, so their neighbours lie in three short ranges of slots. A ball too large
//! or too fast for that is an outlier: it searches its whole swept box, and is registered in those cells so that other
//! balls find it.

use crate::geom::Rect;
use crate::memory::{prefetch, refill};
use glam::DVec2;
use std::ops::Range;

/// A row is two reaches high, and this many cells together are two reaches wide.
const CELLS_ACROSS: u32 = 3;

/// The base-2 logarithm of the number of cells that use one list of outliers.
const OUTLIER_LIST_SHIFT: u32 = 2;

const END_OF_LIST: u32 = u32::MAX;

/// A ball and its cell, during the counting sort.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellAssignment {
    start_position: [f32; 2],
    id: u32,
    cell: u32,
}

/// A ball's entry in the grid, with the slot ranges of its neighbours. It fills half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct GridEntry {
    /// Any point near the ball would do, so rounding it does no harm.
    start_position: [f32; 2],
    /// The ball's index in the world.
    pub id: u32,
    row_starts: [u32; 3],
    row_lengths: [u16; 3],
    /// Whether [`Self::row`] gives all the ball's neighbours. If not, the ball is treated as an outlier.
    pub has_row_ranges: bool,
}

/// Rounds `position` to the `f32` precision in which start positions are stored.
#[inline]
pub fn round_start_position(position: DVec2) -> DVec2 {
    position.to_array().map(|coordinate| f64::from(coordinate as f32)).into()
}

impl CellAssignment {
    #[inline]
    pub fn start_y(&self) -> f64 {
        self.start_position[1].into()
    }
}

impl GridEntry {
    /// The entry of ball `id` in an epoch with no grid.
    pub fn without_grid(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    #[inline]
    pub fn start_position(&self) -> DVec2 {
        self.start_position.map(f64::from).into()
    }

    /// The slots that may start within two reaches of this ball: in the row above (0), its own (1) or below (2).
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        self.row_starts[row] as usize..self.row_starts[row] as usize + usize::from(self.row_lengths[row])
    }
}

/// A spatial hash of start positions, built by a counting sort, with linked lists of outliers.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    cells_per_length: DVec2,
    /// The difference in cell index from one row to the next. Indices wrap round, under `mask`.
    stride: u32,
    mask: u32,
    /// The first slot of each cell. The counting sort keeps a cell's count at index `cell + 2`, and its cursor at `cell
    /// + 1`.
    starts: Vec<u32>,
    outlier_heads: Vec<u32>,
    /// The nodes of the outlier lists: an outlier's slot, and the index of the next node.
    outliers: Vec<(u32, u32)>,
}

impl Grid {
    /// Clears the grid, for about `count` balls that lie in an area of `size`.
    pub fn reset(&mut self, size: DVec2, reach: f64, count: usize) {
        // A little over two reaches, for the rounding of the cell's index.
        self.cells_per_length = DVec2::new(CELLS_ACROSS.into(), 1.0) / (2.0 * reach * (1.0 + 1e-5));
        let shape = (size * self.cells_per_length).floor() + DVec2::new(2.0, 5.0);
        // Clustered balls need more cells than are allocated. Distant cells then have the same index, and a
        // golden-ratio stride spreads any block of them evenly.
        let cells = (shape.element_product() as usize).min(2 * count).max(64).next_power_of_two();
        let fits = shape.element_product() <= cells as f64;
        self.stride = if fits { shape.x as u32 } else { (0.618034 * cells as f64) as u32 | 1 };
        self.mask = cells as u32 - 1;
        let max_cells = (2 * count).max(64).next_power_of_two();
        refill(&mut self.starts, cells + 2, 0, max_cells + 2);
        refill(&mut self.outlier_heads, cells >> OUTLIER_LIST_SHIFT, END_OF_LIST, max_cells >> OUTLIER_LIST_SHIFT);
        self.outliers.clear();
        self.outliers.reserve(4 * count + 4096);
    }

    #[inline]
    fn column_and_row(&self, point: DVec2) -> [u32; 2] {
        (point * self.cells_per_length).to_array().map(|index| index as u32)
    }

    #[inline]
    fn cell(&self, point: DVec2) -> u32 {
        // Starting in the second row keeps the cells round every ball from wrapping, in a grid that fits.
        let [column, row] = self.column_and_row(point);
        row.wrapping_add(1).wrapping_mul(self.stride).wrapping_add(column).wrapping_add(CELLS_ACROSS) & self.mask
    }

    /// The counting sort's first pass: adds ball `id` to the count of its cell.
    #[inline]
    pub fn count_ball(&mut self, id: u32, start_position: DVec2) -> CellAssignment {
        let cell = self.cell(start_position);
        self.starts[cell as usize + 2] += 1;
        CellAssignment { start_position: [start_position.x as f32, start_position.y as f32], id, cell }
    }

    /// Turns the counts into prefix sums. Returns the occupancy: the mean number of balls in a ball's cell, itself
    /// included.
    pub fn finish_counting(&mut self) -> f64 {
        let (mut total, mut squares) = (0, 0);
        for start in &mut self.starts {
            squares += u64::from(*start).pow(2);
            total += *start;
            *start = total;
        }
        squares as f64 / f64::from(total.max(1))
    }

    /// The counting sort's second pass: takes the next slot of a ball's cell. Once every ball has one, the grid is
    /// ready.
    #[inline]
    pub fn take_slot(&mut self, assignment: &CellAssignment) -> usize {
        let next = &mut self.starts[assignment.cell as usize + 1];
        *next += 1;
        *next as usize - 1
    }

    /// Makes a ball's entry, by looking up the slot ranges of the three rows round it.
    #[inline]
    pub fn entry(&self, &CellAssignment { start_position, id, cell }: &CellAssignment) -> GridEntry {
        let mut entry = GridEntry { start_position, id, has_row_ranges: true, ..GridEntry::default() };
        for (row, middle) in
            [cell.wrapping_sub(self.stride), cell, cell.wrapping_add(self.stride)].into_iter().enumerate()
        {
            let first = middle.wrapping_sub(CELLS_ACROSS) & self.mask;
            let last = first + 2 * CELLS_ACROSS;
            let slots = || self.starts[first as usize]..self.starts[last as usize + 1];
            if last > self.mask || slots().len() > u16::MAX.into() {
                return GridEntry { start_position, id, ..GridEntry::default() };
            }
            (entry.row_starts[row], entry.row_lengths[row]) = (slots().start, slots().len() as u16);
        }
        entry
    }

    /// The slots of `count` cells from `first`: one range, or two if the cell indices wrap round.
    #[inline(always)]
    fn slot_ranges(&self, first: u32, count: u32) -> impl Iterator<Item = Range<usize>> {
        let cells = self.mask as usize + 1;
        let (mut first, mut left) = ((first & self.mask) as usize, cells.min(count as usize));
        std::iter::from_fn(move || {
            let (start, end) = (first, cells.min(first + left));
            (first, left) = (0, left - (end - start));
            (end > start).then(|| self.starts[start] as usize..self.starts[end] as usize)
        })
    }

    /// For each row of `area`, its first cell and its number of cells.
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

    /// The slots whose start positions may be in `area`.
    #[inline(always)]
    pub fn slots_in(&self, area: &Rect) -> impl Iterator<Item = Range<usize>> {
        self.rows(area).flat_map(|(first, count)| self.slot_ranges(first, count))
    }

    /// The indices of the outlier lists that cover `area`.
    fn lists(&self, area: &Rect) -> impl Iterator<Item = usize> + use<> {
        let mask = self.mask;
        self.rows(area).flat_map(move |(first, count)| {
            let first = first & mask;
            (first >> OUTLIER_LIST_SHIFT..=(first + count - 1) >> OUTLIER_LIST_SHIFT)
                .map(move |list| (list & mask >> OUTLIER_LIST_SHIFT) as usize)
        })
    }

    #[inline]
    fn list(&self, list: usize) -> impl Iterator<Item = usize> {
        let node = |link: u32| self.outliers.get(link as usize);
        std::iter::successors(node(self.outlier_heads[list]), move |&&(_, next)| node(next))
            .map(|&(slot, _)| slot as usize)
    }

    /// The outliers that may come within reach of `start_position`.
    #[inline]
    pub fn outliers_at(&self, start_position: DVec2) -> impl Iterator<Item = usize> {
        self.list((self.cell(start_position) >> OUTLIER_LIST_SHIFT) as usize)
    }

    /// Prefetches what [`Self::outliers_at`] reads first.
    #[inline]
    pub fn prefetch(&self, start_position: DVec2) {
        prefetch(&self.outlier_heads, (self.cell(start_position) >> OUTLIER_LIST_SHIFT) as usize);
    }

    /// The outliers that may come into `area`, some of them more than once.
    pub fn outliers_in(&self, area: &Rect) -> impl Iterator<Item = usize> {
        self.lists(area).flat_map(|list| self.list(list))
    }

    /// Registers the outlier in `slot` in the cells of `area`, where the balls that start there will find it.
    pub fn add_outlier(&mut self, slot: usize, area: &Rect) {
        for list in self.lists(area) {
            if self.list(list).next() != Some(slot) {
                let next = std::mem::replace(&mut self.outlier_heads[list], self.outliers.len() as u32);
                self.outliers.push((slot as u32, next));
            }
        }
    }

    /// The total length of the outlier lists.
    pub fn entry_count(&self) -> usize {
        self.outliers.len()
    }
}
