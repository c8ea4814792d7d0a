//! How a worker predicts and schedules its balls' next events.

use super::{Worker, version_sum, with_sort_key};
use crate::geom::Rect;
use crate::memory::prefetch;
use crate::physics::engine::dynamics::Dynamics;
use crate::physics::engine::queue::{PackedTarget, PredictedEvent};
use crate::physics::model::{Model, State};
use fearless_simd::Simd;

/// An outlier's path is searched this many reaches at a time.
const LOOK_AHEAD_REACHES: f64 = 4.0;

/// At the start of an epoch, how many balls go through the pair filter before their candidates are tested exactly.
pub const BATCH_SIZE: usize = 256;

impl<M: Model> Worker<M> {
    /// Predicts every ball's events at the start of the epoch.
    #[inline(always)]
    pub(super) fn predict_all<S: Simd>(&mut self, simd: S, dynamics: &Dynamics<M>, reach: f64) {
        let (count, now) = (self.entries.len(), self.epoch.start);
        for first in (0..count).step_by(BATCH_SIZE) {
            let batch = first..count.min(first + BATCH_SIZE);
            for slot in batch.clone() {
                if let Some(area) = self.predict_solo_and_sweep(dynamics, slot, reach, now) {
                    self.predict_outlier(simd, dynamics, slot, &area, reach, now);
                }
            }
            for slot in batch {
                // Testing only the later slots of the ball's row, and the row below, visits each pair once.
                let (query, entry) = (self.pair_filter.query(simd, slot, slot, now), &self.entries[slot]);
                query.find_candidates(slot + 1..entry.row(1).end, &mut self.candidates);
                query.find_candidates(entry.row(2), &mut self.candidates);
            }
            self.predict_candidates(dynamics);
        }
    }

    /// Predicts the next events of the ball in `slot`, and of the `other` that it has just hit, if any.
    #[inline(always)]
    pub(super) fn predict<S: Simd>(
        &mut self,
        simd: S,
        dynamics: &Dynamics<M>,
        slot: usize,
        other: Option<usize>,
        now: f64,
    ) {
        if self.bodies[slot].state == State::Pocketed {
            return;
        }
        let slots = &[slot, other.unwrap_or(slot)][..1 + usize::from(other.is_some())];
        let Some(reach) = self.epoch.reach else {
            return slots
                .iter()
                .for_each(|&slot| self.predict_without_grid(dynamics, slot, 0..self.entries.len(), now));
        };
        for &slot in slots {
            self.pair_filter.set(slot, &self.bodies[slot], &dynamics.model, now);
        }
        // Two balls that have just collided would always pass the pair filter, so they skip it.
        if let Some(other) = other {
            self.predict_pair(dynamics, slot, other, self.epoch.end);
        }
        for &slot in slots {
            if let Some(area) = self.predict_solo_and_sweep(dynamics, slot, reach, now) {
                self.predict_outlier(simd, dynamics, slot, &area, reach, now);
                continue;
            }
            let partner = slots[0] + slots[slots.len() - 1] - slot;
            let (query, entry) = (self.pair_filter.query(simd, slot, partner, now), &self.entries[slot]);
            query.find_candidates(entry.row(0), &mut self.candidates);
            query.find_candidates(entry.row(1), &mut self.candidates);
            query.find_candidates(entry.row(2), &mut self.candidates);
            for outlier in self.grid.outliers_at(entry.start_position()) {
                self.candidates.add(slot, outlier);
            }
        }
        self.predict_candidates(dynamics);
    }

    /// Schedules a ball's next event that involves no other ball: a fixture or a transition. Returns its time, or else
    /// the epoch's end.
    #[inline(always)]
    fn predict_solo_event(&mut self, dynamics: &Dynamics<M>, slot: usize, now: f64) -> f64 {
        let (body, end) = (&self.bodies[slot], self.epoch.end);
        let transition = body.next_transition(&dynamics.model);
        let (time, target) = match dynamics.next_fixture(body, now, transition.min(end)) {
            Some((time, fixture)) => (time, PackedTarget::fixture(fixture)),
            None if transition <= end => (transition, PackedTarget::TRANSITION),
            None => return end,
        };
        self.schedule(slot, target, time);
        time
    }

