//! Exporting a view to a file: the flags, the job that they describe, and the progress bar.

use crate::values::parse_positive;
use crate::{Failure, Outcome, note};
use carom::export::{Animation, Export, Format};
use carom::files::Problem;
use carom::gpu::Offscreen;
use carom::views::{Deadline, Stage};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::PathBuf;

/// A rate that gives a GIF's frames equal delays.
const DEFAULT_FPS: f64 = 25.0;

#[derive(clap::Args)]
pub struct ExportOptions {
    /// Draw to a file, with no window or display: .png for a still, .gif or .apng for an animation
    #[arg(long, value_name = "FILE", value_parser = parse_out)]
    out: Option<(PathBuf, Option<Format>)>,

    /// An animation's length [default: a scene's duration, or else 5]
    #[arg(long, value_name = "S", value_parser = parse_positive, allow_negative_numbers = true)]
    seconds: Option<f64>,

    /// An animation's frames a second, up to 50 in a GIF and 90 in an APNG [default: 25]
    #[arg(long, value_name = "N", value_parser = parse_positive, allow_negative_numbers = true)]
    fps: Option<f64>,
}

/// A file to write.
pub enum ExportJob {
    Still { path: PathBuf, at: f64 },
    Animation(PathBuf, Animation),
}

impl ExportOptions {
    pub fn is_given(&self) -> bool {
        self.out.is_some()
    }

    /// The export that the flags ask for, if any, of `stage` from second `at`.
    pub fn job(self, stage: &Stage, at: f64) -> Outcome<Option<ExportJob>> {
        let Some((path, Some(format))) = self.out else {
            if self.seconds.or(self.fps).is_some() {
                let problem = Problem::new("--seconds and --fps apply only to an animation");
                return Err(Failure::Usage(problem.with_help("give --out a name that ends in .gif or .apng")));
            }
            return Ok(self.out.map(|(path, _)| ExportJob::Still { path, at }));
        };
        let (mut fps, max_fps) = (self.fps.unwrap_or(DEFAULT_FPS), *format.rates().end());
        if fps > max_fps {
            let problem = Problem::new(format!("browsers play this format at no more than {max_fps} frames a second"));
            note(problem.with_help(format!("this animation gets {max_fps}")).into_warning());
            fps = max_fps;
        }
        if !stage.is_moving() {
            note(Problem::new("nothing moves in this view, so all the frames are the same").into_warning());
        }
        let seconds = self.seconds.unwrap_or_else(|| Animation::default_seconds(stage, at));
        let animation = Animation { format, at, seconds, fps };
        animation.frames().map_err(Failure::Usage)?;
        Ok(Some(ExportJob::Animation(path, animation)))
    }
}

impl ExportJob {
    pub fn run(self, offscreen: Offscreen, stage: &mut Stage) -> Outcome {
        let style = ProgressStyle::with_template("{bar:40} {pos} of {len}, {eta} left").map_err(Failure::because)?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let progress = |done: usize, count: usize| {
            if done < count {
                bar.set_length(count as u64);
                bar.set_position(done as u64);
            }
        };
        let mut export = Export { progress: &progress, ..Export::new(offscreen) };
        Ok(match self {
            Self::Still { path, at } => {
                stage.advance(at, Deadline::NEVER);
                export.still(stage, &path)
            }
            Self::Animation(path, animation) => export.animation(stage, animation, &path),
        }?)
    }
}

fn parse_out(text: &str) -> Result<(PathBuf, Option<Format>), &'static str> {
    let path = PathBuf::from(text);
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok((path, None)),
        Some("apng") => Ok((path, Some(Format::Apng))),
        Some("gif") => Ok((path, Some(Format::Gif))),
        _ => Err("its name must end in .png, .gif or .apng"),
    }
}
