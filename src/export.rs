//! A stage as a picture in a file.

use crate::canvas::Canvas;
use crate::files::{Problem, save};
use crate::gpu::{Gpu, Offscreen};
use crate::views::Stage;
use std::path::Path;

/// Writes what `stage` shows as a PNG of its viewport's size, without the aids for the mouse.
/// `pixel_ratio` multiplies strokes and labels.
pub fn write_png(gpu: &Gpu, stage: &mut Stage, pixel_ratio: f64, path: &Path) -> Result<(), Problem> {
    let mut canvas = Canvas::new(stage.viewport.size, stage.background);
    canvas.set_pixel_ratio(pixel_ratio);
    // In a window the viewport lies beside the panel.
    let origin = std::mem::take(&mut stage.viewport.origin);
    stage.paint(&mut canvas, stage.viewport.size, false);
    stage.viewport.origin = origin;
    let image = Offscreen::new(gpu).image(&canvas).map_err(|error| Problem::new(error.to_string()))?;
    save(path, |out| image.write_png(out))
}
