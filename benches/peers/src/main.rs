//! Times carom beside other libraries, on the workloads of `carom bench` and with the same code.
//!
//! Each group prints a Markdown table of ratios, and fails if the two sides did not do the same work.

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

    /// How many turns each side gets. A time is the median of its turns
    #[arg(long, global = true, default_value = "3")]
    rounds: NonZeroUsize,
}

#[derive(clap::Subcommand)]
enum Group {
    /// Beside vello_cpu, epaint and tiny-skia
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

/// What one side's turns came to.
struct Score<T> {
    /// The median of their times.
    ms: f64,
    /// What the last of them did, to check against another side.
    work: T,
}

/// Gives each of `sides` a turn in each of `rounds`, which spreads a slow spell of the machine over all of them.
/// A turn returns its milliseconds and its work.
fn take_turns<S, T>(
    rounds: usize,
    sides: &mut [S],
    mut turn: impl FnMut(&mut S) -> Result<(f64, T)>,
) -> Result<Vec<Score<T>>> {
    let mut played: Vec<_> = sides.iter().map(|_| (Vec::new(), None)).collect();
    for _ in 0..rounds {
        for (side, (times, last)) in sides.iter_mut().zip(&mut played) {
            let (ms, work) = turn(side)?;
            times.push(ms);
            *last = Some(work);
        }
    }
    let score = |(times, work): (_, Option<T>)| Some(Score { ms: carom::bench::median(times), work: work? });
    Ok(played.into_iter().filter_map(score).collect())
}

/// Starts a table under `title`. Its first `words` columns are text, and the rest numbers.
fn table(title: &str, words: usize, headings: &[&str]) {
    let rule: String = (0..headings.len()).map(|column| if column < words { "---|" } else { "--:|" }).collect();
    println!("\n{title}\n\n| {} |\n|{rule}", headings.join(" | "));
}

/// The values that were `given` or, if none were, the `usual` ones.
fn or_usual<T: Clone>(given: &[T], usual: impl IntoIterator<Item = T>) -> Vec<T> {
    if given.is_empty() { usual.into_iter().collect() } else { given.to_vec() }
}
