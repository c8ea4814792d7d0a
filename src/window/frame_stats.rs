//! The frame time and draw counts shown in the status bar.

use crate::gpu::Stats;
use std::fmt;

/// The weight of the latest frame in the exponential moving average.
const SMOOTHING: f64 = 0.15;

#[derive(Default)]
pub struct FrameStats {
    frame_ms: f64,
    stats: Stats,
}

impl FrameStats {
    /// Records a frame that took `ms` milliseconds. Returns whether the draw counts changed, and so need redrawing.
    pub fn record(&mut self, ms: f64, stats: Stats) -> bool {
        // A large change, as after a frame that compiled shaders, skips the smoothing.
        let is_steady = (ms / 3.0..ms * 3.0).contains(&self.frame_ms);
        self.frame_ms += (ms - self.frame_ms) * if is_steady { SMOOTHING } else { 1.0 };
        std::mem::replace(&mut self.stats, stats) != stats
    }
}

impl fmt::Display for FrameStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stats { instances, draw_calls, tiled } = self.stats;
        let calls = if tiled { "tile passes" } else { "draw calls" };
        write!(f, "{:.1} ms a frame  ·  {instances} instances  ·  {draw_calls} {calls}", self.frame_ms)
    }
}
