//! The same frames, drawn by carom and by other renderers.

mod epaint;
mod tiny_skia;
mod vello_cpu;

use crate::{Result, Score, or_usual, table, take_turns};
use carom::bench::median;
use carom::bench::meter::Meter;
use carom::bench::render::{Carom, Contender, SIZE, Timing, Workload, measure};
use carom::geom::Colour;
use carom::gpu::{DrawPath, Gpu, GpuTimer};
use clap::ValueEnum;

/// About how long a turn is.
const SECONDS: f64 = 1.0;

/// The side of the blocks of pixels in which pictures are compared. It hides how each side smooths an edge.
const BLOCK: usize = 8;

/// How much of the ink may lie elsewhere.
const TOLERANCE: f64 = 0.08;

/// The same for discs about a pixel wide, which epaint draws a third too bold, and vello_cpu a third too faint.
const DOTS_TOLERANCE: f64 = 0.45;

fn parse_workload(name: &str) -> std::result::Result<Workload, String> {
    let names = || format!("it must be one of {}", Workload::ALL.map(Workload::name).join(", "));
    Workload::ALL.into_iter().find(|workload| workload.name() == name).ok_or_else(names)
}

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',', value_parser = parse_workload)]
    workload: Vec<Workload>,

    /// How many shapes [default: 10,000 and 100,000, or a million dots]
    #[arg(long, value_delimiter = ',')]
    n: Vec<usize>,

    /// Which renderers [default: all]
    #[arg(long, value_delimiter = ',')]
    peer: Vec<Peer>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Peer {
    VelloCpu,
    Epaint,
    TinySkia,
}

/// A renderer in one of its settings.
type Side = (String, Box<dyn Contender>);

impl Peer {
    /// carom as it is set against this peer, and then the peer in each setting that may be its best.
    fn sides(self, gpu: &Gpu) -> Vec<Side> {
        // epaint draws with the rasteriser, so that is what it is set against.
        let path = if matches!(self, Self::Epaint) { DrawPath::Instanced } else { DrawPath::Auto };
        let carom = Carom::new(Meter::new(gpu, GpuTimer::wall_clock(gpu)).with_path(path));
        let mut sides: Vec<Side> = vec![("carom".into(), Box::new(carom))];
        match self {
            Self::VelloCpu => sides.extend(vello_cpu::thread_counts().map(|threads| -> Side {
                (format!("vello_cpu, {threads} workers"), Box::new(vello_cpu::VelloCpu::new(threads)))
            })),
            Self::Epaint => sides.push(("epaint".into(), Box::new(epaint::Epaint::new(gpu)))),
            Self::TinySkia => sides.push(("tiny-skia".into(), Box::new(tiny_skia::TinySkia::new()))),
        }
        sides
    }
}

pub fn run(Arguments { workload, n, peer }: Arguments, rounds: usize) -> Result {
    let gpu = Gpu::headless()?;
    let headings = ["Workload", "Peer", "Shapes", "carom, ms", "Peer, ms", "Times as fast", "Pictures differ"];
    table(&format!("Drawing, with {}", gpu.describe()), 2, &headings);
    for peer in or_usual(&peer, Peer::value_variants().iter().copied()) {
        for workload in or_usual(&workload, Workload::ALL) {
            let usual: &[usize] = if workload == Workload::Dots { &[1_000_000] } else { &[10_000, 100_000] };
            for count in or_usual(&n, usual.iter().copied()) {
                compare(&mut peer.sides(&gpu), workload, count, rounds)?;
            }
        }
    }
    Ok(())
}

/// Prints the first of `sides` beside the best of the rest.
fn compare(sides: &mut [Side], workload: Workload, count: usize, rounds: usize) -> Result {
    let scores = take_turns(rounds, sides, |(_, contender)| {
        let Timing { frames, pixels } = measure(&mut **contender, workload, count, SECONDS)?;
        Ok((median(frames.iter().map(|frame| frame.total)), blocks(&pixels)))
    })?;
    let peers = scores.iter().zip(&*sides).skip(1);
    let (theirs, (peer, _)) = peers.min_by(|a, b| a.0.ms.total_cmp(&b.0.ms)).expect("there is a peer");
    let (Score { ms, work }, name) = (&scores[0], workload.name());
    let (ratio, apart) = (theirs.ms / ms, difference(work, &theirs.work));
    println!("| {name} | {peer} | {count} | {ms:.2} | {:.2} | {ratio:.2} | {:.1}% |", theirs.ms, 100.0 * apart);
    let tolerance = if workload == Workload::Dots { DOTS_TOLERANCE } else { TOLERANCE };
    if apart > tolerance { Err(format!("carom and {peer} did not draw the same picture").into()) } else { Ok(()) }
}

/// The sum of each channel in each block.
fn blocks(pixels: &[Colour]) -> Vec<u32> {
    let (width, mut sums) = (SIZE.x as usize, vec![[0; 3]; pixels.len() / (BLOCK * BLOCK)]);
    for (index, &Colour { r, g, b, .. }) in pixels.iter().enumerate() {
        let block = &mut sums[index / width / BLOCK * (width / BLOCK) + index % width / BLOCK];
        block.iter_mut().zip([r, g, b]).for_each(|(sum, value)| *sum += u32::from(value));
    }
    sums.into_flattened()
}

/// The share of the two pictures' ink that only one of them has.
fn difference(a: &[u32], b: &[u32]) -> f64 {
    let total = |of: fn(u32, u32) -> u32| a.iter().zip(b).map(|(&a, &b)| f64::from(of(a, b))).sum::<f64>();
    total(u32::abs_diff) / total(u32::max).max(1.0)
}
