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
    type Extra = ();

    const CURVES: bool = false;

    #[inline]
    fn launch(&self, body: &mut Body<Self>, _: DVec3) {
        let lively = (body.velocity * self.pace(body.since)).length_squared() > self.resting_speed.powi(2);
        body.state = if lively { State::Lively } else { State::Calm };
    }

    #[inline]
    fn next_change(&self, body: &Body<Self>) -> f64 {
        if self.drag == 0.0 {
            return f64::INFINITY;
        }
        ((1.0 - self.resting_speed / body.velocity.length()) / self.drag).max(body.since)
    }

    fn change(&self, body: &mut Body<Self>, time: f64) -> Option<EventKind> {
        body.set(self, &body.ball(self, time), time);
        body.state = State::Calm;
        None
    }

    fn restart(&self, body: &mut Body<Self>, time: f64) {
        (body.position, body.velocity, body.since) = (body.path(time).position, body.velocity * self.pace(time), 0.0);
    }

    fn clock(&self, seconds: f64) -> f64 {
        if self.drag == 0.0 { seconds } else { -(-self.drag * seconds).exp_m1() / self.drag }
    }

    fn seconds(&self, time: f64) -> f64 {
        if self.drag == 0.0 { time } else { -(-self.drag * time).ln_1p() / self.drag }
    }

    #[inline]
    fn pace(&self, time: f64) -> f64 {
        1.0 - self.drag * time
    }

    /// Until speeds have halved.
    fn longest_run(&self) -> f64 {
        0.5 / self.drag
    }
}
