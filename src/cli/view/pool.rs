//! `carom pool`.

use super::Picture;
use crate::cli::{Outcome, warn};
use crate::files::config::{DEFAULT_PATH, load_config};
use crate::pool::Game;
use crate::views::{PoolView, Show, Views};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table and its balls [default: ./config.json, else the built-in copy]
    config: Option<PathBuf>,

    /// A standard table and rack in place of a config: eight-ball, nine-ball or classic
    #[arg(long, conflicts_with = "config")]
    game: Option<Game>,

    #[command(flatten)]
    picture: Picture,
}

pub fn run(Arguments { config, game, picture }: Arguments) -> Outcome {
    let path = config.or_else(|| Some(PathBuf::from(DEFAULT_PATH)).filter(|path| game.is_none() && path.exists()));
    let config = game.map_or_else(|| load_config(path.as_deref()).map(warn), |game| Ok(game.config()))?;
    picture.show(
        Views { pool: PoolView::with_game(config, game.unwrap_or(Game::Classic)), ..Views::samples() },
        Show::Pool,
        path,
    )
}
