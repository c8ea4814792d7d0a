//! The arguments that choose a table, for `pool`, `simulate` and `solve`.

use super::{Outcome, values::one_of, warn};
use carom::files::config::{DEFAULT_PATH, load_config};
use carom::pool::{Config, Game};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct TableOptions {
    /// The table and its balls, or a saved game [default: ./config.json, else the built-in copy]
    config: Option<PathBuf>,

    /// A standard table and rack in place of a config
    #[arg(long, conflicts_with = "config", ignore_case = true)]
    #[arg(value_parser = one_of(Game::ALL.map(|game| (game, game.name(), ""))))]
    pub game: Option<Game>,
}

impl TableOptions {
    /// The config's path, or `None` with `--game`. The default path may not exist.
    pub fn path(&self) -> Option<&Path> {
        self.config.as_deref().or(self.game.is_none().then_some(Path::new(DEFAULT_PATH)))
    }

    /// Loads the table, and prints its file's warnings.
    pub fn load(&self) -> Outcome<Config> {
        match self.game {
            Some(game) => Ok(game.config()),
            None => Ok(warn(load_config(self.config.as_deref())?)),
        }
    }
}
