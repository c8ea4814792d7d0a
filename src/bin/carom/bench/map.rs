//! `carom bench map`: times the BVH.

use super::{Case, Report};
use crate::Outcome;
use crate::map::{load_map, load_shots};
use carom::bench::map::{MapWorkload, OpTiming, measure, measure_batches};
use carom::bvh::Bvh;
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
    let (name, workload) = match arguments.map.zip(arguments.shots) {
        Some((map, shots)) => (map.display().to_string(), MapWorkload::of_map(&load_map(&map)?, &load_shots(&shots)?)),
        None => ("uniform".into(), MapWorkload::uniform()),
    };
    let (boxes, shots) = (workload.boxes.len(), workload.rays.len());
    report.section(&format!("The BVH, with {boxes} boxes and {shots} shots: median ms (99th percentile)"), 1, None)?;
    report.step(format!("map {name}"));
    let mut timings = [measure::<Bvh>(&workload), measure_batches(&workload)].concat();
    // Rows with the same checksums share a heading.
    timings.sort_by_key(|timing| timing.checksums.first().map(|checksum| Reverse(checksum.0)));
    for OpTiming { op, ms, checksums, distance_sum } in timings {
        let case = Case::new(format!("map {op} {name} {boxes} {shots}")).with("op", op);
        let case = case.json_only("boxes", boxes).json_only("shots", shots).median(ms);
        let case = checksums.into_iter().fold(case, |case, (key, sum)| case.with(key, sum));
        report.case(distance_sum.into_iter().fold(case, |case, sum| case.with("distance_sum", sum)))?;
    }
    Ok(())
}
