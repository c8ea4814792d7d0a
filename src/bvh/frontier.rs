//! Breadth-first search in fixed space.
//!
//! Depth-first search guesses wrong at nearly every node, and waits for each before it knows the next. Taking a
//! whole level at a time needs no branch per node, and lets the processor work on many at once. When a level
//! outgrows its share of the space, the search finishes what it has found so far and then comes back for the rest.

use super::lanes::Bits;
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

/// An entry for each bit set in `lanes`: `first`, with the bit's number added to its first column.
#[derive(Clone, Copy)]
pub struct Fan<const COLUMNS: usize> {
    pub lanes: Bits,
    pub first: [u32; COLUMNS],
}

/// Space for `ROOM` entries: the first ones, and at least a node's worth for each stage.
pub struct Room<const COLUMNS: usize, const ROOM: usize> {
    columns: [[u32; ROOM]; COLUMNS],
    lanes: [[u8; ROOM]; 2],
}

impl<const COLUMNS: usize, const ROOM: usize> Room<COLUMNS, ROOM> {
    pub const EMPTY: Self = Self { columns: [[0; _]; _], lanes: [[0; _]; _] };
}

/// A stack of entries, each of `COLUMNS` numbers, with the latest stage of the search on top.
pub struct Frontier<'a, S, const COLUMNS: usize, const ROOM: usize> {
    simd: S,
    room: &'a mut Room<COLUMNS, ROOM>,
    len: usize,
}

impl<'a, S: Simd, const COLUMNS: usize, const ROOM: usize> Frontier<'a, S, COLUMNS, ROOM> {
    #[inline(always)]
    pub fn new(simd: S, room: &'a mut Room<COLUMNS, ROOM>) -> Self {
        Self { simd, room, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, fan: Fan<COLUMNS>) {
        for column in 1..COLUMNS {
            self.room.columns[column][self.len..self.len + WIDTH].fill(fan.first[column]);
        }
        let free = &mut self.room.columns[0][self.len..self.len + WIDTH];
        let Bits { low, high } = fan.lanes;
        let numbers = |byte: u8| u32x8::simd_from(self.simd, SET_BITS[usize::from(byte)]);
        (numbers(low) + fan.first[0]).store_slice(&mut free[..8]);
        (numbers(high) + fan.first[0] + 8).store_slice(&mut free[u32::from(low).count_ones() as usize..][..8]);
        self.len += fan.lanes.count();
    }

    /// Takes every entry through `stages` stages, and leaves the frontier empty unless `finish` breaks.
    ///
    /// `expand` gets how many stages are left after this one, and an entry. `finish` gets the columns of what comes
    /// out of the last stage, some at a time.
    #[inline(always)]
    pub fn drain(
        &mut self,
        stages: usize,
        mut expand: impl FnMut(usize, [u32; COLUMNS]) -> Fan<COLUMNS>,
        mut finish: impl FnMut([&mut [u32]; COLUMNS]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Each stage that was cut short, as its `left`, `next` and `end`.
        let (mut put_off, mut waiting) = ([[0_u16; 3]; 2 * MAX_HEIGHT], 0);
        let (mut left, mut next) = (stages, 0);
        loop {
            while left > 0 && next < self.len {
                // The `min` changes nothing, but spares the loops their bounds checks.
                let (start, end) = (next, self.len.min(ROOM));
                let mut share = ((ROOM - end - WIDTH * left) / 2) as isize;
                // All the tests come before any push. Where a push goes depends on the tests before it, and the
                // loads of the next test would wait to learn that.
                while next < end && share >= 0 {
                    let fan = expand(left - 1, self.entry(next));
                    self.room.columns.iter_mut().zip(fan.first).for_each(|(column, value)| column[next] = value);
                    (self.room.lanes[0][next], self.room.lanes[1][next]) = (fan.lanes.low, fan.lanes.high);
                    share -= fan.lanes.count() as isize;
                    next += 1;
                }
                for at in start..next {
                    let lanes = Bits { low: self.room.lanes[0][at], high: self.room.lanes[1][at] };
                    self.push(Fan { lanes, first: self.entry(at) });
                }
                if next < end {
                    put_off[waiting] = [left as u16, next as u16, end as u16];
                    waiting += 1;
                }
                (left, next) = (left - 1, end);
            }
            if next < self.len {
                finish(self.room.columns.each_mut().map(|column| &mut column[next..self.len]))?;
            }
            if waiting == 0 {
                self.len = 0;
                return ControlFlow::Continue(());
            }
            waiting -= 1;
            [left, next, self.len] = put_off[waiting].map(usize::from);
        }
    }

    #[inline(always)]
    fn entry(&self, at: usize) -> [u32; COLUMNS] {
        std::array::from_fn(|column| self.room.columns[column][at])
    }
}
