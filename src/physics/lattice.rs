//! Evenly spaced sites in a square, for placing many balls at once.

use glam::{DVec2, dvec2};

/// A grid of points over the unit square. Every point is a site, or if `staggered` every other one, like a chessboard's
/// dark squares.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    columns: usize,
    rows: usize,
    staggered: bool,
}

impl Lattice {
    /// The lattice of at least `count` sites whose nearest two are furthest apart.
    pub fn widest_spaced(count: usize) -> Self {
        let shapes = (1..=2 * count.isqrt() + 2).flat_map(|rows| {
            let square = Self { columns: count.div_ceil(rows).max(1), rows, staggered: false };
            [square, Self { columns: (2 * count).saturating_sub(1).div_ceil(rows).max(2), rows, staggered: true }]
        });
        shapes.max_by(|a, b| a.spacing().total_cmp(&b.spacing())).expect("there is at least one row")
    }

    /// The most sites, up to `limit`, that any lattice holds at least `spacing` apart.
    pub fn capacity(spacing: f64, limit: usize) -> usize {
        let (mut fits, mut too_many) = (1, limit + 1);
        while too_many - fits > 1 {
            let count = fits.midpoint(too_many);
            *(if Self::widest_spaced(count).spacing() >= spacing { &mut fits } else { &mut too_many }) = count;
        }
        fits
    }

    /// The distance between its nearest two sites, or something large if it has only one.
    pub fn spacing(&self) -> f64 {
        let step = |points: usize| if points > 1 { 1.0 / (points - 1) as f64 } else { 1e6 };
        let step = dvec2(step(self.columns), step(self.rows));
        if self.staggered { step.length().min(2.0 * step.min_element()) } else { step.min_element() }
    }

    /// How many sites it has.
    pub fn len(&self) -> usize {
        (self.columns * self.rows).div_ceil(1 + usize::from(self.staggered))
    }

    /// Its sites, row by row.
    pub fn sites(self) -> impl Iterator<Item = DVec2> {
        let coordinate =
            |index: usize, points: usize| if points > 1 { index as f64 / (points - 1) as f64 } else { 0.5 };
        (0..self.rows).flat_map(move |row| {
            let (first, step) = if self.staggered { (row % 2, 2) } else { (0, 1) };
            (first..self.columns)
                .step_by(step)
                .map(move |column| dvec2(coordinate(column, self.columns), coordinate(row, self.rows)))
        })
    }
}
