//! `carom solve`.

use super::{Failure, Outcome, table::Table};
use crate::pool::{Game, Match, solve};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{Write, stdout};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: Table,

    /// The same seed gives the same shots
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(Arguments { table, seed }: Arguments) -> Outcome {
    // These are the terms of `simulate`: any ball in any order, and a pocketed cue ball goes back to its spot.
    let table = Match::new(table.load()?, Game::Classic);
    let (mut shots, balls) = (Vec::new(), table.left().len());
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} balls").map_err(Failure::because)?;
    let bar = ProgressBar::new(balls as u64).with_style(style);
    let outcome = solve(table, seed, |shot, table| {
        let (angle, speed, [side, top]) = (shot.angle(), shot.speed(), shot.tip().to_array());
        shots.push(format!("\n  {{\"angle\": {angle}, \"speed\": {speed}, \"side\": {side}, \"top\": {top}}}"));
        bar.set_position((balls - table.left().len()) as u64);
    });
    bar.finish_and_clear();
    writeln!(stdout(), "{{\"cleared\": {}, \"shots\": [{}]}}", outcome.is_ok(), shots.join(","))?;
    outcome.map_err(Failure::because)
}
