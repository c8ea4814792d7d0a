//! The event log's entries, and the counts of impacts.

use glam::DVec2;

/// Something that happened to a ball. Balls, cushions and pockets are named by their index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event {
    /// When it happened.
    pub time: f64,
    /// The ball; of two that collide, the one that is listed first.
    pub ball: usize,
    /// Where that ball's centre was.
    pub position: DVec2,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] was.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EventKind {
    /// It collided with another ball.
    Ball {
        /// The other ball.
        other: usize,
        /// How fast the centres were closing.
        speed: f64,
    },
    /// It hit a cushion's nose or jaw.
    Cushion {
        /// The cushion, in [`Table::cushions`](super::Table::cushions).
        cushion: usize,
        /// How fast it was closing on the cushion.
        speed: f64,
    },
    /// It fell into a pocket.
    Pocket {
        /// The pocket, in [`Table::pockets`](super::Table::pockets).
        pocket: usize,
        /// Its velocity as it fell.
        velocity: DVec2,
    },
    /// It stopped sliding on the cloth, and rolls.
    Roll,
    /// It stopped moving. It may still spin on the spot.
    Stop,
    /// The caller gave it a new velocity, as with a cue.
    Strike,
    /// The caller placed it on the table.
    Place,
}

/// How many impacts there have been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Collisions {
    /// Between two balls.
    pub balls: u64,
    /// Between a ball and a cushion.
    pub cushions: u64,
}

impl Collisions {
    /// The count of both kinds.
    pub fn total(self) -> u64 {
        self.balls + self.cushions
    }
}
