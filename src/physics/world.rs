//! The public interface to a simulation.

use super::engine::{Engine, Progress};
use super::model::{OnCloth, Plain};
use super::{Ball, Collisions, Event, EventKind, Parameters, Quantity, Table, spacing};
use super::{WorldError, builder::check_ball};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// Balls on a table, none of which overlap. [`WorldBuilder`](super::WorldBuilder) makes one.
///
/// Its state at a given time has the same bits however that time was reached: in any steps, on any number of threads.
/// Methods that take a ball's index panic if there is no such ball.
#[derive(Clone, Debug)]
pub struct World {
    table: Arc<Table>,
    parameters: Parameters,
    engine: AnyEngine,
}

#[derive(Clone, Debug)]
enum AnyEngine {
    Plain(Engine<Plain>),
    Cloth(Engine<OnCloth>),
}

macro_rules! with_engine {
    ($any:expr, $engine:ident => $body:expr) => {
        match $any {
            AnyEngine::Plain($engine) => $body,
            AnyEngine::Cloth($engine) => $body,
        }
    };
}

/// The balls never come to rest, because the parameter that would stop them is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the balls never come to rest, since the {zero} is 0")]
#[non_exhaustive]
pub struct NeverRests {
    /// The parameter that is 0.
    pub zero: Quantity,
}

impl World {
    /// Makes a world from `balls` that are already validated.
    pub(super) fn new(table: Table, parameters: Parameters, balls: &[Ball]) -> Self {
        let (table, Parameters { friction, impacts, .. }) = (Arc::new(table), parameters);
        let smallest = balls.iter().map(|ball| ball.radius).fold(f64::INFINITY, f64::min);
        let engine = match parameters.cloth {
            None => AnyEngine::Plain(Engine::new(Plain::new(friction, smallest), table.clone(), impacts, balls)),
            Some(cloth) => {
                AnyEngine::Cloth(Engine::new(OnCloth { cloth, rolling: friction }, table.clone(), impacts, balls))
            }
        };
        Self { table, parameters, engine }
    }

    /// Copies the state of `other` into this world's existing allocations. Unlike `clone`, it skips the engine's
    /// working memory, which is most of a large world's. The copy still gives the same bits from then on.
    pub fn mirror(&mut self, other: &Self) {
        (self.table, self.parameters) = (other.table.clone(), other.parameters);
        match (&mut self.engine, &other.engine) {
            (AnyEngine::Plain(own), AnyEngine::Plain(other)) => own.copy_state_from(other),
            (AnyEngine::Cloth(own), AnyEngine::Cloth(other)) => own.copy_state_from(other),
            (own, other) => *own = other.clone(),
        }
    }

    /// Its cushions and pockets.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Its friction, cloth and impacts.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// One ball, as it is now.
    #[inline]
    pub fn ball(&self, index: usize) -> Ball {
        with_engine!(&self.engine, engine => engine.ball(index))
    }

