//! Draws frames with no window, and times each part.

use super::{FrameTimes, ms, timed};
use crate::canvas::Canvas;
use crate::geom::Colour;
use crate::gpu::{DrawPath, Error, Gpu, GpuTimer, Image, Offscreen, Stats};
use glam::{UVec2, uvec2};
use std::time::Instant;

/// The size of a frame.
pub const SIZE: UVec2 = uvec2(1920, 1080);

/// The maximum number of frames that a case times.
const MAX_FRAMES: u32 = 240;

/// A case times at least this many frames, unless they take longer than the timeout, in seconds.
const MIN_FRAMES: u32 = 3;
const MIN_FRAMES_TIMEOUT: f64 = 10.0;

/// Paints and draws frames offscreen, and times each stage.
#[derive(Debug)]
pub struct FrameTimer {
    canvas: Canvas,
    offscreen: Offscreen,
    timer: GpuTimer,
    stats: Stats,
}

impl FrameTimer {
    /// Prepares to draw on `gpu`, and to time that with `timer`.
    pub fn new(gpu: &Gpu, timer: GpuTimer) -> Self {
        Self {
            canvas: Canvas::new(SIZE, Colour::BLACK),
            offscreen: Offscreen::new(gpu),
            timer,
            stats: Stats::default(),
        }
    }

    /// Sets the draw path.
    pub fn with_path(self, path: DrawPath) -> Self {
        Self { offscreen: self.offscreen.with_path(path), ..self }
    }

    /// Calls `paint` to clear and fill the canvas, draws the canvas, and waits for the GPU to finish.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Canvas)) -> Result<FrameTimes, Error> {
        let start = Instant::now();
        let (paint, ()) = timed(|| paint(&mut self.canvas));
        let (upload, encoded) = timed(|| self.offscreen.encode(&self.canvas));
        let commands;
        (commands, self.stats) = encoded?;
        let gpu = ms(self.timer.time([commands])?);
        Ok(FrameTimes { total: ms(start.elapsed()), simulate: 0.0, paint, upload, gpu })
    }

    /// The statistics of the last frame.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Reads the last frame back.
    pub fn image(&self) -> Result<Image, Error> {
        Image::read(self.offscreen.gpu(), self.offscreen.texture())
    }
}

/// Calls `frame` with 1, 2, 3... for about `seconds`: up to 240 times, and at least 3 unless those take over ten
/// seconds. Draw frame 0 beforehand, as it compiles shaders and grows buffers.
pub fn repeat<T, E>(seconds: f64, frame: impl FnMut(u32) -> Result<T, E>) -> Result<Vec<T>, E> {
    let start = Instant::now();
    let limit = |number: u32| if number <= MIN_FRAMES { seconds.max(MIN_FRAMES_TIMEOUT) } else { seconds };
    (1..=MAX_FRAMES).take_while(|&number| start.elapsed().as_secs_f64() <= limit(number)).map(frame).collect()
}
