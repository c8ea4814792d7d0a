//! The fallback for balls that overlap too deeply to be pushed apart: each that does not fit moves to a nearby free
//! lattice site.

use super::clearance::{ball_bvh, cushion_correction, overlap};
use super::{Ball, Table};
use crate::bvh::Bvh;
use glam::{DVec2, UVec2, dvec2, uvec2};
use std::collections::{HashMap, HashSet};

/// The free space round a ball on its site, in radii.
const CLEARANCE: f64 = 1e-3;

/// The budget of sites to try: so many for each ball, plus a fixed number.
const TRIES_PER_BALL: usize = 1000;
const BASE_TRIES: usize = 10_000_000;

/// Makes the balls in `order` clear of each other and of the cushions, or returns `None` if it finds no space.
pub fn scatter(table: &Table, balls: &mut [Ball], mut order: Vec<usize>) -> Option<()> {
    let size_class = |ball: &Ball| ball.radius.log2().floor() as i32;
    order.sort_by_key(|&index| -size_class(&balls[index]));
    let classes: Vec<&[usize]> = order.chunk_by(|&a, &b| size_class(&balls[a]) == size_class(&balls[b])).collect();
    let (mut larger, mut tries) = (Vec::new(), BASE_TRIES + TRIES_PER_BALL * order.len());
    for class in classes {
        let radius = class.iter().map(|&index| balls[index].radius).fold(0.0, f64::max) * (1.0 + CLEARANCE);
        let mut grid =
            PlacementGrid { table, radius, tree: ball_bvh(&larger, 0.0), larger: &larger, cells: HashMap::new() };
        let unplaced: Vec<usize> = class.iter().copied().filter(|&index| !grid.try_place(balls[index])).collect();
        // Each search resumes where the last from the same site ended, or a pile of balls would take quadratic time.
        let (mut searches, mut tried) = (HashMap::new(), HashSet::new());
        for index in unplaced {
            let centre = grid.site_near(balls[index].position);
            let search = searches.entry(centre).or_insert_with(|| rings(centre, grid.last_site()));
            loop {
                tries = tries.checked_sub(1)?;
                let site = search.next()?;
                let position = grid.position(site);
                let is_off_pocket = || table.pocket_under(position, balls[index].radius).is_none();
                if tried.insert(site) && is_off_pocket() && grid.try_place(Ball { position, ..balls[index] }) {
                    balls[index].position = position;
                    break;
                }
            }
        }
        larger.extend(class.iter().map(|&index| balls[index]));
    }
    Some(())
}

/// The occupied space and the hexagonal lattice of sites, for balls of one size class (within a factor of two).
struct PlacementGrid<'a> {
    table: &'a Table,
    /// A little more than the largest radius in the class.
    radius: f64,
    larger: &'a [Ball],
    tree: Bvh,
    /// The balls of this class that are placed so far, in square cells of one diameter.
    cells: HashMap<UVec2, Vec<Ball>>,
}

impl PlacementGrid<'_> {
    /// Places `ball` at its position if that is free. Returns whether it did.
    fn try_place(&mut self, ball: Ball) -> bool {
        let cell = (ball.position / (2.0 * self.radius)).as_uvec2() + 1;
        let near = (0..9).filter_map(|k| self.cells.get(&(cell + uvec2(k % 3, k / 3) - 1)));
        let mut is_free = near.flatten().all(|other| overlap(&ball, other) <= self.table.tolerance());
        self.tree.overlapping(&ball.bounds(), |other| {
            is_free &= overlap(&ball, &self.larger[other]) <= self.table.tolerance()
        });
        is_free &= self.table.holds(ball.position) && cushion_correction(self.table, &ball).is_none();
        if is_free {
            self.cells.entry(cell).or_default().push(ball);
        }
        is_free
    }

    fn pitch(&self) -> DVec2 {
        dvec2(2.0, 3f64.sqrt()) * self.radius
    }

    fn position(&self, site: UVec2) -> DVec2 {
        site.as_dvec2() * self.pitch() + dvec2(1.0 + f64::from(site.y % 2), 1.0) * self.radius
    }

    fn last_site(&self) -> UVec2 {
        ((self.table.size() - 2.0 * self.radius) / self.pitch()).as_uvec2()
    }

    fn site_near(&self, position: DVec2) -> UVec2 {
        ((position - self.radius) / self.pitch()).round().as_uvec2().min(self.last_site())
    }
}

/// The sites from the origin to `last`, in ever wider squares round `centre`.
fn rings(centre: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    let side = move |ring: u32, axis: usize, line: u32| {
        // The corners belong to the rows, not the columns.
        let (along, half_width) = (centre[axis], ring - axis as u32);
        let site = move |at| if axis == 0 { uvec2(at, line) } else { uvec2(line, at) };
        (along.saturating_sub(half_width)..=last[axis].min(along + half_width)).map(site)
    };
    let sides = move |ring: u32, axis: usize| {
        let lines = [centre[1 - axis].checked_sub(ring), Some(centre[1 - axis] + ring)].into_iter().flatten();
        lines.filter(move |&line| line <= last[1 - axis]).flat_map(move |line| side(ring, axis, line))
    };
    std::iter::once(centre).chain((1..=last.max_element()).flat_map(move |ring| sides(ring, 0).chain(sides(ring, 1))))
}
