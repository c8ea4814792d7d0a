//! The priority queue of one epoch's predicted events: a calendar queue, of which only the current slice is sorted.

use crate::memory::refill;
use std::{cmp::Ordering, collections::BinaryHeap};

/// A [`Target`] packed into 32 bits, so that ties go first to balls, then to fixtures, each by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedTarget(u32);

/// What a ball's event is with: another ball, a fixture, or nothing but the ball itself.
#[derive(Clone, Copy)]
pub enum Target {
    Ball(usize),
    Fixture(usize),
    /// The ball's motion changes phase, as from sliding to rolling.
    Transition,
    /// An outlier has reached the end of the part of its path that was searched, and must search the next.
    LookAhead,
}

impl Target {
    #[inline]
    pub fn ball(self) -> Option<usize> {
        if let Self::Ball(index) = self { Some(index) } else { None }
    }
}

impl PackedTarget {
    const FIRST_FIXTURE: u32 = 1 << 31;
    pub const TRANSITION: Self = Self(u32::MAX - 1);
    pub const LOOK_AHEAD: Self = Self(u32::MAX);

    pub fn ball(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn fixture(index: usize) -> Self {
        Self(Self::FIRST_FIXTURE + index as u32)
    }

    #[inline]
    pub fn unpack(self) -> Target {
        match self {
            Self::TRANSITION => Target::Transition,
            Self::LOOK_AHEAD => Target::LookAhead,
            Self(index @ ..Self::FIRST_FIXTURE) => Target::Ball(index as usize),
            Self(code) => Target::Fixture((code - Self::FIRST_FIXTURE) as usize),
        }
    }
}

/// An event in the queue. It is stale once either of its bodies has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct PredictedEvent {
    pub time: f64,
    pub slot: u32,
    /// A ball target is a slot, not a world index.
    pub target: PackedTarget,
    /// The sum of the bodies' versions when the event was predicted.
    pub version_sum: u32,
}

/// An event with its sort key: the time, then the ball's world index, then the target by world index.
#[derive(Clone, Copy, Debug)]
pub struct KeyedEvent {
    key: u128,
    slot: u32,
    target: PackedTarget,
    version_sum: u32,
}

impl KeyedEvent {
    #[inline]
    pub fn new(
        PredictedEvent { time, slot, target, version_sum }: PredictedEvent,
        id: u32,
        target_by_id: PackedTarget,
    ) -> Self {
        // The bits of non-negative floats sort in the same order as their values.
        let key = u128::from(time.abs().to_bits()) << 64 | u128::from(id) << 32 | u128::from(target_by_id.0);
        Self { key, slot, target, version_sum }
    }

    #[inline]
    fn unpack(&self) -> PredictedEvent {
        PredictedEvent {
            time: f64::from_bits((self.key >> 64) as u64),
            slot: self.slot,
            target: self.target,
            version_sum: self.version_sum,
        }
    }
}

/// How many events are stored contiguously.
const CHUNK_SIZE: usize = 16;

/// Future events, unsorted, in a linked list of chunks for each slice of time.
#[derive(Clone, Debug, Default)]
pub struct CalendarQueue {
    start: f64,
    slices_per_time: f64,
    /// The slices before this one have been taken.
    next_slice: usize,
    /// For each slice, one past the index of its last event, or 0 if it has none.
    ends: Vec<u32>,
    /// The first chunk is never used, so that index 0 means none.
    events: Vec<PredictedEvent>,
    /// For each chunk, the end of the full chunk before it in its slice.
    previous_ends: Vec<u32>,
    free_chunks: Vec<u32>,
}

impl CalendarQueue {
    /// Clears the queue for events from `start` to `end`, and reserves `capacity`.
    pub fn reset(&mut self, start: f64, end: f64, slices: usize, capacity: usize) {
        (self.start, self.slices_per_time, self.next_slice) = (start, slices as f64 / (end - start), 0);
        refill(&mut self.ends, slices + 1, 0, 0);
        refill(&mut self.events, CHUNK_SIZE, PredictedEvent::default(), capacity);
        refill(&mut self.previous_ends, 1, 0, capacity / CHUNK_SIZE);
        refill(&mut self.free_chunks, 0, 0, capacity / CHUNK_SIZE);
    }

