//! Times carom beside other libraries, on the workloads of `carom bench` and with the same code.
//!
//! Each group prints a Markdown table of ratios, and fails if the libraries did not do the same work.

// Not every group uses every helper.
#![cfg_attr(not(any(feature = "render", feature = "physics")), allow(dead_code))]

#[cfg(feature = "bvh")]
mod bvh;
#[cfg(feature = "physics")]
mod physics;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "scene")]
mod scene;

use clap::Parser;
use std::num::NonZeroUsize;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times carom beside other libraries. With no group, it runs all that were built
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    only: Option<Group>,

    /// How many times each library runs. The median time is reported
    #[arg(long, global = true, default_value = "3")]
    rounds: NonZeroUsize,
}

#[derive(clap::Subcommand)]
enum Group {
    /// Beside vello_cpu, vello_gpu, vello, epaint and tiny-skia
    #[cfg(feature = "render")]
    Render(render::Arguments),
    /// Beside parry2d, obvhs, broccoli and others
    #[cfg(feature = "bvh")]
    Bvh(bvh::Arguments),
    /// Beside rapier2d and Box2D
    #[cfg(feature = "physics")]
    Physics(physics::Arguments),
    /// Beside bevy_transform
    #[cfg(feature = "scene")]
    Scene(scene::Arguments),
}

fn main() -> ExitCode {
    let Arguments { only, rounds } = Arguments::parse();
    let all = || {
        vec![
            #[cfg(feature = "render")]
            Group::Render(Default::default()),
            #[cfg(feature = "bvh")]
            Group::Bvh(Default::default()),
            #[cfg(feature = "physics")]
            Group::Physics(Default::default()),
            #[cfg(feature = "scene")]
            Group::Scene(Default::default()),
        ]
    };
    println!("All sides are built {} AVX2 turned on.", if cfg!(target_feature = "avx2") { "with" } else { "without" });
    let outcome = only.map_or_else(all, |one| vec![one]).into_iter().try_for_each(|group| match group {
        #[cfg(feature = "render")]
        Group::Render(arguments) => render::run(arguments, rounds.get()),
        #[cfg(feature = "bvh")]
        Group::Bvh(arguments) => bvh::run(arguments, rounds.get()),
        #[cfg(feature = "physics")]
        Group::Physics(arguments) => physics::run(arguments, rounds.get()),
        #[cfg(feature = "scene")]
        Group::Scene(arguments) => scene::run(arguments, rounds.get()),
    });
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The result of one candidate's runs.
struct Measurement<T> {
    /// The median time.
    ms: f64,
    /// The output of the last run, to check against another candidate's.
    output: T,
}

/// Runs each candidate once per round, so that a slow period of the machine affects them all. `run_once` returns its
/// milliseconds and its output.
fn run_interleaved<S, T>(
    rounds: usize,
    candidates: &mut [S],
    mut run_once: impl FnMut(&mut S) -> Result<(f64, T)>,
) -> Result<Vec<Measurement<T>>> {
    let mut samples: Vec<_> = candidates.iter().map(|_| (Vec::new(), None)).collect();
    for _ in 0..rounds {
        for (candidate, (times, last)) in candidates.iter_mut().zip(&mut samples) {
            let (ms, output) = run_once(candidate)?;
            times.push(ms);
            *last = Some(output);
        }
    }
    let result =
        |(times, output): (_, Option<T>)| Some(Measurement { ms: carom::bench::median(times), output: output? });
    Ok(samples.into_iter().filter_map(result).collect())
}

/// Starts a table under `title`. Its first `text_columns` columns are text, and the rest numbers.
fn table(title: &str, text_columns: usize, headings: &[&str]) {
    let rule: String = (0..headings.len()).map(|column| if column < text_columns { "---|" } else { "--:|" }).collect();
    println!("\n{title}\n\n| {} |\n|{rule}", headings.join(" | "));
}

/// Returns `given`, or `defaults` if it is empty.
fn or_default<T: Clone>(given: &[T], defaults: impl IntoIterator<Item = T>) -> Vec<T> {
    if given.is_empty() { defaults.into_iter().collect() } else { given.to_vec() }
}
