//! All overlapping pairs, by testing the tree against itself.
//!
//! Any two boxes lie under two different children of exactly one node. So each node pairs up its own children,
//! and each pair that touches is followed down, opening one side and then the other, until both are boxes.

use super::frontier::{Frontier, FrontierStorage, Selection};
use super::wide_node::{LaneMask, WideNode, set_lanes};
use super::{Bvh, MAX_HEIGHT, WIDTH};
use fearless_simd::{dispatch, prelude::*, u8x16};
use std::ops::{ControlFlow, Range};

/// How many pairs of siblings are gathered before they are followed down.
const BATCH_PAIRS: usize = 192;

const CAPACITY: usize = BATCH_PAIRS + WIDTH * WIDTH / 2 + 2 * MAX_HEIGHT * WIDTH;

/// A subtree whose root is at this level fits in the cache, so all its pairs are found in one go.
const TASK_LEVEL: usize = 2;

/// Pairs still to be tested. A node is given by its lane address, `WIDTH * parent + lane`, which locates its f32
/// bounds. A box is given by its slot.
type Pending<'a, S> = Frontier<'a, S, 2, CAPACITY>;

/// Receives a run of pairs, as their lower indices and their higher ones.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

impl Bvh {
    /// Calls `found` once with each pair of boxes that overlap or touch, the lower index first, in no set order.
    #[inline]
    pub fn pairs(&self, mut found: impl FnMut(usize, usize)) {
        _ = self.try_pairs(move |a, b| {
            found(a, b);
            ControlFlow::Continue(())
        });
    }

    /// [`Self::pairs`], until `found` breaks.
    #[inline]
    pub fn try_pairs(&self, mut found: impl FnMut(usize, usize) -> ControlFlow<()>) -> ControlFlow<()> {
        // With `found` moved in, the compiler can keep what it captured in registers for a whole run.
        let mut sink = move |lows: &[u32], highs: &[u32]| {
            lows.iter().zip(highs).try_for_each(|(&a, &b)| found(a as usize, b as usize))
        };
        self.pair_tasks().try_for_each(|task| self.run_pair_task(task, &mut sink))
    }

    /// The nodes that divide the work. A task at [`TASK_LEVEL`] covers its subtree, and a higher one its own children.
    pub(super) fn pair_tasks(&self) -> Range<usize> {
        self.levels[TASK_LEVEL.min(self.height.saturating_sub(1))]..self.nodes.len()
    }

    pub(super) fn run_pair_task(&self, task: usize, found: Sink) -> ControlFlow<()> {
        dispatch!(self.simd, simd => self.search_pairs(simd, task, found))
    }

    #[inline(always)]
    fn search_pairs<S: Simd>(&self, simd: S, task: usize, found: Sink) -> ControlFlow<()> {
        let top = self.level(task);
        let mut storage = FrontierStorage::EMPTY;
        let mut pending = Pending::new(simd, &mut storage);
        // Leaves first: reading them in order fills the cache faster than the jumps of the levels above would.
        for level in if top <= TASK_LEVEL { 0 } else { top }..=top {
            let descend = |node: usize| (level..top).fold(node, |node, _| self.node(self.starts[node] as usize));
            let nodes = descend(task)..descend(task + 1);
            for node in nodes.clone() {
                let first = if level == 0 { self.starts[node] } else { (WIDTH * node) as u32 };
                pair_siblings(simd, &self.nodes[node], first, &mut pending);
                if pending.len() > BATCH_PAIRS || node + 1 == nodes.end {
                    self.follow_down(simd, &mut pending, level, found)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Reports the boxes that touch under each pending pair of children of nodes of `level`.
    #[inline(always)]
    fn follow_down<S: Simd>(&self, simd: S, pending: &mut Pending<S>, level: usize, found: Sink) -> ControlFlow<()> {
        // Slices of one length share their bounds checks.
        let (nodes, starts, len) = (&self.nodes[..], &self.starts[..self.nodes.len()], self.len);
        let (aabbs, indices) = (&self.aabbs[..], &self.indices[..self.aabbs.len()]);
        let slot_at = |address: usize| starts[address / WIDTH] as usize + address % WIDTH;
        pending.drain(
            2 * level,
            #[inline(always)]
            |left, [kept, opened]| {
                let (kept, opened) = (kept as usize, slot_at(opened as usize));
                let (node, quantised) = (opened - len, nodes[kept / WIDTH].lane(kept % WIDTH));
                let lanes = LaneMask::new(nodes[node].gaps(simd, quantised).simd_le(0.0));
                if left == 0 {
                    return Selection { lanes, first: [starts[node], slot_at(kept) as u32] };
                }
                // Far from the quantiser's origin, f32 sees whole subtrees as one point and would cull nothing.
                let touch = aabbs[slot_at(kept)].intersects(simd, &aabbs[opened]);
                Selection {
                    lanes: if touch { lanes } else { LaneMask::NONE },
                    first: [(WIDTH * node) as u32, kept as u32],
                }
            },
            #[inline(always)]
            |[ones, others]| {
                let (mut confirmed, others) = (0, &mut others[..ones.len()]);
                for candidate in 0..ones.len() {
                    let (a, b) = (ones[candidate] as usize, others[candidate] as usize);
                    if aabbs[a].intersects(simd, &aabbs[b]) {
                        (ones[confirmed], others[confirmed]) = (indices[a], indices[b]);
                        confirmed += 1;
                    }
                }
                for (one, other) in ones[..confirmed].iter_mut().zip(&mut *others) {
                    (*one, *other) = (u32::min(*one, *other), u32::max(*one, *other));
                }
                found(&ones[..confirmed], &others[..confirmed])
            },
        )
    }
}

/// Pushes each pair of a node's children that may touch, numbered from `first`.
///
/// The later child will be opened first. That suits walls, which come last: the bounds of a node of walls are
/// mostly empty.
#[inline(always)]
fn pair_siblings<S: Simd>(simd: S, node: &WideNode, first: u32, pending: &mut Pending<S>) {
    let (mut lows, mut highs) = ([0; WIDTH], [0; WIDTH]);
    // The first half of the children have no earlier sibling in the second.
    for (lane, low) in lows[..WIDTH / 2 + 1].iter_mut().enumerate().skip(1) {
        *low = LaneMask::new(node.gaps(simd, node.lane(lane)).simd_le(0.0)).low;
    }
    for lane in WIDTH / 2 + 1..WIDTH {
        LaneMask { low: lows[lane], high: highs[lane] } = LaneMask::new(node.gaps(simd, node.lane(lane)).simd_le(0.0));
    }
    let earlier = |lane: usize| ((1_u16 << lane) - 1).to_le_bytes();
    let lows = u8x16::simd_from(simd, lows) & u8x16::from_fn(simd, |lane| earlier(lane)[0]);
    let highs = u8x16::simd_from(simd, highs) & u8x16::from_fn(simd, |lane| earlier(lane)[1]);
    for lane in set_lanes((lows | highs).simd_ne(0).to_bitmask()) {
        pending.push(Selection {
            lanes: LaneMask { low: lows[lane], high: highs[lane] },
            first: [first, first + lane as u32],
        });
    }
}
