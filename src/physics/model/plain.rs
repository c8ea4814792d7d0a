//! The plain model: discs that move in straight lines under drag.

use super::{Body, Model, State};
use crate::physics::EventKind;
use glam::DVec3;

/// Straight lines, with speed that decays as e^(-drag t).
///
/// Under the clock (1 - e^(-drag t)) / drag every ball keeps a constant velocity, so drag needs no solver of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plain {
    drag: f64,
    /// All balls stop once each is slower than this.
    resting_speed: f64,
}

impl Plain {
    pub fn new(drag: f64, smallest_radius: f64) -> Self {
        Self { drag, resting_speed: if drag > 0.0 { smallest_radius / 20.0 } else { 0.0 } }
    }
}

impl Model for Plain {
    type ExtraState = ();

    const ACCELERATES: bool = false;

    #[inline]
    fn start_motion(&self, body: &mut Body<Self>, _: DVec3) {
        let is_active =
            (body.velocity * self.clock_rate(body.updated_at)).length_squared() > self.resting_speed.powi(2);
        body.state = if is_active { State::Active } else { State::Idle };
    }

    #[inline]
    fn next_transition(&self, body: &Body<Self>) -> f64 {
        if self.drag == 0.0 {
            return f64::INFINITY;
        }
        ((1.0 - self.resting_speed / body.velocity.length()) / self.drag).max(body.updated_at)
    }

    fn transition(&self, body: &mut Body<Self>, time: f64) -> Option<EventKind> {
        body.set(self, &body.ball(self, time), time);
        body.state = State::Idle;
        None
    }

    fn rebase(&self, body: &mut Body<Self>, time: f64) {
        (body.position, body.velocity, body.updated_at) =
            (body.path(time).position, body.velocity * self.clock_rate(time), 0.0);
    }

    fn clock(&self, seconds: f64) -> f64 {
        if self.drag == 0.0 { seconds } else { -(-self.drag * seconds).exp_m1() / self.drag }
    }

    fn seconds(&self, time: f64) -> f64 {
        if self.drag == 0.0 { time } else { -(-self.drag * time).ln_1p() / self.drag }
    }

    #[inline]
    fn clock_rate(&self, time: f64) -> f64 {
        1.0 - self.drag * time
    }

    /// The clock restarts each time speeds have halved.
    fn max_clock_time(&self) -> f64 {
        0.5 / self.drag
    }
}
