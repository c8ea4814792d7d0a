use super::Report;
use crate::bench::physics::{DISCS, STEP, time_steps};
use crate::cli::{Outcome, simulate::parse_seconds, warn};
use crate::files::config::load_config;
use crate::physics::World;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

const DEFAULT_SECONDS: f64 = 3.0;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A config to time in place of the built-in discs
    config: Option<PathBuf>,

    /// Only these of the built-in discs
    #[arg(long, value_name = "NAME,..", value_delimiter = ',', conflicts_with = "config")]
    #[arg(value_parser = PossibleValuesParser::new(DISCS.map(|discs| discs.name)))]
    workload: Vec<String>,

    /// Simulated time, at 60 steps a second [default: 3]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
}

pub fn run(arguments: Arguments, report: &mut Report) -> Outcome {
    let seconds = arguments.seconds.unwrap_or(DEFAULT_SECONDS);
    if let Some(path) = &arguments.config {
        return measure(&path.display().to_string(), warn(load_config(Some(path))?).world, seconds, report);
    }
    let wanted = |name: &str| arguments.workload.is_empty() || arguments.workload.iter().any(|wanted| wanted == name);
    DISCS
        .iter()
        .filter(|discs| wanted(discs.name))
        .try_for_each(|discs| measure(discs.name, discs.world(), seconds, report))
}

fn measure(name: &str, mut world: World, seconds: f64, report: &mut Report) -> Outcome {
    let energy = world.energy();
    let times = time_steps(seconds, || world.advance(STEP));
    let drift = if energy > 0.0 { world.energy() / energy - 1.0 } else { 0.0 };
    let balls = world.balls().len();
    report.case(&[
        ("workload", name.into()),
        ("balls", balls.into()),
        ("threads", rayon::current_num_threads().into()),
        ("steps", times.steps.into()),
        ("ms_per_step", times.mean_ms.into()),
        ("worst_ms", times.worst_ms.into()),
        ("energy_drift", drift.into()),
        ("collision_rate", (2.0 * world.collisions().balls as f64 / balls as f64 / world.time()).into()),
    ])
}
