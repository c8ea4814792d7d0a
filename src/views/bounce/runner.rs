//! Runs a crowd too large for one frame on other threads, while a copy is drawn.

use crate::physics::World;
use crate::views::{Deadline, background::BackgroundTask};
use std::time::{Duration, Instant};

/// With fewer balls than this, the engine's least piece of work fits in a frame.
pub const LEAST_BALLS: usize = 200_000;

/// How long the engine runs before it stops to be copied.
const STINT: Duration = Duration::from_millis(50);

/// The running twin of a shown world. Start a new one when that is changed from outside.
#[derive(Debug, Default)]
pub struct Runner {
    /// The twin between stints. It keeps the engine's working memory, which the shown world lacks.
    resting: Option<World>,
    stint: Option<BackgroundTask<World>>,
}

/// The twin is only a way to go faster, so a clone does without.
impl Clone for Runner {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Runner {
    /// Brings `shown` as near to `time` as it gets by `end`. What is under way then shows in a later call.
    pub fn advance(&mut self, shown: &mut World, time: f64, end: Instant) {
        while shown.time() < time {
            self.stint.get_or_insert_with(|| {
                let mut twin = self.resting.take().unwrap_or_else(|| shown.clone());
                BackgroundTask::start(move || {
                    let deadline = Deadline(Some(Instant::now() + STINT));
                    while !twin.step_towards(time) && deadline.is_ahead() {}
                    twin
                })
            });
            let patience = end.saturating_duration_since(Instant::now());
            let Some(twin) = BackgroundTask::finish(&mut self.stint, patience) else { return };
            shown.mirror(self.resting.insert(twin));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Crowd;

    #[test]
    fn a_world_run_aside_by_calls_that_never_wait_ends_with_the_same_bits() {
        let mut shown = Crowd { count: 500, ..Crowd::default() }.build().unwrap();
        let (mut direct, mut runner) = (shown.clone(), Runner::default());
        for time in [0.1, 0.25, 1.0] {
            while shown.time() < time {
                runner.advance(&mut shown, time, Instant::now());
                std::thread::yield_now();
            }
            direct.advance_to(time);
            assert!(shown.balls().eq(direct.balls()) && shown.collisions() == direct.collisions());
        }
        // The shown one is a whole world too.
        [&mut shown, &mut direct].into_iter().for_each(|world| world.advance(0.5));
        assert!(shown.balls().eq(direct.balls()) && direct.collisions().balls > 1000);
    }
}
