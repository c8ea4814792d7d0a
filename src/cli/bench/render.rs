use super::Report;
use crate::bench::render::{Carom, Workload, measure};
use crate::cli::{Failure, Outcome, note};
use crate::files::save;
use crate::gpu::Gpu;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',')]
    workload: Vec<Workload>,

    /// How many shapes, up to 10 million [default: each workload's usual counts]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u32).range(0..=10_000_000))]
    n: Vec<u32>,

    /// Save each case's first frame in this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
}

pub fn run(arguments: Arguments, report: &mut Report) -> Outcome {
    if let Some(folder) = &arguments.png {
        let failed = |cause| Failure::because(format!("cannot make the folder {}: {cause}", folder.display()));
        std::fs::create_dir_all(folder).map_err(failed)?;
    }
    let gpu = Gpu::headless().map_err(Failure::because)?;
    note(format_args!("Drawing with {}", gpu.describe()));
    let counts: Vec<usize> = arguments.n.iter().map(|&count| count as usize).collect();
    for &workload in if arguments.workload.is_empty() { &Workload::ALL[..] } else { &arguments.workload } {
        for &count in if counts.is_empty() { workload.counts() } else { &counts } {
            let timing = measure(&gpu, &mut Carom::new(&gpu), workload, count, 1.0).map_err(Failure::because)?;
            if let Some(folder) = &arguments.png {
                save(folder.join(format!("{}-{count}-carom.png", workload.name())), |out| timing.image.write_png(out))?;
            }
            report.case(&[
                ("workload", json!(workload.name())),
                ("n", json!(count)),
                ("ms", json!(timing.ms)),
                ("submit_ms", json!(timing.submit_ms)),
                ("frames", json!(timing.frames)),
                ("ink", json!(timing.ink())),
            ])?;
        }
    }
    Ok(())
}
