//! The event-driven engine, for either model of motion.
//!
//! What happens is defined by [`rules`] alone: the earliest event of any ball or pair comes next, and ties go by
//! index. The rest of this module only finds those events fast. Time is cut into windows ([`plan`]), in each of which
//! a [`grid`] and a [`sieve`] propose the pairs that may touch, and a [`queue`] orders their events. A large table is
//! also cut into [`band`]s that run on their own threads, and are checked against each other at each [`seam`].
//! The one event that involves more than two balls is a [`jam`].

mod band;
mod grid;
mod jam;
mod plan;
mod queue;
mod rules;
mod seam;
mod sieve;
#[cfg(test)]
mod tests;

use super::model::{Body, Burst, Model, State};
use super::{Ball, Collisions, Event, EventKind, Impacts, Table};
use band::{Band, Halt};
use glam::DVec2;
use jam::JamResolver;
use plan::{Planner, Window};
use rayon::prelude::*;
use rules::{FIRST_BURST_LIMIT, Rules};
use std::sync::Arc;

/// The clock starts again once the fastest ball could have crossed the table this often. Times then stay about as
/// precise as positions, however long the world runs.
const CROSSINGS_PER_RUN: f64 = 16.0;

/// The most events in one step of a single band.
const EVENTS_PER_STEP: usize = 4096;

/// Several bands can only stop together at a set time, so they give up after this many events for each ball.
const EVENTS_PER_BALL: usize = 8;

/// Where an engine stands, whatever its model.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub seconds: f64,
    pub at_rest: bool,
    pub collisions: Collisions,
    /// The events so far, if they are wanted.
    pub log: Option<Vec<Event>>,
}

#[derive(Clone, Debug)]
pub struct Engine<M: Model> {
    pub progress: Progress,
    rules: Rules<M>,
    /// Every ball, in the world's order.
    bodies: Vec<Body<M>>,
    /// The second at which the model's clock last started.
    started: f64,
    /// What the model's clock reads.
    now: f64,
    planner: Planner,
    /// The window that the bands are working on, if there is one.
    window: Option<Window>,
    bands: Vec<Band<M>>,
    jams: JamResolver,
    /// The second of the last test for a jam.
    last_jam_test: f64,
}

impl<M: Model> Engine<M> {
    pub fn new(model: M, table: Arc<Table>, impacts: Impacts, balls: &[Ball]) -> Self {
        let bodies: Vec<_> = balls.iter().map(|ball| Body::new(&model, ball)).collect();
        let rules = Rules::new(model, table, impacts);
        let (progress, planner) = (Progress::default(), Planner::new(&rules, &bodies));
        let (bands, jams) = (Vec::new(), JamResolver::default());
        let mut engine = Self {
            progress,
            rules,
            bodies,
            started: 0.0,
            now: 0.0,
            planner,
            window: None,
            bands,
            jams,
            last_jam_test: 0.0,
        };
        engine.take_stock();
        engine
    }

