//! Queries that follow a map's own hierarchy, as the program that wrote it would, and record what that costs.

use super::Map;
use crate::bvh::Bvh;
use crate::geom::{Ray, Rect};
use std::collections::{HashMap, HashSet};

/// A container with at least this many children is searched through BVHs when only the cost is wanted.
const WIDE: usize = 64;

/// A query to run against a hierarchy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probe {
    /// Which solid does the ray meet first?
    Ray(Ray),
    /// Which solids does the rectangle overlap or touch?
    Rect(Rect),
}

/// The outcome of testing a box during a traversal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxTest {
    /// The probe misses it, or meets it only beyond a hit.
    Culled,
    /// A container that the probe meets. It is pushed on the stack.
    Queued,
    /// A container whose children are tested next.
    Visited,
    /// A solid that the probe meets: for a ray, the nearest so far.
    Hit,
}

/// The state of a traversal after the roots, or one container's children, have been tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// The container, or `None` for the roots.
    pub container: Option<usize>,
    /// How many boxes have been tested so far.
    pub tests: usize,
    /// How many of [`Trace::steps`] have been taken.
    pub steps: usize,
}

/// A traversal: depth first, nearest child first, and never into a container twice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Each decision about a box, in order.
    pub steps: Vec<(u32, BoxTest)>,
    /// The roots, and then each container that was visited.
    pub visits: Vec<Visit>,
    /// The answer, in ascending order. It is wrong where the hierarchy is.
    pub found: Vec<usize>,
}

impl Trace {
    /// How many boxes were tested.
    pub fn tests(&self) -> usize {
        self.visits.last().map_or(0, |visit| visit.tests)
    }
}

/// A subset of a wide container's children, with a BVH over them.
#[derive(Debug)]
struct ChildGroup {
    numbers: Vec<usize>,
    bvh: Bvh,
}

/// Runs probes down a map's hierarchy.
#[derive(Debug)]
pub struct Tracer<'a> {
    map: &'a Map,
    roots: &'a [usize],
    /// For each wide container, its solid children and its container children.
    shortcuts: HashMap<Option<usize>, [ChildGroup; 2]>,
}

/// A traversal's working space.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    queue: Vec<(f64, usize)>,
    visited: HashSet<usize>,
    /// The last traversal's trace, without the boxes that a BVH culled.
    pub trace: Trace,
}

impl<'a> Tracer<'a> {
    /// Starts from `roots`, which are [`Map::roots`].
    pub fn new(map: &'a Map, roots: &'a [usize]) -> Self {
        Self { map, roots, shortcuts: HashMap::new() }
    }

    /// Speeds up rays through wide containers. Counts are as if every child were tested, but steps are left out.
    pub(super) fn with_shortcuts(mut self) -> Self {
        let map = self.map;
        let wide = (0..map.rects.len()).filter(|&number| map.children(number).len() >= WIDE);
        let child_lists = wide.map(|parent| (Some(parent), map.children(parent).collect()));
        for (parent, mut family) in child_lists.chain((self.roots.len() >= WIDE).then(|| (None, self.roots.to_vec()))) {
            // In order, so that a tie in a BVH goes to the lowest number.
            family.sort_unstable();
            let members = [true, false].map(|solid| {
                let numbers: Vec<usize> = family.iter().copied().filter(|&it| map.is_solid(it) == solid).collect();
                ChildGroup { bvh: Bvh::new(&numbers.iter().map(|&it| map.rects[it]).collect::<Vec<_>>()), numbers }
            });
            self.shortcuts.insert(parent, members);
        }
        self
    }

    /// Follows `probe` to its end.
    pub fn trace(&self, probe: &Probe) -> Trace {
        let mut scratch = Scratch::default();
        self.run(probe, &mut scratch);
        scratch.trace
    }

    pub(super) fn run(&self, probe: &Probe, Scratch { queue, visited, trace }: &mut Scratch) {
        let Trace { steps, visits, found } = trace;
        steps.clear();
        visits.clear();
        found.clear();
        visited.clear();
        let (mut container, mut tests, mut nearest) = (None, 0, (f64::INFINITY, 0));
        loop {
            let siblings = queue.len();
            tests += self.test_family(container, probe, |number| {
                let rect = &self.map.rects[number];
                let verdict = match (probe.reaches(rect), self.map.is_solid(number)) {
                    (Some(t), false) => {
                        queue.push((t, number));
                        BoxTest::Queued
                    }
                    (Some(_), true) if matches!(probe, Probe::Rect(_)) => {
                        found.push(number);
                        BoxTest::Hit
                    }
                    (Some(t), true) if (t, number) < nearest => {
                        nearest = (t, number);
                        BoxTest::Hit
                    }
                    _ => BoxTest::Culled,
                };
                steps.push((number as u32, verdict));
            });
            queue[siblings..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
            let mut next = None;
            while next.is_none()
                && let Some((t, number)) = queue.pop()
            {
                if t > nearest.0 {
                    steps.push((number as u32, BoxTest::Culled));
                } else if visited.insert(number) {
                    next = Some(number);
                }
            }
            visits.push(Visit { container, tests, steps: steps.len() });
            container = next;
            let Some(number) = container else { break };
            steps.push((number as u32, BoxTest::Visited));
        }
        found.extend(nearest.0.is_finite().then_some(nearest.1));
        found.sort_unstable();
        found.dedup();
    }

    /// Calls `test` with the children of `parent`, or the roots, and returns how many those are.
    fn test_family(&self, parent: Option<usize>, probe: &Probe, mut test: impl FnMut(usize)) -> usize {
        let size = parent.map_or(self.roots.len(), |parent| self.map.children(parent).len());
        match (probe, (size >= WIDE).then(|| self.shortcuts.get(&parent)).flatten(), parent) {
            (Probe::Ray(ray), Some([solids, containers]), _) => {
                solids.bvh.nearest_hit(ray).into_iter().for_each(|hit| test(solids.numbers[hit.index]));
                containers.bvh.hits(ray, |hit| test(containers.numbers[hit.index]));
            }
            (.., Some(parent)) => self.map.children(parent).for_each(test),
            (.., None) => self.roots.iter().copied().for_each(test),
        }
        size
    }
}

impl Probe {
    /// The ray's `t` at `rect`, if it hits. For a rectangle probe, every hit is at 0.
    #[inline]
    fn reaches(&self, rect: &Rect) -> Option<f64> {
        match self {
            Self::Ray(ray) => ray.hit(rect),
            Self::Rect(own) => own.intersects(rect).then_some(0.0),
        }
    }
}
