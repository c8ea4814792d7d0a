//! An animation's format, length and frame rate, and their limits.

use crate::files::Problem;
use crate::views::Stage;
use std::ops::RangeInclusive;

/// The maximum number of frames in an animation: eleven hours at the default rate.
const MAX_FRAMES: f64 = 1e6;

/// The length in seconds of an animation of a view that has no duration of its own.
const DEFAULT_SECONDS: f64 = 5.0;

/// A kind of animated file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Animated PNG: every frame exactly as it was drawn.
    Apng,
    /// GIF: smaller and played everywhere, but with fewer colours, and pixels that are either opaque or transparent.
    Gif,
}

impl Format {
    /// The frame rates that the format can be played at. Browsers show a frame of under 11 ms for 100 ms, and a GIF's
    /// delays are in hundredths of a second.
    pub fn rates(self) -> RangeInclusive<f64> {
        0.01..=if self == Self::Gif { 50.0 } else { 90.0 }
    }
}

/// A time interval to write as a looping animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Animation {
    /// The kind of file.
    pub format: Format,
    /// The time of the first frame, in seconds.
    pub at: f64,
    /// The length, which is rounded to a whole number of frames, and to at least one.
    pub seconds: f64,
    /// Frames a second.
    pub fps: f64,
}

impl Animation {
    /// The default length for `stage` from second `at`: its [view's own](crate::views::View::animation_seconds), or
    /// else five seconds.
    pub fn default_seconds(stage: &Stage, at: f64) -> f64 {
        let view = stage.shown_index().and_then(|index| stage.views().nth(index));
        view.and_then(|view| view.animation_seconds(at)).unwrap_or(DEFAULT_SECONDS)
    }

    /// The number of frames, or why the animation cannot be written.
    pub fn frames(&self) -> Result<usize, Problem> {
        let (Self { at, seconds, fps, .. }, rates) = (*self, self.format.rates());
        let frames = (seconds * fps).round();
        let (cause, fix) = if !rates.contains(&fps) {
            (format!("cannot write {fps:?} frames a second"), format!("give {} to {}", rates.start(), rates.end()))
        } else if !(seconds > 0.0 && (0.0..f64::INFINITY).contains(&at)) {
            (format!("cannot write {seconds:?} seconds from second {at:?}"), "give a length, and a start from 0".into())
        } else if frames > MAX_FRAMES {
            (format!("{seconds:?} seconds take more than the limit of 1 million frames"), "give fewer seconds".into())
        } else {
            return Ok(frames.max(1.0) as usize);
        };
        Err(Problem::new(cause).with_help(fix))
    }

    /// The time that `frame` shows. The first is frame 0.
    pub fn time_of(&self, frame: usize) -> f64 {
        self.at + frame as f64 / self.fps
    }
}
