//! The same frames, drawn by carom and by other renderers.

mod epaint;
mod geometry;
mod tiny_skia;
mod vello;
mod vello_cpu;
mod vello_gpu;

use crate::{Result, or_default, run_interleaved, table};
use carom::bench::frame_timer::FrameTimer;
use carom::bench::median;
use carom::bench::render::{CaromBackend, RenderBackend, RenderTiming, RenderWorkload, SIZE, measure};
use carom::geom::Colour;
use carom::gpu::{Error, Gpu, GpuTimer, Image, wgpu};
use clap::ValueEnum;

/// The side of the blocks of pixels in which pictures are compared. It hides differences in anti-aliasing.
const BLOCK: usize = 8;

/// The largest [`difference`] allowed between two pictures.
fn tolerance(workload: RenderWorkload) -> f64 {
    match workload {
        // epaint draws discs about a pixel wide a third too bold, and vello_cpu a third too faint.
        RenderWorkload::Dots | RenderWorkload::Retained => 0.45,
        // carom makes its font bolder.
        RenderWorkload::Labels => 0.45,
        // The peers join the lines, and carom draws each by itself.
        RenderWorkload::Chart => 0.25,
        // epaint's feathering lengthens a line.
        RenderWorkload::Lines => 0.15,
        _ => 0.08,
    }
}

fn parse_workload(name: &str) -> std::result::Result<RenderWorkload, String> {
    let names = || format!("it must be one of {}", RenderWorkload::ALL.map(RenderWorkload::name).join(", "));
    RenderWorkload::ALL.into_iter().find(|workload| workload.name() == name).ok_or_else(names)
}

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',', value_parser = parse_workload)]
    workload: Vec<RenderWorkload>,

    /// How many shapes [default: each workload's own counts]
    #[arg(long, value_delimiter = ',')]
    n: Vec<usize>,

    /// Which renderers [default: vello-cpu with no GPU; else epaint, vello-gpu and vello]
    #[arg(long, value_delimiter = ',')]
    peer: Vec<Peer>,

    /// About how long each run is [default: 1]
    #[arg(long)]
    seconds: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Peer {
    VelloCpu,
    VelloGpu,
    Vello,
    Epaint,
    TinySkia,
}

/// A renderer in one of its settings.
type Candidate = (Option<Peer>, String, Box<dyn RenderBackend>);

impl Peer {
    /// The peer in each setting that may be its fastest. None if it cannot draw the workload.
    fn candidates(self, gpu: &Gpu, workload: RenderWorkload) -> Vec<Candidate> {
        let is_text = workload == RenderWorkload::Labels;
        let caching = [(false, ""), (true, ", glyph atlas")].into_iter().filter(|&(caches, _)| is_text || !caches);
        let one = |name: String, backend: Box<dyn RenderBackend>| (Some(self), name, backend);
        match self {
            Self::VelloCpu => Vec::from_iter(caching.flat_map(|(caches, note)| {
                vello_cpu::thread_counts().map(move |threads| {
                    one(
                        format!("vello_cpu, {threads} workers{note}"),
                        Box::new(vello_cpu::VelloCpu::new(threads, caches)),
                    )
                })
            })),
            Self::VelloGpu => caching
                .map(|(caches, note)| one(format!("vello_gpu{note}"), Box::new(vello_gpu::VelloGpu::new(gpu, caches))))
                .collect(),
            Self::Vello => vec![one("vello".into(), Box::new(vello::Vello::new(gpu)))],
            Self::Epaint if workload != RenderWorkload::Regions => {
                vec![one("epaint".into(), Box::new(epaint::Epaint::new(gpu)))]
            }
            Self::TinySkia if !is_text => vec![one("tiny-skia".into(), Box::new(tiny_skia::TinySkia::new()))],
            Self::Epaint | Self::TinySkia => Vec::new(),
        }
    }
}

pub fn run(Arguments { workload, n, peer, seconds }: Arguments, rounds: usize) -> Result {
    let gpu = Gpu::headless()?;
    let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    let peers = or_default(
        &peer,
        if is_software { vec![Peer::VelloCpu] } else { vec![Peer::Epaint, Peer::VelloGpu, Peer::Vello] },
    );
    let headings = ["Workload", "Peer", "Shapes", "carom, ms", "Peer, ms", "Times as fast", "Pictures differ"];
    table(&format!("Drawing, with {}", gpu.describe()), 2, &headings);
    for workload in or_default(&workload, RenderWorkload::ALL) {
        let is_usual = |count: &usize| workload != RenderWorkload::Circles || (10_000..=100_000).contains(count);
        for count in or_default(&n, workload.counts().iter().copied().filter(is_usual)) {
            let carom: Candidate =
                (None, "carom".into(), Box::new(CaromBackend::new(FrameTimer::new(&gpu, GpuTimer::wall_clock(&gpu)))));
            let mut candidates = Vec::from_iter(
                [carom].into_iter().chain(peers.iter().flat_map(|peer| peer.candidates(&gpu, workload))),
            );
            compare(&mut candidates, workload, count, rounds, seconds.unwrap_or(1.0))?;
        }
    }
    Ok(())
}

/// Prints the first of `candidates` beside the best setting of each peer.
fn compare(
    candidates: &mut [Candidate],
    workload: RenderWorkload,
    count: usize,
    rounds: usize,
    seconds: f64,
) -> Result {
    let results = run_interleaved(rounds, candidates, |(.., backend)| {
        let RenderTiming { frames, pixels } = measure(&mut **backend, workload, count, seconds)?;
        Ok((median(frames.iter().map(|frame| frame.total)), blocks(&pixels)))
    })?;
    let (carom, rows) = (&results[0], Vec::from_iter(results.iter().zip(&*candidates).skip(1)));
    for settings in rows.chunk_by(|a, b| a.1.0 == b.1.0) {
        let (theirs, (peer, name, _)) =
            settings.iter().min_by(|a, b| a.0.ms.total_cmp(&b.0.ms)).expect("a chunk has a row");
        let (start, mismatch) = (
            format!("| {} | {name} | {count} | {:.2}", workload.name(), carom.ms),
            difference(&carom.output, &theirs.output),
        );
        if mismatch <= tolerance(workload) {
            println!("{start} | {:.2} | {:.2} | {:.1}% |", theirs.ms, theirs.ms / carom.ms, 100.0 * mismatch);
        } else if *peer == Some(Peer::Vello) {
            // Its buffers have a fixed size, and it draws nothing if one overflows.
            println!("{start} | too many shapes | | {:.1}% |", 100.0 * mismatch);
        } else {
            return Err(
                format!("the {} of carom and {name} differ by {:.0}%", workload.name(), 100.0 * mismatch).into()
            );
        }
    }
    Ok(())
}

/// A texture for a peer to draw on.
fn target(gpu: &Gpu, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// A target's pixels as they would look on black.
fn read_premultiplied(gpu: &Gpu, target: &wgpu::TextureView) -> std::result::Result<Vec<Colour>, Error> {
    let on_black = |pixel: &Colour| Colour::BLACK.mix(pixel.with_alpha(255), f64::from(pixel.a) / 255.0);
    Ok(Image::read(gpu, target.texture())?.pixels().iter().map(on_black).collect())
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
