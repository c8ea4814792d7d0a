//! Parting balls that are heaped too deep to be pushed apart: each that has no room goes to a free site nearby.

use super::clearance::{cushion_escape, overlap, tree};
use super::{Ball, Table};
use crate::bvh::Bvh;
use glam::{DVec2, UVec2, dvec2, uvec2};
use std::collections::{HashMap, HashSet};

/// The room round a ball on its site, in radii.
const PLAY: f64 = 1e-3;

/// How many sites may be tried for each ball, and besides.
const TRIES_PER_BALL: usize = 1000;
const SPARE_TRIES: usize = 10_000_000;

/// Makes the balls in `order` clear of each other and of the cushions, or returns `None` if it finds no room.
pub fn scatter(table: &Table, balls: &mut [Ball], mut order: Vec<usize>) -> Option<()> {
    let octave = |ball: &Ball| ball.radius.log2().floor() as i32;
    order.sort_by_key(|&index| -octave(&balls[index]));
    let sizes: Vec<&[usize]> = order.chunk_by(|&a, &b| octave(&balls[a]) == octave(&balls[b])).collect();
    let (mut larger, mut tries) = (Vec::new(), SPARE_TRIES + TRIES_PER_BALL * order.len());
    for alike in sizes {
        let radius = alike.iter().map(|&index| balls[index].radius).fold(0.0, f64::max) * (1.0 + PLAY);
        let mut floor = Floor { table, radius, tree: tree(&larger, 0.0), larger: &larger, cells: HashMap::new() };
        let homeless: Vec<usize> = alike.iter().copied().filter(|&index| !floor.take(balls[index])).collect();
        // Each search goes on where the last from the same site ended, or a heap would take time as its square.
        let (mut searches, mut tried) = (HashMap::new(), HashSet::new());
        for index in homeless {
            let home = floor.site_near(balls[index].position);
            let search = searches.entry(home).or_insert_with(|| rings(home, floor.last_site()));
            loop {
                tries = tries.checked_sub(1)?;
                let site = search.next()?;
                let position = floor.position(site);
                let is_open = || table.pocket_under(position, balls[index].radius).is_none();
                if tried.insert(site) && is_open() && floor.take(Ball { position, ..balls[index] }) {
                    balls[index].position = position;
                    break;
                }
            }
        }
        larger.extend(alike.iter().map(|&index| balls[index]));
    }
    Some(())
}

/// The table as balls of about one size find it, with sites in staggered rows.
struct Floor<'a> {
    table: &'a Table,
    /// A little more than the largest of them.
    radius: f64,
    larger: &'a [Ball],
    tree: Bvh,
    /// Those that have their place, by squares of one diameter.
    cells: HashMap<UVec2, Vec<Ball>>,
}

impl Floor<'_> {
    /// Gives `ball` the place where it is, if that is free.
    fn take(&mut self, ball: Ball) -> bool {
        let cell = (ball.position / (2.0 * self.radius)).as_uvec2() + 1;
        let near = (0..9).filter_map(|k| self.cells.get(&(cell + uvec2(k % 3, k / 3) - 1)));
        let mut is_free = near.flatten().all(|other| overlap(&ball, other) <= self.table.slack());
        self.tree
            .overlapping(&ball.bounds(), |other| is_free &= overlap(&ball, &self.larger[other]) <= self.table.slack());
        is_free &= self.table.holds(ball.position) && cushion_escape(self.table, &ball).is_none();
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

/// The sites from the origin to `last`, in ever wider squares round `home`.
fn rings(home: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    let side = move |ring: u32, axis: usize, line: u32| {
        // The rows take the corners.
        let (along, reach) = (home[axis], ring - axis as u32);
        let site = move |at| if axis == 0 { uvec2(at, line) } else { uvec2(line, at) };
        (along.saturating_sub(reach)..=last[axis].min(along + reach)).map(site)
    };
    let sides = move |ring: u32, axis: usize| {
        let lines = [home[1 - axis].checked_sub(ring), Some(home[1 - axis] + ring)].into_iter().flatten();
        lines.filter(move |&line| line <= last[1 - axis]).flat_map(move |line| side(ring, axis, line))
    };
    std::iter::once(home).chain((1..=last.max_element()).flat_map(move |ring| sides(ring, 0).chain(sides(ring, 1))))
}
