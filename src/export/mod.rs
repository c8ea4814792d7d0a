//! A stage, or any series of canvases, as a picture or an animation in a file: PNG, APNG or GIF.
//!
//! One thread draws while another encodes what was drawn before, and neither holds more than two frames, or two bands
//! of a still. The file is replaced atomically.
//!
//! ```
//! use carom::export::{Animation, Export, Format};
//! use carom::gpu::{Gpu, Offscreen};
//! use carom::views::{BounceView, Stage};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("bounce.gif");
//! let mut stage = Stage::of(BounceView::sample());
//! let animation = Animation { format: Format::Gif, at: 0.0, seconds: 0.2, fps: 25.0 };
//! Export::new(Offscreen::new(&Gpu::headless()?)).animation(&mut stage, animation, &path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod apng;
mod diff;
mod gif;
mod palette;

pub use animation::{Animation, Format};

use crate::canvas::Canvas;
use crate::files::{Problem, save};
use crate::geom::Colour;
use crate::gpu::{Gpu, Image, Offscreen};
use crate::views::{Deadline, Stage};
use glam::UVec2;
use std::borrow::Borrow;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::sync_channel;

/// Frames or bands as they are drawn. An error ends the sequence.
type Images<'a> = &'a mut dyn Iterator<Item = io::Result<Image>>;

/// Draws to files. A stage is drawn at its viewport's size and without mouse hints and handles.
pub struct Export<'a> {
    /// The renderer to draw with.
    pub offscreen: Offscreen,
    /// The scale factor for stroke widths and label sizes.
    pub pixel_ratio: f64,
    /// Called with the number of frames (or bands of a still) drawn so far, and their total.
    pub progress: &'a dyn Fn(usize, usize),
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offscreen, pixel_ratio, .. } = self;
        f.debug_struct("Export").field("offscreen", offscreen).field("pixel_ratio", pixel_ratio).finish_non_exhaustive()
    }
}

impl Export<'_> {
    /// Draws with `offscreen`, at a pixel ratio of 1, and reports no progress.
    pub fn new(offscreen: Offscreen) -> Self {
        Self { offscreen, pixel_ratio: 1.0, progress: &|_, _| {} }
    }

    /// Writes what `stage` shows now as a PNG. It may be larger than the adapter's textures.
    pub fn still(&mut self, stage: &mut Stage, path: &Path) -> Result<(), Problem> {
        let mut canvas = self.canvas(stage);
        paint(stage, &mut canvas);
        let size = canvas.size();
        let bands = self.offscreen.bands(&canvas).map(|band| band.map_err(Problem::caused_by));
        write(path, bands, self.progress, |bands, out| Image::write_png_bands(size, bands, out))
    }

    /// Advances `stage` and writes `animation` of it. The animation's times are relative to the stage's current time.
    pub fn animation(&mut self, stage: &mut Stage, animation: Animation, path: &Path) -> Result<(), Problem> {
        let (count, mut canvas) = (animation.frames()?, self.canvas(stage));
        let (size, background) = (canvas.size(), canvas.background());
        let starts: Vec<f64> = stage.shown_views().map(|view| view.time()).collect();
        let frames = (0..count).map(|frame| {
            // From the start and not from the last frame, so that rounding errors do not accumulate.
            for (view, start) in stage.shown_views().zip(&starts).filter(|(view, _)| view.is_moving()) {
                let time = start + animation.time_of(frame);
                if time > view.time() {
                    view.advance_to(time, Deadline::NEVER);
                }
            }
            paint(stage, &mut canvas);
            self.offscreen.image(&canvas).map_err(Problem::caused_by)
        });
        write(path, frames, self.progress, encoder(animation.format, animation.fps, count, size, background))
    }

    /// Writes an animation that shows each of `canvases` in turn, at `fps`. They are consumed one at a time.
    ///
    /// All must have the size of the first. In a GIF, a transparent background cannot follow an opaque first one.
    pub fn canvases(
        &mut self,
        canvases: impl IntoIterator<Item: Borrow<Canvas>, IntoIter: ExactSizeIterator>,
        format: Format,
        fps: f64,
        path: &Path,
    ) -> Result<(), Problem> {
        let mut canvases = canvases.into_iter().peekable();
        let count = canvases.len();
        let first = canvases.peek().ok_or_else(|| Problem::new("an animation needs a frame"))?.borrow();
        let (size, background) = (first.size(), first.background());
        Animation { format, at: 0.0, seconds: count as f64 / fps, fps }.frames()?;
        let frames = canvases.enumerate().map(|(index, canvas)| {
            let canvas: &Canvas = canvas.borrow();
            if canvas.size() != size {
                Err(Problem::new(format!("frame {index} has the size {}, and the first has {size}", canvas.size())))
            } else if format == Format::Gif
                && palette::is_transparent(canvas.background())
                && !palette::is_transparent(background)
            {
                let problem = Problem::new(format!("frame {index} has a clear background, and the first has none"));
                Err(problem.with_help("make the first one clear too, or write an APNG"))
            } else {
                self.offscreen.image(canvas).map_err(Problem::caused_by)
            }
        });
        write(path, frames, self.progress, encoder(format, fps, count, size, background))
    }

    fn canvas(&self, stage: &Stage) -> Canvas {
        let mut canvas = Canvas::new(stage.viewport.size, stage.background);
        canvas.set_pixel_ratio(self.pixel_ratio);
        canvas
    }
}

/// Writes what `stage` shows as a PNG: [`Export::still`] in one call.
pub fn write_png(gpu: &Gpu, stage: &mut Stage, pixel_ratio: f64, path: &Path) -> Result<(), Problem> {
    Export { pixel_ratio, ..Export::new(Offscreen::new(gpu)) }.still(stage, path)
}

fn paint(stage: &mut Stage, canvas: &mut Canvas) {
    // In a window the viewport lies beside the panel.
    let origin = std::mem::take(&mut stage.viewport.origin);
    stage.paint(canvas, stage.viewport.size, false);
    stage.viewport.origin = origin;
}

/// Returns a function that encodes `count` frames of `size` as an animation.
fn encoder(
    format: Format,
    fps: f64,
    count: usize,
    size: UVec2,
    background: Colour,
) -> impl FnOnce(Images<'_>, &mut dyn Write) -> io::Result<()> {
    move |frames, out| match format {
        Format::Apng => apng::write(size, count, fps, frames, out),
        Format::Gif => gif::write(size, background, fps, frames, out),
    }
}

/// Draws `images` on this thread, while another thread saves them to `path` with `encode`.
fn write(
    path: &Path,
    images: impl ExactSizeIterator<Item = Result<Image, Problem>>,
    progress: &dyn Fn(usize, usize),
    encode: impl FnOnce(Images<'_>, &mut dyn Write) -> io::Result<()> + Send,
) -> Result<(), Problem> {
    let (count, (sender, receiver)) = (images.len(), sync_channel(0));
    std::thread::scope(|scope| {
        // If drawing stops early, so must the save: a shorter animation would replace the old file.
        let mut received = (0..count).map(move |_| receiver.recv().map_err(io::Error::other));
        let saving = scope.spawn(move || save(path, |out| encode(&mut received, out)));
        for (image, done) in images.zip(1..) {
            if sender.send(image?).is_err() {
                break;
            }
            progress(done, count);
        }
        drop(sender);
        saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