    #[inline(always)]
    fn schedule(&mut self, slot: usize, target: PackedTarget, time: f64) {
        let event =
            PredictedEvent { time, slot: slot as u32, target, version_sum: version_sum(&self.bodies, slot, target) };
        if !self.calendar.try_insert(event) {
            self.current_slice.add(with_sort_key(&self.entries, event));
        }
    }

    /// Calls [`Self::predict_solo_event`]. If the ball is an outlier before that event, returns the swept box of the
    /// first part of its path.
    #[inline(always)]
    fn predict_solo_and_sweep(&mut self, dynamics: &Dynamics<M>, slot: usize, reach: f64, now: f64) -> Option<Rect> {
        let horizon = self.predict_solo_event(dynamics, slot, now);
        let (path, radius, start_position) = (
            self.bodies[slot].path(now),
            self.bodies[slot].radius + dynamics.tolerance,
            self.entries[slot].start_position(),
        );
        let [low, high] = path.extent(horizon - now, M::ACCELERATES);
        if (start_position - low).max(high - start_position).max_element() + radius <= reach
            && self.entries[slot].has_row_ranges
        {
            return None;
        }
        let look_ahead =
            LOOK_AHEAD_REACHES * reach / (path.velocity.length() + path.acceleration.length() * (horizon - now));
        let until = (now + look_ahead).max(now.next_up()).min(horizon);
        if until < horizon {
            self.schedule(slot, PackedTarget::LOOK_AHEAD, until);
        }
        let [low, high] = path.extent(until - now, M::ACCELERATES);
        Some(Rect::spanning(low - radius, high + radius))
    }

    /// Predicts the collisions of an outlier that sweeps `area`, and registers it in the cells there.
    fn predict_outlier<S: Simd>(
        &mut self,
        simd: S,
        dynamics: &Dynamics<M>,
        slot: usize,
        area: &Rect,
        reach: f64,
        now: f64,
    ) {
        let search_area = area.grown(reach);
        simd.vectorize(
            #[inline(always)]
            || {
                let query = self.pair_filter.query(simd, slot, slot, now);
                for slots in self.grid.slots_in(&search_area) {
                    query.find_candidates(slots, &mut self.candidates);
                }
            },
        );
        self.grid.outliers_in(area).for_each(|outlier| self.candidates.add(slot, outlier));
        self.predict_candidates(dynamics);
        self.grid.add_outlier(slot, &search_area);
        self.strip.check_outlier(self.entries[slot].start_position().y, area);
    }

    /// Predicts a ball's solo event, and its collision with each of `others`.
    pub(super) fn predict_without_grid(
        &mut self,
        dynamics: &Dynamics<M>,
        slot: usize,
        others: std::ops::Range<usize>,
        now: f64,
    ) {
        let horizon = self.predict_solo_event(dynamics, slot, now);
        others.filter(|&other| other != slot).for_each(|other| self.predict_pair(dynamics, slot, other, horizon));
    }

    #[inline(always)]
    fn predict_candidates(&mut self, dynamics: &Dynamics<M>) {
        self.candidates.compact(|other| prefetch(&self.bodies, other));
        while let Some((slot, other)) = self.candidates.pop() {
            self.predict_pair(dynamics, slot, other, self.epoch.end);
        }
    }

    /// Schedules the collision of two balls, if it happens by `horizon`.
    #[inline(always)]
    fn predict_pair(&mut self, dynamics: &Dynamics<M>, slot: usize, other: usize, horizon: f64) {
        if self.bodies[other].state != State::Pocketed
            && let Some(time) = dynamics.collision_time(&self.bodies[slot], &self.bodies[other], horizon)
        {
            self.schedule(slot, PackedTarget::ball(other), time);
        }
    }
}
