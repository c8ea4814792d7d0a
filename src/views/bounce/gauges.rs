//! The energy of a box of balls over time, and their speeds beside Maxwell's distribution.

use crate::physics::{Ball, World};
use std::collections::VecDeque;

/// Simulated seconds between readings, and how many readings of energy are kept.
const INTERVAL: f64 = 0.1;
const READINGS: usize = 300;

/// The most balls whose speeds one reading takes.
const SAMPLE: usize = 4096;

/// How many speeds the histogram remembers, over several readings if the balls are few.
const MEMORY: f64 = 20_000.0;

/// How many masses the expected curve is averaged over.
const MASSES: usize = 64;

/// Readings taken from a box of balls. They take the same memory however long it runs.
#[derive(Clone, Debug)]
pub struct Gauges {
    energies: VecDeque<[f64; 2]>,
    counts: [f64; Self::BINS],
    /// The sum of `counts`, and the speeds that were too high for them.
    total: f64,
    bin_width: f64,
    /// The mean energy of a ball, which in two dimensions is kT.
    temperature: f64,
    masses: Vec<f64>,
}

impl Gauges {
    /// The bars in the histogram.
    pub const BINS: usize = 20;

    pub(super) fn new(world: &World) -> Self {
        let masses = sample(world, MASSES).map(|ball| ball.mass).collect();
        let energies = VecDeque::with_capacity(READINGS);
        let mut gauges =
            Self { energies, counts: [0.0; Self::BINS], total: 0.0, bin_width: 1.0, temperature: 0.0, masses };
        gauges.restart_speeds(world);
        gauges
    }

    /// Takes a reading, if one is due.
    pub(super) fn read(&mut self, world: &World) {
        if self.energies.back().is_none_or(|[time, _]| world.time() >= time + INTERVAL) {
            self.read_energy(world);
            self.read_speeds(world);
        }
    }

    /// Forgets the speeds so far, because the energy has changed.
    pub(super) fn restart_speeds(&mut self, world: &World) {
        self.temperature = self.read_energy(world) / world.balls().len().max(1) as f64;
        let mean_square =
            self.masses.iter().map(|mass| 2.0 * self.temperature / mass).sum::<f64>() / self.masses.len() as f64;
        self.bin_width = if mean_square > 0.0 { 2.6 * mean_square.sqrt() / Self::BINS as f64 } else { 1.0 };
        (self.counts, self.total) = ([0.0; Self::BINS], 0.0);
        self.read_speeds(world);
    }

    fn read_energy(&mut self, world: &World) -> f64 {
        if self.energies.len() == READINGS {
            self.energies.pop_front();
        }
        let energy = world.energy();
        self.energies.push_back([world.time(), energy]);
        energy
    }

    fn read_speeds(&mut self, world: &World) {
        let fade = (MEMORY / self.total).min(1.0);
        self.counts.iter_mut().chain([&mut self.total]).for_each(|count| *count *= fade);
        for ball in sample(world, SAMPLE) {
            self.total += 1.0;
            if let Some(count) = self.counts.get_mut((ball.velocity.length() / self.bin_width) as usize) {
                *count += 1.0;
            }
        }
    }

    /// The latest readings of time and total energy, oldest first.
    pub fn energies(&self) -> impl DoubleEndedIterator<Item = [f64; 2]> {
        self.energies.iter().copied()
    }

    /// The range of speeds in one bar.
    pub fn bin_width(&self) -> f64 {
        self.bin_width
    }

    /// Each bar's middle speed and probability density.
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

/// At most `most` balls, evenly spread through the list.
fn sample(world: &World, most: usize) -> impl Iterator<Item = Ball> {
    let count = world.balls().len();
    (0..count).step_by(count.div_ceil(most).max(1)).map(|index| world.ball(index))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Crowd;

    #[test]
    fn mixed_balls_settle_on_maxwells_curve_and_the_readings_stay_bounded() {
        let mut world = Crowd { count: 300, spread: 2.0, ..Crowd::default() }.build().unwrap();
        let mut gauges = Gauges::new(&world);
        for _ in 0..400 {
            world.advance(0.11);
            gauges.read(&world);
        }
        let misplaced: f64 = gauges.speeds().map(|[speed, density]| (density - gauges.maxwell(speed)).abs()).sum();
        assert!(misplaced * gauges.bin_width() < 0.06, "{}", misplaced * gauges.bin_width());
        assert_eq!(gauges.energies().count(), READINGS);
    }
}
