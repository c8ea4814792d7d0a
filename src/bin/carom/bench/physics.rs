//! `carom bench physics`: times the ball engine.

use super::{Case, Report};
use crate::{Outcome, warn};
use carom::bench::physics::{DISCS, STEP, default_seconds, time_steps};
use carom::files::config::load_config;
use carom::physics::World;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

const TITLE: &str = "Colliding discs, at 60 steps a second";

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A config to time in place of the built-in discs
    config: Option<PathBuf>,

    /// Only these of the built-in discs
    #[arg(long, value_name = "NAME,..", value_delimiter = ',', conflicts_with = "config")]
    #[arg(value_parser = PossibleValuesParser::new(DISCS.map(|discs| discs.name)))]
    workload: Vec<String>,

    /// Simulated time, at 60 steps a second and up to an hour [default: 3, or 0.5 for a million balls]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
}

pub fn run(Arguments { config, workload, seconds }: Arguments, report: &mut Report) -> Outcome {
    if let Some(path) = &config {
        let world = warn(load_config(Some(path))?).world;
        report.section(TITLE, 1, None)?;
        return measure(&path.display().to_string(), || world, seconds, report);
    }
    let wanted = DISCS.iter().filter(|discs| workload.is_empty() || workload.iter().any(|name| name == discs.name));
    report.section(TITLE, wanted.clone().count(), None)?;
    wanted.into_iter().try_for_each(|discs| measure(discs.name, || discs.world(), seconds, report))
}

fn measure(name: &str, build: impl FnOnce() -> World, seconds: Option<f64>, report: &mut Report) -> Outcome {
    report.step(format!("physics {name}"));
    let mut world = build();
    let (energy, balls) = (world.energy(), world.balls().len());
    let times = time_steps(seconds.unwrap_or_else(|| default_seconds(&world)), || world.advance(STEP));
    let case = Case::new(format!("physics {name} {balls} {} steps", times.count))
        .with("workload", name)
        .with("balls", balls)
        .with("steps", times.count)
        .mean("ms_per_step", times)
        .json_only("worst_ms", times.worst)
        .with("energy_drift", if energy > 0.0 { world.energy() / energy - 1.0 } else { 0.0 })
        .with("collision_rate", 2.0 * world.collisions().balls as f64 / balls as f64 / world.time());
    report.case(case)
}

/// Each step's time is stored, so the number of steps must be bounded.
fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds)).ok_or("it must be a number from 0 to 3600")
}
