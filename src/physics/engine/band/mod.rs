//! The event loop, over a working copy of some of the balls for one window.

mod predict;

use super::grid::{Arrival, Grid, Seat, home_at};
use super::plan::Window;
use super::queue::{Agenda, Calendar, Due, Meeting, Ranked, Target};
use super::rules::Rules;
use super::seam::Strip;
use super::sieve::{Caught, Sieve};
use crate::memory::{keep_if, prefetch};
use crate::physics::model::{Body, Model, State};
use crate::physics::{Collisions, Event, EventKind};
use fearless_simd::{Level, Simd, dispatch};
use glam::DVec2;

/// A window has a slice of time for every so many balls.
const BALLS_PER_SLICE: usize = 128;

/// How far ahead a loop over scattered balls prefetches.
const AHEAD: usize = 12;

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
    /// At this time, the ball of this index in the world is in a burst long enough to be a jam.
    Burst(f64, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Band<M: Model> {
    window: Window,
    strip: Strip,
    /// Its balls in the world's order, and by slot.
    arrivals: [Vec<Arrival>; 2],
    seats: Vec<Seat>,
    bodies: Vec<Body<M>>,
    grid: Grid,
    sieve: Sieve,
    caught: Caught,
    calendar: Calendar,
    /// A slice on its way from the calendar to the agenda.
    taken: Vec<Due>,
    agenda: Agenda,
    most_load: usize,
    // These three count only the balls that it owns.
    lively: usize,
    changed: Vec<(u32, u32)>,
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
        self.calendar.reset(window.start, window.end, count / BALLS_PER_SLICE, 3 * room);
        self.agenda.reset(2048);
        self.taken.reserve(2048);
        self.caught.reset(8 * predict::BATCH);
        self.changed.clear();
        self.changed.reserve(2 * super::EVENTS_PER_STEP);
        (self.lively, self.collisions) = (0, Collisions::default());
        self.bodies.clear();
        self.bodies.reserve(count);
        self.sieve.reset(window, count);
        for slot in 0..count {
            prefetch(world, self.seats[(slot + AHEAD).min(count - 1)].id as usize);
            let body = &world[self.seats[slot].id as usize];
            self.lively += usize::from(self.owns(slot) & (body.state == State::Lively));
            self.sieve.set(slot, body, &rules.model, window.start);
            self.bodies.push(*body);
        }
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
        self.seats.clear();
        let Some(reach) = self.window.reach else {
            self.seats.extend(in_play.map(|(_, id)| Seat::alone(id)));
            return 0.0;
        };
        let height = span.end.min(size.y) - span.start.max(0.0);
        self.grid.reset(DVec2::new(size.x, height), reach, (world.len() as f64 * height / size.y) as usize);
        let homes = in_play.map(|(body, id)| (id, home_at(body.path(now).position)));
        let [listed, sorted] = &mut self.arrivals;
        listed.clear();
        listed.extend(homes.filter(|(_, home)| span.contains(&home.y)).map(|(id, home)| self.grid.admit(id, home)));
        let crowding = self.grid.close();
        sorted.resize(listed.len(), Arrival::default());
        for arrival in listed {
            let slot = self.grid.take_slot(arrival);
            sorted[slot] = *arrival;
            self.strip.watch(slot, arrival.height());
        }
        self.seats.extend(sorted.iter().map(|arrival| self.grid.seat(arrival)));
        crowding
    }

    #[inline]
    fn owns(&self, slot: usize) -> bool {
        self.strip.owns(self.seats[slot].home().y)
    }

    fn load(&self) -> usize {
        (self.calendar.load() + self.agenda.len()).max(self.grid.load())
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
            let Some(due) = self.next_event(until) else { return Halt::Reached };
            now = due.time;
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
            let is_long = |slot: usize| self.bodies[slot].burst.impacts() >= rules.burst_limit;
            if is_long(slot) || meeting.ball().is_some_and(is_long) {
                return Halt::Burst(now, self.seats[slot].id as usize);
            }
            if self.is_full() || self.strip.breached {
                break;
            }
        }
        Halt::Paused(now)
    }

    /// Takes the first event that is due by `until`, and that no other has forestalled.
    #[inline(always)]
    fn next_event(&mut self, until: f64) -> Option<Due> {
        loop {
            if let Some(due) = self.agenda.pop(until) {
                if holds(&self.bodies, &due) {
                    self.prefetch_neighbours();
                    return Some(due);
                }
            } else if self.agenda.len() == 0 && self.calendar.take_slice(until, &mut self.taken) {
                self.begin_slice();
            } else {
                return None;
            }
        }
    }

    fn begin_slice(&mut self) {
        for due in &self.taken {
            for slot in [due.slot as usize, due.target.unpack().ball().unwrap_or(due.slot as usize)] {
                prefetch(&self.bodies, slot);
                prefetch(&self.seats, slot);
            }
        }
        keep_if(&mut self.taken, |due| holds(&self.bodies, due));
        self.agenda.fill(self.taken.drain(..).map(|due| rank(&self.seats, due)));
    }

    /// Starts to fetch what a coming event will search. Its second ball has much the same neighbours as its first.
    #[inline(always)]
    fn prefetch_neighbours(&self) {
        if let Some(due) = self.agenda.coming(1).filter(|_| self.window.reach.is_some()) {
            let seat = &self.seats[due.slot as usize];
            let other = &self.seats[due.target.unpack().ball().unwrap_or(due.slot as usize)];
            // Unless it is a row up or down.
            let outer_row = if other.row(0).start < seat.row(0).start { 0 } else { 2 };
            for row in [seat.row(0), seat.row(1), seat.row(2), other.row(outer_row)] {
                self.sieve.prefetch(row.start);
            }
            self.grid.prefetch(seat.home());
            self.grid.prefetch(other.home());
        }
    }

    /// Writes what has changed back to `world`, and adds to its count of `collisions`.
    pub fn commit(&mut self, world: &mut [Body<M>], collisions: &mut Collisions) {
        for (index, &(slot, id)) in self.changed.iter().enumerate() {
            if let Some(&(slot, id)) = self.changed.get(index + AHEAD) {
                prefetch(&self.bodies, slot as usize);
                prefetch(world, id as usize);
            }
            world[id as usize] = self.bodies[slot as usize];
        }
        self.changed.clear();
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
            self.changed.push((slot as u32, self.seats[slot].id));
        }
    }
}

/// A number that changes whenever either body of an event does.
#[inline(always)]
fn stamps<M: Model>(bodies: &[Body<M>], slot: usize, target: Target) -> u32 {
    bodies[slot].stamp.wrapping_add(bodies[target.unpack().ball().unwrap_or(slot)].stamp)
}

/// Whether an event is still to happen as it was predicted.
#[inline(always)]
fn holds<M: Model>(bodies: &[Body<M>], due: &Due) -> bool {
    due.stamps == stamps(bodies, due.slot as usize, due.target)
}

/// Ranks an event. Of two balls, it makes the one that the world lists first the subject.
#[inline(always)]
fn rank(seats: &[Seat], due: Due) -> Ranked {
    let id = seats[due.slot as usize].id;
    let Some(other) = due.target.unpack().ball() else { return Ranked::new(due, id, due.target) };
    let (other_id, swapped) =
        (seats[other].id, Due { slot: other as u32, target: Target::ball(due.slot as usize), ..due });
    Ranked::new(
        std::hint::select_unpredictable(id < other_id, due, swapped),
        id.min(other_id),
        Target::ball(id.max(other_id) as usize),
    )
}
