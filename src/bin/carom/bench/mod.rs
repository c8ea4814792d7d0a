//! `carom bench`.

mod baseline;
mod case;
#[cfg(feature = "gpu")]
mod frames;
#[cfg(feature = "gpu")]
mod launch;
mod map;
mod physics;
#[cfg(feature = "gpu")]
mod render;
mod report;
mod scene;
mod shots;
#[cfg(feature = "gpu")]
mod target;

use super::Outcome;
use baseline::Baseline;
use carom::files::Source;
use case::Case;
use report::Report;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    only: Option<Benchmark>,

    /// Print a line of JSON for each case, not a table. Redirect it to a file to save the run
    #[arg(long, global = true)]
    json: bool,

    /// Compare with a saved run, and fail if a case is slower beyond the noise
    #[arg(long, global = true, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// How much slower than the baseline a case may be, on top of the noise of its samples
    #[arg(long, global = true, value_name = "PERCENT", default_value_t = 30, requires = "baseline")]
    tolerance: u32,

    /// Be the process that the launch benchmark times
    #[cfg(feature = "gpu")]
    #[arg(long, global = true, hide = true)]
    first_frame: bool,

    /// How to draw
    #[cfg(feature = "gpu")]
    #[arg(long, global = true, value_name = "PATH", default_value = "auto", value_parser = crate::values::draw_path())]
    draw_path: carom::gpu::DrawPath,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Time 1920x1080 frames of moving shapes
    #[cfg(feature = "gpu")]
    Render(render::Arguments),
    /// Time real frames of each view, and a launch
    #[cfg(feature = "gpu")]
    Frames(frames::Arguments),
    /// Time the BVH on a map
    Map(map::Arguments),
    /// Time the ball engine on a crowd of discs
    Physics(physics::Arguments),
    /// Time a scene graph in which every node moves
    Scene(scene::Arguments),
    /// Time eight-ball breaks, each run to rest
    Shots(shots::Arguments),
}

pub fn run(arguments: Arguments) -> Outcome {
    #[cfg(feature = "gpu")]
    if arguments.first_frame {
        return launch::first_frame(arguments.draw_path);
    }
    let (threads, tolerance) = (rayon::current_num_threads(), f64::from(arguments.tolerance) / 100.0);
    let baseline = arguments.baseline.map(|path| Baseline::read(&Source::read(path)?, threads, tolerance));
    let mut report = Report::new(arguments.json, baseline.transpose()?);
    #[cfg(feature = "gpu")]
    let path = arguments.draw_path;
    let all = || {
        vec![
            #[cfg(feature = "gpu")]
            Benchmark::Render(Default::default()),
            #[cfg(feature = "gpu")]
            Benchmark::Frames(Default::default()),
            Benchmark::Map(Default::default()),
            Benchmark::Physics(Default::default()),
            Benchmark::Scene(Default::default()),
            Benchmark::Shots(Default::default()),
        ]
    };
    arguments.only.map_or_else(all, |one| vec![one]).into_iter().try_for_each(|benchmark| match benchmark {
        #[cfg(feature = "gpu")]
        Benchmark::Render(arguments) => render::run(arguments, path, &mut report),
        #[cfg(feature = "gpu")]
        Benchmark::Frames(arguments) => frames::run(arguments, path, &mut report),
        Benchmark::Map(arguments) => map::run(arguments, &mut report),
        Benchmark::Physics(arguments) => physics::run(arguments, &mut report),
        Benchmark::Scene(arguments) => scene::run(arguments, &mut report),
        Benchmark::Shots(arguments) => shots::run(arguments, &mut report),
    })?;
    report.finish()
}

/// Returns `given`, or `defaults` if it is empty.
#[cfg(feature = "gpu")]
fn or_default<'a, T>(given: &'a [T], defaults: &'a [T]) -> &'a [T] {
    if given.is_empty() { defaults } else { given }
}