    /// How many events the chunks in use or free can hold.
    pub fn entry_count(&self) -> usize {
        self.events.len()
    }

    #[inline]
    fn slice(&self, time: f64) -> usize {
        (((time - self.start) * self.slices_per_time) as u32 as usize).min(self.ends.len() - 1)
    }

    /// Inserts `event`, unless its slice has been taken already. Returns whether it did.
    #[inline]
    pub fn try_insert(&mut self, event: PredictedEvent) -> bool {
        let slice = self.slice(event.time);
        if slice < self.next_slice {
            return false;
        }
        let end = self.ends[slice] as usize;
        let index = if end.is_multiple_of(CHUNK_SIZE) { self.new_chunk(end) } else { end };
        (self.events[index], self.ends[slice]) = (event, index as u32 + 1);
        true
    }

    fn new_chunk(&mut self, after: usize) -> usize {
        let chunk = self.free_chunks.pop().map_or(self.previous_ends.len(), |chunk| chunk as usize);
        if chunk == self.previous_ends.len() {
            self.previous_ends.push(0);
            self.events.extend([PredictedEvent::default(); CHUNK_SIZE]);
        }
        self.previous_ends[chunk] = after as u32;
        chunk * CHUNK_SIZE
    }

    /// Moves the events of the next slice to `out`, unless that slice starts after `until`. Returns whether it did.
    pub fn take_slice(&mut self, until: f64, out: &mut Vec<PredictedEvent>) -> bool {
        if self.next_slice > self.slice(until) {
            return false;
        }
        let mut end = self.ends[self.next_slice] as usize;
        while end > 0 {
            let chunk = (end - 1) / CHUNK_SIZE;
            out.extend_from_slice(&self.events[chunk * CHUNK_SIZE..end]);
            self.free_chunks.push(chunk as u32);
            end = self.previous_ends[chunk] as usize;
        }
        self.next_slice += 1;
        true
    }
}

/// The events of the current slice, in order: a sorted list of those it began with, and a heap of those inserted since.
#[derive(Clone, Debug, Default)]
pub struct EventSlice {
    /// The soonest is last.
    sorted: Vec<KeyedEvent>,
    inserted: BinaryHeap<KeyedEvent>,
}

impl EventSlice {
    /// Clears the slice, and reserves `capacity`.
    pub fn reset(&mut self, capacity: usize) {
        self.sorted.clear();
        self.sorted.reserve(capacity);
        self.inserted.clear();
        self.inserted.reserve(capacity);
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.inserted.len()
    }

    /// Begins a slice.
    pub fn fill(&mut self, events: impl Iterator<Item = KeyedEvent>) {
        self.sorted.extend(events);
        self.sorted.sort_unstable();
    }

    pub fn add(&mut self, event: KeyedEvent) {
        self.inserted.push(event);
    }

    /// The event that is `offset` after the next, ignoring those inserted since the slice began.
    #[inline]
    pub fn peek_ahead(&self, offset: usize) -> Option<PredictedEvent> {
        self.sorted.get(self.sorted.len().wrapping_sub(offset + 1)).map(KeyedEvent::unpack)
    }

    /// Pops the first event, if it happens by `until`.
    #[inline]
    pub fn pop(&mut self, until: f64) -> Option<PredictedEvent> {
        let (sorted, inserted) = (self.sorted.last(), self.inserted.peek());
        let from_heap = inserted > sorted;
        (if from_heap { inserted } else { sorted }).filter(|event| event.unpack().time <= until)?;
        (if from_heap { self.inserted.pop() } else { self.sorted.pop() }).as_ref().map(KeyedEvent::unpack)
    }
}

/// Reversed, so that the max-heap gives the soonest event first.
impl Ord for KeyedEvent {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl PartialOrd for KeyedEvent {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for KeyedEvent {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for KeyedEvent {}
