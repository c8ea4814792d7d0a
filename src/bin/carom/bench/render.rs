use super::easel::{Easel, Options, path_of};
use super::{Report, or_usual};
use crate::{Failure, Outcome, values::one_of};
use carom::bench::median;
use carom::bench::render::{Carom, Contender, Shapes, Workload, measure};
use carom::gpu::DrawPath;
use clap::builder::RangedU64ValueParser;

const SECONDS: f64 = 1.0;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',', value_parser = one_of(Workload::ALL.map(|it| (it, it.name(), it.description()))))]
    workload: Vec<Workload>,

    /// How many shapes, up to 10 million [default: each workload's usual counts]
    #[arg(long, value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(0..=10_000_000))]
    n: Vec<usize>,

    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { workload, n, options }: Arguments, path: DrawPath, report: &mut Report) -> Outcome {
    let with_counts =
        |&workload: &Workload| or_usual(&n, workload.counts()).iter().map(move |&count| (workload, count));
    let cases: Vec<_> = or_usual(&workload, &Workload::ALL).iter().flat_map(with_counts).collect();
    let (seconds, easel) = (options.seconds.unwrap_or(SECONDS), Easel::new(options, path)?);
    easel.section(report, "Moving shapes", cases.len())?;
    for (workload, count) in cases {
        let case = report.step(format!("render {} {count}", workload.name()));
        let mut carom = Carom::new(easel.meter());
        let timing = measure(&mut carom, workload, count, seconds).map_err(Failure::because)?;
        if easel.keeps_pictures() {
            carom.draw(Shapes::default().fill(workload, count, 0)).map_err(Failure::because)?;
            easel.keep(&carom.meter, &format!("{}-{count}-carom", workload.name()))?;
        }
        let submit_ms = median(timing.frames.iter().map(|frame| frame.total - frame.gpu));
        // The shapes are made, not simulated.
        let case = case.with("workload", workload.name()).with("n", count).frames(&timing.frames, 1);
        report.case(
            case.unlisted("submit_ms", submit_ms).with("ink", timing.ink()).with("path", path_of(&carom.meter)),
        )?;
    }
    Ok(())
}
