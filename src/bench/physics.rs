//! The ball workloads.

use super::{Times, timed};
use crate::physics::{Ball, Crowd, World, WorldBuilder};
use crate::pool::{Game, Shot};
use glam::DVec2;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;
use std::{f64::consts::PI, time::Instant};

/// The simulated time of one step.
pub const STEP: f64 = 1.0 / 60.0;

/// A box of frictionless, elastic discs with Maxwell-distributed speeds, 60 units a second in the root mean square.
#[derive(Clone, Copy, Debug)]
pub struct Discs {
    /// The name in reports.
    pub name: &'static str,
    /// How many discs.
    pub count: usize,
    /// The fraction of the box that they cover.
    pub area_fraction: f64,
    /// The largest radius over the smallest. The mean radius is 5.
    pub spread: f64,
    /// Whether one disc, in the middle, starts a hundred times as fast as the rest.
    pub bullet: bool,
    /// Whether they are listed in random order. Row order is unrealistically cache-friendly.
    pub shuffled: bool,
}

const fn equal_discs(name: &'static str, count: usize, area_fraction: f64) -> Discs {
    Discs { name, count, area_fraction, spread: 1.0, bullet: false, shuffled: false }
}

/// The cases of `carom bench physics`.
pub const DISCS: [Discs; 8] = [
    equal_discs("10k-0.3", 10_000, 0.3),
    equal_discs("100k-0.05", 100_000, 0.05),
    equal_discs("100k-0.3", 100_000, 0.3),
    equal_discs("100k-0.6", 100_000, 0.6),
    Discs { spread: 10.0, ..equal_discs("100k-mixed", 100_000, 0.3) },
    Discs { bullet: true, ..equal_discs("100k-bullet", 100_000, 0.3) },
    Discs { shuffled: true, ..equal_discs("100k-shuffled", 100_000, 0.3) },
    equal_discs("1M-0.3", 1_000_000, 0.3),
];

/// The default number of simulated seconds to time `world` for.
pub fn default_seconds(world: &World) -> f64 {
    if world.balls().len() < 1_000_000 { 3.0 } else { 0.5 }
}

impl Discs {
    /// The discs at the start, the same every time.
    ///
    /// # Panics
    /// If they do not fit.
    pub fn world(&self) -> World {
        const SPEED: f64 = 60.0;
        let (largest, smallest) = (10.0 * self.spread / (self.spread + 1.0), 10.0 / (self.spread + 1.0));
        let mean_area = PI * (largest * largest + largest * smallest + smallest * smallest) / 3.0;
        let size = (self.count as f64 * mean_area / self.area_fraction).sqrt();
        let crowd =
            Crowd { count: self.count, radius: Some(largest), size, spread: self.spread, speed: SPEED, seed: 1 };
        let mut world = crowd.build().expect("the discs fit");
        if self.bullet {
            let off_centre = |index: &usize| world.ball(*index).position.distance(DVec2::splat(size / 2.0)) as u64;
            let middle = (0..self.count).min_by_key(off_centre).expect("there is a disc");
            world.set_velocity(middle, DVec2::new(0.6, 0.8) * 100.0 * SPEED).expect("the speed is finite");
        }
        if self.shuffled {
            let mut balls: Vec<Ball> = world.balls().collect();
            balls.shuffle(&mut Pcg64Mcg::seed_from_u64(1));
            world = WorldBuilder::new(DVec2::splat(size)).balls(balls).build().expect("the order does not matter");
        }
        world
    }
}

/// Calls `step` for each [`STEP`] in `seconds`, and at least once. Every call counts, the first included.
pub fn time_steps(seconds: f64, mut step: impl FnMut()) -> Times {
    Times::of((0..((seconds / STEP).round() as usize).max(1)).map(|_| timed(&mut step).0))
}

/// The timings of a series of breaks.
#[derive(Clone, Copy, Debug)]
pub struct Breaks {
    /// The time per break, including copying the rack.
    pub ms: Times,
    /// The mean number of collisions per break.
    pub collisions_per_shot: f64,
}

/// Plays eight-ball breaks at 8 m/s, within half a degree of the apex ball, each to rest, on one thread for `seconds`.
pub fn time_breaks(seconds: f64) -> Breaks {
    let (rack, mut random) = (Game::EightBall.config(), Pcg64Mcg::seed_from_u64(1));
    let mut play = || {
        let mut table = rack.clone();
        Shot::new(random.random_range(-0.5..0.5), 8.0, DVec2::ZERO)
            .and_then(|shot| table.strike(shot))
            .expect("it is a fair shot");
        table.world.settle().expect("the cloth has friction");
        table.world.collisions()
    };
    let (start, mut times, mut collisions) = (Instant::now(), Vec::new(), 0);
    while times.is_empty() || start.elapsed().as_secs_f64() < seconds {
        let (ms, counts) = timed(&mut play);
        times.push(ms);
        collisions += counts.total();
    }
    Breaks { collisions_per_shot: collisions as f64 / times.len() as f64, ms: Times::of(times) }
}
