//! The list of games, and the lookup of each one's name, rack and rules.

use super::games::{Classic, EightBall, Factory, NineBall};
use super::{Config, Rules, regulation};
use std::{fmt, str::FromStr};

/// A game for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Game {
    /// Fifteen balls, with the black last.
    EightBall,
    /// Nine balls, the lowest first.
    NineBall,
    /// All the balls, in any order. Its rules suit any table.
    Classic,
}

/// The name is not that of any [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the games are {}", Game::ALL.map(Game::name).join(", "))]
#[non_exhaustive]
pub struct UnknownGame;

impl Game {
    /// Every game.
    pub const ALL: [Self; 3] = [Self::EightBall, Self::NineBall, Self::Classic];

    fn factory(self) -> &'static dyn Factory {
        match self {
            Self::EightBall => &EightBall,
            Self::NineBall => &NineBall,
            Self::Classic => &Classic,
        }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.factory().name()
    }

    /// Its rules.
    pub fn rules(self) -> &'static dyn Rules {
        self.factory().rules()
    }

    /// Its table, ready for the break. Each ball's index is its number, and the rack is the same every time.
    pub fn config(self) -> Config {
        regulation::rack(self.factory().table(), self.factory().rack())
    }
}

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(text: &str) -> Result<Self, UnknownGame> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(text)).ok_or(UnknownGame)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
