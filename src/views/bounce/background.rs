//! Simulates a very large world on background threads, while the window draws a copy of it.

use crate::physics::World;
use crate::views::{Deadline, background_task::BackgroundTask};
use std::time::{Duration, Instant};

/// With fewer balls than this, the engine's smallest step fits in a frame, so no background thread is needed.
pub const MIN_BALLS: usize = 200_000;

/// How long the engine runs before it stops to be copied.
const TIME_SLICE: Duration = Duration::from_millis(50);

/// Simulates a copy of the shown world. Make a new one whenever the shown world is edited.
#[derive(Debug, Default)]
pub struct BackgroundSimulation {
    /// The simulated copy, between time slices. It keeps the engine's working memory, which the shown world lacks.
    idle: Option<World>,
    task: Option<BackgroundTask<World>>,
}

/// The background copy is only an optimisation, so a clone starts without one.
impl Clone for BackgroundSimulation {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BackgroundSimulation {
    /// Advances `shown` as far towards `time` as possible before `end`. A later call collects the unfinished slice.
    pub fn advance(&mut self, shown: &mut World, time: f64, end: Instant) {
        while shown.time() < time {
            self.task.get_or_insert_with(|| {
                let mut copy = self.idle.take().unwrap_or_else(|| shown.clone());
                BackgroundTask::start(move || {
                    let deadline = Deadline(Some(Instant::now() + TIME_SLICE));
                    while !copy.step_towards(time) && deadline.has_time_left() {}
                    copy
                })
            });
            let timeout = end.saturating_duration_since(Instant::now());
            let Some(copy) = BackgroundTask::finish(&mut self.task, timeout) else { return };
            shown.mirror(self.idle.insert(copy));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Crowd;

    #[test]
    fn a_world_run_in_the_background_without_waiting_ends_bit_identical() {
        let mut shown = Crowd { count: 500, ..Crowd::default() }.build().unwrap();
        let (mut direct, mut simulation) = (shown.clone(), BackgroundSimulation::default());
        for time in [0.1, 0.25, 1.0] {
            while shown.time() < time {
                simulation.advance(&mut shown, time, Instant::now());
                std::thread::yield_now();
            }
            direct.advance_to(time);
            assert!(shown.balls().eq(direct.balls()) && shown.collisions() == direct.collisions());
        }
        // The shown world is complete too, and can be advanced on its own.
        [&mut shown, &mut direct].into_iter().for_each(|world| world.advance(0.5));
        assert!(shown.balls().eq(direct.balls()) && direct.collisions().balls > 1000);
    }
}
