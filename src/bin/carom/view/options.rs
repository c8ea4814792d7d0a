//! The flags that all views share, and showing a view in the window or exporting it.

use super::export::ExportOptions;
use crate::values::parse_seconds;
use crate::{Failure, Outcome};
use carom::canvas::Viewport;
use carom::files::{Problem, parse_colour};
use carom::geom::{Colour, Rect};
use carom::glam::{UVec2, dvec2, uvec2};
use carom::gpu::{DrawPath, Gpu, Offscreen};
use carom::views::{Stage, View};
use std::path::PathBuf;

/// The maximum width or height of a picture, in pixels.
const MAX_SIDE: u32 = 16384;

const NO_DISPLAY_HELP: &str = "to draw with no display, add --out picture.png";

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct ViewOptions {
    #[command(flatten)]
    export: ExportOptions,

    /// The view's size in pixels, up to 16384 a side
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,

    /// The time to start at, in seconds
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = parse_seconds, allow_negative_numbers = true)]
    pub at: f64,

    /// The part of the world to fit in the picture
    #[arg(long, value_name = "XMIN,YMIN,XMAX,YMAX", value_parser = parse_view, allow_hyphen_values = true)]
    pub view: Option<Rect>,

    /// Draw the live BVH over the view
    #[arg(long)]
    pub bvh: bool,

    /// Hide the grid, with its axes, labels and scale bar
    #[arg(long)]
    no_grid: bool,

    /// The colour behind the view: a CSS name or #rrggbb
    #[arg(long, value_name = "COLOUR", value_parser = parse_background)]
    background: Option<Colour>,

    /// How to draw
    #[arg(long, value_name = "PATH", default_value = "auto", value_parser = crate::values::draw_path())]
    draw_path: DrawPath,
}

impl ViewOptions {
    /// Shows `view`, which was loaded from `files`. The window has the other views too.
    pub fn show(self, view: impl View, files: impl IntoIterator<Item = PathBuf>) -> Outcome {
        let stage = if self.export.is_given() { Stage::of(view) } else { Stage::with_samples(view) };
        self.show_stage(stage, files)
    }

    pub fn show_stage(self, mut stage: Stage, files: impl IntoIterator<Item = PathBuf>) -> Outcome {
        stage.bvh = self.bvh;
        stage.background = self.background.unwrap_or(stage.background);
        stage.viewport = self.size.map_or(stage.viewport, Viewport::whole);
        stage.set_grid(stage.has_grid() && !self.no_grid);
        stage.fit(self.view);
        if let Some(job) = self.export.job(&stage, self.at)? {
            return job.run(
                Offscreen::new(&Gpu::headless().map_err(Failure::because)?).with_path(self.draw_path),
                &mut stage,
            );
        }
        open_window(stage, self.at, files, self.draw_path)
    }
}

#[cfg(feature = "window")]
fn open_window(mut stage: Stage, at: f64, files: impl IntoIterator<Item = PathBuf>, path: DrawPath) -> Outcome {
    stage.advance(at, carom::views::Deadline::NEVER);
    carom::window::run(stage, files, path).map_err(|error| match error {
        carom::window::Error::Gpu(_) => Failure::because(error),
        _ => Problem::caused_by(error).with_help(NO_DISPLAY_HELP).into(),
    })
}

#[cfg(not(feature = "window"))]
fn open_window(_: Stage, _: f64, _: impl IntoIterator<Item = PathBuf>, _: DrawPath) -> Outcome {
    Err(Failure::Usage(Problem::new("this carom was built without the feature `window`").with_help(NO_DISPLAY_HELP)))
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
    size.ok_or("it must be like 1280x720, with each side from 1 to 16384")
}

fn parse_view(text: &str) -> Result<Rect, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let view = match numbers.as_deref() {
        Ok(&[x0, y0, x1, y1]) if x0 < x1 && y0 < y1 => Rect::new(dvec2(x0, y0), dvec2(x1, y1)),
        _ => None,
    };
    view.ok_or("it must be four numbers, like -5,-5,5,5, with each minimum below its maximum")
}

fn parse_background(text: &str) -> Result<Colour, &'static str> {
    parse_colour(text).ok_or("it must be a CSS colour name such as white, or #rrggbb")
}
