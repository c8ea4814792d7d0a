//! Turns real time into simulated time.

use crate::views::{Deadline, Stage};
use std::time::{Duration, Instant};

/// The seconds that one press of the step key runs.
const STEP: f64 = 1.0 / 60.0;

/// The most simulated seconds in one frame. After a stall, time slips rather than leaps.
const LONGEST_FRAME: f64 = 0.25;

/// How long a frame may simulate for. What is not done by then makes time run slow.
const BUDGET: Duration = Duration::from_millis(30);

/// The seconds over which the lag is averaged.
const LAG_MEMORY: f64 = 0.4;

#[derive(Default)]
pub struct Clock {
    /// Seconds that the step key has asked for.
    steps_due: f64,
    /// When the last frame began, if time was running then.
    last_frame: Option<Instant>,
    /// The share of real time by which the simulation falls short.
    lag: f64,
}

impl Clock {
    /// Pauses, and has the next frame run one step.
    pub fn step(&mut self, stage: &mut Stage) {
        stage.paused = true;
        self.steps_due += STEP;
    }

    /// Leaves out the time until the next frame.
    pub fn rest(&mut self) {
        self.last_frame = None;
    }

    /// Runs the stage up to `now`, and returns whether anything moved.
    pub fn advance(&mut self, stage: &mut Stage, now: Instant) -> bool {
        let running = !stage.paused && stage.is_moving();
        let last = std::mem::replace(&mut self.last_frame, running.then_some(now)).filter(|_| running);
        let elapsed = last.map_or(0.0, |last| (now - last).as_secs_f64());
        let seconds = elapsed.min(LONGEST_FRAME) + std::mem::take(&mut self.steps_due);
        let share = stage.advance(seconds, Deadline(running.then(|| Instant::now() + BUDGET)));
        self.lag = if elapsed > 0.0 {
            self.lag + (1.0 - share * seconds / elapsed - self.lag) * (elapsed / LAG_MEMORY).min(1.0)
        } else {
            0.0
        };
        running || seconds > 0.0
    }

    /// The simulated seconds in a real one, if the machine is not keeping up.
    pub fn slowed_to(&self) -> Option<f64> {
        (self.lag > 0.1).then_some(1.0 - self.lag)
    }
}
