//! Pool on top of the physics: painted balls, the cue, and the standard tables and racks.

mod config;
mod game;
mod shot;

pub use config::{Config, Paint};
pub use game::{Game, UnknownGame};
pub use shot::{Shot, ShotError};
