//! Times a renderer on the drawing workloads.
//!
//! A frame's time covers painting, uploading, drawing and waiting for the end. Making the shapes
//! stands in for a simulation, and is not timed.

use super::frame_timer::{FrameTimer, repeat};
use super::{FrameTimes, timed};
use crate::canvas::{
    Disc, Drawable, Extent, FilledPolygon, FilledRect, Label, Layer, Line, Outline, Recorder, Stroke, Text,
};
use crate::geom::{Colour, Polygon, Rect};
use crate::gpu::Error;
use glam::{Affine2, DMat3, DVec2, Vec2};
use std::sync::LazyLock;

pub use super::frame_timer::SIZE;
pub use super::shapes::{ARROW, LABEL_SIZE, RenderWorkload, Shape, Shapes, WORDS, region};

/// A renderer to time.
pub trait RenderBackend {
    /// Draws one frame of [`SIZE`] on black, and waits for it to finish. Returns the stage times that the backend
    /// measures.
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error>;
    /// The last frame, in rows from the top.
    fn pixels(&self) -> Result<Vec<Colour>, Error>;
}

/// carom, through its public interface.
#[derive(Debug)]
pub struct CaromBackend {
    /// Draws and times the frames.
    pub frame_timer: FrameTimer,
    /// The workload's still shapes, and how many they are.
    still: (Layer, usize),
}

impl CaromBackend {
    /// Draws with `frame_timer`.
    pub fn new(frame_timer: FrameTimer) -> Self {
        Self { frame_timer, still: Default::default() }
    }
}

impl RenderBackend for CaromBackend {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        self.frame_timer.draw(|canvas| {
            canvas.clear(SIZE, Colour::BLACK);
            if shapes.still.is_empty() {
                return canvas.draw_all(&shapes.all);
            }
            if self.still.1 != shapes.still.len() {
                self.still = (shapes.still.iter().copied().collect(), shapes.still.len());
            }
            canvas.layer_under(&self.still.0, shapes.camera.as_daffine2().into());
        })
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.frame_timer.image()?.pixels().to_vec())
    }
}

static POLYGONS: LazyLock<[Polygon; 2]> = LazyLock::new(|| {
    let outlines = [ARROW.map(Vec2::from).to_vec(), region().collect()];
    outlines.map(|outline| Polygon::new(outline.into_iter().map(Vec2::as_dvec2)).expect("it has area"))
});

/// Evaluates `$body` with `$it` as the canvas's shape for a workload's shape and colour.
macro_rules! with_drawable {
    ($shape:expr, |$it:ident| $body:expr) => {{
        let (shape, colour) = *$shape;
        let rect = |min: Vec2, size: Vec2| Rect::spanning(min.as_dvec2(), (min + size).as_dvec2());
        match shape {
            Shape::Disc(centre, radius) => {
                let $it = Disc { centre: centre.as_dvec2(), radius: radius.into(), colour };
                $body
            }
            Shape::Bar(min, size) => {
                let $it = FilledRect::new(rect(min, size), colour);
                $body
            }
            Shape::Outline(min, size) => {
                let $it = Outline { rect: rect(min, size), stroke: Stroke::new(1.0, colour) };
                $body
            }
            Shape::Line(from, to, width) => {
                let $it = Line { from: from.as_dvec2(), to: to.as_dvec2(), stroke: Stroke::new(width.into(), colour) };
                $body
            }
            Shape::Arrow(matrix) | Shape::Region(matrix) => {
                let polygon = &POLYGONS[usize::from(matches!(shape, Shape::Region(_)))];
                let world_from_polygon = DMat3::from(Affine2::from_cols_array(&matrix).as_daffine2());
                let $it = FilledPolygon { polygon, world_from_polygon, colour };
                $body
            }
            Shape::Label(baseline, word) => {
                // A label is placed by the middle of its capitals.
                let (at, label) = (baseline.as_dvec2() - DVec2::Y * 4.0, Label::new(LABEL_SIZE.into(), colour));
                let $it = Text { at, text: WORDS[usize::from(word)], label };
                $body
            }
        }
    }};
}

impl Drawable for (Shape, Colour) {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        with_drawable!(self, |shape| shape.record(to));
    }

    fn extent(&self) -> Extent {
        with_drawable!(self, |shape| shape.extent())
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.1)
    }
}

/// The result of one case.
#[derive(Clone, Debug)]
pub struct RenderTiming {
    /// The frames that were timed.
    pub frames: Vec<FrameTimes>,
    /// The pixels of frame 0, the untimed warm-up frame.
    pub pixels: Vec<Colour>,
}

impl RenderTiming {
    /// Frame 0's mean channel value. Renderers that drew the same shapes nearly agree on it.
    pub fn mean_brightness(&self) -> f64 {
        let sum: u64 = self.pixels.iter().map(|p| u64::from(p.r) + u64::from(p.g) + u64::from(p.b)).sum();
        sum as f64 / (3 * self.pixels.len()) as f64
    }
}

/// Times frames of `count` shapes for about `seconds`, by the rules of [`repeat`].
pub fn measure(
    backend: &mut dyn RenderBackend,
    workload: RenderWorkload,
    count: usize,
    seconds: f64,
) -> Result<RenderTiming, Error> {
    let mut shapes = Shapes::default();
    backend.draw(shapes.fill(workload, count, 0))?;
    let pixels = backend.pixels()?;
    let frames = repeat(seconds, |number| {
        shapes.fill(workload, count, number);
        let (total, stages) = timed(|| backend.draw(&shapes));
        stages.map(|stages| FrameTimes { total, ..stages })
    })?;
    Ok(RenderTiming { frames, pixels })
}
