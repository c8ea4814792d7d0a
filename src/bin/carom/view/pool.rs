//! `carom pool`.

use super::ViewOptions;
use crate::{Outcome, table::TableOptions};
use carom::views::PoolView;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,

    /// Let the solver play the game to its end
    #[arg(long)]
    autoplay: bool,

    #[command(flatten)]
    options: ViewOptions,
}

pub fn run(Arguments { table, autoplay, options }: Arguments) -> Outcome {
    let mut pool = match table.game {
        Some(game) => PoolView::with_game(table.load()?, game),
        None => PoolView::new(table.load()?),
    };
    if autoplay {
        pool.set_autoplay(true);
    }
    let file = table.path().filter(|path| path.exists()).map(Path::to_owned);
    options.show(pool, file)
}
