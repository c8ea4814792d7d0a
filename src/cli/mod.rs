//! The `carom` command: its arguments, and what it prints. Results go to stdout, all else to stderr.

mod bench;
mod failure;
mod map;
mod simulate;

use crate::files::Loaded;
use clap::{Parser, Subcommand};
use failure::{Failure, Outcome};
use std::{io::Write, num::NonZeroUsize, process::ExitCode};

/// Pool, bouncing balls, BVHs and scene graphs, drawn by the GPU in a window or to an image
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// Threads to compute on [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Check, query and rebuild map files
    Map(map::Arguments),
    /// Run a table with no window, and print where the balls end
    Simulate(simulate::Arguments),
    /// Time drawing, the BVH and the physics
    Bench(bench::Arguments),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(arguments: Arguments) -> Outcome {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global().map_err(Failure::because)?;
    }
    match arguments.command {
        None => Ok(()),
        Some(Command::Map(arguments)) => map::run(arguments),
        Some(Command::Simulate(arguments)) => simulate::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
    }
}

/// Tells the user something on stderr. Unlike `eprintln!`, it does not panic if nobody listens.
fn note(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

/// Shows a file's warnings and returns what it held.
fn warn<T>(loaded: Loaded<T>) -> T {
    loaded.warnings.iter().for_each(note);
    loaded.value
}
