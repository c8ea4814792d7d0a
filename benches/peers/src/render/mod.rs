//! The same frames, drawn by carom and by other renderers.

mod epaint;
mod tiny_skia;
mod vello_cpu;

use crate::{Measurement, Result, or_default, run_interleaved, table};
use carom::bench::frame_timer::FrameTimer;
use carom::bench::median;
use carom::bench::render::{CaromBackend, RenderBackend, RenderTiming, RenderWorkload, SIZE, measure};
use carom::geom::Colour;
use carom::gpu::{DrawPath, Gpu, GpuTimer};
use clap::ValueEnum;

/// About how long a run is.
const SECONDS: f64 = 1.0;

/// The side of the blocks of pixels in which pictures are compared. It hides differences in anti-aliasing.
const BLOCK: usize = 8;

/// The largest [`difference`] allowed between two pictures.
const TOLERANCE: f64 = 0.08;

/// The same for discs about a pixel wide, which epaint draws a third too bold, and vello_cpu a third too faint.
const DOTS_TOLERANCE: f64 = 0.45;

fn parse_workload(name: &str) -> std::result::Result<RenderWorkload, String> {
    let names = || format!("it must be one of {}", RenderWorkload::ALL.map(RenderWorkload::name).join(", "));
    RenderWorkload::ALL.into_iter().find(|workload| workload.name() == name).ok_or_else(names)
}

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',', value_parser = parse_workload)]
    workload: Vec<RenderWorkload>,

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
type Candidate = (String, Box<dyn RenderBackend>);

impl Peer {
    /// carom as configured for this peer, then the peer in each configuration that may be its fastest.
    fn candidates(self, gpu: &Gpu) -> Vec<Candidate> {
        // epaint draws with the rasteriser, so it is compared with instancing.
        let path = if matches!(self, Self::Epaint) { DrawPath::Instanced } else { DrawPath::Auto };
        let carom = CaromBackend::new(FrameTimer::new(gpu, GpuTimer::wall_clock(gpu)).with_path(path));
        let mut candidates: Vec<Candidate> = vec![("carom".into(), Box::new(carom))];
        match self {
            Self::VelloCpu => candidates.extend(vello_cpu::thread_counts().map(|threads| -> Candidate {
                (format!("vello_cpu, {threads} workers"), Box::new(vello_cpu::VelloCpu::new(threads)))
            })),
            Self::Epaint => candidates.push(("epaint".into(), Box::new(epaint::Epaint::new(gpu)))),
            Self::TinySkia => candidates.push(("tiny-skia".into(), Box::new(tiny_skia::TinySkia::new()))),
        }
        candidates
    }
}

pub fn run(Arguments { workload, n, peer }: Arguments, rounds: usize) -> Result {
    let gpu = Gpu::headless()?;
    let headings = ["Workload", "Peer", "Shapes", "carom, ms", "Peer, ms", "Times as fast", "Pictures differ"];
    table(&format!("Drawing, with {}", gpu.describe()), 2, &headings);
    for peer in or_default(&peer, Peer::value_variants().iter().copied()) {
        for workload in or_default(&workload, RenderWorkload::ALL) {
            let defaults: &[usize] = if workload == RenderWorkload::Dots { &[1_000_000] } else { &[10_000, 100_000] };
            for count in or_default(&n, defaults.iter().copied()) {
                compare(&mut peer.candidates(&gpu), workload, count, rounds)?;
            }
        }
    }
    Ok(())
}

/// Prints the first of `candidates` beside the best of the rest.
fn compare(candidates: &mut [Candidate], workload: RenderWorkload, count: usize, rounds: usize) -> Result {
    let results = run_interleaved(rounds, candidates, |(_, backend)| {
        let RenderTiming { frames, pixels } = measure(&mut **backend, workload, count, SECONDS)?;
        Ok((median(frames.iter().map(|frame| frame.total)), blocks(&pixels)))
    })?;
    let peers = results.iter().zip(&*candidates).skip(1);
    let (theirs, (peer, _)) = peers.min_by(|a, b| a.0.ms.total_cmp(&b.0.ms)).expect("there is a peer");
    let (Measurement { ms, output }, name) = (&results[0], workload.name());
    let (ratio, mismatch) = (theirs.ms / ms, difference(output, &theirs.output));
    println!("| {name} | {peer} | {count} | {ms:.2} | {:.2} | {ratio:.2} | {:.1}% |", theirs.ms, 100.0 * mismatch);
    let tolerance = if workload == RenderWorkload::Dots { DOTS_TOLERANCE } else { TOLERANCE };
    if mismatch > tolerance { Err(format!("carom and {peer} did not draw the same picture").into()) } else { Ok(()) }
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

/// The summed absolute difference of two pictures, as a fraction of their summed brightness.
fn difference(a: &[u32], b: &[u32]) -> f64 {
    let total = |of: fn(u32, u32) -> u32| a.iter().zip(b).map(|(&a, &b)| f64::from(of(a, b))).sum::<f64>();
    total(u32::abs_diff) / total(u32::max).max(1.0)
}
