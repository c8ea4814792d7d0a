//! Statistics of a box of balls: total energy over time, and a speed histogram to compare with Maxwell's distribution.

use crate::physics::{Ball, World};
use std::collections::VecDeque;

/// Simulated seconds between samples.
const SAMPLE_INTERVAL: f64 = 0.1;
const MAX_ENERGY_SAMPLES: usize = 300;

/// The maximum number of balls whose speeds go into one sample.
const MAX_SAMPLED_BALLS: usize = 4096;

/// The histogram's counts decay to this total, so with few balls it averages over many samples.
const HISTOGRAM_WEIGHT: f64 = 20_000.0;

/// How many masses the expected curve is averaged over.
const MAX_SAMPLED_MASSES: usize = 64;

/// Energy and speed statistics of a box of balls. They take constant memory however long the simulation runs.
#[derive(Clone, Debug)]
pub struct GasStatistics {
    energies: VecDeque<[f64; 2]>,
    counts: [f64; Self::BINS],
    /// The sum of `counts`, plus the speeds that were beyond the last bin.
    total: f64,
    bin_width: f64,
    /// The mean energy of a ball, which in two dimensions is kT.
    temperature: f64,
    masses: Vec<f64>,
}

impl GasStatistics {
    /// The number of bins in the histogram.
    pub const BINS: usize = 20;

    pub(super) fn new(world: &World) -> Self {
        let masses = sample_balls(world, MAX_SAMPLED_MASSES).map(|ball| ball.mass).collect();
        let energies = VecDeque::with_capacity(MAX_ENERGY_SAMPLES);
        let mut statistics =
            Self { energies, counts: [0.0; Self::BINS], total: 0.0, bin_width: 1.0, temperature: 0.0, masses };
        statistics.reset_speeds(world);
        statistics
    }

    /// Takes a sample, if one is due.
    pub(super) fn update(&mut self, world: &World) {
        if self.energies.back().is_none_or(|[time, _]| world.time() >= time + SAMPLE_INTERVAL) {
            self.sample_energy(world);
            self.sample_speeds(world);
        }
    }

    /// Clears the histogram. Call this when the total energy has changed.
    pub(super) fn reset_speeds(&mut self, world: &World) {
        self.temperature = self.sample_energy(world) / world.balls().len().max(1) as f64;
        let mean_square =
            self.masses.iter().map(|mass| 2.0 * self.temperature / mass).sum::<f64>() / self.masses.len() as f64;
        self.bin_width = if mean_square > 0.0 { 2.6 * mean_square.sqrt() / Self::BINS as f64 } else { 1.0 };
        (self.counts, self.total) = ([0.0; Self::BINS], 0.0);
        self.sample_speeds(world);
    }

    fn sample_energy(&mut self, world: &World) -> f64 {
        if self.energies.len() == MAX_ENERGY_SAMPLES {
            self.energies.pop_front();
        }
        let energy = world.energy();
        self.energies.push_back([world.time(), energy]);
        energy
    }

    fn sample_speeds(&mut self, world: &World) {
        let decay = (HISTOGRAM_WEIGHT / self.total).min(1.0);
        self.counts.iter_mut().chain([&mut self.total]).for_each(|count| *count *= decay);
        for ball in sample_balls(world, MAX_SAMPLED_BALLS) {
            self.total += 1.0;
            if let Some(count) = self.counts.get_mut((ball.velocity.length() / self.bin_width) as usize) {
                *count += 1.0;
            }
        }
    }

    /// The latest samples of time and total energy, oldest first.
    pub fn energies(&self) -> impl DoubleEndedIterator<Item = [f64; 2]> {
        self.energies.iter().copied()
    }

    /// The range of speeds in one bin.
    pub fn bin_width(&self) -> f64 {
        self.bin_width
    }

    /// Each bin's middle speed and probability density.
    pub fn speeds(&self) -> impl Iterator<Item = [f64; 2]> {
        let per_count = 1.0 / (self.total.max(1.0) * self.bin_width);
        (0..).zip(self.counts).map(move |(bin, count)| [(f64::from(bin) + 0.5) * self.bin_width, count * per_count])
    }

    /// The density that Maxwell's distribution in two dimensions gives `speed`, for these masses and this energy.
    pub fn maxwell(&self, speed: f64) -> f64 {
        let density =
            |mass: &f64| mass / self.temperature * speed * (-0.5 * mass / self.temperature * speed * speed).exp();
        if self.temperature > 0.0 {
            self.masses.iter().map(density).sum::<f64>() / self.masses.len() as f64
        } else {
            0.0
        }
    }
}

/// At most `max_count` balls, evenly spread through the list.
fn sample_balls(world: &World, max_count: usize) -> impl Iterator<Item = Ball> {
    let count = world.balls().len();
    (0..count).step_by(count.div_ceil(max_count).max(1)).map(|index| world.ball(index))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Crowd;

    #[test]
    fn mixed_balls_settle_on_maxwells_curve_and_the_samples_stay_bounded() {
        let mut world = Crowd { count: 300, spread: 2.0, ..Crowd::default() }.build().unwrap();
        let mut statistics = GasStatistics::new(&world);
        for _ in 0..400 {
            world.advance(0.11);
            statistics.update(&world);
        }
        let error: f64 = statistics.speeds().map(|[speed, density]| (density - statistics.maxwell(speed)).abs()).sum();
        assert!(error * statistics.bin_width() < 0.06, "{}", error * statistics.bin_width());
        assert_eq!(statistics.energies().count(), MAX_ENERGY_SAMPLES);
    }
}
