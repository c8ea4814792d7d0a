//! A bounding volume hierarchy over rectangles, whose queries give what testing every box in f64 would.
//!
//! A node holds up to 16 children as four rows of f32, so one SIMD step tests them all. f32 only culls: wherever
//! its result is uncertain, f64 decides. All leaves are at one depth and nodes are at least half full, so the height
//! depends on the number of boxes alone, and no input can overflow a query's fixed working space.
//!
//! ```
//! use carom::{bvh::Bvh, geom::{Ray, Rect}, glam::dvec2};
//!
//! let boxes = [0.0, 2.0, 9.0].map(|x| Rect::around(dvec2(x, 0.0), dvec2(1.0, 1.0)));
//! let bvh = Bvh::new(&boxes);
//! bvh.pairs(|a, b| assert_eq!((a, b), (0, 1)));
//! let hit = bvh.nearest_hit(&Ray::new(dvec2(5.0, 0.0), dvec2(1.0, 0.0)).unwrap()).unwrap();
//! assert_eq!((hit.index, hit.t), (2, 3.0));
//! ```

mod batch;
mod build;
mod conservative_ray;
mod frontier;
mod hilbert;
mod level_of_detail;
mod nearest;
mod overlap;
mod pairs;
mod ray;
mod walk;
mod wide_node;

pub use nearest::Nearest;
pub use ray::Hit;
pub use walk::{Node, Query};

use crate::geom::Rect;
use fearless_simd::Level;
use std::ops::Range;
use wide_node::{Aabb, Quantiser, WideNode};

/// The most children that a node has.
const WIDTH: usize = 16;

/// The fewest children that a node has, unless it is the last of its level.
const MIN_FILL: usize = 8;

/// The most levels of nodes that a tree has.
const MAX_HEIGHT: usize = 10;

/// The most boxes that a tree holds: 2^30.
pub const MAX_BOXES: usize = MIN_FILL.pow(MAX_HEIGHT as u32);

/// A tree of boxes, each known by its index in the slice that it was built from.
///
/// Boxes are closed, so touching and grazing count. Queries allocate nothing, and the same boxes give the same
/// results in the same order on any machine.
#[derive(Clone, Debug)]
pub struct Bvh {
    // Nodes are numbered level by level, from the leaves to the root. Boxes and nodes also share one numbering,
    // of slots: first the boxes in Hilbert order, then the nodes. A node's children have consecutive slots.
    /// By node: its children's bounds in f32.
    nodes: Vec<WideNode>,
    /// By node: the slot of its first child. One more entry ends the root's children.
    starts: Vec<u32>,
    /// By slot: its exact bounds.
    aabbs: Vec<Aabb>,
    /// By slot: the box's index, or the lowest index below the node. Padded, so that 16 can be loaded at once.
    indices: Vec<u32>,
    /// By level, from the leaves: its first node. One more entry ends the root's level.
    levels: [usize; MAX_HEIGHT + 1],
    height: usize,
    len: usize,
    quantiser: Quantiser,
    simd: Level,
}

impl Default for Bvh {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            starts: Vec::new(),
            aabbs: Vec::new(),
            indices: Vec::new(),
            levels: [0; _],
            height: 0,
            len: 0,
            quantiser: Quantiser::IDENTITY,
            simd: Level::new(),
        }
    }
}

impl Bvh {
    /// How many boxes it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no box.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The smallest rectangle round all the boxes, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.root().map(|root| self.aabbs[self.slot(root)].rect())
    }

    /// The bytes that it has allocated, with all that a rebuild needs: at most 80 a box, plus 4 KiB.
    pub fn allocated_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<WideNode>()
            + self.aabbs.capacity() * size_of::<Aabb>()
            + (self.starts.capacity() + self.indices.capacity()) * size_of::<u32>()
    }

    /// Whether the tree is large enough for prefetching and query sorting to pay off.
    #[inline(always)]
    fn outgrows_cache(&self) -> bool {
        self.len >= 200_000
    }

    #[inline(always)]
    fn root(&self) -> Option<usize> {
        self.nodes.len().checked_sub(1)
    }

    #[inline(always)]
    fn is_leaf(&self, node: usize) -> bool {
        node < self.levels[1]
    }

    /// 0 for a leaf.
    #[inline(always)]
    fn level(&self, node: usize) -> usize {
        self.levels[1..self.height].iter().filter(|&&first| first <= node).count()
    }

    /// The slots of the children of `node`.
    #[inline(always)]
    fn children(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline(always)]
    fn slot(&self, node: usize) -> usize {
        self.len + node
    }

    #[inline(always)]
    fn node(&self, slot: usize) -> usize {
        slot - self.len
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::Ray;
    use glam::DVec2;

    /// `tests/bvh.rs` checks the best available instruction set against brute force. This checks the baseline against it.
    #[test]
    fn the_baseline_instruction_set_gives_the_same_results_in_the_same_order() {
        let spiral = |k: u32| DVec2::from_angle(f64::from(k) * 2.4) * f64::from(k).sqrt();
        let boxes: Vec<_> = (0..3000).map(|k| Rect::around(spiral(k), spiral(k % 7).abs() * 0.8)).collect();
        let [best, baseline_results] = [Level::new(), Level::baseline()].map(|simd| {
            let mut bvh = Bvh { simd, ..Bvh::default() };
            bvh.rebuild(&boxes);
            let rays: Vec<_> = (1..500).filter_map(|k| Ray::new(spiral(8 * k), spiral(k).round())).collect();
            let overlaps = bvh.overlapping_batch(&boxes, Vec::push);
            (bvh.pairs_batch(), overlaps, bvh.nearest_hit_batch(&rays), bvh.hits_batch(&rays, Vec::push))
        });
        assert!(best.0.len() > 1000);
        assert!(best == baseline_results);
    }
}
