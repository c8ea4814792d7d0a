//! The events that are due in one window, soonest first.

use std::{cmp::Reverse, collections::BinaryHeap, mem::replace};

/// What a ball is due to meet, packed so that ties go first to balls, then to fixtures, each by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target(u32);

/// A [`Target`], unpacked.
#[derive(Clone, Copy)]
pub enum Meeting {
    Ball(usize),
    Fixture(usize),
    /// The ball's motion changes by itself.
    Change,
    /// The ball has come to the end of the stretch that was searched for it.
    LookAhead,
}

impl Meeting {
    #[inline]
    pub fn ball(self) -> Option<usize> {
        if let Self::Ball(index) = self { Some(index) } else { None }
    }
}

impl Target {
    const FIRST_FIXTURE: u32 = 1 << 31;
    pub const CHANGE: Self = Self(u32::MAX - 1);
    pub const LOOK_AHEAD: Self = Self(u32::MAX);

    pub fn ball(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn fixture(index: usize) -> Self {
        Self(Self::FIRST_FIXTURE + index as u32)
    }

    #[inline]
    pub fn unpack(self) -> Meeting {
        match self {
            Self::CHANGE => Meeting::Change,
            Self::LOOK_AHEAD => Meeting::LookAhead,
            Self(index @ ..Self::FIRST_FIXTURE) => Meeting::Ball(index as usize),
            Self(code) => Meeting::Fixture((code - Self::FIRST_FIXTURE) as usize),
        }
    }
}

/// A predicted event. It orders by time, then by the balls' indices in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    /// The bits of a time that is never negative order as the time does.
    time: u64,
    tie: u64,
    pub slot: u32,
    /// With a ball named by its slot.
    pub target: Target,
    /// The sum of the bodies' stamps when it was predicted.
    pub stamps: u32,
}

impl Due {
    /// The event for the body in `slot`. `tie` is that ball and the target as the world numbers them.
    #[inline]
    pub fn new(time: f64, tie: (u32, Target), slot: usize, target: Target, stamps: u32) -> Self {
        let tie = u64::from(tie.0) << 32 | u64::from(tie.1.0);
        Self { time: time.abs().to_bits(), tie, slot: slot as u32, target, stamps }
    }

    #[inline]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }
}

const END: u32 = u32::MAX;

/// A calendar: events wait unsorted in the list of their slice of time, and only the current slice is in a heap.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    start: f64,
    slices_per_time: f64,
    /// The slices before this one have gone to the heap.
    next_slice: usize,
    heads: Vec<u32>,
    /// An event and the next entry of its list. Spent entries form a list of their own, from `spare`.
    waiting: Vec<(Due, u32)>,
    spare: u32,
    soon: BinaryHeap<Reverse<Due>>,
}

impl Queue {
    /// Empties it for events from `start` to `end`, with room for `capacity`.
    pub fn reset(&mut self, start: f64, end: f64, slices: usize, capacity: usize) {
        (self.start, self.slices_per_time, self.next_slice) = (start, slices as f64 / (end - start), 0);
        self.heads.clear();
        self.heads.resize(slices + 1, END);
        self.waiting.clear();
        self.spare = END;
        self.waiting.reserve(capacity);
        self.soon.clear();
        self.soon.reserve(capacity.min(1 << 12));
    }

    /// How many events it has taken memory for.
    pub fn load(&self) -> usize {
        self.waiting.len() + self.soon.len()
    }

    #[inline]
    fn slice(&self, time: f64) -> usize {
        (((time - self.start) * self.slices_per_time) as u32 as usize).min(self.heads.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, due: Due) {
        let slice = self.slice(due.time());
        if slice < self.next_slice {
            self.soon.push(Reverse(due));
        } else if let Some(entry) = self.waiting.get_mut(self.spare as usize) {
            let next = replace(&mut self.heads[slice], self.spare);
            self.spare = replace(entry, (due, next)).1;
        } else {
            let next = replace(&mut self.heads[slice], self.waiting.len() as u32);
            self.waiting.push((due, next));
        }
    }

    /// Takes the first event that is due by `until` and still `holds`.
    #[inline]
    pub fn pop(&mut self, until: f64, holds: impl Fn(&Due) -> bool) -> Option<Due> {
        loop {
            match self.soon.peek() {
                Some(&Reverse(due)) if due.time() <= until => {
                    self.soon.pop();
                    if holds(&due) {
                        return Some(due);
                    }
                }
                None if self.next_slice <= self.slice(until) => {
                    // Checking a whole slice here also fetches its bodies from memory, many at a time.
                    let mut link = self.heads[self.next_slice];
                    while let Some((due, next)) = self.waiting.get_mut(link as usize) {
                        if holds(due) {
                            self.soon.push(Reverse(*due));
                        }
                        link = replace(next, replace(&mut self.spare, link));
                    }
                    self.next_slice += 1;
                }
                _ => return None,
            }
        }
    }
}
