//! The `carom` command: its arguments, and what it prints. Results go to stdout, all else to stderr.

mod bench;
mod examples;
mod failure;
mod map;
mod simulate;
mod solve;
mod table;
mod values;
#[cfg(feature = "gpu")]
mod view;

use carom::files::Loaded;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::{Failure, Outcome};
use std::{ffi::OsString, io::Write, num::NonZeroUsize, process::ExitCode};

/// Pool, bouncing balls, BVHs and scene graphs, drawn by the GPU in a window or to an image
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Threads to compute on [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "gpu")]
    #[command(flatten)]
    View(view::Command),
    /// Check, query and rebuild map files
    Map(map::Arguments),
    /// Run a table with no window, and print where the balls end
    Simulate(simulate::Arguments),
    /// Find shots that clear a table
    Solve(solve::Arguments),
    /// Time drawing, the BVH and the physics
    Bench(bench::Arguments),
    /// Print the script that makes a shell complete carom's commands and flags
    Completions {
        /// The shell that will read it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    #[cfg(feature = "gpu")]
    silence_driver_messages();
    let arguments = Arguments::from_arg_matches(&command().get_matches_from(args_with_default_command()));
    run(arguments.unwrap_or_else(|error| error.exit())).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Keeps messages that would mislead off stderr. Call it before any thread starts.
#[cfg(feature = "gpu")]
fn silence_driver_messages() {
    // Without this folder, as in containers and over ssh, Mesa's layer for choosing between GPUs
    // prints "error: XDG_RUNTIME_DIR is invalid" although nothing is wrong.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // wgpu and egui panic on a failed device, which is then reported as an ordinary error.
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !carom::gpu::is_guarding_failed_device() {
            print(panic);
        }
    }));
}

/// The commands and their flags, with examples in their help.
fn command() -> clap::Command {
    examples::attach(Arguments::command(), "")
}

/// The process's arguments, with `pool` put in if they name no command.
fn args_with_default_command() -> Vec<OsString> {
    let (mut words, commands) = (Vec::from_iter(std::env::args_os()), Arguments::command());
    let is_top_level = |word: &OsString| {
        commands.find_subcommand(word).is_some() || ["-h", "--help", "-V", "--version"].iter().any(|flag| word == flag)
    };
    // Any other first word is more likely a mistyped command than a config.
    let starts_as_pool =
        words.get(1).and_then(|word| word.to_str()).is_none_or(|word| word.starts_with('-') || word.ends_with(".json"));
    if cfg!(feature = "gpu") && starts_as_pool && !words.iter().skip(1).any(is_top_level) {
        words.insert(words.len().min(1), "pool".into());
    }
    words
}

fn run(arguments: Arguments) -> Outcome {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global().map_err(Failure::because)?;
    }
    match arguments.command {
        #[cfg(feature = "gpu")]
        Command::View(command) => view::run(command),
        Command::Map(arguments) => map::run(arguments),
        Command::Simulate(arguments) => simulate::run(arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Completions { shell } => {
            // Into memory first, since clap_complete panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(), "carom", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}

/// Prints a message on stderr. Unlike `eprintln!`, it does not panic if stderr is closed.
fn note(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

/// Prints a loaded file's warnings and returns its value.
fn warn<T>(loaded: Loaded<T>) -> T {
    loaded.warnings.iter().for_each(note);
    loaded.value
}
