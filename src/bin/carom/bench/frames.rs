//! `carom bench frames`: times whole frames of each view.

use super::target::{BenchTarget, DrawOptions, draw_path_name};
use super::{Case, Report, launch, or_default};
use crate::{Failure, Outcome, map::load_map};
use carom::bench::frames::{CameraMotion, ViewWorkload};
use carom::bench::{frame_timer::repeat, map::uniform_map, scene};
use carom::gpu::DrawPath;
use carom::map::{MAX_COUNT, Map};
use clap::{ValueEnum, builder::RangedU64ValueParser};
use std::path::PathBuf;

const SECONDS: f64 = 2.0;
const BALLS: usize = 100_000;
const BOXES: usize = 1_000_000;
const ZOOMS: [f64; 1] = [5.0];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum WorkloadName {
    /// An eight-ball break
    Pool,
    /// 100,000 balls under their live BVH
    Bounce,
    /// Panning over a map of a million boxes
    Pan,
    /// Zooming into that map
    Zoom,
    /// A scene of 100,000 moving nodes
    Scene,
    /// A new process, from its start to the end of a first pool frame
    Launch,
}

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which frames to time [default: all]
    #[arg(long, value_delimiter = ',')]
    workload: Vec<WorkloadName>,

    /// Another number of balls, boxes or nodes
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_COUNT as u64))]
    n: Option<usize>,

    /// A map of your own to pan and zoom over
    #[arg(long, value_name = "MAP")]
    map: Option<PathBuf>,

    /// How far in from the whole map to pan, from 1 to a million [default: 5]
    #[arg(long, value_name = "FACTOR,..", value_delimiter = ',', value_parser = parse_zoom, allow_negative_numbers = true)]
    zoom: Vec<f64>,

    #[command(flatten)]
    options: DrawOptions,
}

pub fn run(
    Arguments { workload, n, map: path, zoom, options }: Arguments,
    draw_path: DrawPath,
    report: &mut Report,
) -> Outcome {
    let motions = |&workload: &WorkloadName| match workload {
        WorkloadName::Pan => {
            or_default(&zoom, &ZOOMS).iter().map(|&zoom| (workload, CameraMotion::Pan(zoom))).collect()
        }
        WorkloadName::Zoom => vec![(workload, CameraMotion::Zoom)],
        _ => vec![(workload, CameraMotion::Still)],
    };
    let cases: Vec<_> = or_default(&workload, WorkloadName::value_variants()).iter().flat_map(motions).collect();
    let mut map: Option<Map> = path.as_deref().map(load_map).transpose()?;
    let (seconds, target) = (options.seconds.unwrap_or(SECONDS), BenchTarget::new(options, draw_path)?);
    target.section(report, "Real frames", cases.len())?;
    for (workload, motion) in cases {
        let name = workload.to_possible_value().expect("none is hidden");
        let name = if let CameraMotion::Pan(zoom) = motion { format!("pan-{zoom}x") } else { name.get_name().into() };
        report.step(format!("frames {name}"));
        let mut view = match workload {
            WorkloadName::Pool => ViewWorkload::pool(),
            WorkloadName::Bounce => ViewWorkload::bounce(n.unwrap_or(BALLS)).map_err(Failure::because)?,
            WorkloadName::Pan | WorkloadName::Zoom => {
                let map = map.get_or_insert_with(|| uniform_map(n.unwrap_or(BOXES)).expect("there is a box"));
                ViewWorkload::boxes(map.clone(), motion)
            }
            WorkloadName::Scene => {
                ViewWorkload::scene(scene::RANDOM.scene(n.unwrap_or(scene::NODES)).map_err(Failure::because)?)
            }
            WorkloadName::Launch => {
                launch::measure(seconds, report)?;
                continue;
            }
        };
        let (count, mut frame_timer) = (view.count(), target.frame_timer());
        view.frame(&mut frame_timer, 0).map_err(Failure::because)?;
        target.save_picture(&frame_timer, &format!("{name}-{count}"))?;
        let frames = repeat(seconds, |number| view.frame(&mut frame_timer, number)).map_err(Failure::because)?;
        let file = path.as_ref().filter(|_| motion != CameraMotion::Still);
        let file = file.map_or_else(String::new, |path| format!(" {}", path.display()));
        let case = Case::new(format!("frames {name} {count}{file}")).with("workload", name).with("n", count);
        let case = case.frames(&frames, 0).json_only("instances", frame_timer.stats().instances);
        report
            .case(case.with("draw_calls", frame_timer.stats().draw_calls).with("path", draw_path_name(&frame_timer)))?;
    }
    Ok(())
}

fn parse_zoom(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|zoom| (1.0..=1e6).contains(zoom)).ok_or("it must be a number from 1 to 1000000")
}
