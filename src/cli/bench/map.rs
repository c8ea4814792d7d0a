use super::Report;
use crate::bench::map::{Workload, measure, measure_batches};
use crate::bvh::Bvh;
use crate::cli::Outcome;
use crate::cli::map::{load_map, load_shots};
use std::cmp::Reverse;
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The map whose solids to index [default: 100,000 small boxes, spread evenly]
    #[arg(requires = "shots")]
    map: Option<PathBuf>,

    /// The rays to cast. Each also centres a box query
    shots: Option<PathBuf>,
}

pub fn run(arguments: Arguments, report: &mut Report) -> Outcome {
    let workload = match arguments.map.zip(arguments.shots) {
        Some((map, shots)) => Workload::of_map(&load_map(&map)?, &load_shots(&shots)?),
        None => Workload::uniform(),
    };
    let mut timings = [measure::<Bvh>(&workload), measure_batches(&workload)].concat();
    // Rows with the same checksums share a heading.
    timings.sort_by_key(|timing| timing.checksums.first().map(|checksum| Reverse(checksum.0)));
    for timing in timings {
        report.case(&timing.fields(&workload))?;
    }
    Ok(())
}
