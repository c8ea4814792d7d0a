//! Box and point queries.

use super::frontier::{Frontier, FrontierStorage, Selection};
use super::wide_node::{Aabb, LaneMask, set_lanes};
use super::{Bvh, MAX_HEIGHT, WIDTH};
use crate::geom::Rect;
use crate::memory;
use fearless_simd::{dispatch, prelude::*};
use glam::DVec2;
use std::ops::ControlFlow;

/// Frontier capacity: enough for the tallest tree, and small enough to zero for every query.
const CAPACITY: usize = (MAX_HEIGHT + 6) * WIDTH;

/// Receives a run of slots, and the slot-to-index table. Passing both as arguments tells the compiler they do not alias.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]);

impl Bvh {
    /// Calls `found` with each box that overlaps or touches `rect`, in no set order.
    #[inline]
    pub fn overlapping(&self, rect: &Rect, mut found: impl FnMut(usize)) {
        self.overlapping_slots(rect, &mut move |slots, indices| {
            slots.iter().for_each(|&slot| found(indices[slot as usize] as usize));
        });
    }

    /// Calls `found` with each box that has `point` inside or on its edge, in no set order.
    #[inline]
    pub fn containing(&self, point: DVec2, found: impl FnMut(usize)) {
        if let Some(rect) = Rect::new(point, point) {
            self.overlapping(&rect, found);
        }
    }

    /// Results go to the caller in runs, so the search is compiled once and not for every callback.
    fn overlapping_slots(&self, rect: &Rect, found: Sink) {
        dispatch!(self.simd, simd => self.search_rect(simd, rect, found, |_| {}));
    }

    #[inline(always)]
    pub(super) fn search_rect<S: Simd>(&self, simd: S, rect: &Rect, found: Sink, mut visit: impl FnMut(usize)) {
        let exact = Aabb::new(rect);
        let quantised = self.quantiser.one(exact.load(simd));
        let (nodes, starts) = (&self.nodes[..], &self.starts[..self.nodes.len()]);
        self.sweep(
            simd,
            #[inline(always)]
            |node| {
                visit(node);
                let (gaps, first) = (nodes[node].gaps(simd, quantised), starts[node]);
                if self.outgrows_cache() {
                    memory::prefetch(&self.indices, first as usize + WIDTH / 4);
                }
                let (mut lanes, inconclusive) = (LaneMask::new(gaps.simd_le(0.0)), gaps.simd_eq(0.0));
                if inconclusive.any_true() {
                    std::hint::cold_path();
                    for lane in set_lanes(inconclusive.to_bitmask()) {
                        let apart = !self.aabbs[first as usize + lane].intersects(simd, &exact);
                        lanes = lanes.and(!(u16::from(apart) << lane));
                    }
                }
                Selection { lanes, first: [first] }
            },
            |slots| found(slots, &self.indices),
        );
    }

    /// From the root down, `open` picks slots among a node's children. `found` gets those picked in the leaves.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &self,
        simd: S,
        mut open: impl FnMut(usize) -> Selection<1>,
        mut found: impl FnMut(&[u32]),
    ) {
        let Some(root) = self.root() else { return };
        // Small queries mostly follow a single path, and need no frontier until it branches.
        let (mut selection, mut levels) = (open(root), self.height - 1);
        while levels > 0 && selection.lanes.count() == 1 {
            (selection, levels) = (open(self.node((selection.first[0] + selection.lanes.only()) as usize)), levels - 1);
        }
        if selection.lanes.count() == 0 {
            return;
        }
        let mut storage = FrontierStorage::<1, CAPACITY>::EMPTY;
        let mut frontier = Frontier::new(simd, &mut storage);
        frontier.push(selection);
        _ = frontier.drain(
            levels,
            #[inline(always)]
            |_, [slot]| open(self.node(slot as usize)),
            |[slots]| {
                found(slots);
                ControlFlow::Continue(())
            },
        );
    }
}
