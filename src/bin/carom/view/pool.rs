//! `carom pool`.

use super::Picture;
use crate::{Outcome, table::Table};
use carom::views::PoolView;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: Table,

    /// Let the solver play the game to its end
    #[arg(long)]
    autoplay: bool,

    #[command(flatten)]
    picture: Picture,
}

pub fn run(Arguments { table, autoplay, picture }: Arguments) -> Outcome {
    let mut pool = match table.game {
        Some(game) => PoolView::with_game(table.load()?, game),
        None => PoolView::new(table.load()?),
    };
    if autoplay {
        pool.set_autoplay(true);
    }
    let file = table.path().filter(|path| path.exists()).map(Path::to_owned);
    picture.show(pool, file)
}
