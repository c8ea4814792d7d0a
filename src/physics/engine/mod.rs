//! The event-driven engine, for either model of motion.

mod band;
mod queue;
mod rules;

use super::model::{Body, Model, State};
use super::{Ball, Collisions, Event, EventKind, Impacts, Table};
use band::{Band, Halt};
use glam::DVec2;
use rules::Rules;
use std::sync::Arc;

/// The clock starts again once the fastest ball could have crossed the table this often. Times then stay about as
/// precise as positions, however long the world runs.
const CROSSINGS_PER_RUN: f64 = 16.0;

/// The most events in one step.
const EVENTS_PER_STEP: usize = 4096;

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
    /// The end of the window that is open, if one is.
    window_end: Option<f64>,
    band: Band<M>,
}

impl<M: Model> Engine<M> {
    pub fn new(model: M, table: Arc<Table>, impacts: Impacts, balls: &[Ball]) -> Self {
        let bodies = balls.iter().map(|ball| Body::new(&model, ball)).collect();
        let rules = Rules { model, slack: table.slack(), table, impacts, restart: 0.0 };
        let progress = Progress::default();
        let mut engine = Self { progress, rules, bodies, started: 0.0, now: 0.0, window_end: None, band: Band::new() };
        engine.take_stock();
        engine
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
        self.restart_clock();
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
        let end = self.window_end.unwrap_or_else(|| self.open_window());
        let halt = self.run(goal.min(end));
        self.now = match halt {
            Halt::Reached => goal.min(end),
            Halt::Paused(time) | Halt::Calm(time) => time,
        };
        let arrived = halt == Halt::Reached && goal < end;
        self.progress.seconds = if arrived { target } else { self.started + model.seconds(self.now) };
        let expired = halt == Halt::Reached && !arrived;
        if matches!(halt, Halt::Calm(_)) || expired && end == self.rules.restart {
            self.restart_clock();
            self.take_stock();
        } else if expired || self.band.is_full() {
            self.window_end = None;
        }
        arrived
    }

    fn open_window(&mut self) -> f64 {
        self.band.open(&self.rules, &self.bodies, self.now, self.rules.restart);
        *self.window_end.insert(self.rules.restart)
    }

    fn run(&mut self, until: f64) -> Halt {
        let (model, started, log) = (self.rules.model, self.started, &mut self.progress.log);
        let halt = self.band.run(&self.rules, until, EVENTS_PER_STEP, |event| {
            if let Some(log) = log {
                log.push(in_seconds(event, &model, started));
            }
        });
        self.band.commit(&mut self.bodies, &mut self.progress.collisions);
        halt
    }

    /// Sets the model's clock back to 0 at the present moment.
    fn restart_clock(&mut self) {
        self.bodies.iter_mut().for_each(|body| self.rules.model.restart(body, self.now));
        (self.started, self.now, self.window_end) = (self.progress.seconds, 0.0, None);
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
