//! The event loop, over a working copy of some of the balls for one epoch.

mod predict;

use super::dynamics::Dynamics;
use super::grid::{CellAssignment, Grid, GridEntry, round_start_position};
use super::pair_filter::{CandidatePairs, PairFilter};
use super::plan::Epoch;
use super::queue::{CalendarQueue, EventSlice, KeyedEvent, PackedTarget, PredictedEvent, Target};
use super::strip::Strip;
use crate::memory::{keep_if, prefetch};
use crate::physics::model::{Body, Model, State};
use crate::physics::{Collisions, Event, EventKind};
use fearless_simd::{Level, Simd, dispatch};
use glam::DVec2;

/// The calendar queue has one time slice for every so many balls.
const BALLS_PER_SLICE: usize = 128;

/// How far ahead a loop over scattered balls prefetches.
const PREFETCH_DISTANCE: usize = 12;

/// Why [`Worker::run`] returned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StopReason {
    /// Every event up to the time asked for is done.
    #[default]
    Reached,
    /// The worker stopped early, for example at its limit of events. Its last event was at this time.
    Paused(f64),
    /// The last of the worker's active balls became idle or was pocketed at this time.
    AtRest(f64),
    /// At this time, the ball of this index in the world is in a burst long enough to be a jam.
    Burst(f64, usize),
}

/// Simulates one strip of the table, or all of it, on one thread. A slot is an index into its copy of the balls.
#[derive(Clone, Debug, Default)]
pub struct Worker<M: Model> {
    epoch: Epoch,
    strip: Strip,
    /// The balls' cells, in the world's order and sorted by slot.
    assignments: [Vec<CellAssignment>; 2],
    entries: Vec<GridEntry>,
    bodies: Vec<Body<M>>,
    grid: Grid,
    pair_filter: PairFilter,
    candidates: CandidatePairs,
    calendar: CalendarQueue,
    /// A buffer for the events that are moving from `calendar` to `current_slice`.
    incoming: Vec<PredictedEvent>,
    current_slice: EventSlice,
    max_entry_count: usize,
    // These three count only the balls that the worker owns, not those in its halo.
    active_count: usize,
    changed: Vec<(u32, u32)>,
    collisions: Collisions,
}

impl<M: Model> Worker<M> {
    /// Starts `epoch` on strip `index`: copies that strip's balls from `world`, and predicts their events. Returns the
    /// grid's occupancy, and stops early if that is above the epoch's maximum.
    pub fn begin_epoch(&mut self, dynamics: &Dynamics<M>, world: &[Body<M>], epoch: &Epoch, index: usize) -> f64 {
        self.epoch = *epoch;
        self.strip.reset(epoch, index, dynamics.table.size().y);
        let occupancy = self.assign_slots(dynamics, world);
        if occupancy > epoch.max_occupancy {
            return occupancy;
        }
        let count = self.entries.len();
        let headroom = 2 * count + 1024;
        self.calendar.reset(epoch.start, epoch.end, count / BALLS_PER_SLICE, 3 * headroom);
        self.current_slice.reset(2048);
        self.incoming.reserve(2048);
        self.candidates.reset(8 * predict::BATCH_SIZE);
        self.changed.clear();
        self.changed.reserve(2 * super::MAX_EVENTS_PER_STEP);
        (self.active_count, self.collisions) = (0, Collisions::default());
        self.bodies.clear();
        self.bodies.reserve(count);
        self.pair_filter.reset(epoch, count);
        for slot in 0..count {
            prefetch(world, self.entries[(slot + PREFETCH_DISTANCE).min(count - 1)].id as usize);
            let body = &world[self.entries[slot].id as usize];
            self.active_count += usize::from(self.owns(slot) & (body.state == State::Active));
            self.pair_filter.set(slot, body, &dynamics.model, epoch.start);
            self.bodies.push(*body);
        }
        match epoch.reach {
            Some(reach) => dispatch!(Level::new(), simd => self.predict_all(simd, dynamics, reach)),
            None => (0..count).for_each(|slot| self.predict_without_grid(dynamics, slot, slot + 1..count, epoch.start)),
        }
        self.max_entry_count = 2 * self.entry_count() + headroom;
        occupancy
    }

