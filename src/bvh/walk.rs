//! Looking inside the tree: its nodes, and which of them a query opens.

use super::{Bvh, MAX_HEIGHT};
use crate::geom::{Ray, Rect};
use fearless_simd::dispatch;
use glam::DVec2;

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

impl Bvh {
    /// Shows `visit` the root and, wherever it returns `true`, that node's children, depth first.
    pub fn walk(&self, mut visit: impl FnMut(Node) -> bool) {
        let Some(root) = self.root() else { return };
        let mut unvisited = [const { 0..0 }; MAX_HEIGHT];
        unvisited[0] = self.slot(root)..self.slot(root) + 1;
        let mut depth = 0;
        loop {
            match unvisited[depth].next().map(|slot| self.node(slot)) {
                Some(node) if visit(self.describe(node, depth)) && !self.is_leaf(node) => {
                    depth += 1;
                    unvisited[depth] = self.children(node);
                }
                Some(_) => {}
                None if depth > 0 => depth -= 1,
                None => return,
            }
        }
    }

    /// Every box, leaf by leaf in the order in which [`Self::walk`] meets the leaves. Neighbours come together,
    /// so data kept in this order is quick to visit.
    pub fn order(&self) -> impl ExactSizeIterator<Item = usize> {
        self.indices[..self.len].iter().map(|&index| index as usize)
    }

    /// Runs `query` and shows `visit` each node whose children it tests, in order. This is the query's own code
    /// compiled a second time, so plain queries pay nothing for it.
    pub fn trace(&self, query: Query, mut visit: impl FnMut(Node)) {
        self.trace_nodes(query, &mut |node| visit(self.describe(node, self.height - 1 - self.level(node))));
    }

    fn trace_nodes(&self, query: Query, visit: &mut dyn FnMut(usize)) {
        match query {
            Query::NearestHit(ray) => _ = self.search_first(&ray, visit),
            Query::Hits(ray) => dispatch!(self.simd, simd => self.search_all(simd, &ray, &mut |_| {}, visit)),
            Query::Overlapping(rect) => {
                dispatch!(self.simd, simd => self.search_rect(simd, &rect, &mut |_, _| {}, visit))
            }
            Query::Nearest(point) => _ = self.search_point(point, visit),
        }
    }

    #[inline]
    fn describe(&self, node: usize, depth: usize) -> Node {
        let bounds = self.aabbs[self.slot(node)].rect();
        Node { bounds, depth, children: self.children(node).len(), is_leaf: self.is_leaf(node) }
    }
}
