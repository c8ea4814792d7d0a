//! The operations of `carom bench map`, on carom and on other indexes.
//!
//! There is one adapter per library. A name ending in `64` works in f64; the others get boxes rounded to
//! the nearest f32, so they may report a few extra pairs.

mod box2d;
mod broccoli;
mod obvhs;
mod parry;
mod rtrees;
mod slab;

use crate::{Result, or_default, table};
use carom::bench::map::{MapWorkload, OpTiming, measure};
use carom::bench::median;
use carom::files::Source;
use carom::files::map::{read_map, read_shots};
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

type Candidate = (&'static str, fn(&MapWorkload) -> Vec<OpTiming>);

const CAROM: Candidate = ("carom", measure::<carom::bvh::Bvh>);

/// The peer whose checksums carom's must equal.
const EXACT: Candidate = ("parry64", measure::<parry::double::Parry<false, false>>);

/// The relative difference allowed between another peer's result count and carom's. Rounding to f32 makes near misses
/// touch.
const COUNT_TOLERANCE: f64 = 0.05;

const PEERS: [Candidate; 14] = [
    EXACT,
    ("parry-binned", measure::<parry::single::Parry<false, false>>),
    ("parry-ploc", measure::<parry::single::Parry<true, false>>),
    ("parry-binned-slab", measure::<parry::single::Parry<false, true>>),
    ("parry-ploc-slab", measure::<parry::single::Parry<true, true>>),
    ("obvhs-fastest", measure::<obvhs::Obvhs<obvhs::Binary<false>>>),
    ("obvhs-medium", measure::<obvhs::Obvhs<obvhs::Binary<true>>>),
    ("obvhs-cwbvh", measure::<obvhs::Obvhs<obvhs::Wide>>),
    ("box2d", measure::<box2d::Box2d>),
    ("broccoli", measure::<broccoli::Broccoli>),
    ("static-aabb", measure::<rtrees::StaticAabb<f32>>),
    ("static-aabb64", measure::<rtrees::StaticAabb<f64>>),
    ("geo-index64", measure::<rtrees::GeoIndex>),
    ("rstar64", measure::<rtrees::Rstar>),
];

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The map whose solids to index [default: 100,000 small boxes, spread evenly]
    #[arg(requires = "shots")]
    map: Option<PathBuf>,

    /// The rays to cast. Each also centres a box query
    shots: Option<PathBuf>,

    /// Which indexes, besides parry64 [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(PEERS.map(|peer| peer.0)))]
    peer: Vec<String>,
}

pub fn run(Arguments { map, shots, peer }: Arguments, rounds: usize) -> Result {
    let workload = match map.zip(shots) {
        Some((map, shots)) => {
            MapWorkload::of_map(&read_map(&Source::read(map)?)?.value, &read_shots(&Source::read(shots)?)?.value)
        }
        None => MapWorkload::uniform(),
    };
    let wanted = or_default(&peer, PEERS.map(|peer| peer.0.to_owned()));
    let is_wanted = |peer: &Candidate| peer.0 == EXACT.0 || wanted.iter().any(|name| name == peer.0);
    let peers: Vec<Candidate> = PEERS.into_iter().filter(is_wanted).collect();
    let title = format!("The BVH, with {} boxes and {} shots", workload.boxes.len(), workload.rays.len());
    table(&title, 2, &["Operation", "Best peer", "carom, ms", "Peer, ms", "Times as fast"]);

    // One run times every operation, so the timings are grouped by operation afterwards.
    let runs = (0..rounds).flat_map(|_| [&CAROM].into_iter().chain(&peers));
    let timings: Vec<_> =
        runs.flat_map(|candidate| candidate.1(&workload).into_iter().map(|it| (candidate.0, it))).collect();
    for op in ["build", "pairs", "build+pairs", "queries", "rays", "refit"] {
        let of = |candidate| timings.iter().filter(move |(by, it)| *by == candidate && it.op == op).map(|(_, it)| it);
        let ms = |candidate| median(of(candidate).map(|timing| timing.ms.median));
        let supported = peers.iter().map(|peer| (peer.0, ms(peer.0))).filter(|(_, ms)| !ms.is_nan());
        let ((best, theirs), ours) =
            (supported.min_by(|a, b| a.1.total_cmp(&b.1)).expect("parry does all"), ms(CAROM.0));
        println!("| {op} | {best} | {ours:.3} | {theirs:.3} | {:.2} |", theirs / ours);
        if let Some((ours, exact)) = of(CAROM.0).zip(of(EXACT.0)).find(|(ours, exact)| !agree(ours, exact)) {
            return Err(format!("the checksums differ:\n  carom   {ours:?}\n  parry64 {exact:?}").into());
        }
        let count = |candidate| of(candidate).next()?.checksums.first().map(|&(_, count)| count as f64);
        for (peer, (theirs, ours)) in peers.iter().filter_map(|peer| Some((peer.0, count(peer.0).zip(count(CAROM.0))?)))
        {
            if (theirs - ours).abs() > COUNT_TOLERANCE * ours {
                return Err(format!("for {op}, {peer} finds {theirs} and carom {ours}").into());
            }
        }
    }
    Ok(())
}

/// parry breaks ties its own way, so `most_hit` is left out.
fn agree(ours: &OpTiming, exact: &OpTiming) -> bool {
    let mut sums = ours.checksums.iter().zip(&exact.checksums);
    ours.distance_sum == exact.distance_sum && sums.all(|(a, b)| a == b || a.0 == "most_hit")
}
