//! `carom bench render`: times frames of moving shapes.

use super::target::{BenchTarget, DrawOptions, draw_path_name};
use super::{Report, or_default};
use crate::{Failure, Outcome, values::one_of};
use carom::bench::median;
use carom::bench::render::{CaromBackend, RenderBackend, RenderWorkload, Shapes, measure};
use carom::gpu::DrawPath;
use clap::builder::RangedU64ValueParser;

const SECONDS: f64 = 0.6;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',', value_parser = one_of(RenderWorkload::ALL.map(|it| (it, it.name(), it.description()))))]
    workload: Vec<RenderWorkload>,

    /// How many shapes, up to 10 million [default: each workload's own counts]
    #[arg(long, value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(0..=10_000_000))]
    n: Vec<usize>,

    #[command(flatten)]
    options: DrawOptions,
}

pub fn run(Arguments { workload, n, options }: Arguments, path: DrawPath, report: &mut Report) -> Outcome {
    let with_counts =
        |&workload: &RenderWorkload| or_default(&n, workload.counts()).iter().map(move |&count| (workload, count));
    let cases: Vec<_> = or_default(&workload, &RenderWorkload::ALL).iter().flat_map(with_counts).collect();
    let (seconds, target) = (options.seconds.unwrap_or(SECONDS), BenchTarget::new(options, path)?);
    target.section(report, "Moving shapes", cases.len())?;
    for (workload, count) in cases {
        let case = report.step(format!("render {} {count}", workload.name()));
        let mut carom = CaromBackend::new(target.frame_timer());
        let timing = measure(&mut carom, workload, count, seconds).map_err(Failure::because)?;
        if target.saves_pictures() {
            carom.draw(Shapes::default().fill(workload, count, 0)).map_err(Failure::because)?;
            target.save_picture(&carom.frame_timer, &format!("{}-{count}-carom", workload.name()))?;
        }
        let submit_ms = median(timing.frames.iter().map(|frame| frame.total - frame.gpu));
        // These workloads simulate nothing, so skip that stage.
        let case = case.with("workload", workload.name()).with("n", count).frames(&timing.frames, 1);
        report.case(
            case.json_only("submit_ms", submit_ms)
                .with("ink", timing.mean_brightness())
                .with("path", draw_path_name(&carom.frame_timer)),
        )?;
    }
    Ok(())
}
