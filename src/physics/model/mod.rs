//! How a ball moves between impacts: [`Plain`] or [`OnCloth`].
//!
//! A [`Body`] holds a ball as its last event left it, and is not touched until the next. So the time of any event
//! depends on the bodies in it and on nothing else: not on who asks, or when.

mod cloth;
mod plain;

pub use cloth::OnCloth;
pub use plain::Plain;

use super::{Ball, EventKind, contact::Path};
use glam::{DVec2, DVec3};
use std::fmt::Debug;

/// A law of motion. Times are readings of the model's own clock, and velocities are per unit of that clock.
pub trait Model: Copy + Debug + Default + PartialEq + Send + Sync {
    /// What a body needs to hold for this model alone.
    type Extra: Copy + Debug + Default + PartialEq + Send + Sync;

    /// Whether balls can accelerate and spin.
    const CURVES: bool;

    /// Sets the state of a body that has just been given a velocity and `spin`.
    fn launch(&self, body: &mut Body<Self>, spin: DVec3);

    /// When a lively body's motion next changes by itself.
    fn next_change(&self, body: &Body<Self>) -> f64;

    /// Makes that change, and names it if it is worth logging.
    fn change(&self, body: &mut Body<Self>, time: f64) -> Option<EventKind>;

    /// Restates a body, unchanged, as of a clock that starts again at `time`.
    fn restart(&self, body: &mut Body<Self>, time: f64);

    fn acceleration(_: &Body<Self>) -> DVec2 {
        DVec2::ZERO
    }

    fn spin(&self, _: &Body<Self>, _time: f64) -> DVec3 {
        DVec3::ZERO
    }

    /// How fast balls that are pressed together must part, if the smaller has `radius`.
    fn least_parting_speed(&self, _radius: f64) -> f64 {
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

    /// How fast the clock runs when it reads `time`.
    fn pace(&self, _time: f64) -> f64 {
        1.0
    }

    /// The reading by which the clock should start again, to stay precise.
    fn longest_run(&self) -> f64 {
        f64::INFINITY
    }
}

/// Whether a ball keeps the table from rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Lively,
    /// Still, or under drag so slow that it stops once all the others are.
    Calm,
    Pocketed,
}

/// What a ball has been through since it last had room to move: its impacts, and above those bits, its resolved jams.
/// They share 16 bits so that a body still fits a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Burst(u16);

impl Burst {
    const IMPACT_BITS: u32 = 14;
    pub const MOST_IMPACTS: usize = (1 << Self::IMPACT_BITS) - 1;
    pub const MOST_JAMS: usize = u16::MAX as usize >> Self::IMPACT_BITS;

    /// A burst with no impacts yet. The count of `jams` saturates.
    pub fn after_jams(jams: usize) -> Self {
        Self((jams.min(Self::MOST_JAMS) as u16) << Self::IMPACT_BITS)
    }

    /// The burst one impact later. The count saturates.
    #[inline]
    pub fn extended(self) -> Self {
        Self(self.0 + u16::from(self.impacts() < Self::MOST_IMPACTS))
    }

    #[inline]
    pub fn impacts(self) -> usize {
        usize::from(self.0) & Self::MOST_IMPACTS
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
    pub since: f64,
    pub radius: f64,
    pub mass: f64,
    /// Counts its events, so that a prediction made before the last can be told to be stale.
    pub stamp: u32,
    pub burst: Burst,
    /// Rises with each impact that follows hard on the last, and falls with the others.
    pub rattle: u8,
    pub state: State,
    pub extra: M::Extra,
}

impl<M: Model> Body<M> {
    /// The body of `ball` when the clock reads 0.
    pub fn new(model: &M, ball: &Ball) -> Self {
        let Ball { position, velocity, radius, mass, .. } = *ball;
        let (state, extra) = (State::Calm, M::Extra::default());
        let mut body = Self {
            position,
            velocity,
            since: 0.0,
            radius,
            mass,
            stamp: 0,
            burst: Burst::default(),
            rattle: 0,
            state,
            extra,
        };
        body.set(model, ball, 0.0);
        body
    }

    /// Its motion from `time` until its next event.
    #[inline]
    pub fn path(&self, time: f64) -> Path {
        let (elapsed, acceleration) = (time - self.since, M::acceleration(self));
        let path = Path { position: self.position, velocity: self.velocity, acceleration };
        if M::CURVES {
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

    /// Makes it move as `ball` does at `time`.
    #[inline]
    pub fn set(&mut self, model: &M, ball: &Ball, time: f64) {
        (self.position, self.velocity, self.since) = (ball.position, ball.velocity, time);
        self.stamp = self.stamp.wrapping_add(1);
        if ball.pocketed {
            (self.velocity, self.state, self.extra) = (DVec2::ZERO, State::Pocketed, M::Extra::default());
        } else {
            model.launch(self, ball.spin);
        }
    }

    /// When its motion next changes by itself, if ever.
    #[inline]
    pub fn next_change(&self, model: &M) -> f64 {
        if self.state == State::Lively { model.next_change(self) } else { f64::INFINITY }
    }
}
