use super::Report;
use crate::bench::physics::time_breaks;
use crate::cli::Outcome;

const SECONDS: f64 = 2.0;

#[derive(clap::Args, Default)]
pub struct Arguments {}

pub fn run(_: Arguments, report: &mut Report) -> Outcome {
    let breaks = time_breaks(SECONDS);
    report.case(&[
        ("scenario", "eight_ball_break".into()),
        ("shots", breaks.shots.into()),
        ("shots_per_second", breaks.shots_per_second.into()),
        ("collisions_per_shot", breaks.collisions_per_shot.into()),
    ])
}
