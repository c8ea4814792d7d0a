//! The cloth model: spheres that slide, roll and spin.

use super::{Body, Model, State};
use crate::physics::{Ball, Cloth, EventKind};
use glam::{DVec2, DVec3};

/// A ball that the cloth presses against something hops off it by this many radii, or it would never stop colliding.
const MIN_HOP: f64 = 1e-5;

/// A speed is negligible if it would lift a ball by less than this many radii.
const NEGLIGIBLE_LIFT: f64 = 1e-20;

/// Solid spheres that slide, then roll, then spin in place. In each phase the acceleration is constant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OnCloth {
    pub cloth: Cloth,
    pub rolling: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    Sliding,
    Rolling,
    #[default]
    InPlace,
}

/// A ball's spin as of its last event, and the phase that it began then.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClothMotion {
    spin: DVec3,
    acceleration: DVec2,
    phase: Phase,
    phase_end: f64,
}

/// The velocity of a ball's lowest point.
fn slip(velocity: DVec2, spin: DVec3, radius: f64) -> DVec2 {
    velocity - spin.truncate().perp() * radius
}

/// The spin of a ball that rolls at `velocity`, and turns about the vertical as `spin` does.
fn rolling_spin(velocity: DVec2, spin: DVec3, radius: f64) -> DVec3 {
    (-velocity.perp() / radius).extend(spin.z)
}

impl Model for OnCloth {
    type ExtraState = ClothMotion;

    const ACCELERATES: bool = true;

    fn start_motion(&self, body: &mut Body<Self>, mut spin: DVec3) {
        let Cloth { sliding, spin_decay, gravity } = self.cloth;
        let slip = slip(body.velocity, spin, body.radius);
        let (speed, slip_speed) = (body.velocity.length(), slip.length());
        let negligible = (NEGLIGIBLE_LIFT * gravity * body.radius).sqrt();
        let (phase, acceleration, duration) = if slip_speed > negligible + 8.0 * f64::EPSILON * speed {
            (Phase::Sliding, slip * (-sliding * gravity / slip_speed), slip_speed / (3.5 * sliding * gravity))
        } else if speed > negligible {
            (Phase::Rolling, body.velocity * (-self.rolling * gravity / speed), speed / (self.rolling * gravity))
        } else {
            (body.velocity, spin) = (DVec2::ZERO, DVec3::new(0.0, 0.0, spin.z));
            (Phase::InPlace, DVec2::ZERO, if spin.z == 0.0 { 0.0 } else { spin.z.abs() / spin_decay })
        };
        body.extra = ClothMotion { spin, acceleration, phase, phase_end: body.updated_at + duration };
        body.state = if phase == Phase::InPlace && spin.z == 0.0 { State::Idle } else { State::Active };
    }

    #[inline]
    fn next_transition(&self, body: &Body<Self>) -> f64 {
        body.extra.phase_end
    }

    fn transition(&self, body: &mut Body<Self>, time: f64) -> Option<EventKind> {
        let (ball, ended) = (body.ball(self, time), body.extra.phase);
        let (velocity, spin) = match ended {
            // Friction keeps the angular momentum about the contact, which gives the rolling speed exactly.
            Phase::Sliding => (ball.velocity - slip(ball.velocity, ball.spin, ball.radius) / 3.5, ball.spin),
            Phase::Rolling => (DVec2::ZERO, ball.spin),
            Phase::InPlace => (DVec2::ZERO, DVec3::ZERO),
        };
        body.set(self, &Ball { velocity, spin: rolling_spin(velocity, spin, ball.radius), ..ball }, time);
        let begun = if body.extra.phase == Phase::Rolling { EventKind::Roll } else { EventKind::Stop };
        (ended != Phase::InPlace).then_some(begun)
    }

    fn rebase(&self, body: &mut Body<Self>, time: f64) {
        let ball = body.ball(self, time);
        (body.position, body.velocity, body.updated_at) = (ball.position, ball.velocity, 0.0);
        (body.extra.spin, body.extra.phase_end) = (ball.spin, (body.extra.phase_end - time).max(0.0));
    }

    #[inline]
    fn acceleration(body: &Body<Self>) -> DVec2 {
        body.extra.acceleration
    }

    fn spin(&self, body: &Body<Self>, time: f64) -> DVec3 {
        let (ClothMotion { spin, acceleration, phase, .. }, elapsed) = (body.extra, time - body.updated_at);
        // Sliding friction turns the ball with a torque; a rolling ball's spin follows its speed.
        let coupling = if phase == Phase::Sliding { 2.5 } else { -1.0 };
        let horizontal = spin.truncate() + acceleration.perp() * (coupling * elapsed / body.radius);
        let decay = self.cloth.spin_decay * elapsed;
        horizontal.extend(spin.z - spin.z.clamp(-decay, decay))
    }

    fn min_parting_speed(&self, radius: f64) -> f64 {
        (2.0 * self.cloth.sliding.max(self.rolling) * self.cloth.gravity * MIN_HOP * radius).sqrt()
    }
}
