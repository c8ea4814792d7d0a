//! The event-driven engine, for either model of motion.
//!
//! [`dynamics`] alone defines the result: the earliest event of any ball or pair comes next, and ties go by index. The
//! rest of this module only finds those events fast. Time is cut into epochs ([`plan`]). In each, a [`grid`] and a
//! [`pair_filter`] are the broad phase, and a [`queue`] orders the events. A large table is also cut into [`strip`]s,
//! each run by a [`worker`] on its own thread and checked against its neighbours. The one event that involves more than
//! two balls is a [`jam`].

mod dynamics;
mod grid;
mod jam;
mod pair_filter;
mod plan;
mod queue;
mod strip;
#[cfg(test)]
mod tests;
mod worker;

use super::model::{Body, Burst, Model, State};
use super::{Ball, Collisions, Event, EventKind, Impacts, Table};
use dynamics::{Dynamics, FIRST_BURST_LIMIT};
use glam::DVec2;
use jam::JamResolver;
use plan::{Epoch, Planner};
use rayon::prelude::*;
use std::sync::Arc;
use worker::{StopReason, Worker};

/// The model's clock restarts from 0 once the fastest ball could have crossed the table this often. Times then stay
/// about as precise as positions, however long the world runs.
const CROSSINGS_PER_RESTART: f64 = 16.0;

/// The maximum number of events in one step of a single worker.
const MAX_EVENTS_PER_STEP: usize = 4096;

/// Parallel workers can only stop together at a set time, so they abandon a step after this many events per ball.
const MAX_EVENTS_PER_BALL: usize = 8;

/// The part of an engine's state that does not depend on the model.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub seconds: f64,
    pub at_rest: bool,
    pub collisions: Collisions,
    /// The events so far, if logging is on.
    pub log: Option<Vec<Event>>,
}

/// Simulates balls under the model `M`.
#[derive(Clone, Debug)]
pub struct Engine<M: Model> {
    pub progress: Progress,
    dynamics: Dynamics<M>,
    /// Every ball, in the world's order.
    bodies: Vec<Body<M>>,
    /// The world time, in seconds, at which the model's clock last restarted.
    clock_start: f64,
    /// The current time on the model's clock.
    now: f64,
    planner: Planner,
    /// The epoch in progress, if there is one.
    epoch: Option<Epoch>,
    workers: Vec<Worker<M>>,
    jams: JamResolver,
    /// The world time of the last test for a jam.
    last_jam_test: f64,
}

impl<M: Model> Engine<M> {
    pub fn new(model: M, table: Arc<Table>, impacts: Impacts, balls: &[Ball]) -> Self {
        let bodies: Vec<_> = balls.iter().map(|ball| Body::new(&model, ball)).collect();
        let dynamics = Dynamics::new(model, table, impacts);
        let (progress, planner) = (Progress::default(), Planner::new(&dynamics, &bodies));
        let (workers, jams) = (Vec::new(), JamResolver::default());
        let mut engine = Self {
            progress,
            dynamics,
            bodies,
            clock_start: 0.0,
            now: 0.0,
            planner,
            epoch: None,
            workers,
            jams,
            last_jam_test: 0.0,
        };
        engine.update_rest_and_restart_time();
        engine
    }

