//! The event loop, over a working copy of some of the balls for one window.

use super::grid::{Grid, Seat};
use super::plan::Window;
use super::queue::{Due, Meeting, Queue, Target};
use super::rules::Rules;
use super::seam::Strip;
use super::sieve::{Caught, Sieve};
use crate::geom::Rect;
use crate::physics::model::{Body, Model, State};
use crate::physics::{Collisions, Event, EventKind};
use fearless_simd::{Level, Simd, dispatch};
use glam::DVec2;

/// A stray looks ahead this many reaches at a time.
const LOOK_AHEAD: f64 = 4.0;

/// How many balls are sifted before their catch is looked at, as a window opens.
const BATCH: usize = 256;

/// Why [`Band::run`] returned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Halt {
    /// Every event up to the time asked for is done.
    #[default]
    Reached,
    /// It has done as many events as it may, the last at this time.
    Paused(f64),
    /// None of its balls has been lively since this time.
    Calm(f64),
}

#[derive(Clone, Debug, Default)]
pub struct Band<M: Model> {
    window: Window,
    strip: Strip,
    /// The seats in the world's order, until they are sorted into slots.
    arrivals: Vec<Seat>,
    seats: Vec<Seat>,
    bodies: Vec<Body<M>>,
    grid: Grid,
    sieve: Sieve,
    caught: Caught,
    queue: Queue,
    most_load: usize,
    // These three count only the balls that it owns.
    lively: usize,
    changed: Vec<u32>,
    collisions: Collisions,
}

impl<M: Model> Band<M> {
    /// Becomes band `index` of `window`: takes its balls from `world`, and predicts their events. Returns the crowding
    /// of its grid, and gives up at once if that is more than the window allows.
    pub fn open(&mut self, rules: &Rules<M>, world: &[Body<M>], window: &Window, index: usize) -> f64 {
        self.window = *window;
        self.strip.reset(window, index, rules.table.size().y);
        let crowding = self.seat(rules, world);
        if crowding > window.most_crowding {
            return crowding;
        }
        let count = self.seats.len();
        let room = 2 * count + 1024;
        self.queue.reset(window.start, window.end, count / 32, 2 * room);
        self.changed.clear();
        self.changed.reserve(2 * super::EVENTS_PER_STEP);
        (self.lively, self.collisions) = (0, Collisions::default());
        self.bodies.clear();
        self.bodies.extend(self.seats.iter().map(|seat| world[seat.id as usize]));
        self.lively = (0..count).filter(|&slot| self.owns(slot) & (self.bodies[slot].state == State::Lively)).count();
        match window.reach {
            Some(reach) => dispatch!(Level::new(), simd => self.predict_all(simd, rules, reach)),
            None => (0..count).for_each(|slot| self.predict_among(rules, slot, slot + 1..count, window.start)),
        }
        self.most_load = 2 * self.load() + room;
        crowding
    }

    /// Gives each of its balls a seat, sorted by cell if there is a grid, and returns the crowding.
    fn seat(&mut self, rules: &Rules<M>, world: &[Body<M>]) -> f64 {
        let (span, size, now) = (self.strip.span(), rules.table.size(), self.window.start);
        let in_play = world.iter().zip(0..).filter(|(body, _)| body.state != State::Pocketed);
        let seats = in_play.map(|(body, id)| Seat { home: body.path(now).position, id, cell: 0 });
        let Some(reach) = self.window.reach else {
            self.seats.clear();
            self.seats.extend(seats);
            return 0.0;
        };
        let height = span.end.min(size.y) - span.start.max(0.0);
        self.grid.reset(DVec2::new(size.x, height), reach, (world.len() as f64 * height / size.y) as usize);
        self.arrivals.clear();
        let seats = seats.filter(|seat| span.contains(&seat.home.y));
        self.arrivals.extend(seats.map(|seat| Seat { cell: self.grid.admit(seat.home), ..seat }));
        let crowding = self.grid.close();
        self.seats.resize(self.arrivals.len(), Seat::default());
        for seat in &self.arrivals {
            let slot = self.grid.take_slot(seat.cell);
            self.seats[slot] = *seat;
            self.strip.watch(slot, seat.home.y);
        }
        crowding
    }

    #[inline]
    fn owns(&self, slot: usize) -> bool {
        self.strip.owns(self.seats[slot].home.y)
    }

    fn load(&self) -> usize {
        self.queue.load().max(self.grid.load())
    }

    /// Whether stale predictions or strays have piled up, so that it is time for a new window.
    pub fn is_full(&self) -> bool {
        self.load() > self.most_load
    }

    /// Whether a ball has come too fast or too large to one of its seams.
    pub fn is_breached(&self) -> bool {
        self.strip.breached
    }

    /// Whether it has the same bits as the band `below` for the balls near their seam.
    pub fn agrees_with(&self, below: &Self) -> bool {
        let (ours, theirs) = (&self.strip.watched[1], &below.strip.watched[0]);
        ours.iter().map(|&slot| &self.bodies[slot as usize]).eq(theirs.iter().map(|&slot| &below.bodies[slot as usize]))
    }

