//! A stage as a picture or an animation in a file: PNG, APNG or GIF.
//!
//! One thread draws while another encodes what was drawn before, and neither holds more than two frames, or two bands
//! of a still. The file is replaced whole or not at all.
//!
//! ```
//! use carom::export::{Animation, Export, Format};
//! use carom::gpu::{Gpu, Offscreen};
//! use carom::views::{Show, Stage, Views};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("bounce.gif");
//! let mut stage = Stage::new(Views::samples(), Show::Bounce);
//! let animation = Animation { format: Format::Gif, at: 0.0, seconds: 0.2, fps: 25.0 };
//! Export::new(Offscreen::new(&Gpu::headless()?)).animation(&mut stage, animation, &path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod apng;
mod changes;
mod gif;
mod inks;

pub use animation::{Animation, Format};

use crate::canvas::Canvas;
use crate::files::{Problem, save};
use crate::gpu::{self, Gpu, Image, Offscreen};
use crate::views::{Deadline, Stage};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::sync_channel;

/// Images as they come from the adapter. An error means that no more will.
type Images<'a> = &'a mut dyn Iterator<Item = io::Result<Image>>;

/// Draws a stage to files, at its viewport's size and without the aids for the mouse.
pub struct Export<'a> {
    /// What draws.
    pub offscreen: Offscreen,
    /// What strokes and labels are multiplied by.
    pub pixel_ratio: f64,
    /// Is told how many frames, or bands of a still, are drawn, and how many there are.
    pub progress: &'a dyn Fn(usize, usize),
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
        write(path, self.offscreen.bands(&canvas), self.progress, |bands, out| Image::write_png_bands(size, bands, out))
    }

    /// Runs `stage` on, and writes `animation` of it. Its times count from the stage as it is now.
    pub fn animation(&mut self, stage: &mut Stage, animation: Animation, path: &Path) -> Result<(), Problem> {
        let (count, mut canvas) = (animation.frames()?, self.canvas(stage));
        let (size, background) = (canvas.size(), canvas.background());
        let starts: Vec<f64> = stage.shown_views().map(|view| view.time()).collect();
        let frames = (0..count).map(|frame| {
            // From the start and not from the last frame, so that rounding does not add up.
            for (view, start) in stage.shown_views().zip(&starts).filter(|(view, _)| view.is_moving()) {
                let time = start + animation.time_of(frame);
                if time > view.time() {
                    view.advance_to(time, Deadline::NEVER);
                }
            }
            paint(stage, &mut canvas);
            self.offscreen.image(&canvas)
        });
        write(path, frames, self.progress, |frames, out| match animation.format {
            Format::Apng => apng::write(size, count, animation.fps, frames, out),
            Format::Gif => gif::write(size, background, animation.fps, frames, out),
        })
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

/// Draws `images` on this thread, while another has `encode` save them.
fn write(
    path: &Path,
    images: impl ExactSizeIterator<Item = Result<Image, gpu::Error>>,
    progress: &dyn Fn(usize, usize),
    encode: impl FnOnce(Images<'_>, &mut dyn Write) -> io::Result<()> + Send,
) -> Result<(), Problem> {
    let (count, (sender, receiver)) = (images.len(), sync_channel(0));
    std::thread::scope(|scope| {
        // If drawing stops early, so must the save: a shorter animation would replace the old file.
        let mut received = (0..count).map(move |_| receiver.recv().map_err(io::Error::other));
        let saving = scope.spawn(move || save(path, |out| encode(&mut received, out)));
        for (image, done) in images.zip(1..) {
            if sender.send(image.map_err(|error| Problem::new(error.to_string()))?).is_err() {
                break;
            }
            progress(done, count);
        }
        drop(sender);
        saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
