//! All overlapping pairs, by testing the tree against itself.
//!
//! Any two boxes lie under two different children of exactly one node. So each node pairs up its own children,
//! and each pair that touches is followed down, opening one side and then the other, until both are boxes.

use super::frontier::{Fan, Frontier, Room};
use super::lanes::bits;
use super::{Bvh, MAX_HEIGHT, WIDTH};
use fearless_simd::{dispatch, prelude::*};
use std::ops::{ControlFlow, Range};

const ROOM: usize = 768;

/// How many pairs of siblings are gathered before they are followed down.
const SEEDS: usize = 192;
const _: () = assert!(SEEDS + WIDTH * WIDTH / 2 + 2 * MAX_HEIGHT * WIDTH <= ROOM);

/// Takes some pairs, as the indices of one side and of the other.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

/// A child by its place in its parent: `WIDTH * node + lane`.
#[derive(Clone, Copy)]
struct Seat(u32);

impl Bvh {
    /// Calls `found` once with each pair of boxes that overlap or touch, the lower index first, in no set order.
    #[inline]
    pub fn pairs(&self, mut found: impl FnMut(usize, usize)) {
        _ = self.try_pairs(|a, b| {
            found(a, b);
            ControlFlow::Continue(())
        });
    }

    /// [`Self::pairs`], until `found` breaks.
    #[inline]
    pub fn try_pairs(&self, found: impl FnMut(usize, usize) -> ControlFlow<()>) -> ControlFlow<()> {
        self.pairs_meeting_in(0..self.lanes.len(), found)
    }

    /// The pairs whose lowest common ancestor is among `nodes`.
    #[inline]
    pub(super) fn pairs_meeting_in(
        &self,
        nodes: Range<usize>,
        mut found: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.pair_runs(nodes, &mut |ones, others| {
            ones.iter().zip(others).try_for_each(|(&a, &b)| found(a.min(b) as usize, a.max(b) as usize))
        })
    }

    fn pair_runs(&self, nodes: Range<usize>, found: Sink) -> ControlFlow<()> {
        dispatch!(self.simd, simd => self.search_pairs(simd, nodes, found))
    }

    #[inline(always)]
    fn search_pairs<S: Simd>(&self, simd: S, nodes: Range<usize>, found: Sink) -> ControlFlow<()> {
        let mut room = Room::EMPTY;
        let mut frontier = Frontier::new(simd, &mut room);
        for level in 0..self.height {
            let nodes = nodes.start.max(self.levels[level])..nodes.end.min(self.levels[level + 1]);
            for node in nodes.clone() {
                let (lanes, children) = (&self.lanes[node], self.children(node));
                let first = if level == 0 { children.start } else { WIDTH * node } as u32;
                let mut rows = [0_u16; WIDTH];
                let mut any = 0_u32;
                for lane in 0..WIDTH - 1 {
                    rows[lane] = bits(lanes.gaps(simd, lanes.lane(lane)).simd_le(0.0)) & !1 << lane;
                    any |= u32::from(rows[lane] != 0) << lane;
                }
                while any != 0 {
                    let lane = any.trailing_zeros();
                    any &= any - 1;
                    frontier.push(Fan { lanes: rows[lane as usize % WIDTH], first: [first, first + lane] });
                }
                if frontier.len() > SEEDS || node + 1 == nodes.end {
                    self.follow_down(simd, &mut frontier, level, found)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Reports the pairs of boxes under each pair of seats, which are in nodes of `level`.
    #[inline(always)]
    fn follow_down<S: Simd>(
        &self,
        simd: S,
        frontier: &mut Frontier<S, 2, ROOM>,
        level: usize,
        found: Sink,
    ) -> ControlFlow<()> {
        let (all_lanes, starts, len) = (&self.lanes[..], &self.starts[..self.lanes.len()], self.len);
        let (planes, indices) = (&self.planes[..], &self.indices[..self.planes.len()]);
        let slot_at = |seat: Seat| starts[seat.node()] as usize + seat.lane();
        frontier.drain(
            2 * level,
            #[inline(always)]
            |left, [kept, opened]| {
                let (kept, opened) = (Seat(kept), slot_at(Seat(opened)));
                let (node, rough) = (opened - len, all_lanes[kept.node()].lane(kept.lane()));
                let lanes = bits(all_lanes[node].gaps(simd, rough).simd_le(0.0));
                if left == 0 {
                    return Fan { lanes, first: [starts[node], slot_at(kept) as u32] };
                }
                // Far from the frame's origin f32 sees whole subtrees as one point, and would cull nothing.
                let touch = planes[slot_at(kept)].intersects(simd, &planes[opened]);
                Fan { lanes: if touch { lanes } else { 0 }, first: [(WIDTH * node) as u32, kept.0] }
            },
            #[inline(always)]
            |[ones, others]| {
                let (mut confirmed, others) = (0, &mut others[..ones.len()]);
                for candidate in 0..ones.len() {
                    let (a, b) = (ones[candidate] as usize, others[candidate] as usize);
                    if planes[a].intersects(simd, &planes[b]) {
                        (ones[confirmed], others[confirmed]) = (indices[a], indices[b]);
                        confirmed += 1;
                    }
                }
                found(&ones[..confirmed], &others[..confirmed])
            },
        )
    }
}

impl Seat {
    #[inline(always)]
    fn node(self) -> usize {
        self.0 as usize / WIDTH
    }

    #[inline(always)]
    fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}