    /// Gives each ball a slot, sorted by cell if there is a grid, and returns the grid's occupancy.
    fn assign_slots(&mut self, dynamics: &Dynamics<M>, world: &[Body<M>]) -> f64 {
        let (y_range, size, now) = (self.strip.range_with_halo(), dynamics.table.size(), self.epoch.start);
        let in_play = world.iter().zip(0..).filter(|(body, _)| body.state != State::Pocketed);
        self.entries.clear();
        let Some(reach) = self.epoch.reach else {
            self.entries.extend(in_play.map(|(_, id)| GridEntry::without_grid(id)));
            return 0.0;
        };
        let height = y_range.end.min(size.y) - y_range.start.max(0.0);
        self.grid.reset(DVec2::new(size.x, height), reach, (world.len() as f64 * height / size.y) as usize);
        let starts = in_play.map(|(body, id)| (id, round_start_position(body.path(now).position)));
        let [unsorted, sorted] = &mut self.assignments;
        unsorted.clear();
        unsorted.extend(
            starts.filter(|(_, start)| y_range.contains(&start.y)).map(|(id, start)| self.grid.count_ball(id, start)),
        );
        let occupancy = self.grid.finish_counting();
        sorted.resize(unsorted.len(), CellAssignment::default());
        for assignment in unsorted {
            let slot = self.grid.take_slot(assignment);
            sorted[slot] = *assignment;
            self.strip.track_if_near_boundary(slot, assignment.start_y());
        }
        self.entries.extend(sorted.iter().map(|assignment| self.grid.entry(assignment)));
        occupancy
    }

    #[inline]
    fn owns(&self, slot: usize) -> bool {
        self.strip.owns(self.entries[slot].start_position().y)
    }

    fn entry_count(&self) -> usize {
        (self.calendar.entry_count() + self.current_slice.len()).max(self.grid.entry_count())
    }

    /// Whether so many stale predictions or outlier entries have built up that a new epoch should start.
    pub fn is_full(&self) -> bool {
        self.entry_count() > self.max_entry_count
    }

    /// Whether a ball near a strip boundary was too fast or too large for the margin.
    pub fn has_exceeded_margin(&self) -> bool {
        self.strip.margin_exceeded
    }

    /// Whether this worker and the one `below` have the same bits for the balls near their common boundary.
    pub fn agrees_with(&self, below: &Self) -> bool {
        let (ours, theirs) = (&self.strip.boundary_slots[1], &below.strip.boundary_slots[0]);
        ours.iter().map(|&slot| &self.bodies[slot as usize]).eq(theirs.iter().map(|&slot| &below.bodies[slot as usize]))
    }

    /// Processes at most `max_events` events, up to `until`. Logged times and speeds are by the model's clock.
    pub fn run(
        &mut self,
        dynamics: &Dynamics<M>,
        until: f64,
        max_events: usize,
        log: Option<&mut Vec<Event>>,
    ) -> StopReason {
        dispatch!(Level::new(), simd => self.run_with(simd, dynamics, until, max_events, log))
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        dynamics: &Dynamics<M>,
        until: f64,
        max_events: usize,
        mut log: Option<&mut Vec<Event>>,
    ) -> StopReason {
        let mut now = 0.0;
        for _ in 0..max_events {
            let Some(event) = self.next_event(until) else { return StopReason::Reached };
            now = event.time;
            let (slot, target) = (event.slot as usize, event.target.unpack());
            let kind = self.apply_event(dynamics, slot, target, now);
            if let (Some(log), Some(kind)) = (&mut log, kind) {
                log.push(Event {
                    time: now,
                    ball: self.entries[slot].id as usize,
                    position: self.bodies[slot].position,
                    kind,
                });
            }
            self.predict(simd, dynamics, slot, target.ball(), now);
            if self.active_count == 0 {
                return StopReason::AtRest(now);
            }
            let may_be_jammed = |slot: usize| self.bodies[slot].burst.impacts() >= dynamics.burst_limit;
            if may_be_jammed(slot) || target.ball().is_some_and(may_be_jammed) {
                return StopReason::Burst(now, self.entries[slot].id as usize);
            }
            if self.is_full() || self.strip.margin_exceeded {
                break;
            }
        }
        StopReason::Paused(now)
    }

    /// Pops the first event up to `until` that is not stale.
    #[inline(always)]
    fn next_event(&mut self, until: f64) -> Option<PredictedEvent> {
        loop {
            if let Some(event) = self.current_slice.pop(until) {
                if is_current(&self.bodies, &event) {
                    self.prefetch_neighbours();
                    return Some(event);
                }
            } else if self.current_slice.len() == 0 && self.calendar.take_slice(until, &mut self.incoming) {
                self.begin_slice();
            } else {
                return None;
            }
        }
    }

    fn begin_slice(&mut self) {
        for event in &self.incoming {
            for slot in [event.slot as usize, event.target.unpack().ball().unwrap_or(event.slot as usize)] {
                prefetch(&self.bodies, slot);
                prefetch(&self.entries, slot);
            }
        }
        keep_if(&mut self.incoming, |event| is_current(&self.bodies, event));
        self.current_slice.fill(self.incoming.drain(..).map(|event| with_sort_key(&self.entries, event)));
    }

