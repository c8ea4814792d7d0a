//! The same discs, stepped by carom, rapier2d and Box2D on one thread.

mod engines;
mod scene;

use crate::{Measurement, Result, or_default, run_interleaved, table};
use carom::bench::physics::{DISCS, STEP, time_steps};
use carom::files::config::load_config;
use carom::physics::World;
use engines::{Box2d, Peer, Rapier};
use scene::Scene;

/// Near a million discs Box2D fails its "simulation too big" assertion, which this build leaves out.
const BOX2D_LIMIT: usize = 500_000;

/// The simulated seconds in a run, and the disc count above which a run is a quarter as long.
const SECONDS: f64 = 1.0;
const SHORT_RUN_DISCS: usize = 500_000;

/// The limit on carom's relative energy drift, and on the overlap of its discs in radii.
const MAX_ERROR: f64 = 1e-6;

/// The fraction of the discs that a peer must have moved, and kept in the box.
const MIN_MOVED_FRACTION: f64 = 0.99;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Built-in discs such as 100k-0.3, or configs [default: all that are built in]
    #[arg(long, value_delimiter = ',')]
    workload: Vec<String>,

    /// The simulated time of a run [default: 1, or 0.25 for a million discs]
    #[arg(long)]
    seconds: Option<f64>,
}

/// An engine's name, and a function that runs it and returns the mean milliseconds per step and the final state.
type Candidate = (&'static str, fn(&World, f64) -> Result<(f64, Scene)>);

pub fn run(Arguments { workload, seconds }: Arguments, rounds: usize) -> Result {
    if cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        eprintln!("warning: rapier2d is slower without AVX2. Run cargo in benches/peers, whose config turns it on");
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let headings =
        ["Workload", "Engine", "Discs", "ms a step", "Times carom's", "Energy drift", "Worst overlap, radii"];
    table("Colliding discs", 2, &headings);
    for name in or_default(&workload, DISCS.map(|discs| discs.name.to_owned())) {
        let world = match DISCS.iter().find(|discs| discs.name == name) {
            Some(discs) => discs.world(),
            None => load_config(Some(name.as_ref()))?.value.world,
        };
        let seconds = seconds.unwrap_or(if world.balls().len() > SHORT_RUN_DISCS { SECONDS / 4.0 } else { SECONDS });
        one_thread.install(|| compare(&name, &world, seconds, rounds).map_err(|error| error.to_string()))?;
    }
    Ok(())
}

/// Colliding discs are chaotic, so the engines share the start state and the duration, but their end states differ.
fn compare(workload: &str, world: &World, seconds: f64, rounds: usize) -> Result {
    let (start, count) = (Scene::in_metres(world), world.balls().len());
    let mut candidates: Vec<Candidate> = vec![("carom", carom), ("rapier2d", peer::<Rapier>)];
    if count <= BOX2D_LIMIT {
        candidates.push(("Box2D", peer::<Box2d>));
    }
    let results = run_interleaved(rounds, &mut candidates, |candidate| candidate.1(world, seconds))?;
    let min_moved = MIN_MOVED_FRACTION * results[0].output.moved_inside(&start) as f64;
    for (index, ((engine, _), Measurement { ms, output: end })) in candidates.iter().zip(&results).enumerate() {
        let (drift, overlap, ratio) = (end.energy() / start.energy() - 1.0, end.worst_overlap(), ms / results[0].ms);
        println!("| {workload} | {engine} | {count} | {ms:.2} | {ratio:.1} | {drift:.1e} | {overlap:.2} |");
        if index == 0 && (drift.abs() > MAX_ERROR || overlap > MAX_ERROR) {
            return Err("carom lost energy or let discs overlap: the workload must be frictionless and elastic".into());
        }
        if (end.moved_inside(&start) as f64) < min_moved {
            return Err(format!("{engine} left discs standing, or let them out of the box").into());
        }
    }
    Ok(())
}

fn carom(world: &World, seconds: f64) -> Result<(f64, Scene)> {
    let mut world = world.clone();
    Ok((time_steps(seconds, || world.advance(STEP)).mean, Scene::in_metres(&world)))
}

/// Only the peer's step calls are timed.
fn peer<P: Peer>(world: &World, seconds: f64) -> Result<(f64, Scene)> {
    let mut scene = Scene::in_metres(world);
    let mut peer = P::new(&scene)?;
    let times = time_steps(seconds, || peer.step());
    peer.read(&mut scene.balls)?;
    Ok((times.mean, scene))
}
