//! Steps the same discs with carom, rapier2d and Box2D on one thread, and prints a line of JSON for each.

mod peers;
mod scene;

use carom::bench::physics::{DISCS, STEP, StepTimes, time_steps};
use carom::files::config::load_config;
use carom::physics::World;
use peers::{Box2d, Peer, Rapier};
use scene::Scene;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: physics-peers SECONDS [WORKLOAD or CONFIG.json]...";

/// Near a million discs Box2D fails its "simulation too big" assertion, which this build leaves out.
const BOX2D_LIMIT: usize = 500_000;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let mut arguments = std::env::args().skip(1);
    let seconds: f64 = arguments.next().and_then(|seconds| seconds.parse().ok()).ok_or(USAGE)?;
    let mut names: Vec<String> = arguments.collect();
    if names.is_empty() {
        names = DISCS.map(|discs| discs.name.to_owned()).into();
    }
    for name in names {
        let world = match DISCS.iter().find(|discs| discs.name == name) {
            Some(discs) => discs.world(),
            None => load_config(Some(name.as_ref()))?.value.world,
        };
        compare(&name, world, seconds)?;
    }
    Ok(())
}

fn compare(workload: &str, mut world: World, seconds: f64) -> Result<()> {
    let scene = Scene::in_metres(&world);
    let ours = time_steps(seconds, || world.advance(STEP));
    let print = |engine: &str, times: StepTimes, end: &Scene| {
        let line = serde_json::json!({
            "workload": workload,
            "engine": engine,
            "balls": scene.balls.len(),
            "steps": times.steps,
            "ms_per_step": times.mean_ms,
            "times_carom": times.mean_ms / ours.mean_ms,
            "energy_drift": end.energy() / scene.energy() - 1.0,
            "worst_overlap": end.worst_overlap(),
            "escaped": end.escaped(),
        });
        println!("{line}");
    };
    print("carom", ours, &Scene::in_metres(&world));
    let (times, end) = measure::<Rapier>(&scene, seconds)?;
    print("rapier2d", times, &end);
    if scene.balls.len() <= BOX2D_LIMIT {
        let (times, end) = measure::<Box2d>(&scene, seconds)?;
        print("box2d", times, &end);
    }
    Ok(())
}

/// Times a peer's step calls alone, and returns where it left the discs.
fn measure<P: Peer>(scene: &Scene, seconds: f64) -> Result<(StepTimes, Scene)> {
    let (mut peer, mut end) = (P::new(scene)?, scene.clone());
    let times = time_steps(seconds, || peer.step());
    peer.read(&mut end.balls)?;
    Ok((times, end))
}
