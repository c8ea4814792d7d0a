//! Converts wall-clock time into simulated time.

use crate::views::{Deadline, Stage};
use std::time::{Duration, Instant};

/// The simulated seconds for one press of the step key.
const STEP_SECONDS: f64 = 1.0 / 60.0;

/// The most simulated seconds in one frame. After a stall, the excess is dropped so that nothing jumps.
const MAX_FRAME_SECONDS: f64 = 0.25;

/// The wall-clock time that a frame may spend simulating. If more is needed, simulated time slows down.
const BUDGET: Duration = Duration::from_millis(30);

/// The seconds over which the lag is averaged.
const LAG_SMOOTHING_SECONDS: f64 = 0.4;

#[derive(Default)]
pub struct Clock {
    /// Simulated seconds requested by the step key and not yet run.
    pending_seconds: f64,
    /// When the last frame began, if time was running then.
    last_frame: Option<Instant>,
    /// The fraction of wall-clock time by which the simulation falls behind.
    lag: f64,
}

impl Clock {
    /// Pauses, and has the next frame run one step.
    pub fn step(&mut self, stage: &mut Stage) {
        stage.paused = true;
        self.pending_seconds += STEP_SECONDS;
    }

    /// Discards the time between the last frame and the next.
    pub fn suspend(&mut self) {
        self.last_frame = None;
    }

    /// Runs the stage up to `now`, and returns whether anything moved.
    pub fn advance(&mut self, stage: &mut Stage, now: Instant) -> bool {
        let running = !stage.paused && stage.is_moving();
        let last = std::mem::replace(&mut self.last_frame, running.then_some(now)).filter(|_| running);
        let elapsed = last.map_or(0.0, |last| (now - last).as_secs_f64());
        let seconds = elapsed.min(MAX_FRAME_SECONDS) + std::mem::take(&mut self.pending_seconds);
        let fraction = stage.advance(seconds, Deadline(running.then(|| Instant::now() + BUDGET)));
        self.lag = if elapsed > 0.0 {
            self.lag + (1.0 - fraction * seconds / elapsed - self.lag) * (elapsed / LAG_SMOOTHING_SECONDS).min(1.0)
        } else {
            0.0
        };
        running || seconds > 0.0
    }

    /// Simulated seconds per wall-clock second, if the machine is not keeping up.
    pub fn reduced_speed(&self) -> Option<f64> {
        (self.lag > 0.1).then_some(1.0 - self.lag)
    }
}