    /// Every ball as it is now, pocketed or not, in the order in which they were given.
    #[inline]
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> + Clone + '_ {
        (0..with_engine!(&self.engine, engine => engine.len())).map(|index| self.ball(index))
    }

    fn progress(&self) -> &Progress {
        with_engine!(&self.engine, engine => &engine.progress)
    }

    fn log(&mut self) -> &mut Option<Vec<Event>> {
        with_engine!(&mut self.engine, engine => &mut engine.progress.log)
    }

    /// The seconds simulated so far.
    pub fn time(&self) -> f64 {
        self.progress().seconds
    }

    /// Whether nothing moves or spins.
    pub fn at_rest(&self) -> bool {
        self.progress().at_rest
    }

    /// The impacts so far.
    pub fn collisions(&self) -> Collisions {
        self.progress().collisions
    }

    /// The balls' total kinetic energy, spin included.
    pub fn energy(&self) -> f64 {
        // Kahan summation: over a million balls, a plain sum has more error than the engine does.
        let add = |(sum, excess): (f64, f64), ball: Ball| {
            let term = ball.energy() - excess;
            (sum + term, (sum + term - sum) - term)
        };
        self.balls().fold((0.0, 0.0), add).0
    }

    /// Advances by `seconds`.
    pub fn advance(&mut self, seconds: f64) {
        self.advance_to(self.time() + seconds);
    }

    /// Advances until [`Self::time`] is `time`. Does nothing if that is in the past, or not finite.
    pub fn advance_to(&mut self, time: f64) {
        while time.is_finite() && !self.step_towards(time) {}
    }

    /// Advances by `seconds`, calling `keep_going` every few thousand events and stopping if it returns false. Returns
    /// whether it finished. Stopping early changes no later result, so a window can give it a deadline.
    pub fn advance_while(&mut self, seconds: f64, mut keep_going: impl FnMut() -> bool) -> bool {
        let time = self.time() + seconds;
        while time.is_finite() && !self.step_towards(time) {
            if !keep_going() {
                return false;
            }
        }
        true
    }

    /// Does a bounded amount of work towards `time`, and returns whether it has finished. A step always ends at the
    /// moment that the table comes to rest.
    pub fn step_towards(&mut self, time: f64) -> bool {
        let ahead = time >= self.time() && (time.is_finite() || !self.at_rest());
        !ahead || with_engine!(&mut self.engine, engine => engine.step_towards(time))
    }

    /// Advances until the moment that nothing moves or spins.
    pub fn settle(&mut self) -> Result<(), NeverRests> {
        self.will_rest()?;
        while !self.step_towards(f64::INFINITY) {}
        Ok(())
    }

    /// Whether the balls are sure to come to rest.
    pub fn will_rest(&self) -> Result<(), NeverRests> {
        let Parameters { friction, cloth, impacts } = self.parameters;
        let gains_spin = impacts.ball.friction > 0.0 || impacts.cushion.friction > 0.0;
        let spins = || gains_spin || self.balls().any(|ball| ball.spin.z != 0.0);
        let moves = || self.balls().any(|ball| ball.velocity != DVec2::ZERO || ball.spin.truncate() != DVec2::ZERO);
        match cloth {
            _ if self.at_rest() => Ok(()),
            _ if friction == 0.0 && moves() => Err(NeverRests { zero: Quantity::Friction }),
            Some(cloth) if cloth.spin_decay == 0.0 && spins() => Err(NeverRests { zero: Quantity::SpinDecay }),
            _ => Ok(()),
        }
    }

    /// Gives a ball a new velocity, and leaves its spin.
    pub fn set_velocity(&mut self, index: usize, velocity: DVec2) -> Result<(), WorldError> {
        self.set_motion(index, velocity, self.ball(index).spin)
    }

    /// Gives a ball that is not pocketed a new velocity and spin.
    pub fn set_motion(&mut self, index: usize, velocity: DVec2, spin: DVec3) -> Result<(), WorldError> {
        let ball = Ball { velocity, spin, ..self.ball(index) };
        if ball.pocketed {
            return Err(WorldError::InPocket { ball: index });
        }
        check_ball(index, &ball, self.table.size(), &self.parameters)?;
        with_engine!(&mut self.engine, engine => engine.set_ball(index, &ball, EventKind::Strike));
        Ok(())
    }

    /// Puts a ball, pocketed or not, at rest on a free spot.
    pub fn place(&mut self, index: usize, position: DVec2) -> Result<(), WorldError> {
        self.check_spot(index, position)?;
        let ball = Ball { position, velocity: DVec2::ZERO, spin: DVec3::ZERO, pocketed: false, ..self.ball(index) };
        with_engine!(&mut self.engine, engine => engine.set_ball(index, &ball, EventKind::Place));
        Ok(())
    }

    /// Whether a ball could be put at `position`: on the table, and clear of cushions, pockets and the other balls.
    pub fn check_spot(&self, index: usize, position: DVec2) -> Result<(), WorldError> {
        spacing::check_spot(&self.table, index, &Ball { position, ..self.ball(index) }, self.others(index))
    }

    /// The free spot for a ball that is nearest to `position`, if the table has one.
    pub fn nearest_free_spot(&self, index: usize, position: DVec2) -> Option<DVec2> {
        spacing::nearest_free_spot(&self.table, &Ball { position, ..self.ball(index) }, self.others(index))
    }

    fn others(&self, index: usize) -> impl Iterator<Item = (usize, Ball)> + Clone {
        self.balls().enumerate().filter(move |(other, ball)| *other != index && !ball.pocketed)
    }

    /// Starts or stops logging events. It is off at first, since the log grows until it is drained.
    pub fn record_events(&mut self, on: bool) {
        *self.log() = on.then(|| self.log().take().unwrap_or_default());
    }

    /// The events logged and not yet drained, in order.
    pub fn events(&self) -> &[Event] {
        self.progress().log.as_deref().unwrap_or_default()
    }

    /// Removes and returns the logged events.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.log().as_mut().map(|log| log.drain(..)).into_iter().flatten()
    }
}
