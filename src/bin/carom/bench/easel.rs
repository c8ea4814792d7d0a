//! What the benchmarks that draw share.

use super::Report;
use crate::{Failure, Outcome, values::parse_seconds};
use carom::bench::meter::Meter;
use carom::files::save;
use carom::gpu::{DrawPath, Gpu, GpuTimer};
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct Options {
    /// About how long to time each case, up to 240 frames [default: 1 for render, 2 for frames]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,

    /// Save each case's first frame in this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
}

/// The adapter, and the folder for pictures.
pub struct Easel {
    gpu: Gpu,
    path: DrawPath,
    folder: Option<PathBuf>,
}

impl Easel {
    pub fn new(options: Options, path: DrawPath) -> Outcome<Self> {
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

    /// A meter with no shaders or buffers left from another case.
    pub fn meter(&self) -> Meter {
        Meter::new(&self.gpu, GpuTimer::new(&self.gpu)).with_path(self.path)
    }

    pub fn keeps_pictures(&self) -> bool {
        self.folder.is_some()
    }

    /// Saves what `meter` drew last, if pictures are wanted.
    pub fn keep(&self, meter: &Meter, name: &str) -> Outcome {
        let Some(folder) = &self.folder else { return Ok(()) };
        let image = meter.image().map_err(Failure::because)?;
        Ok(save(folder.join(format!("{name}.png")), |out| image.write_png(out))?)
    }
}

/// The way that `meter` drew last, by its name in `--draw-path`.
pub fn path_of(meter: &Meter) -> &'static str {
    if meter.stats().tiled { "tiled" } else { "instanced" }
}
