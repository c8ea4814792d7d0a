use super::World;

/// The work between two looks at the energy, in impacts: this much, and some more for each ball.
const STRETCH: u64 = 1_000_000;
const STRETCH_PER_BALL: u64 = 10;

/// What a step counts for. Steps with no impact can go on without end too, as while a ball spins on the spot.
const STEP: u64 = 16;

/// The share of the energy that a stretch must take. At that rate, halving it takes 700 million impacts.
const LEAST_LOSS: f64 = 1e-3;

/// The balls lose their energy so slowly that waiting for their rest is hopeless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the balls slow down so little that they would take billions of impacts or steps to come to rest")]
pub struct Restless;

/// Watches a run to rest, and tells when to give it up. It counts work and not time, so any machine does the same.
#[derive(Clone, Debug)]
pub struct Patience {
    steps: u64,
    /// The work and the energy at the last look.
    looked: (u64, f64),
}

impl Patience {
    /// Starts to watch `world`.
    pub fn new(world: &World) -> Self {
        Self { steps: 0, looked: (world.collisions().total(), world.energy()) }
    }

    /// Takes in one [`World::step_towards`].
    pub fn check(&mut self, world: &World) -> Result<(), Restless> {
        self.steps += 1;
        let work = world.collisions().total() + STEP * self.steps;
        if work - self.looked.0 < STRETCH + STRETCH_PER_BALL * world.balls().len() as u64 {
            return Ok(());
        }
        let (_, before) = std::mem::replace(&mut self.looked, (work, world.energy()));
        if self.looked.1 < (1.0 - LEAST_LOSS) * before { Ok(()) } else { Err(Restless) }
    }
}
