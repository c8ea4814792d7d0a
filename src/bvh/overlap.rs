//! Box and point queries.

use super::frontier::{Fan, Frontier, Room};
use super::lanes::{Bits, Planes, set_lanes};
use super::{Bvh, MAX_HEIGHT, WIDTH};
use crate::geom::Rect;
use crate::memory;
use fearless_simd::{dispatch, prelude::*};
use glam::DVec2;
use std::ops::ControlFlow;

/// Enough for the tallest tree, and little enough to clear for every query.
const ROOM: usize = (MAX_HEIGHT + 6) * WIDTH;

/// Takes some slots, and the index of every slot. As arguments, neither can alias what a callback writes.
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

    /// Results cross to the caller in runs, so the search is compiled once and not for every callback.
    fn overlapping_slots(&self, rect: &Rect, found: Sink) {
        dispatch!(self.simd, simd => self.search_rect(simd, rect, found, |_| {}));
    }

    #[inline(always)]
    pub(super) fn search_rect<S: Simd>(&self, simd: S, rect: &Rect, found: Sink, mut visit: impl FnMut(usize)) {
        let exact = Planes::new(rect);
        let rough = self.frame.one(exact.load(simd));
        let (all_lanes, starts) = (&self.lanes[..], &self.starts[..self.lanes.len()]);
        self.sweep(
            simd,
            #[inline(always)]
            |node| {
                visit(node);
                let (gaps, first) = (all_lanes[node].gaps(simd, rough), starts[node]);
                if self.outgrows_cache() {
                    memory::prefetch(&self.indices, first as usize + WIDTH / 4);
                }
                let (mut lanes, in_doubt) = (Bits::new(gaps.simd_le(0.0)), gaps.simd_eq(0.0));
                if in_doubt.any_true() {
                    std::hint::cold_path();
                    for lane in set_lanes(in_doubt.to_bitmask()) {
                        let apart = !self.planes[first as usize + lane].intersects(simd, &exact);
                        lanes = lanes.and(!(u16::from(apart) << lane));
                    }
                }
                Fan { lanes, first: [first] }
            },
            |slots| found(slots, &self.indices),
        );
    }

    /// From the root down, `open` picks slots among a node's children. `found` gets those picked in the leaves.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&self, simd: S, mut open: impl FnMut(usize) -> Fan<1>, mut found: impl FnMut(&[u32])) {
        let Some(root) = self.root() else { return };
        // Small queries mostly have one way down, and need no frontier until it forks.
        let (mut fan, mut levels) = (open(root), self.height - 1);
        while levels > 0 && fan.lanes.count() == 1 {
            (fan, levels) = (open(self.node((fan.first[0] + fan.lanes.only()) as usize)), levels - 1);
        }
        if fan.lanes.count() == 0 {
            return;
        }
        let mut room = Room::<1, ROOM>::EMPTY;
        let mut frontier = Frontier::new(simd, &mut room);
        frontier.push(fan);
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
