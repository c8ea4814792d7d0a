//! `carom bench`.

mod map;
mod physics;
#[cfg(feature = "gpu")]
mod render;
mod report;
mod scene;
mod shots;

use super::Outcome;
use report::Report;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    only: Option<Benchmark>,

    /// Print a line of JSON for each case, not a table
    #[arg(long, global = true)]
    json: bool,

    /// How to draw
    #[cfg(feature = "gpu")]
    #[arg(long, global = true, value_name = "PATH", default_value = "auto")]
    draw_path: super::DrawPath,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Time 1920x1080 frames of moving shapes
    #[cfg(feature = "gpu")]
    Render(render::Arguments),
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
    let mut report = Report::new(arguments.json);
    let all = || {
        vec![
            #[cfg(feature = "gpu")]
            Benchmark::Render(Default::default()),
            Benchmark::Map(Default::default()),
            Benchmark::Physics(Default::default()),
            Benchmark::Scene(Default::default()),
            Benchmark::Shots(Default::default()),
        ]
    };
    arguments.only.map_or_else(all, |one| vec![one]).into_iter().try_for_each(|benchmark| match benchmark {
        #[cfg(feature = "gpu")]
        Benchmark::Render(arguments) => render::run(arguments, &mut report),
        Benchmark::Map(arguments) => map::run(arguments, &mut report),
        Benchmark::Physics(arguments) => physics::run(arguments, &mut report),
        Benchmark::Scene(arguments) => scene::run(arguments, &mut report),
        Benchmark::Shots(arguments) => shots::run(arguments, &mut report),
    })
}
