//! `carom bench shots`: times eight-ball breaks.

use super::Report;
use crate::Outcome;
use carom::bench::physics::{Breaks, time_breaks};

const SECONDS: f64 = 1.0;

#[derive(clap::Args, Default)]
pub struct Arguments {}

pub fn run(_: Arguments, report: &mut Report) -> Outcome {
    report.section("Breaks run to rest, on one thread: median ms (99th percentile)", 1, None)?;
    let case = report.step("shots eight_ball_break".into());
    let Breaks { ms, collisions_per_shot } = time_breaks(SECONDS);
    let case = case.json_only("scenario", "eight_ball_break").with("shots", ms.count).median(ms);
    report.case(case.with("shots_per_second", 1e3 / ms.mean).with("collisions_per_shot", collisions_per_shot))
}
