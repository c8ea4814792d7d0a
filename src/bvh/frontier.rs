//! Breadth-first search in fixed space.
//!
//! Depth-first search mispredicts a branch at nearly every node, and each load depends on the last. Taking a
//! whole level at a time needs no branch per node, and lets the processor work on many at once. When a level
//! outgrows half of the free space, the search finishes what it has found so far and then comes back for the rest.

use super::wide_node::LaneMask;
use super::{MAX_HEIGHT, WIDTH};
use fearless_simd::{prelude::*, u32x8};
use std::ops::ControlFlow;

/// For each byte, the numbers of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 1_usize;
    while byte < 256 {
        let highest = byte.ilog2();
        table[byte] = table[byte - (1 << highest)];
        table[byte][byte.count_ones() as usize - 1] = highest;
        byte += 1;
    }
    table
};

/// The children selected in one node. Each set lane gives an entry: `first`, with the lane added to column 0.
#[derive(Clone, Copy)]
pub struct Selection<const COLUMNS: usize> {
    pub lanes: LaneMask,
    pub first: [u32; COLUMNS],
}

/// Storage for `CAPACITY` entries. It must fit the initial entries plus one node's children for each stage.
pub struct FrontierStorage<const COLUMNS: usize, const CAPACITY: usize> {
    columns: [[u32; CAPACITY]; COLUMNS],
    lanes: [[u8; CAPACITY]; 2],
}

impl<const COLUMNS: usize, const CAPACITY: usize> FrontierStorage<COLUMNS, CAPACITY> {
    pub const EMPTY: Self = Self { columns: [[0; _]; _], lanes: [[0; _]; _] };
}

/// A stack of entries, each of `COLUMNS` numbers, with the latest stage of the search on top.
pub struct Frontier<'a, S, const COLUMNS: usize, const CAPACITY: usize> {
    simd: S,
    storage: &'a mut FrontierStorage<COLUMNS, CAPACITY>,
    len: usize,
}

impl<'a, S: Simd, const COLUMNS: usize, const CAPACITY: usize> Frontier<'a, S, COLUMNS, CAPACITY> {
    #[inline(always)]
    pub fn new(simd: S, storage: &'a mut FrontierStorage<COLUMNS, CAPACITY>) -> Self {
        Self { simd, storage, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, selection: Selection<COLUMNS>) {
        for column in 1..COLUMNS {
            self.storage.columns[column][self.len..self.len + WIDTH].fill(selection.first[column]);
        }
        let free = &mut self.storage.columns[0][self.len..self.len + WIDTH];
        let LaneMask { low, high } = selection.lanes;
        let numbers = |byte: u8| u32x8::simd_from(self.simd, SET_BITS[usize::from(byte)]);
        (numbers(low) + selection.first[0]).store_slice(&mut free[..8]);
        (numbers(high) + selection.first[0] + 8).store_slice(&mut free[u32::from(low).count_ones() as usize..][..8]);
        self.len += selection.lanes.count();
    }

    /// Takes every entry through `stages` stages, and leaves the frontier empty unless `finish` breaks.
    ///
    /// `expand` gets how many stages are left after this one, and an entry. `finish` gets the columns of what comes
    /// out of the last stage, some at a time.
    #[inline(always)]
    pub fn drain(
        &mut self,
        stages: usize,
        mut expand: impl FnMut(usize, [u32; COLUMNS]) -> Selection<COLUMNS>,
        mut finish: impl FnMut([&mut [u32]; COLUMNS]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Each stage that was cut short, as its `left`, `next` and `end`.
        let (mut deferred, mut waiting) = ([[0_u16; 3]; 2 * MAX_HEIGHT], 0);
        let (mut left, mut next) = (stages, 0);
        loop {
            while left > 0 && next < self.len {
                // The `min` changes nothing, but lets the compiler drop bounds checks in the loops.
                let (start, end) = (next, self.len.min(CAPACITY));
                let mut budget = ((CAPACITY - end - WIDTH * left) / 2) as isize;
                // All the tests come before any push. Where a push goes depends on the tests before it, and the
                // loads of the next test would wait to learn that.
                while next < end && budget >= 0 {
                    let selection = expand(left - 1, self.entry(next));
                    self.storage
                        .columns
                        .iter_mut()
                        .zip(selection.first)
                        .for_each(|(column, value)| column[next] = value);
                    (self.storage.lanes[0][next], self.storage.lanes[1][next]) =
                        (selection.lanes.low, selection.lanes.high);
                    budget -= selection.lanes.count() as isize;
                    next += 1;
                }
                for at in start..next {
                    let lanes = LaneMask { low: self.storage.lanes[0][at], high: self.storage.lanes[1][at] };
                    self.push(Selection { lanes, first: self.entry(at) });
                }
                if next < end {
                    deferred[waiting] = [left as u16, next as u16, end as u16];
                    waiting += 1;
                }
                (left, next) = (left - 1, end);
            }
            if next < self.len {
                finish(self.storage.columns.each_mut().map(|column| &mut column[next..self.len]))?;
            }
            if waiting == 0 {
                self.len = 0;
                return ControlFlow::Continue(());
            }
            waiting -= 1;
            [left, next, self.len] = deferred[waiting].map(usize::from);
        }
    }

    #[inline(always)]
    fn entry(&self, at: usize) -> [u32; COLUMNS] {
        std::array::from_fn(|column| self.storage.columns[column][at])
    }
}
