//! Times carom and epaint on the same frames and the same device, in turns, and prints the ratios.

mod epaint;

use carom::bench::median;
use carom::bench::render::{Carom, Contender, Workload, measure};
use carom::gpu::Gpu;
use clap::Parser;

/// How far apart two renderers' ink may be. epaint draws discs under a pixel wide a third too bold.
const INK_TOLERANCE: f64 = 0.3;

#[derive(Parser)]
struct Arguments {
    /// Which shapes to draw [default: all]
    #[arg(long, value_delimiter = ',')]
    workload: Vec<Workload>,
    /// How many shapes [default: 10,000 and 100,000, or a million dots]
    #[arg(long, value_delimiter = ',')]
    n: Vec<usize>,
    /// How many turns each renderer gets
    #[arg(long, default_value_t = 3)]
    rounds: usize,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Arguments::parse();
    let gpu = Gpu::headless()?;
    println!("{}\n", gpu.describe());
    println!("| Workload | Shapes | carom, ms | epaint, ms | Times as fast | Ink: carom, epaint |");
    println!("|---|--:|--:|--:|--:|--:|");
    for &workload in if arguments.workload.is_empty() { &Workload::ALL[..] } else { &arguments.workload } {
        let usual: &[usize] = if workload == Workload::Dots { &[1_000_000] } else { &[10_000, 100_000] };
        for &count in if arguments.n.is_empty() { usual } else { &arguments.n } {
            let mut contenders: [&mut dyn Contender; 2] = [&mut Carom::new(&gpu), &mut epaint::Epaint::new(&gpu)];
            let (mut times, mut ink) = ([Vec::new(), Vec::new()], [0.0; 2]);
            for _ in 0..arguments.rounds {
                for (turn, contender) in contenders.iter_mut().enumerate() {
                    let timing = measure(&gpu, *contender, workload, count, 1.0)?;
                    times[turn].push(timing.ms);
                    ink[turn] = timing.ink();
                }
            }
            let ([ours, theirs], name) = (times.map(|mut times| median(&mut times)), workload.name());
            let ratio = theirs / ours;
            println!("| {name} | {count} | {ours:.2} | {theirs:.2} | {ratio:.1} | {:.1}, {:.1} |", ink[0], ink[1]);
            if (ink[0] - ink[1]).abs() > INK_TOLERANCE * ink[0].max(ink[1]) {
                return Err("the two did not draw the same picture".into());
            }
        }
    }
    Ok(())
}
