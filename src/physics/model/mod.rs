//! How a ball moves between impacts: [`Plain`] or [`OnCloth`].
//!
//! A [`Body`] holds a ball as its last event left it, and is not touched until the next. So the time of any event
//! depends on the bodies in it and on nothing else: not on which worker predicts it, or when.

mod cloth;
mod plain;

pub use cloth::OnCloth;
pub use plain::Plain;

use super::{Ball, EventKind, contact::Path};
use glam::{DVec2, DVec3};
use std::fmt::Debug;

/// A law of motion. Times are readings of the model's own clock, and velocities are per unit of that clock.
pub trait Model: Copy + Debug + Default + PartialEq + Send + Sync {
    /// The per-body state that only this model needs.
    type ExtraState: Copy + Debug + Default + PartialEq + Send + Sync;

    /// Whether balls can accelerate and spin.
    const ACCELERATES: bool;

    /// Sets the state of a body that has just been given a velocity and `spin`.
    fn start_motion(&self, body: &mut Body<Self>, spin: DVec3);

    /// When an active body's motion next changes phase without an impact, as from sliding to rolling.
    fn next_transition(&self, body: &Body<Self>) -> f64;

    /// Applies that transition, and returns its kind if it should be logged.
    fn transition(&self, body: &mut Body<Self>, time: f64) -> Option<EventKind>;

    /// Expresses a body's motion, unchanged, on a clock that restarts from 0 at `time`.
    fn rebase(&self, body: &mut Body<Self>, time: f64);

    fn acceleration(_: &Body<Self>) -> DVec2 {
        DVec2::ZERO
    }

    fn spin(&self, _: &Body<Self>, _time: f64) -> DVec3 {
        DVec3::ZERO
    }

    /// The minimum speed at which balls that are pressed together must part, if the smaller has `radius`.
    fn min_parting_speed(&self, _radius: f64) -> f64 {
        0.0
    }

    /// The clock's reading after `seconds`.
    fn clock(&self, seconds: f64) -> f64 {
        seconds
    }

    /// The seconds until the clock reads `time`.
    fn seconds(&self, time: f64) -> f64 {
        time
    }

    /// Clock units per second when the clock reads `time`.
    fn clock_rate(&self, _time: f64) -> f64 {
        1.0
    }

    /// The reading by which the clock should restart, to stay precise.
    fn max_clock_time(&self) -> f64 {
        f64::INFINITY
    }
}

/// Whether a ball is in motion. The table is at rest once no ball is `Active`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Active,
    /// Stationary, or so slow under drag that it stops as soon as no ball is active.
    Idle,
    Pocketed,
}

/// Two counters since a ball last had clearance to move: its impacts in the low bits, and its resolved jams above them.
/// They are packed into 16 bits so that a body still fits a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Burst(u16);

impl Burst {
    const IMPACT_BITS: u32 = 14;
    pub const MAX_IMPACTS: usize = (1 << Self::IMPACT_BITS) - 1;
    pub const MAX_JAMS: usize = u16::MAX as usize >> Self::IMPACT_BITS;

    /// A burst with no impacts yet. The count of `jams` saturates.
    pub fn after_jams(jams: usize) -> Self {
        Self((jams.min(Self::MAX_JAMS) as u16) << Self::IMPACT_BITS)
    }

    /// The burst one impact later. The count saturates.
    #[inline]
    pub fn extended(self) -> Self {
        Self(self.0 + u16::from(self.impacts() < Self::MAX_IMPACTS))
    }

    #[inline]
    pub fn impacts(self) -> usize {
        usize::from(self.0) & Self::MAX_IMPACTS
    }

    pub fn jams(self) -> usize {
        usize::from(self.0 >> Self::IMPACT_BITS)
    }
}

/// A ball as of its last event. Under the plain model it fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Body<M: Model> {
    pub position: DVec2,
    pub velocity: DVec2,
    pub updated_at: f64,
    pub radius: f64,
    pub mass: f64,
    /// Incremented by each of the body's events, so that stale predictions can be detected.
    pub version: u32,
    pub burst: Burst,
    /// Detects inelastic collapse: rises with each impact that closes only a tiny gap, and halves with any other.
    pub rapid_impacts: u8,
    pub state: State,
    pub extra: M::ExtraState,
}

impl<M: Model> Body<M> {
    /// The body of `ball` when the clock reads 0.
    pub fn new(model: &M, ball: &Ball) -> Self {
        let Ball { position, velocity, radius, mass, .. } = *ball;
        let (state, extra) = (State::Idle, M::ExtraState::default());
        let mut body = Self {
            position,
            velocity,
            updated_at: 0.0,
            radius,
            mass,
            version: 0,
            burst: Burst::default(),
            rapid_impacts: 0,
            state,
            extra,
        };
        body.set(model, ball, 0.0);
        body
    }

    /// The body's path from `time` until its next event.
    #[inline]
    pub fn path(&self, time: f64) -> Path {
        let (elapsed, acceleration) = (time - self.updated_at, M::acceleration(self));
        let path = Path { position: self.position, velocity: self.velocity, acceleration };
        if M::ACCELERATES {
            Path { position: path.position_at(elapsed), velocity: path.velocity_at(elapsed), acceleration }
        } else {
            Path { position: self.position + self.velocity * elapsed, ..path }
        }
    }

    /// The ball at `time`, with its velocity by the model's clock.
    #[inline]
    pub fn ball(&self, model: &M, time: f64) -> Ball {
        let (Path { position, velocity, .. }, Self { radius, mass, .. }) = (self.path(time), *self);
        Ball { position, velocity, spin: model.spin(self, time), radius, mass, pocketed: self.state == State::Pocketed }
    }

    /// Gives the body the position and motion of `ball` at `time`.
    #[inline]
    pub fn set(&mut self, model: &M, ball: &Ball, time: f64) {
        (self.position, self.velocity, self.updated_at) = (ball.position, ball.velocity, time);
        self.version = self.version.wrapping_add(1);
        if ball.pocketed {
            (self.velocity, self.state, self.extra) = (DVec2::ZERO, State::Pocketed, M::ExtraState::default());
        } else {
            model.start_motion(self, ball.spin);
        }
    }

    /// The time of the body's next transition, or infinity if it has none.
    #[inline]
    pub fn next_transition(&self, model: &M) -> f64 {
        if self.state == State::Active { model.next_transition(self) } else { f64::INFINITY }
    }
}