    /// Does the events up to `until`, but no more than `allowed`. Logged times and speeds are by the model's clock.
    pub fn run(&mut self, rules: &Rules<M>, until: f64, allowed: usize, log: Option<&mut Vec<Event>>) -> Halt {
        dispatch!(Level::new(), simd => self.run_with(simd, rules, until, allowed, log))
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules<M>,
        until: f64,
        allowed: usize,
        mut log: Option<&mut Vec<Event>>,
    ) -> Halt {
        let mut now = 0.0;
        for _ in 0..allowed {
            let Some(due) =
                self.queue.pop(until, |due| due.stamps == stamps(&self.bodies, due.slot as usize, due.target))
            else {
                return Halt::Reached;
            };
            now = due.time();
            let (slot, meeting) = (due.slot as usize, due.target.unpack());
            let kind = self.fire(rules, slot, meeting, now);
            if let (Some(log), Some(kind)) = (&mut log, kind) {
                log.push(Event {
                    time: now,
                    ball: self.seats[slot].id as usize,
                    position: self.bodies[slot].position,
                    kind,
                });
            }
            self.predict(simd, rules, slot, meeting.ball(), now);
            if self.lively == 0 {
                return Halt::Calm(now);
            }
            if self.is_full() || self.strip.breached {
                break;
            }
        }
        Halt::Paused(now)
    }

    /// Writes what has changed back to `world`, and adds to its count of `collisions`.
    pub fn commit(&mut self, world: &mut [Body<M>], collisions: &mut Collisions) {
        for slot in self.changed.drain(..) {
            world[self.seats[slot as usize].id as usize] = self.bodies[slot as usize];
        }
        collisions.balls += std::mem::take(&mut self.collisions.balls);
        collisions.cushions += std::mem::take(&mut self.collisions.cushions);
    }

    /// Makes an event happen, and names it if it is worth logging.
    #[inline(always)]
    fn fire(&mut self, rules: &Rules<M>, slot: usize, meeting: Meeting, now: f64) -> Option<EventKind> {
        let (was, owned) = (self.bodies[slot].state, self.owns(slot));
        let kind = match meeting {
            Meeting::Ball(other) => {
                let other_was = self.bodies[other].state;
                let [a, b] = self.bodies.get_disjoint_mut([slot, other]).expect("no ball is due to meet itself");
                let speed = rules.collide(a, b, now);
                self.note_change(other, other_was);
                self.collisions.balls += u64::from(owned);
                Some(EventKind::Ball { other: self.seats[other].id as usize, speed })
            }
            Meeting::Fixture(fixture) => {
                let kind = rules.meet_fixture(&mut self.bodies[slot], fixture, now);
                self.collisions.cushions += u64::from(owned && matches!(kind, EventKind::Cushion { .. }));
                Some(kind)
            }
            Meeting::Change => rules.model.change(&mut self.bodies[slot], now),
            Meeting::LookAhead => return None,
        };
        self.note_change(slot, was);
        kind
    }

    #[inline(always)]
    fn note_change(&mut self, slot: usize, was: State) {
        if self.owns(slot) {
            self.lively += usize::from(self.bodies[slot].state == State::Lively);
            self.lively -= usize::from(was == State::Lively);
            self.changed.push(slot as u32);
        }
    }

    /// Predicts every ball's events as the window opens.
    #[inline(always)]
    fn predict_all<S: Simd>(&mut self, simd: S, rules: &Rules<M>, reach: f64) {
        let (count, now) = (self.seats.len(), self.window.start);
        self.sieve.reset(&self.window, reach, count);
        for slot in 0..count {
            self.trace(rules, slot, now);
        }
        for first in (0..count).step_by(BATCH) {
            let batch = first..count.min(first + BATCH);
            for slot in batch.clone() {
                if let Some(area) = self.predict_alone(rules, slot, reach, now) {
                    self.search_as_stray(simd, rules, slot, &area, reach, now);
                }
            }
            for slot in batch {
                let (probe, cell) = (self.sieve.probe(simd, slot, now), self.seats[slot].cell);
                probe.sift(self.grid.after(slot, cell), &mut self.caught);
                probe.sift(self.grid.beside(cell, 1), &mut self.caught);
            }
            self.predict_caught(rules);
        }
    }

    /// Predicts the next events of the ball in `slot`, and of the `other` that it has just met, if any.
    #[inline(always)]
    fn predict<S: Simd>(&mut self, simd: S, rules: &Rules<M>, slot: usize, other: Option<usize>, now: f64) {
        if self.bodies[slot].state == State::Pocketed {
            return;
        }
        let slots = &[slot, other.unwrap_or(slot)][..1 + usize::from(other.is_some())];
        let Some(reach) = self.window.reach else {
            return slots.iter().for_each(|&slot| self.predict_among(rules, slot, 0..self.seats.len(), now));
        };
        for &slot in slots {
            self.trace(rules, slot, now);
        }
        for &slot in slots {
            if let Some(area) = self.predict_alone(rules, slot, reach, now) {
                self.search_as_stray(simd, rules, slot, &area, reach, now);
                continue;
            }
            let (probe, cell) = (self.sieve.probe(simd, slot, now), self.seats[slot].cell);
            for rows_down in [-1, 0, 1] {
                probe.sift(self.grid.beside(cell, rows_down), &mut self.caught);
            }
            for stray in self.grid.strays_at(cell) {
                self.caught.add(slot, stray);
            }
        }
        self.predict_caught(rules);
    }

