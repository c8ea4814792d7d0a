//! The event loop, over a working copy of some of the balls for one window of time.

use super::queue::{Due, Meeting, Queue, Target};
use super::rules::Rules;
use crate::physics::model::{Body, Model, State};
use crate::physics::{Collisions, Event, EventKind};

/// Why [`Band::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// Every event up to the time asked for is done.
    Reached,
    /// It did as many events as it was allowed, the last at this time.
    Paused(f64),
    /// No ball has been lively since this time.
    Calm(f64),
}

#[derive(Clone, Debug)]
pub struct Band<M: Model> {
    /// The world's index of the ball in each slot.
    ids: Vec<u32>,
    bodies: Vec<Body<M>>,
    queue: Queue,
    end: f64,
    lively: usize,
    changed: Vec<u32>,
    collisions: Collisions,
}

impl<M: Model> Band<M> {
    pub fn new() -> Self {
        let (ids, bodies, queue, changed, collisions) = Default::default();
        Self { ids, bodies, queue, end: 0.0, lively: 0, changed, collisions }
    }

    /// Takes its balls from `world` and predicts their events from `now` to `end`.
    pub fn open(&mut self, rules: &Rules<M>, world: &[Body<M>], now: f64, end: f64) {
        self.ids.clear();
        self.ids.extend((0..world.len() as u32).filter(|&id| world[id as usize].state != State::Pocketed));
        self.bodies.clear();
        self.bodies.extend(self.ids.iter().map(|&id| world[id as usize]));
        self.lively = self.bodies.iter().filter(|body| body.state == State::Lively).count();
        self.end = end;
        self.queue.reset(now, end, self.bodies.len() / 16, 2 * self.capacity());
        for slot in 0..self.bodies.len() {
            self.predict(rules, slot, now, slot + 1);
        }
    }

    fn capacity(&self) -> usize {
        2 * self.bodies.len() + 1024
    }

    /// Whether stale predictions have piled up, so that it is time for a new window.
    pub fn is_full(&self) -> bool {
        self.queue.load() > self.capacity()
    }

    /// Does the events up to `until`, but no more than `allowed`. Logged times and speeds are by the model's clock.
    pub fn run(&mut self, rules: &Rules<M>, until: f64, allowed: usize, mut log: impl FnMut(Event)) -> Halt {
        let mut now = 0.0;
        for _ in 0..allowed {
            let bodies = &self.bodies;
            let stamp_of =
                |target: Target| if let Meeting::Ball(other) = target.unpack() { bodies[other].stamp } else { 0 };
            let holds = |due: &Due| bodies[due.slot as usize].stamp.wrapping_add(stamp_of(due.target)) == due.stamps;
            let Some(due) = self.queue.pop(until, holds) else { return Halt::Reached };
            now = due.time();
            if let Some(kind) = self.fire(rules, due.slot as usize, due.target.unpack(), now) {
                let (ball, position) = (self.ids[due.slot as usize] as usize, self.bodies[due.slot as usize].position);
                log(Event { time: now, ball, position, kind });
            }
            if self.lively == 0 {
                return Halt::Calm(now);
            }
            if self.is_full() {
                break;
            }
        }
        Halt::Paused(now)
    }

    /// Writes what has changed back to `world`, and adds to its count of `collisions`.
    pub fn commit(&mut self, world: &mut [Body<M>], collisions: &mut Collisions) {
        for slot in self.changed.drain(..) {
            world[self.ids[slot as usize] as usize] = self.bodies[slot as usize];
        }
        collisions.balls += std::mem::take(&mut self.collisions.balls);
        collisions.cushions += std::mem::take(&mut self.collisions.cushions);
    }

    fn fire(&mut self, rules: &Rules<M>, slot: usize, meeting: Meeting, now: f64) -> Option<EventKind> {
        let was = self.bodies[slot].state;
        let kind = match meeting {
            Meeting::Ball(other) => {
                let other_was = self.bodies[other].state;
                let [a, b] = self.bodies.get_disjoint_mut([slot, other]).expect("no ball is due to meet itself");
                let speed = rules.collide(a, b, now);
                self.follow_up(rules, other, other_was, now);
                self.collisions.balls += 1;
                Some(EventKind::Ball { other: self.ids[other] as usize, speed })
            }
            Meeting::Fixture(fixture) => {
                let kind = rules.meet_fixture(&mut self.bodies[slot], fixture, now);
                self.collisions.cushions += u64::from(matches!(kind, EventKind::Cushion { .. }));
                Some(kind)
            }
            Meeting::Change => rules.model.change(&mut self.bodies[slot], now),
            Meeting::LookAhead => None,
        };
        self.follow_up(rules, slot, was, now);
        kind
    }

    fn follow_up(&mut self, rules: &Rules<M>, slot: usize, was: State, now: f64) {
        let state = self.bodies[slot].state;
        self.lively = self.lively + usize::from(state == State::Lively) - usize::from(was == State::Lively);
        self.changed.push(slot as u32);
        if state != State::Pocketed {
            self.predict(rules, slot, now, 0);
        }
    }

    fn predict(&mut self, rules: &Rules<M>, slot: usize, now: f64, first: usize) {
        let body = &self.bodies[slot];
        let change = body.next_change(&rules.model);
        let own = match rules.next_fixture(body, now, change.min(self.end)) {
            Some((time, fixture)) => Some((time, Target::fixture(fixture))),
            None => (change <= self.end).then_some((change, Target::CHANGE)),
        };
        if let Some((time, target)) = own {
            self.queue.push(Due::new(time, (self.ids[slot], target), slot, target, body.stamp));
        }
        let horizon = own.map_or(self.end, |(time, _)| time);
        for other in (first..self.bodies.len()).filter(|&other| other != slot) {
            let (a, b) = if self.ids[slot] < self.ids[other] { (slot, other) } else { (other, slot) };
            if self.bodies[other].state != State::Pocketed
                && let Some(time) = rules.collision_time(&self.bodies[a], &self.bodies[b], horizon)
            {
                let tie = (self.ids[a], Target::ball(self.ids[b] as usize));
                let stamps = self.bodies[a].stamp.wrapping_add(self.bodies[b].stamp);
                self.queue.push(Due::new(time, tie, a, Target::ball(b), stamps));
            }
        }
    }
}
