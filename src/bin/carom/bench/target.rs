//! The GPU and the output folder of the benchmarks that draw.

use super::Report;
use crate::{Failure, Outcome, values::parse_seconds};
use carom::bench::frame_timer::FrameTimer;
use carom::files::save;
use carom::gpu::{DrawPath, Gpu, GpuTimer};
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct DrawOptions {
    /// About how long to time each case, up to 240 frames [default: 1 for render, 2 for frames]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,

    /// Save each case's first frame in this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
}

/// The adapter, and the folder for pictures.
pub struct BenchTarget {
    gpu: Gpu,
    path: DrawPath,
    folder: Option<PathBuf>,
}

impl BenchTarget {
    pub fn new(options: DrawOptions, path: DrawPath) -> Outcome<Self> {
        if let Some(folder) = &options.png {
            let failed = |cause| Failure::because(format!("cannot make the folder {}: {cause}", folder.display()));
            std::fs::create_dir_all(folder).map_err(failed)?;
        }
        Ok(Self { gpu: Gpu::headless().map_err(Failure::because)?, path, folder: options.png })
    }

    /// Starts a section of `report` that names the adapter.
    pub fn section(&self, report: &mut Report, title: &str, steps: usize) -> Outcome {
        let title = format!("{title} at 1920x1080: median ms (99th percentile)");
        report.section(&title, steps, Some([self.gpu.describe(), GpuTimer::new(&self.gpu).method().into()]))
    }

    /// A fresh timer, with no shaders or buffers left from another case.
    pub fn frame_timer(&self) -> FrameTimer {
        FrameTimer::new(&self.gpu, GpuTimer::new(&self.gpu)).with_path(self.path)
    }

    pub fn saves_pictures(&self) -> bool {
        self.folder.is_some()
    }

    /// Saves what `frame_timer` drew last, if pictures are wanted.
    pub fn save_picture(&self, frame_timer: &FrameTimer, name: &str) -> Outcome {
        let Some(folder) = &self.folder else { return Ok(()) };
        let image = frame_timer.image().map_err(Failure::because)?;
        Ok(save(folder.join(format!("{name}.png")), |out| image.write_png(out))?)
    }
}

/// The draw path of the last frame, as `--draw-path` names it.
pub fn draw_path_name(frame_timer: &FrameTimer) -> &'static str {
    if frame_timer.stats().tiled { "tiled" } else { "instanced" }
}
