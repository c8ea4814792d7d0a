//! `carom pool`.

use super::Picture;
use crate::cli::{Outcome, table::Table};
use crate::pool::Game;
use crate::views::{PoolView, Show, Views};
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: Table,

    #[command(flatten)]
    picture: Picture,
}

pub fn run(Arguments { table, picture }: Arguments) -> Outcome {
    let pool = PoolView::with_game(table.load()?, table.game.unwrap_or(Game::Classic));
    let file = table.path().filter(|path| path.exists()).map(Path::to_owned);
    picture.show(Views { pool, ..Views::samples() }, Show::Pool, file)
}