    /// Tells the sieve how the ball in `slot` moves from `now`.
    #[inline(always)]
    fn trace(&mut self, rules: &Rules<M>, slot: usize, now: f64) {
        let (body, end) = (&self.bodies[slot], self.window.end);
        let path = body.path(now);
        let bend = || 0.5 * path.acceleration.length() * (body.next_change(&rules.model).min(end) - now).powi(2);
        self.sieve.set(slot, &path, body.radius, now, if M::CURVES { bend() } else { 0.0 });
    }

    /// Queues what a ball is next due to do by itself. Returns when that is, or else the window's end.
    #[inline(always)]
    fn predict_own(&mut self, rules: &Rules<M>, slot: usize, now: f64) -> f64 {
        let (body, end) = (&self.bodies[slot], self.window.end);
        let change = body.next_change(&rules.model);
        let (time, target) = match rules.next_fixture(body, now, change.min(end)) {
            Some((time, fixture)) => (time, Target::fixture(fixture)),
            None if change <= end => (change, Target::CHANGE),
            None => return end,
        };
        self.queue_own(slot, target, time);
        time
    }

    fn queue_own(&mut self, slot: usize, target: Target, time: f64) {
        self.queue.push(Due::new(time, (self.seats[slot].id, target), slot, target, self.bodies[slot].stamp));
    }

    /// Queues what a ball is next due to do by itself. If it strays before then, returns the first stretch it sweeps.
    #[inline(always)]
    fn predict_alone(&mut self, rules: &Rules<M>, slot: usize, reach: f64, now: f64) -> Option<Rect> {
        let horizon = self.predict_own(rules, slot, now);
        let (path, radius, home) =
            (self.bodies[slot].path(now), self.bodies[slot].radius + rules.slack, self.seats[slot].home);
        let [low, high] = path.extent(horizon - now, M::CURVES);
        if (home - low).max(high - home).max_element() + radius <= reach {
            return None;
        }
        let stretch = LOOK_AHEAD * reach / (path.velocity.length() + path.acceleration.length() * (horizon - now));
        let until = (now + stretch).max(now.next_up()).min(horizon);
        if until < horizon {
            self.queue_own(slot, Target::LOOK_AHEAD, until);
        }
        let [low, high] = path.extent(until - now, M::CURVES);
        Some(Rect::spanning(low - radius, high + radius))
    }

    /// Predicts the collisions of a stray that sweeps `area`, and makes it known there.
    fn search_as_stray<S: Simd>(&mut self, simd: S, rules: &Rules<M>, slot: usize, area: &Rect, reach: f64, now: f64) {
        let homes = area.grown(reach);
        simd.vectorize(
            #[inline(always)]
            || self.sieve.probe(simd, slot, now).sift(self.grid.within(&homes), &mut self.caught),
        );
        self.grid.strays_in(area).for_each(|stray| self.caught.add(slot, stray));
        self.predict_caught(rules);
        self.grid.add_stray(slot, &homes);
        self.strip.check_stray(self.seats[slot].home.y, area);
    }

    /// Predicts a ball's events with no grid: its own, and those with each of `others`.
    fn predict_among(&mut self, rules: &Rules<M>, slot: usize, others: std::ops::Range<usize>, now: f64) {
        let horizon = self.predict_own(rules, slot, now);
        others.filter(|&other| other != slot).for_each(|other| self.predict_pair(rules, slot, other, horizon));
    }

    #[inline(always)]
    fn predict_caught(&mut self, rules: &Rules<M>) {
        while let Some((slot, other)) = self.caught.pop() {
            self.predict_pair(rules, slot, other, self.window.end);
        }
    }

    /// Queues the collision of two balls, if it is due by `horizon`.
    #[inline(always)]
    fn predict_pair(&mut self, rules: &Rules<M>, slot: usize, other: usize, horizon: f64) {
        if self.bodies[other].state != State::Pocketed
            && let Some(time) = rules.collision_time(&self.bodies[slot], &self.bodies[other], horizon)
        {
            let in_order = self.seats[slot].id < self.seats[other].id;
            let (a, b) = std::hint::select_unpredictable(in_order, (slot, other), (other, slot));
            let (tie, target) = ((self.seats[a].id, Target::ball(self.seats[b].id as usize)), Target::ball(b));
            self.queue.push(Due::new(time, tie, a, target, stamps(&self.bodies, a, target)));
        }
    }
}

/// A number that changes whenever either body of an event does.
#[inline(always)]
fn stamps<M: Model>(bodies: &[Body<M>], slot: usize, target: Target) -> u32 {
    bodies[slot].stamp.wrapping_add(target.unpack().ball().map_or(0, |other| bodies[other].stamp))
}
