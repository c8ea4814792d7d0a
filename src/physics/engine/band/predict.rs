//! How a band finds and queues its balls' next events.

use super::{Band, rank, stamps};
use crate::geom::Rect;
use crate::memory::prefetch;
use crate::physics::engine::queue::{Due, Target};
use crate::physics::engine::rules::Rules;
use crate::physics::model::{Model, State};
use fearless_simd::Simd;

/// A stray looks ahead this many reaches at a time.
const LOOK_AHEAD: f64 = 4.0;

/// How many balls are sifted before their catch is looked at, as a window opens.
pub const BATCH: usize = 256;

impl<M: Model> Band<M> {
    /// Predicts every ball's events as the window opens.
    #[inline(always)]
    pub(super) fn predict_all<S: Simd>(&mut self, simd: S, rules: &Rules<M>, reach: f64) {
        let (count, now) = (self.seats.len(), self.window.start);
        for first in (0..count).step_by(BATCH) {
            let batch = first..count.min(first + BATCH);
            for slot in batch.clone() {
                if let Some(area) = self.predict_alone(rules, slot, reach, now) {
                    self.search_as_stray(simd, rules, slot, &area, reach, now);
                }
            }
            for slot in batch {
                // What follows it in its own row, and the row below, give each pair once.
                let (probe, seat) = (self.sieve.probe(simd, slot, slot, now), &self.seats[slot]);
                probe.sift(slot + 1..seat.row(1).end, &mut self.caught);
                probe.sift(seat.row(2), &mut self.caught);
            }
            self.predict_caught(rules);
        }
    }

    /// Predicts the next events of the ball in `slot`, and of the `other` that it has just met, if any.
    #[inline(always)]
    pub(super) fn predict<S: Simd>(&mut self, simd: S, rules: &Rules<M>, slot: usize, other: Option<usize>, now: f64) {
        if self.bodies[slot].state == State::Pocketed {
            return;
        }
        let slots = &[slot, other.unwrap_or(slot)][..1 + usize::from(other.is_some())];
        let Some(reach) = self.window.reach else {
            return slots.iter().for_each(|&slot| self.predict_among(rules, slot, 0..self.seats.len(), now));
        };
        for &slot in slots {
            self.sieve.set(slot, &self.bodies[slot], &rules.model, now);
        }
        // Two balls that have just met would always pass the sieve, so they skip it.
        if let Some(other) = other {
            self.predict_pair(rules, slot, other, self.window.end);
        }
        for &slot in slots {
            if let Some(area) = self.predict_alone(rules, slot, reach, now) {
                self.search_as_stray(simd, rules, slot, &area, reach, now);
                continue;
            }
            let partner = slots[0] + slots[slots.len() - 1] - slot;
            let (probe, seat) = (self.sieve.probe(simd, slot, partner, now), &self.seats[slot]);
            probe.sift(seat.row(0), &mut self.caught);
            probe.sift(seat.row(1), &mut self.caught);
            probe.sift(seat.row(2), &mut self.caught);
            for stray in self.grid.strays_at(seat.home()) {
                self.caught.add(slot, stray);
            }
        }
        self.predict_caught(rules);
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
        self.queue(slot, target, time);
        time
    }

    #[inline(always)]
    fn queue(&mut self, slot: usize, target: Target, time: f64) {
        let due = Due { time, slot: slot as u32, target, stamps: stamps(&self.bodies, slot, target) };
        if !self.calendar.file(due) {
            self.agenda.add(rank(&self.seats, due));
        }
    }

    /// Queues what a ball is next due to do by itself. If it strays before then, returns the first stretch it sweeps.
    #[inline(always)]
    fn predict_alone(&mut self, rules: &Rules<M>, slot: usize, reach: f64, now: f64) -> Option<Rect> {
        let horizon = self.predict_own(rules, slot, now);
        let (path, radius, home) =
            (self.bodies[slot].path(now), self.bodies[slot].radius + rules.slack, self.seats[slot].home());
        let [low, high] = path.extent(horizon - now, M::CURVES);
        if (home - low).max(high - home).max_element() + radius <= reach && self.seats[slot].knows_rows {
            return None;
        }
        let stretch = LOOK_AHEAD * reach / (path.velocity.length() + path.acceleration.length() * (horizon - now));
        let until = (now + stretch).max(now.next_up()).min(horizon);
        if until < horizon {
            self.queue(slot, Target::LOOK_AHEAD, until);
        }
        let [low, high] = path.extent(until - now, M::CURVES);
        Some(Rect::spanning(low - radius, high + radius))
    }

    /// Predicts the collisions of a stray that sweeps `area`, and makes it known there.
    fn search_as_stray<S: Simd>(&mut self, simd: S, rules: &Rules<M>, slot: usize, area: &Rect, reach: f64, now: f64) {
        let homes = area.grown(reach);
        simd.vectorize(
            #[inline(always)]
            || {
                let probe = self.sieve.probe(simd, slot, slot, now);
                for slots in self.grid.within(&homes) {
                    probe.sift(slots, &mut self.caught);
                }
            },
        );
        self.grid.strays_in(area).for_each(|stray| self.caught.add(slot, stray));
        self.predict_caught(rules);
        self.grid.add_stray(slot, &homes);
        self.strip.check_stray(self.seats[slot].home().y, area);
    }

    /// Predicts a ball's events with no grid: its own, and those with each of `others`.
    pub(super) fn predict_among(&mut self, rules: &Rules<M>, slot: usize, others: std::ops::Range<usize>, now: f64) {
        let horizon = self.predict_own(rules, slot, now);
        others.filter(|&other| other != slot).for_each(|other| self.predict_pair(rules, slot, other, horizon));
    }

    #[inline(always)]
    fn predict_caught(&mut self, rules: &Rules<M>) {
        self.caught.weed(|other| prefetch(&self.bodies, other));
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
            self.queue(slot, Target::ball(other), time);
        }
    }
}
