use super::easel::{Easel, Options, path_of};
use super::{Case, Report, launch, or_usual};
use crate::{Failure, Outcome, map::load_map};
use carom::bench::frames::{Motion, Take};
use carom::bench::{map::uniform_map, meter::repeat, scene};
use carom::gpu::DrawPath;
use carom::map::{MAX_COUNT, Map};
use clap::{ValueEnum, builder::RangedU64ValueParser};
use std::path::PathBuf;

const SECONDS: f64 = 2.0;
const BALLS: usize = 100_000;
const BOXES: usize = 1_000_000;
const ZOOMS: [f64; 1] = [5.0];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Workload {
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
    workload: Vec<Workload>,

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
    options: Options,
}

pub fn run(
    Arguments { workload, n, map: path, zoom, options }: Arguments,
    draw_path: DrawPath,
    report: &mut Report,
) -> Outcome {
    let motions = |&workload: &Workload| match workload {
        Workload::Pan => or_usual(&zoom, &ZOOMS).iter().map(|&zoom| (workload, Motion::Pan(zoom))).collect(),
        Workload::Zoom => vec![(workload, Motion::Zoom)],
        _ => vec![(workload, Motion::Still)],
    };
    let cases: Vec<_> = or_usual(&workload, Workload::value_variants()).iter().flat_map(motions).collect();
    let mut map: Option<Map> = path.as_deref().map(load_map).transpose()?;
    let (seconds, easel) = (options.seconds.unwrap_or(SECONDS), Easel::new(options, draw_path)?);
    easel.section(report, "Real frames", cases.len())?;
    for (workload, motion) in cases {
        let name = workload.to_possible_value().expect("none is hidden");
        let name = if let Motion::Pan(zoom) = motion { format!("pan-{zoom}x") } else { name.get_name().into() };
        report.step(format!("frames {name}"));
        let mut take = match workload {
            Workload::Pool => Take::pool(),
            Workload::Bounce => Take::bounce(n.unwrap_or(BALLS)).map_err(Failure::because)?,
            Workload::Pan | Workload::Zoom => {
                let map = map.get_or_insert_with(|| uniform_map(n.unwrap_or(BOXES)).expect("there is a box"));
                Take::boxes(map.clone(), motion)
            }
            Workload::Scene => Take::scene(scene::RANDOM.scene(n.unwrap_or(scene::NODES)).map_err(Failure::because)?),
            Workload::Launch => {
                launch::measure(seconds, report)?;
                continue;
            }
        };
        let (count, mut meter) = (take.count(), easel.meter());
        take.frame(&mut meter, 0).map_err(Failure::because)?;
        easel.keep(&meter, &format!("{name}-{count}"))?;
        let frames = repeat(seconds, |number| take.frame(&mut meter, number)).map_err(Failure::because)?;
        let file = path.as_ref().filter(|_| motion != Motion::Still);
        let file = file.map_or_else(String::new, |path| format!(" {}", path.display()));
        let case = Case::new(format!("frames {name} {count}{file}")).with("workload", name).with("n", count);
        let case = case.frames(&frames, 0).unlisted("instances", meter.stats().instances);
        report.case(case.with("draw_calls", meter.stats().draw_calls).with("path", path_of(&meter)))?;
    }
    Ok(())
}

fn parse_zoom(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|zoom| (1.0..=1e6).contains(zoom)).ok_or("it must be a number from 1 to 1000000")
}