    /// Takes the state of `other`, but not its open window: it will plan its own.
    pub fn mirror(&mut self, other: &Self) {
        let mut bodies = std::mem::take(&mut self.bodies);
        bodies.clone_from(&other.bodies);
        let (progress, rules, planner) = (other.progress.clone(), other.rules.clone(), other.planner.clone());
        let (bands, jams) = (Vec::new(), JamResolver::default());
        *self = Self { progress, rules, bodies, planner, window: None, bands, jams, ..*other };
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    pub fn ball(&self, index: usize) -> Ball {
        let ball = self.bodies[index].ball(&self.rules.model, self.now);
        Ball { velocity: ball.velocity * self.rules.model.pace(self.now), ..ball }
    }

    /// Replaces a ball from outside, and logs that as `kind`.
    pub fn set_ball(&mut self, index: usize, ball: &Ball, kind: EventKind) {
        self.restart_clock(self.progress.seconds);
        if self.progress.at_rest {
            // A shot from rest depends on the balls alone, not on earlier impacts, so a saved table plays on the same.
            let model = &self.rules.model;
            self.bodies.iter_mut().for_each(|body| *body = Body::new(model, &body.ball(model, 0.0)));
            self.rules.burst_limit = FIRST_BURST_LIMIT;
        }
        self.bodies[index] = Body::new(&self.rules.model, ball);
        if let Some(log) = &mut self.progress.log {
            log.push(Event { time: self.progress.seconds, ball: index, position: ball.position, kind });
        }
        self.take_stock();
    }

    /// Does a bounded piece of the way to second `target`, and stops early at the moment of rest. True once there.
    pub fn step_towards(&mut self, target: f64) -> bool {
        if self.progress.at_rest {
            self.progress.seconds = target;
            return true;
        }
        let model = self.rules.model;
        let goal = model.clock(target - self.started).max(self.now);
        let Window { end, bands, .. } = self.current_window();
        let Some(halt) = self.run(bands, goal.min(end)) else {
            self.window = None;
            return false;
        };
        self.now = match halt {
            Halt::Reached => goal.min(end),
            Halt::Paused(time) | Halt::Calm(time) | Halt::Burst(time, _) => time,
        };
        let arrived = halt == Halt::Reached && goal < end;
        let second = self.started + model.seconds(self.now);
        self.progress.seconds = if arrived { target } else { second.clamp(self.progress.seconds, target) };
        let expired = halt == Halt::Reached && !arrived;
        if expired && bands > 1 {
            self.planner.note_agreement();
        }
        if let Halt::Burst(_, ball) = halt {
            self.resolve_burst(ball, second);
        } else if matches!(halt, Halt::Calm(_)) || expired && end == self.rules.restart {
            self.restart_clock(second);
            self.take_stock();
        } else if expired || self.bands[0].is_full() {
            self.window = None;
        }
        arrived
    }

    /// Resolves the cluster of `ball` if it is jammed at the present moment, which is `second`. If not, no motion changes.
    fn resolve_burst(&mut self, ball: usize, second: f64) {
        self.window = None;
        let since_last = second - std::mem::replace(&mut self.last_jam_test, second);
        if self.jams.detect(&self.rules, &self.bodies, ball, self.now, since_last) {
            self.restart_clock(second);
            self.jams.resolve(&self.rules.model, &mut self.bodies, |ball, &Ball { position, .. }| {
                if let Some(log) = &mut self.progress.log {
                    log.push(Event { time: second, ball, position, kind: EventKind::Stop });
                }
            });
            self.rules.burst_limit = FIRST_BURST_LIMIT;
            self.take_stock();
        } else {
            // Every count starts again, or a crowd of rattling balls would each ask for the same test.
            self.bodies.iter_mut().for_each(|body| body.burst = Burst::after_jams(body.burst.jams()));
            self.rules.burst_limit = (2 * self.rules.burst_limit).min(Burst::MOST_IMPACTS);
        }
    }

    /// The window that is open, or a new one.
    fn current_window(&mut self) -> Window {
        // Only a single band sees all events in their order.
        let may_split = self.progress.log.is_none();
        loop {
            if let Some(window) = self.window.filter(|window| may_split || window.bands == 1) {
                return window;
            }
            let window = self.planner.plan(&self.rules, &self.bodies, self.now, may_split);
            self.bands.resize_with(window.bands.max(self.bands.len()), Band::default);
            let open = |(index, band): (usize, &mut Band<M>)| band.open(&self.rules, &self.bodies, &window, index);
            let crowding = match &mut self.bands[..window.bands] {
                [band] => open((0, band)),
                bands => bands.par_iter_mut().enumerate().map(open).reduce(|| 0.0, f64::max),
            };
            self.window = (!self.planner.note_crowding(&window, crowding)).then_some(window);
        }
    }

    /// Runs the first `bands` bands towards `until`. `None` if their work did not stand, and nothing has changed.
    fn run(&mut self, bands: usize, until: f64) -> Option<Halt> {
        let (rules, bands, log) = (&self.rules, &mut self.bands[..bands], &mut self.progress.log);
        let halt = if let [band] = bands {
            let logged = log.as_ref().map_or(0, Vec::len);
            let halt = band.run(rules, until, EVENTS_PER_STEP, log.as_mut());
            log.iter_mut()
                .flat_map(|log| &mut log[logged..])
                .for_each(|event| *event = in_seconds(*event, &rules.model, self.started));
            halt
        } else {
            let allowed = EVENTS_PER_BALL * self.bodies.len() / bands.len();
            let sound =
                |band: &mut Band<M>| band.run(rules, until, allowed, None) == Halt::Reached && !band.is_breached();
            let sound = bands.par_iter_mut().all(sound);
            if !sound || !bands.array_windows().all(|[above, below]| above.agrees_with(below)) {
                self.planner.note_failure(sound);
                return None;
            }
            Halt::Reached
        };
        bands.iter_mut().for_each(|band| band.commit(&mut self.bodies, &mut self.progress.collisions));
        Some(halt)
    }

    /// Sets the model's clock back to 0 at the present moment, which is `second`.
    fn restart_clock(&mut self, second: f64) {
        self.bodies.iter_mut().for_each(|body| self.rules.model.restart(body, self.now));
        (self.started, self.now, self.window) = (second, 0.0, None);
    }

    /// With the clock at 0: stops every ball if none is lively, or else settles how long the clock may run.
    fn take_stock(&mut self) {
        let model = self.rules.model;
        self.progress.at_rest = self.bodies.iter().all(|body| body.state != State::Lively);
        if self.progress.at_rest {
            for (ball, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.velocity != DVec2::ZERO) {
                body.velocity = DVec2::ZERO;
                if let Some(log) = &mut self.progress.log {
                    log.push(Event { time: self.started, ball, position: body.position, kind: EventKind::Stop });
                }
            }
        }
        let speed = |body: &Body<M>| body.velocity.length() + body.radius * model.spin(body, 0.0).length();
        let fastest = self.bodies.iter().map(speed).fold(1e-100, f64::max);
        self.rules.restart =
            model.longest_run().min(CROSSINGS_PER_RUN * self.rules.table.size().max_element() / fastest);
    }
}

/// Restates an event from the clock of `model`, which started at second `started`.
fn in_seconds(mut event: Event, model: &impl Model, started: f64) -> Event {
    match &mut event.kind {
        EventKind::Ball { speed, .. } | EventKind::Cushion { speed, .. } => *speed *= model.pace(event.time),
        EventKind::Pocket { velocity, .. } => *velocity *= model.pace(event.time),
        _ => {}
    }
    Event { time: started + model.seconds(event.time), ..event }
}
