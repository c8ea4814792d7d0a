//! A bounding volume hierarchy over rectangles. Boxes are known by their index in the slice it was built from.

use crate::geom::{Ray, Rect};
use glam::DVec2;
use rayon::prelude::*;

const WIDTH: usize = 8;

/// A box that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Which box.
    pub index: usize,
    /// Where along the ray, as [`Ray::hit`] gives it.
    pub t: f64,
}

/// The box that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// Which box.
    pub index: usize,
    /// How far away, as [`Rect::distance_to`] gives it.
    pub distance: f64,
}

/// A node of the tree, as [`Bvh::walk`] and [`Bvh::trace`] show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The smallest rectangle round all the boxes below it.
    pub bounds: Rect,
    /// 0 for the root.
    pub depth: usize,
    /// How many nodes it holds or, in a leaf, how many boxes.
    pub children: usize,
    /// Whether it holds boxes.
    pub is_leaf: bool,
}

/// A query for [`Bvh::trace`] to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    /// [`Bvh::nearest_hit`].
    NearestHit(Ray),
    /// [`Bvh::hits`].
    Hits(Ray),
    /// [`Bvh::overlapping`].
    Overlapping(Rect),
    /// [`Bvh::nearest`].
    Nearest(DVec2),
}

/// A tree of boxes whose queries give what testing every box would.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    order: Vec<(u32, u32)>,
    /// The boxes in tree order, then each level of nodes up to the root.
    levels: [Vec<Rect>; 13],
    height: usize,
}

impl Bvh {
    /// The tree over `boxes`.
    pub fn new(boxes: &[Rect]) -> Self {
        let mut bvh = Self::default();
        bvh.rebuild(boxes);
        bvh
    }

    /// Becomes the tree over `boxes`, in the memory that it already has.
    pub fn rebuild(&mut self, boxes: &[Rect]) {
        let world = boxes.iter().copied().reduce(|a, b| a.union(&b)).unwrap_or(Rect::ZERO);
        let spread = |v: f64| (0..16).map(|bit| (u32::from(v as u16) >> bit & 1) << (2 * bit)).sum::<u32>();
        self.order.clear();
        self.order.extend(boxes.iter().zip(0..).map(|(rect, index)| {
            let cell = (rect.centre() - world.min()) / world.size().max_element() * 65535.0;
            (spread(cell.x) << 1 | spread(cell.y), index)
        }));
        self.order.sort_unstable();
        self.refit(boxes);
    }

    /// Moves every box and keeps the tree's shape. With another number of boxes, it rebuilds.
    pub fn refit(&mut self, boxes: &[Rect]) {
        if boxes.len() != self.len() {
            return self.rebuild(boxes);
        }
        self.levels[0].clear();
        self.levels[0].extend(self.order.iter().map(|&(_, index)| boxes[index as usize]));
        self.height = 0;
        while self.height == 0 || self.levels[self.height].len() > 1 {
            self.height += 1;
            let (below, above) = self.levels.split_at_mut(self.height);
            let groups = below[self.height - 1].chunks(WIDTH);
            above[0].clear();
            above[0].extend(groups.map(|group| group.iter().fold(group[0], |a, b| a.union(b))));
        }
    }

