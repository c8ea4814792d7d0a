//! Pool on top of the physics: painted balls, the cue, the games and their rules, and the shot search.
//!
//! ```
//! use carom::pool::{Game, Match};
//!
//! let mut game = Match::new(Game::NineBall.config(), Game::NineBall);
//! game.strike("90,1".parse()?)?;
//! game.settle(u64::MAX);
//! assert!(game.has_ball_in_hand(), "that missed the rack, which is a foul");
//! assert_eq!(game.strokes(), 2);
//! # Ok::<(), carom::pool::ShotError>(())
//! ```

mod config;
mod game;
mod games;
mod play;
mod regulation;
mod rules;
mod shot;
mod solver;

pub use config::{Config, Paint, SavedGame};
pub use game::{Game, UnknownGame};
pub use play::{Match, Unplayable};
pub use rules::{End, Foul, Loss, Rules, Tally, Verdict};
pub use shot::{Shot, ShotError};
pub use solver::{Advice, Unsolved, advise, solve};
