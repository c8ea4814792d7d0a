//! A cue stroke: its text form, its validation, and the motion that it gives a ball.

use crate::geom::direction;
use crate::physics::{World, WorldError};
use glam::{DVec2, DVec3};
use std::{fmt, str::FromStr};

/// One stroke of a level cue. As text it is `ANGLE,SPEED[,SIDE,TOP]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "ShotFields", try_from = "ShotFields"))]
pub struct Shot {
    angle: f64,
    speed: f64,
    tip: DVec2,
}

/// Why a shot cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum ShotError {
    #[error("a shot is ANGLE,SPEED or ANGLE,SPEED,SIDE,TOP in plain numbers, such as 30,2.5,0,0.4")]
    ShapeKind,
    #[error("a shot's speed must be 0 or more")]
    Speed,
    #[error("the tip would miscue: SIDE and TOP together must be within 0.5 of the centre")]
    Miscue,
    #[error("the balls are still moving, or the game is over")]
    NotNow,
    #[error("the table has no ball to strike")]
    NoCueBall,
    #[error("the table has no free spot for the pocketed cue ball")]
    NoFreeSpot,
    #[error(transparent)]
    World(#[from] WorldError),
}

/// The serialised form of a [`Shot`], so that deserialising validates it like any other.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct ShotFields {
    angle: f64,
    speed: f64,
    side: f64,
    top: f64,
}

#[cfg(feature = "serde")]
impl TryFrom<ShotFields> for Shot {
    type Error = ShotError;

    fn try_from(ShotFields { angle, speed, side, top }: ShotFields) -> Result<Self, ShotError> {
        Self::new(angle, speed, DVec2::new(side, top))
    }
}

#[cfg(feature = "serde")]
impl From<Shot> for ShotFields {
    fn from(Shot { angle, speed, tip }: Shot) -> Self {
        Self { angle, speed, side: tip.x, top: tip.y }
    }
}

impl Shot {
    /// How far from the ball's centre the tip may strike, in radii.
    pub const MAX_OFFSET: f64 = 0.5;

    /// A shot that sends the ball off at `speed` and at `angle` degrees from +x towards +y. `tip` is the offset from
    /// the ball's centre in radii: right and up as the player sees it.
    pub fn new(angle: f64, speed: f64, tip: DVec2) -> Result<Self, ShotError> {
        if !(angle.is_finite() && speed.is_finite() && tip.is_finite()) {
            Err(ShotError::ShapeKind)
        } else if speed < 0.0 {
            Err(ShotError::Speed)
        } else if tip.length() > Self::MAX_OFFSET * (1.0 + 1e-12) {
            Err(ShotError::Miscue)
        } else {
            Ok(Self { angle, speed, tip })
        }
    }

    /// A hard shot's speed on `world`, whatever its scale and friction: 8 m/s on a regulation table.
    pub fn firm_speed(world: &World) -> f64 {
        let (length, parameters) = (world.table().size().max_element(), world.parameters());
        match parameters.cloth {
            Some(cloth) => 1.6 * (cloth.gravity * length * (parameters.friction / 0.04).max(1.0)).sqrt(),
            // Under drag a ball travels speed / friction: here, twelve table lengths.
            None => 12.0 * length * parameters.friction,
        }
    }

    /// Degrees from +x towards +y.
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// The ball's speed as it leaves the cue.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The tip's offset in radii: side and top.
    pub fn tip(&self) -> DVec2 {
        self.tip
    }

    /// The unit vector that it aims along. It is exact along the axes, so that a straight shot stays straight.
    pub fn direction(&self) -> DVec2 {
        direction(self.angle)
    }

    /// Strikes a ball of `world`. Without cloth the tip's offset has no effect.
    pub fn strike(&self, world: &mut World, ball: usize) -> Result<(), ShotError> {
        let velocity = self.direction() * self.speed;
        // The impulse m v, applied at the tip's offset, spins a sphere whose moment of inertia is 2/5 m r².
        let arm = (self.direction().perp() * self.tip.x).extend(-self.tip.y);
        let spin = arm.cross(velocity.extend(0.0)) * (2.5 / world.ball(ball).radius);
        Ok(world.set_motion(ball, velocity, if world.parameters().cloth.is_some() { spin } else { DVec3::ZERO })?)
    }
}

impl FromStr for Shot {
    type Err = ShotError;

    fn from_str(text: &str) -> Result<Self, ShotError> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match *numbers.map_err(|_| ShotError::ShapeKind)? {
            [angle, speed] => Self::new(angle, speed, DVec2::ZERO),
            [angle, speed, side, top] => Self::new(angle, speed, DVec2::new(side, top)),
            _ => Err(ShotError::ShapeKind),
        }
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.angle, self.speed, self.tip.x, self.tip.y)
    }
}
