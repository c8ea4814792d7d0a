//! Counts the places where a polygon's edges cross or touch each other.

use super::Rect;
use super::polygon::edges;
use glam::DVec2;
use std::ops::ControlFlow;

/// The search gives up after this many box tests and crossings: a constant, and a multiple of the edges.
const MAX_TESTS: (usize, usize) = (1 << 21, 256);
const MAX_CROSSINGS: (usize, usize) = (1 << 16, 4);

/// How many pairs of edges meet, other than neighbours in a ring. `None` if they are too many to count quickly.
pub(super) fn count(rings: &[Vec<DVec2>]) -> Option<usize> {
    if matches!(rings, [ring] if is_star_shaped(ring)) {
        return Some(0);
    }
    let mut list = Vec::new();
    for ring in rings {
        let first = list.len();
        list.extend(edges(ring).zip(1..).map(|((from, to), next)| Edge { from, to, next: first + next % ring.len() }));
    }
    let mut levels = vec![Vec::from_iter(list.iter().map(|edge| Rect::spanning(edge.from, edge.to)))];
    while let Some(level) = levels.last().filter(|level| level.len() > 1) {
        levels.push(level.chunks(2).map(|pair| pair[0].union(&pair[pair.len() - 1])).collect());
    }
    let limit = |(constant, per_edge): (usize, usize)| constant + per_edge * list.len();
    let (tests_left, max_crossings) = (limit(MAX_TESTS), limit(MAX_CROSSINGS));
    let mut search = CrossingSearch { edges: &list, levels: &levels, tests_left, max_crossings, crossings: 0 };
    search.pairs(levels.len() - 1, 0, 0).is_continue().then_some(search.crossings)
}

/// Whether the ring goes once round the mean of its corners, and never turns back.
fn is_star_shaped(ring: &[DVec2]) -> bool {
    let centre = ring[0] + ring.iter().map(|&point| point - ring[0]).sum::<DVec2>() / ring.len() as f64;
    let (mut left_turns, mut right_turns, mut laps) = (0, 0, 0);
    for (from, to) in edges(ring).map(|(from, to)| (from - centre, to - centre)) {
        left_turns += usize::from(from.perp_dot(to) > 0.0);
        right_turns += usize::from(from.perp_dot(to) < 0.0);
        laps += usize::from(from.y < 0.0 && to.y >= 0.0);
    }
    left_turns.max(right_turns) == ring.len() && laps == 1
}

struct Edge {
    from: DVec2,
    to: DVec2,
    /// The index of the following edge in its ring.
    next: usize,
}

impl Edge {
    /// Whether `other` has an end on this edge's line, or one on each side of it.
    fn is_straddled_by(&self, other: &Self) -> bool {
        let [a, b] = [other.from, other.to].map(|point| (self.to - self.from).perp_dot(point - self.from));
        a.min(b) <= 0.0 && a.max(b) >= 0.0
    }
}

/// A binary tree of boxes over consecutive edges, tested against itself.
struct CrossingSearch<'a> {
    edges: &'a [Edge],
    /// From the edges' own boxes up to the root.
    levels: &'a [Vec<Rect>],
    tests_left: usize,
    max_crossings: usize,
    crossings: usize,
}

impl CrossingSearch<'_> {
    /// Counts the crossings between nodes `a` and `b` of a level, where `a <= b`.
    fn pairs(&mut self, level: usize, a: usize, b: usize) -> ControlFlow<()> {
        if self.tests_left == 0 || self.crossings > self.max_crossings {
            return ControlFlow::Break(());
        }
        self.tests_left -= 1;
        let boxes = &self.levels[level];
        if a > b || b >= boxes.len() || !boxes[a].intersects(&boxes[b]) {
            return ControlFlow::Continue(());
        }
        if level > 0 {
            let children = [(0, 0), (0, 1), (1, 0), (1, 1)];
            return children.into_iter().try_for_each(|(i, j)| self.pairs(level - 1, 2 * a + i, 2 * b + j));
        }
        let (first, second) = (&self.edges[a], &self.edges[b]);
        let are_neighbours = a == b || first.next == b || second.next == a;
        self.crossings +=
            usize::from(!are_neighbours && first.is_straddled_by(second) && second.is_straddled_by(first));
        ControlFlow::Continue(())
    }
}

#[test]
fn a_star_polygon_has_the_textbook_number_of_crossings() {
    use std::f64::consts::TAU;
    // The star {n/k} crosses itself n (k - 1) times.
    for (corners, step) in [(7, 1), (5, 2), (7, 3), (101, 17)] {
        let ring = (0..corners).map(|corner| DVec2::from_angle((corner * step) as f64 * TAU / corners as f64));
        assert_eq!(count(&[ring.collect()]), Some(corners * (step - 1)));
    }
}
