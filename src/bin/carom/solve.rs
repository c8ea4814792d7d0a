//! `carom solve`.

use super::{Failure, Outcome, table::TableOptions};
use carom::files::{Problem, results::write_solution};
use carom::pool::{Game, Match, solve};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::stdout;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,

    /// The same seed gives the same shots
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(Arguments { table, seed }: Arguments) -> Outcome {
    let config = table.load()?;
    let table = match table.game {
        Some(game) => Match::new(config, game),
        None => Match::resume(config),
    };
    warn_of_respot(&table);
    let (mut shots, balls) = (Vec::new(), table.left().len());
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} balls").map_err(Failure::because)?;
    let bar = ProgressBar::new(balls as u64).with_style(style);
    let outcome = solve(table, seed, |shot, table| {
        shots.push(shot);
        bar.set_position(balls.saturating_sub(table.left().len()) as u64);
    });
    bar.finish_and_clear();
    write_solution(outcome.is_ok(), &shots, &mut stdout())?;
    outcome.map_err(Failure::because)
}

/// The solver's own shots never need a ball respotted, but a saved shot that is under way may.
fn warn_of_respot(table: &Match) {
    const MAX_IMPACTS: u64 = 100_000;
    if table.game() == Game::Classic || table.verdict().is_some() {
        return;
    }
    let mut table = table.clone();
    table.settle(MAX_IMPACTS);
    if let Some(ball) = table.verdict().and_then(|verdict| verdict.respot) {
        let problem = Problem::new(format!("the shot under way respots ball {ball}, which `simulate` leaves down"));
        super::note(problem.with_help("to repeat these shots there, save the game again at rest").into_warning());
    }
}
