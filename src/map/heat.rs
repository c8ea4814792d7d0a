//! A heat map of ray traversal cost in a map's hierarchy, by ray origin.

use super::trace::Scratch;
use super::{Map, Probe, Tracer};
use crate::geom::{Ray, Rect};
use glam::{DVec2, UVec2, uvec2};
use rayon::prelude::*;
use std::f64::consts::TAU;

/// The most cells along a side.
const SIDE: f64 = 144.0;

/// The approximate limit on box tests for one heat map. A hierarchy that is slow to search gets fewer cells.
const BUDGET: f64 = 6e7;

/// The mean number of boxes that a ray is tested against, from the middle of each cell of a grid.
#[derive(Clone, Debug)]
pub struct Heat {
    area: Rect,
    size: UVec2,
    costs: Vec<f64>,
    range: (f64, f64),
}

impl Heat {
    /// How many rays, evenly spread, leave each cell.
    pub const RAYS: u32 = 16;

    /// Measures the hierarchy of `map` over `area`, on all threads.
    pub fn measure(map: &Map, area: Rect) -> Self {
        let roots: Vec<usize> = map.roots().collect();
        let tracer = Tracer::new(map, &roots).with_shortcuts();
        let (sample, mut scratch, mut steps) = (Self::blank(area, uvec2(2, 2)), Scratch::default(), 0);
        for ray in (0..4).flat_map(|cell| sample.rays(cell)) {
            tracer.run(&Probe::Ray(ray), &mut scratch);
            steps += scratch.trace.steps.len();
        }
        let shape = area.size().min(DVec2::MAX) / area.size().max_element().min(f64::MAX);
        let side = (BUDGET / (steps as f64 / 4.0) / shape.element_product()).sqrt().min(SIDE);
        let grid = Self::blank(area, (shape * side).round().as_uvec2().max(UVec2::ONE));
        let cost = |scratch: &mut Scratch, cell: usize| {
            let tests = grid.rays(cell).map(|ray| {
                tracer.run(&Probe::Ray(ray), scratch);
                scratch.trace.tests()
            });
            tests.sum::<usize>() as f64 / f64::from(Self::RAYS)
        };
        let cells = (0..grid.size.element_product() as usize).into_par_iter();
        let costs: Vec<f64> = cells.map_init(Scratch::default, cost).collect();
        let range = costs.iter().fold((f64::MAX, 0.0), |(least, most), &cost| (cost.min(least), cost.max(most)));
        Self { costs, range, ..grid }
    }

    fn blank(area: Rect, size: UVec2) -> Self {
        Self { area, size, costs: Vec::new(), range: (0.0, 0.0) }
    }

    /// How many columns and rows there are.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Each cell's cost, row by row, starting at the minimum x and y.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The least and the greatest cost.
    pub fn range(&self) -> (f64, f64) {
        self.range
    }

    /// The mean cost.
    pub fn mean(&self) -> f64 {
        self.costs.iter().sum::<f64>() / self.costs.len() as f64
    }

    /// Which of `bins` equal parts of the range holds `cost`.
    pub fn bin(&self, cost: f64, bins: usize) -> usize {
        (((cost - self.range.0) / (self.range.1 - self.range.0) * bins as f64) as usize).min(bins - 1)
    }

    /// The cost of the cell that holds `point`, if one does.
    pub fn cost_at(&self, point: DVec2) -> Option<f64> {
        let cell = ((point - self.area.min()) / self.area.size() * self.size.as_dvec2()).as_uvec2().min(self.size - 1);
        self.area.contains_point(point).then(|| self.costs[(cell.y * self.size.x + cell.x) as usize])
    }

    /// The point at a grid position, in cells from the area's minimum corner.
    pub fn point(&self, cells: DVec2) -> DVec2 {
        let share = cells / self.size.as_dvec2();
        self.area.min() * (1.0 - share) + self.area.max() * share
    }

    /// The rays of a cell. Each cell's rays are rotated by a different angle, or the map would show radial streaks.
    pub fn rays(&self, cell: usize) -> impl Iterator<Item = Ray> + use<> {
        let place = uvec2(cell as u32 % self.size.x, cell as u32 / self.size.x).as_dvec2();
        // The R2 low-discrepancy sequence gives neighbouring cells very different angles.
        let (origin, turn) = (self.point(place + 0.5), place.dot(DVec2::new(0.754_877_666, 0.569_840_291)).fract());
        let direction = move |ray| DVec2::from_angle((f64::from(ray) + turn) / f64::from(Self::RAYS) * TAU);
        (0..Self::RAYS).filter_map(move |ray| Ray::new(origin, direction(ray)))
    }
}