    /// Copies the state of `other`, except its epoch and working memory. The next step plans a new epoch.
    pub fn copy_state_from(&mut self, other: &Self) {
        let mut bodies = std::mem::take(&mut self.bodies);
        bodies.clone_from(&other.bodies);
        let (progress, dynamics, planner) = (other.progress.clone(), other.dynamics.clone(), other.planner.clone());
        let (workers, jams) = (Vec::new(), JamResolver::default());
        *self = Self { progress, dynamics, bodies, planner, epoch: None, workers, jams, ..*other };
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    pub fn ball(&self, index: usize) -> Ball {
        let ball = self.bodies[index].ball(&self.dynamics.model, self.now);
        Ball { velocity: ball.velocity * self.dynamics.model.clock_rate(self.now), ..ball }
    }

    /// Replaces a ball, and logs the change as `kind`.
    pub fn set_ball(&mut self, index: usize, ball: &Ball, kind: EventKind) {
        self.restart_clock(self.progress.seconds);
        if self.progress.at_rest {
            // A shot from rest depends on the balls alone, not on earlier impacts, so a saved table continues
            // identically.
            let model = &self.dynamics.model;
            self.bodies.iter_mut().for_each(|body| *body = Body::new(model, &body.ball(model, 0.0)));
            self.dynamics.burst_limit = FIRST_BURST_LIMIT;
        }
        self.bodies[index] = Body::new(&self.dynamics.model, ball);
        if let Some(log) = &mut self.progress.log {
            log.push(Event { time: self.progress.seconds, ball: index, position: ball.position, kind });
        }
        self.update_rest_and_restart_time();
    }

    /// Does a bounded amount of work towards world time `target`, and stops early at the moment of rest. Returns
    /// whether it reached `target`.
    pub fn step_towards(&mut self, target: f64) -> bool {
        if self.progress.at_rest {
            self.progress.seconds = target;
            return true;
        }
        let model = self.dynamics.model;
        let goal = model.clock(target - self.clock_start).max(self.now);
        let Epoch { end, workers, .. } = self.current_epoch();
        let Some(stop) = self.run(workers, goal.min(end)) else {
            self.epoch = None;
            return false;
        };
        self.now = match stop {
            StopReason::Reached => goal.min(end),
            StopReason::Paused(time) | StopReason::AtRest(time) | StopReason::Burst(time, _) => time,
        };
        let arrived = stop == StopReason::Reached && goal < end;
        let world_time = self.clock_start + model.seconds(self.now);
        self.progress.seconds = if arrived { target } else { world_time.clamp(self.progress.seconds, target) };
        let epoch_ended = stop == StopReason::Reached && !arrived;
        if epoch_ended && workers > 1 {
            self.planner.record_success();
        }
        if let StopReason::Burst(_, ball) = stop {
            self.resolve_burst(ball, world_time);
        } else if matches!(stop, StopReason::AtRest(_)) || epoch_ended && end == self.dynamics.restart_time {
            self.restart_clock(world_time);
            self.update_rest_and_restart_time();
        } else if epoch_ended || self.workers[0].is_full() {
            self.epoch = None;
        }
        arrived
    }

    /// Resolves the cluster of `ball` if it is jammed now, at `world_time`. Otherwise no motion changes.
    fn resolve_burst(&mut self, ball: usize, world_time: f64) {
        self.epoch = None;
        let since_last = world_time - std::mem::replace(&mut self.last_jam_test, world_time);
        if self.jams.detect(&self.dynamics, &self.bodies, ball, self.now, since_last) {
            self.restart_clock(world_time);
            self.jams.resolve(&self.dynamics.model, &mut self.bodies, |ball, &Ball { position, .. }| {
                if let Some(log) = &mut self.progress.log {
                    log.push(Event { time: world_time, ball, position, kind: EventKind::Stop });
                }
            });
            self.dynamics.burst_limit = FIRST_BURST_LIMIT;
            self.update_rest_and_restart_time();
        } else {
            // Reset every count, or each ball of a dense cluster would trigger the same test.
            self.bodies.iter_mut().for_each(|body| body.burst = Burst::after_jams(body.burst.jams()));
            self.dynamics.burst_limit = (2 * self.dynamics.burst_limit).min(Burst::MAX_IMPACTS);
        }
    }

    /// The epoch in progress, or a newly planned one.
    fn current_epoch(&mut self) -> Epoch {
        // The log needs all events in order, and only a single worker sees them that way.
        let may_split = self.progress.log.is_none();
        loop {
            if let Some(epoch) = self.epoch.filter(|epoch| may_split || epoch.workers == 1) {
                return epoch;
            }
            let epoch = self.planner.plan(&self.dynamics, &self.bodies, self.now, may_split);
            self.workers.resize_with(epoch.workers.max(self.workers.len()), Worker::default);
            let begin = |(index, worker): (usize, &mut Worker<M>)| {
                worker.begin_epoch(&self.dynamics, &self.bodies, &epoch, index)
            };
            let occupancy = match &mut self.workers[..epoch.workers] {
                [worker] => begin((0, worker)),
                workers => workers.par_iter_mut().enumerate().map(begin).reduce(|| 0.0, f64::max),
            };
            self.epoch = (!self.planner.record_occupancy(&epoch, occupancy)).then_some(epoch);
        }
    }

    /// Runs the first `workers` workers towards `until`. Returns `None`, with no ball changed, if their results had to
    /// be discarded.
    fn run(&mut self, workers: usize, until: f64) -> Option<StopReason> {
        let (dynamics, workers, log) = (&self.dynamics, &mut self.workers[..workers], &mut self.progress.log);
        let stop = if let [worker] = workers {
            let logged = log.as_ref().map_or(0, Vec::len);
            let stop = worker.run(dynamics, until, MAX_EVENTS_PER_STEP, log.as_mut());
            log.iter_mut()
                .flat_map(|log| &mut log[logged..])
                .for_each(|event| *event = in_seconds(*event, &dynamics.model, self.clock_start));
            stop
        } else {
            let max_events = MAX_EVENTS_PER_BALL * self.bodies.len() / workers.len();
            let finishes = |worker: &mut Worker<M>| {
                worker.run(dynamics, until, max_events, None) == StopReason::Reached && !worker.has_exceeded_margin()
            };
            let all_finished = workers.par_iter_mut().all(finishes);
            if !all_finished || !workers.array_windows().all(|[above, below]| above.agrees_with(below)) {
                self.planner.record_failure(all_finished);
                return None;
            }
            StopReason::Reached
        };
        workers.iter_mut().for_each(|worker| worker.commit(&mut self.bodies, &mut self.progress.collisions));
        Some(stop)
    }

    /// Sets the model's clock back to 0 now, at `world_time`.
    fn restart_clock(&mut self, world_time: f64) {
        self.bodies.iter_mut().for_each(|body| self.dynamics.model.rebase(body, self.now));
        (self.clock_start, self.now, self.epoch) = (world_time, 0.0, None);
    }

    /// Stops every ball if none is active, and sets when the clock next restarts. The clock must read 0.
    fn update_rest_and_restart_time(&mut self) {
        let model = self.dynamics.model;
        self.progress.at_rest = self.bodies.iter().all(|body| body.state != State::Active);
        if self.progress.at_rest {
            for (ball, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.velocity != DVec2::ZERO) {
                body.velocity = DVec2::ZERO;
                if let Some(log) = &mut self.progress.log {
                    log.push(Event { time: self.clock_start, ball, position: body.position, kind: EventKind::Stop });
                }
            }
        }
        let speed = |body: &Body<M>| body.velocity.length() + body.radius * model.spin(body, 0.0).length();
        let fastest = self.bodies.iter().map(speed).fold(1e-100, f64::max);
        self.dynamics.restart_time =
            model.max_clock_time().min(CROSSINGS_PER_RESTART * self.dynamics.table.size().max_element() / fastest);
    }
}

/// Converts an event's time and speed to seconds from the clock of `model`, which started at `clock_start`.
fn in_seconds(mut event: Event, model: &impl Model, clock_start: f64) -> Event {
    match &mut event.kind {
        EventKind::Ball { speed, .. } | EventKind::Cushion { speed, .. } => *speed *= model.clock_rate(event.time),
        EventKind::Pocket { velocity, .. } => *velocity *= model.clock_rate(event.time),
        _ => {}
    }
    Event { time: clock_start + model.seconds(event.time), ..event }
}