    /// How many boxes it holds.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether it holds no box.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The smallest rectangle round all the boxes, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.levels[self.height].first().copied()
    }

    /// Calls `found` with each box that overlaps or touches `rect`, in no set order.
    pub fn overlapping(&self, rect: &Rect, mut found: impl FnMut(usize)) {
        self.search(&mut |node| node.bounds.intersects(rect), &mut |index, own| {
            if own.intersects(rect) {
                found(index);
            }
        });
    }

    /// Calls `found` with each box that has `point` inside or on its edge, in no set order.
    pub fn containing(&self, point: DVec2, found: impl FnMut(usize)) {
        if let Some(rect) = Rect::new(point, point) {
            self.overlapping(&rect, found);
        }
    }

    /// Calls `found` once with each pair of boxes that overlap or touch, the lower index first, in no set order.
    pub fn pairs(&self, mut found: impl FnMut(usize, usize)) {
        for (rect, &(_, a)) in self.levels[0].iter().zip(&self.order) {
            self.overlapping(rect, |b| {
                if (a as usize) < b {
                    found(a as usize, b);
                }
            });
        }
    }

    /// Calls `found` with each box that `ray` meets, in no set order.
    pub fn hits(&self, ray: &Ray, mut found: impl FnMut(Hit)) {
        self.search(&mut |node| ray.hit(&node.bounds).is_some(), &mut |index, own| {
            ray.hit(own).into_iter().for_each(|t| found(Hit { index, t }));
        });
    }

    /// The first box that `ray` meets. A tie goes to the lowest index.
    pub fn nearest_hit(&self, ray: &Ray) -> Option<Hit> {
        self.least(|rect| ray.hit(rect), |_| {}).map(|(t, index)| Hit { index, t })
    }

    /// [`Self::nearest_hit`] for each ray, on all threads.
    pub fn nearest_hit_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        rays.par_iter().map(|ray| self.nearest_hit(ray)).collect()
    }

    /// The box nearest to `point`, if the point is finite. A tie goes to the lowest index.
    pub fn nearest(&self, point: DVec2) -> Option<Nearest> {
        let distance = |rect: &Rect| point.is_finite().then(|| rect.distance_to(point));
        self.least(distance, |_| {}).map(|(distance, index)| Nearest { index, distance })
    }

    /// Shows `visit` the root and, wherever it returns `true`, that node's children, depth first.
    pub fn walk(&self, mut visit: impl FnMut(Node) -> bool) {
        self.search(&mut visit, &mut |_, _| {});
    }

    /// Runs `query` and shows `visit` each node whose children it tests.
    pub fn trace(&self, query: Query, mut visit: impl FnMut(Node)) {
        match query {
            Query::NearestHit(ray) => _ = self.least(|rect| ray.hit(rect), visit),
            Query::Nearest(point) => _ = self.least(|rect| point.is_finite().then(|| rect.distance_to(point)), visit),
            Query::Hits(ray) => self.walk(|node| ray.hit(&node.bounds).map(|_| visit(node)).is_some()),
            Query::Overlapping(rect) => self.walk(|node| rect.intersects(&node.bounds).then(|| visit(node)).is_some()),
        }
    }

    fn least(&self, cost: impl Fn(&Rect) -> Option<f64>, mut visit: impl FnMut(Node)) -> Option<(f64, usize)> {
        let best = std::cell::Cell::new((f64::INFINITY, usize::MAX));
        let mut open = |node: Node| cost(&node.bounds).filter(|&c| c <= best.get().0).map(|_| visit(node)).is_some();
        self.search(&mut open, &mut |index, own| {
            cost(own).filter(|&c| (c, index) < best.get()).into_iter().for_each(|c| best.set((c, index)));
        });
        Some(best.get()).filter(|best| best.1 != usize::MAX)
    }

    fn search(&self, open: &mut dyn FnMut(Node) -> bool, found: &mut dyn FnMut(usize, &Rect)) {
        if !self.is_empty() {
            self.descend(self.height, 0, open, found);
        }
    }

    fn descend(
        &self,
        level: usize,
        at: usize,
        open: &mut dyn FnMut(Node) -> bool,
        found: &mut dyn FnMut(usize, &Rect),
    ) {
        let bounds = self.levels[level][at];
        if level == 0 {
            return found(self.order[at].1 as usize, &bounds);
        }
        let children = at * WIDTH..self.levels[level - 1].len().min((at + 1) * WIDTH);
        if open(Node { bounds, depth: self.height - level, children: children.len(), is_leaf: level == 1 }) {
            children.for_each(|child| self.descend(level - 1, child, open, found));
        }
    }
}