    /// Prefetches the neighbours that an upcoming event will search. Its two balls have mostly the same neighbours.
    #[inline(always)]
    fn prefetch_neighbours(&self) {
        if let Some(event) = self.current_slice.peek_ahead(1).filter(|_| self.epoch.reach.is_some()) {
            let entry = &self.entries[event.slot as usize];
            let other = &self.entries[event.target.unpack().ball().unwrap_or(event.slot as usize)];
            // The second ball adds one more row if it is a row above or below the first.
            let outer_row = if other.row(0).start < entry.row(0).start { 0 } else { 2 };
            for row in [entry.row(0), entry.row(1), entry.row(2), other.row(outer_row)] {
                self.pair_filter.prefetch(row.start);
            }
            self.grid.prefetch(entry.start_position());
            self.grid.prefetch(other.start_position());
        }
    }

    /// Writes the changed bodies back to `world`, and adds the new impacts to `collisions`.
    pub fn commit(&mut self, world: &mut [Body<M>], collisions: &mut Collisions) {
        for (index, &(slot, id)) in self.changed.iter().enumerate() {
            if let Some(&(slot, id)) = self.changed.get(index + PREFETCH_DISTANCE) {
                prefetch(&self.bodies, slot as usize);
                prefetch(world, id as usize);
            }
            world[id as usize] = self.bodies[slot as usize];
        }
        self.changed.clear();
        collisions.balls += std::mem::take(&mut self.collisions.balls);
        collisions.cushions += std::mem::take(&mut self.collisions.cushions);
    }

    /// Applies an event, and returns its kind if it should be logged.
    #[inline(always)]
    fn apply_event(&mut self, dynamics: &Dynamics<M>, slot: usize, target: Target, now: f64) -> Option<EventKind> {
        let (old_state, owned) = (self.bodies[slot].state, self.owns(slot));
        let kind = match target {
            Target::Ball(other) => {
                let other_old_state = self.bodies[other].state;
                let [a, b] = self.bodies.get_disjoint_mut([slot, other]).expect("no ball is due to meet itself");
                let speed = dynamics.collide(a, b, now);
                self.record_change(other, other_old_state);
                self.collisions.balls += u64::from(owned);
                Some(EventKind::Ball { other: self.entries[other].id as usize, speed })
            }
            Target::Fixture(fixture) => {
                let kind = dynamics.collide_with_fixture(&mut self.bodies[slot], fixture, now);
                self.collisions.cushions += u64::from(owned && matches!(kind, EventKind::Cushion { .. }));
                Some(kind)
            }
            Target::Transition => dynamics.model.transition(&mut self.bodies[slot], now),
            Target::LookAhead => return None,
        };
        self.record_change(slot, old_state);
        kind
    }

    #[inline(always)]
    fn record_change(&mut self, slot: usize, old_state: State) {
        if self.owns(slot) {
            self.active_count += usize::from(self.bodies[slot].state == State::Active);
            self.active_count -= usize::from(old_state == State::Active);
            self.changed.push((slot as u32, self.entries[slot].id));
        }
    }
}

/// The sum of the versions of an event's bodies, which changes whenever either body does.
#[inline(always)]
fn version_sum<M: Model>(bodies: &[Body<M>], slot: usize, target: PackedTarget) -> u32 {
    bodies[slot].version.wrapping_add(bodies[target.unpack().ball().unwrap_or(slot)].version)
}

/// Whether a prediction still holds: neither of its bodies has changed since it was made.
#[inline(always)]
fn is_current<M: Model>(bodies: &[Body<M>], event: &PredictedEvent) -> bool {
    event.version_sum == version_sum(bodies, event.slot as usize, event.target)
}

/// Gives an event its sort key. Of two balls, the one with the lower world index becomes the event's `slot`.
#[inline(always)]
fn with_sort_key(entries: &[GridEntry], event: PredictedEvent) -> KeyedEvent {
    let id = entries[event.slot as usize].id;
    let Some(other) = event.target.unpack().ball() else { return KeyedEvent::new(event, id, event.target) };
    let (other_id, swapped) = (
        entries[other].id,
        PredictedEvent { slot: other as u32, target: PackedTarget::ball(event.slot as usize), ..event },
    );
    KeyedEvent::new(
        std::hint::select_unpredictable(id < other_id, event, swapped),
        id.min(other_id),
        PackedTarget::ball(id.max(other_id) as usize),
    )
}
