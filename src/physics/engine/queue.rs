//! The events that are due in one window, soonest first.

use crate::memory::refill;
use std::{cmp::Ordering, collections::BinaryHeap};

/// What a ball is due to meet, packed so that ties go first to balls, then to fixtures, each by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// A predicted event.
#[derive(Clone, Copy, Debug, Default)]
pub struct Due {
    pub time: f64,
    pub slot: u32,
    /// With a ball named by its slot.
    pub target: Target,
    /// The sum of the bodies' stamps when it was predicted.
    pub stamps: u32,
}

/// An event and its place in the order: by time, then by the ball and the target as the world numbers them.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    rank: u128,
    slot: u32,
    target: Target,
    stamps: u32,
}

impl Ranked {
    #[inline]
    pub fn new(Due { time, slot, target, stamps }: Due, id: u32, target_by_id: Target) -> Self {
        // The bits of a time that is never negative order as the time does.
        let rank = u128::from(time.abs().to_bits()) << 64 | u128::from(id) << 32 | u128::from(target_by_id.0);
        Self { rank, slot, target, stamps }
    }

    #[inline]
    fn due(&self) -> Due {
        Due {
            time: f64::from_bits((self.rank >> 64) as u64),
            slot: self.slot,
            target: self.target,
            stamps: self.stamps,
        }
    }
}

/// How many events are stored side by side.
const CHUNK: usize = 16;

/// Events that are not due yet, unsorted, in a list of chunks for each slice of time.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    start: f64,
    slices_per_time: f64,
    /// The slices before this one have been taken.
    next_slice: usize,
    /// For each slice, one past the place of its last event, or 0 if it has none.
    ends: Vec<u32>,
    /// The first chunk is never used, so that place 0 means none.
    events: Vec<Due>,
    /// For each chunk, the end of the full chunk before it in its slice.
    earlier: Vec<u32>,
    spare_chunks: Vec<u32>,
}

impl Calendar {
    /// Empties it for events from `start` to `end`, with room for `capacity`.
    pub fn reset(&mut self, start: f64, end: f64, slices: usize, capacity: usize) {
        (self.start, self.slices_per_time, self.next_slice) = (start, slices as f64 / (end - start), 0);
        refill(&mut self.ends, slices + 1, 0, 0);
        refill(&mut self.events, CHUNK, Due::default(), capacity);
        refill(&mut self.earlier, 1, 0, capacity / CHUNK);
        refill(&mut self.spare_chunks, 0, 0, capacity / CHUNK);
    }

    /// How many events it has taken memory for.
    pub fn load(&self) -> usize {
        self.events.len()
    }

    #[inline]
    fn slice(&self, time: f64) -> usize {
        (((time - self.start) * self.slices_per_time) as u32 as usize).min(self.ends.len() - 1)
    }

    /// Files `due`, unless its slice has been taken already. Returns whether it did.
    #[inline]
    pub fn file(&mut self, due: Due) -> bool {
        let slice = self.slice(due.time);
        if slice < self.next_slice {
            return false;
        }
        let end = self.ends[slice] as usize;
        let place = if end.is_multiple_of(CHUNK) { self.new_chunk(end) } else { end };
        (self.events[place], self.ends[slice]) = (due, place as u32 + 1);
        true
    }

    fn new_chunk(&mut self, after: usize) -> usize {
        let chunk = self.spare_chunks.pop().map_or(self.earlier.len(), |chunk| chunk as usize);
        if chunk == self.earlier.len() {
            self.earlier.push(0);
            self.events.extend([Due::default(); CHUNK]);
        }
        self.earlier[chunk] = after as u32;
        chunk * CHUNK
    }

    /// Moves the events of the next slice to `taken`, unless that slice starts after `until`. Returns whether it did.
    pub fn take_slice(&mut self, until: f64, taken: &mut Vec<Due>) -> bool {
        if self.next_slice > self.slice(until) {
            return false;
        }
        let mut end = self.ends[self.next_slice] as usize;
        while end > 0 {
            let chunk = (end - 1) / CHUNK;
            taken.extend_from_slice(&self.events[chunk * CHUNK..end]);
            self.spare_chunks.push(chunk as u32);
            end = self.earlier[chunk] as usize;
        }
        self.next_slice += 1;
        true
    }
}

/// The events of the current slice, in order: those it began with, sorted, and a heap of those that have come since.
#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// The soonest is last.
    sorted: Vec<Ranked>,
    late: BinaryHeap<Ranked>,
}

impl Agenda {
    /// Empties it, with room for `capacity`.
    pub fn reset(&mut self, capacity: usize) {
        self.sorted.clear();
        self.sorted.reserve(capacity);
        self.late.clear();
        self.late.reserve(capacity);
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.late.len()
    }

    /// Begins a slice.
    pub fn fill(&mut self, events: impl Iterator<Item = Ranked>) {
        self.sorted.extend(events);
        self.sorted.sort_unstable();
    }

    pub fn add(&mut self, event: Ranked) {
        self.late.push(event);
    }

    /// The event that is `places` after the next, as far as was known when the slice began.
    #[inline]
    pub fn coming(&self, places: usize) -> Option<Due> {
        self.sorted.get(self.sorted.len().wrapping_sub(places + 1)).map(Ranked::due)
    }

    /// Takes the first event, if it is due by `until`.
    #[inline]
    pub fn pop(&mut self, until: f64) -> Option<Due> {
        let (sorted, late) = (self.sorted.last(), self.late.peek());
        let is_late = late > sorted;
        (if is_late { late } else { sorted }).filter(|event| event.due().time <= until)?;
        (if is_late { self.late.pop() } else { self.sorted.pop() }).as_ref().map(Ranked::due)
    }
}

/// Sooner is greater.
impl Ord for Ranked {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank.cmp(&self.rank)
    }
}

impl PartialOrd for Ranked {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Ranked {}
