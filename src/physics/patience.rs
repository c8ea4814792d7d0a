//! Detects a run that would take impractically long to come to rest.

use super::World;

/// The work between two samples of the balls, in impacts: this much, and some more for each ball.
const SAMPLE_WORK: u64 = 500_000;
const SAMPLE_WORK_PER_BALL: u64 = 5;

/// The work that one step counts as, in impacts. Steps with no impact can also go on without end, as while a ball spins
/// in place.
const WORK_PER_STEP: u64 = 16;

/// Energy loss is measured over trials. One lasts until the first sample at which the balls have travelled this many
/// mean spacings. Distance is the measure because a burst of impacts takes almost no time, and so loses almost no
/// energy to friction, however soon the balls will rest.
const TRIAL_TRAVEL: f64 = 4.0;

/// The fraction of the energy that must be lost in a trial. At that rate, halving it takes 700 million impacts or more.
const MIN_ENERGY_LOSS: f64 = 5e-4;

/// How many trials in a row must fail before giving up. A single failure may be due to a one-off burst.
const MAX_FAILURES: u32 = 2;

/// The balls lose their energy so slowly that waiting for their rest is hopeless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the balls slow down so little that they would take billions of impacts or steps to come to rest")]
#[non_exhaustive]
pub struct RestOutOfReach;

/// Monitors a run to rest, and reports when to give up: when the balls keep crossing the table and lose almost no
/// energy. It counts work, not wall-clock time, so every machine decides the same.
#[derive(Clone, Debug)]
pub struct Patience {
    steps: u64,
    last: Sample,
    /// The energy when this trial began, and how far the balls have travelled since.
    trial_energy: f64,
    travel: f64,
    failures: u32,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    work: u64,
    time: f64,
    energy: f64,
    /// The balls' mean speed, spin included, weighted by their energy.
    speed: f64,
}

impl Sample {
    fn of(world: &World, work: u64) -> Self {
        let energy = world.energy();
        let weighted: f64 = world.balls().map(|ball| ball.energy() * (2.0 * ball.energy() / ball.mass).sqrt()).sum();
        Self { work, time: world.time(), energy, speed: if energy > 0.0 { weighted / energy } else { 0.0 } }
    }
}

impl Patience {
    /// Starts to monitor `world`.
    pub fn new(world: &World) -> Self {
        let last = Sample::of(world, world.collisions().total());
        Self { steps: 0, last, trial_energy: last.energy, travel: 0.0, failures: 0 }
    }

    /// Counts one [`World::step_towards`], and fails if it is time to give up.
    pub fn check(&mut self, world: &World) -> Result<(), RestOutOfReach> {
        self.steps += 1;
        let (work, count) = (world.collisions().total() + WORK_PER_STEP * self.steps, world.balls().len());
        if work - self.last.work < SAMPLE_WORK + SAMPLE_WORK_PER_BALL * count as u64 {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.last, Sample::of(world, work));
        self.travel += before.speed.min(self.last.speed) * (self.last.time - before.time);
        if self.travel >= TRIAL_TRAVEL * (world.table().size().element_product() / count as f64).sqrt() {
            let has_failed = self.last.energy >= (1.0 - MIN_ENERGY_LOSS) * self.trial_energy;
            self.failures = if has_failed { self.failures + 1 } else { 0 };
            (self.trial_energy, self.travel) = (self.last.energy, 0.0);
        }
        if self.failures < MAX_FAILURES { Ok(()) } else { Err(RestOutOfReach) }
    }
}
