//! Why a world cannot be built.

use std::fmt;

/// The part of a world that a number belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The table itself.
    Table,
    /// Its cloth.
    Cloth,
    /// Impacts between balls.
    BallImpact,
    /// Impacts with cushions.
    CushionImpact,
    /// The pocket of this index.
    Pocket(usize),
    /// The ball of this index.
    Ball(usize),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table => f.write_str("the table"),
            Self::Cloth => f.write_str("the cloth"),
            Self::BallImpact => f.write_str("ball impacts"),
            Self::CushionImpact => f.write_str("cushion impacts"),
            Self::Pocket(index) => write!(f, "pocket {index}"),
            Self::Ball(index) => write!(f, "ball {index}"),
        }
    }
}

/// A kind of number in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum Quantity {
    Size,
    Friction,
    SlidingFriction,
    SpinDecay,
    Gravity,
    Restitution,
    Position,
    Velocity,
    Spin,
    Mass,
    Radius,
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "size",
            Self::Friction => "friction",
            Self::SlidingFriction => "sliding friction",
            Self::SpinDecay => "spin decay",
            Self::Gravity => "gravity",
            Self::Restitution => "restitution",
            Self::Position => "position",
            Self::Velocity => "velocity",
            Self::Spin => "spin",
            Self::Mass => "mass",
            Self::Radius => "radius",
        })
    }
}

/// Why a world cannot be built, or changed as asked. Balls are numbered from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
#[non_exhaustive]
pub enum WorldError {
    #[error("the {quantity} of {part} must be {must_be}")]
    Number { part: Part, quantity: Quantity, must_be: &'static str },
    #[error("the {quantity} of {part} needs cloth, since plain balls do not spin")]
    NeedsCloth { part: Part, quantity: Quantity },
    #[error("{count} balls are more than the limit of 10 million")]
    TooManyBalls { count: usize },
    #[error("ball {ball} is wider than the table")]
    TooWide { ball: usize },
    #[error("the table is too small for standard pockets that take ball {ball}")]
    NoRoomForPockets { ball: usize },
    #[error("the centre of ball {ball} is off the table")]
    OffTable { ball: usize },
    #[error("ball {ball} crosses a cushion")]
    OnCushion { ball: usize },
    #[error("ball {ball} overlaps ball {other}")]
    Overlap { ball: usize, other: usize },
    #[error("ball {ball} is in a pocket")]
    InPocket { ball: usize },
    #[error("the balls do not fit: there is no room to move ball {ball} clear")]
    NoRoom { ball: usize },
}
