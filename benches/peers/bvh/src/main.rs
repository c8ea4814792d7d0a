//! Times carom and its peers on the workload of `carom bench map`, with the same code.
//!
//! Every timing goes to stdout as a line of JSON, and a table of carom beside the best peer goes to stderr.
//! It fails if a checksum of carom's differs from that of parry in f64.

mod peers;

use carom::bench::map::{Timing, Workload};
use carom::bench::median;
use carom::files::Source;
use carom::files::map::{read_map, read_shots};
use serde_json::Value;
use std::error::Error;
use std::process::ExitCode;

const USAGE: &str = "usage: bvh-peers MAP SHOTS [--only PEER,..] [--rounds N]";

type Timings = Vec<(&'static str, Timing)>;

fn main() -> ExitCode {
    bench().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn bench() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [map, shots, options @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let names: Vec<&str> = peers::ALL.iter().map(|peer| peer.0).collect();
    let (mut only, mut rounds) = (names.clone(), 1);
    for option in options.chunks(2) {
        match option {
            [flag, list] if flag == "--only" => only = list.split(',').chain(["carom"]).collect(),
            [flag, count] if flag == "--rounds" => rounds = count.parse().map_err(|_| USAGE)?,
            _ => return Err(USAGE.into()),
        }
    }
    if let Some(unknown) = only.iter().find(|name| !names.contains(name)) {
        return Err(format!("unknown peer {unknown}: choose from {}", names.join(",")).into());
    }
    let workload = Workload::of_map(&read_map(&Source::read(map)?)?.value, &read_shots(&Source::read(shots)?)?.value);

    // Taking turns spreads a slow spell of the machine over all of them.
    let mut timings = Timings::new();
    for &(peer, measure) in (0..rounds).flat_map(|_| peers::ALL).filter(|peer| only.contains(&peer.0)) {
        for timing in measure(&workload) {
            let fields = timing.fields::<Value>(&workload).into_iter().chain([("peer", peer.into())]);
            println!("{}", Value::from_iter(fields));
            timings.push((peer, timing));
        }
    }
    compare(&timings, &only)
}

fn compare(timings: &Timings, peers: &[&str]) -> Result<(), Box<dyn Error>> {
    for op in ["build", "pairs", "build+pairs", "queries", "rays", "refit"] {
        let of =
            |peer| timings.iter().filter(move |(by, timing)| *by == peer && timing.op == op).map(|(_, timing)| timing);
        let ms = |peer| median(&mut of(peer).map(|timing| timing.ms).collect::<Vec<_>>());
        let rivals = peers.iter().filter(|&&peer| peer != "carom" && of(peer).next().is_some());
        if let Some((best, theirs)) = rivals.map(|&peer| (peer, ms(peer))).min_by(|a, b| a.1.total_cmp(&b.1)) {
            let ours = ms("carom");
            eprintln!("{op:<12} carom {ours:>9.3} ms   {best:<18} {theirs:>9.3} ms   {:>5.1}x", theirs / ours);
        }
        if let Some((ours, exact)) = of("carom").zip(of("parry64")).find(|(ours, exact)| !agree(ours, exact)) {
            return Err(format!("the checksums differ:\n  carom   {ours:?}\n  parry64 {exact:?}").into());
        }
    }
    Ok(())
}

/// parry breaks ties its own way, so `most_hit` is left out.
fn agree(ours: &Timing, exact: &Timing) -> bool {
    let mut sums = ours.checksums.iter().zip(&exact.checksums);
    ours.distance_sum == exact.distance_sum && sums.all(|(a, b)| a == b || a.0 == "most_hit")
}
