//! The drawing workloads: 1920x1080 frames of small shapes that all move.
//!
//! A frame's time covers painting, uploading, drawing and waiting for the end. Making the shapes
//! stands in for a simulation, and is not timed.

use super::frame_timer::{FrameTimer, repeat};
use super::{FrameTimes, timed};
use crate::canvas::Stroke;
use crate::geom::{Colour, Polygon, Rect};
use crate::gpu::Error;
use glam::{Affine2, DMat3, Vec2, vec2};

pub use super::frame_timer::SIZE;

/// The polygon of [`RenderWorkload::Polygons`]: a concave arrow.
pub const ARROW: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.1, 0.8], [0.1, 0.3], [-1.0, 0.3], [-1.0, -0.3], [0.1, -0.3], [0.1, -0.8]];

/// The kind of shape that fills a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`description` has them")]
#[non_exhaustive]
pub enum RenderWorkload {
    Circles,
    Dots,
    Rects,
    Polygons,
}

impl RenderWorkload {
    /// Every workload.
    pub const ALL: [Self; 4] = [Self::Circles, Self::Dots, Self::Rects, Self::Polygons];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["circles", "dots", "rects", "polygons"][self as usize]
    }

    /// What it draws, in a line.
    pub fn description(self) -> &'static str {
        match self {
            Self::Circles => "Discs of radius 2 to 6 pixels",
            Self::Dots => "Discs of radius 0.4 to 0.7 pixels: a million balls that fit on the screen",
            Self::Rects => "One-pixel outlines, 4 to 64 pixels a side, and one in 200 up to 900",
            Self::Polygons => "Arrows of 12 to 28 pixels, turning",
        }
    }

    /// The counts that it runs at by default.
    pub fn counts(self) -> &'static [usize] {
        match self {
            Self::Circles => &[1_000, 10_000, 100_000, 1_000_000],
            Self::Dots => &[1_000_000],
            Self::Rects => &[10_000, 100_000],
            Self::Polygons => &[10_000],
        }
    }
}

/// One frame's shapes, in pixels.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// Centres and radii.
    pub discs: Vec<(Vec2, f32, Colour)>,
    /// Top left corners and sizes.
    pub outlines: Vec<(Vec2, Vec2, Colour)>,
    /// The transform of each copy of [`ARROW`].
    pub arrows: Vec<(Affine2, Colour)>,
}

impl Shapes {
    /// Replaces the shapes with those of one frame. The generator is part of the workload's definition.
    pub fn fill(&mut self, workload: RenderWorkload, count: usize, frame: u32) -> &Self {
        self.discs.clear();
        self.outlines.clear();
        self.arrows.clear();
        let (time, mut state) = (frame as f32, 1u64);
        let mut random = |low: f32, high: f32| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            low + (high - low) * ((state >> 40) as f32 / (1 << 24) as f32)
        };
        for index in 0..count {
            let mut drift = |size: f32| (random(0.0, size) + time * random(-3.0, 3.0)).rem_euclid(size);
            let position = vec2(drift(SIZE.x as f32), drift(SIZE.y as f32));
            let mut channel = || random(64.0, 256.0) as u8;
            let colour = Colour::rgb(channel(), channel(), channel());
            match workload {
                RenderWorkload::Circles => self.discs.push((position, random(2.0, 6.0), colour)),
                RenderWorkload::Dots => self.discs.push((position, random(0.4, 0.7), colour)),
                RenderWorkload::Rects => {
                    let (low, high) = if index % 200 == 0 { (200.0, 900.0) } else { (4.0, 64.0) };
                    let size = vec2(random(low, high), random(low, high));
                    self.outlines.push((position - size / 2.0, size, colour));
                }
                RenderWorkload::Polygons => {
                    let angle = random(0.0, 6.3) + time * 0.05;
                    let scale = vec2(random(6.0, 14.0), random(6.0, 14.0));
                    self.arrows.push((Affine2::from_scale_angle_translation(scale, angle, position), colour));
                }
            }
        }
        self
    }
}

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
    arrow: Polygon,
}

impl CaromBackend {
    /// Draws with `frame_timer`.
    pub fn new(frame_timer: FrameTimer) -> Self {
        let arrow = Polygon::new(ARROW.map(|point| Vec2::from(point).as_dvec2())).expect("the arrow has area");
        Self { frame_timer, arrow }
    }
}

impl RenderBackend for CaromBackend {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        self.frame_timer.draw(|canvas| {
            canvas.clear(SIZE, Colour::BLACK);
            for &(centre, radius, colour) in &shapes.discs {
                canvas.disc(centre.as_dvec2(), radius.into(), colour);
            }
            for &(min, size, colour) in &shapes.outlines {
                canvas.outline(Rect::spanning(min.as_dvec2(), (min + size).as_dvec2()), Stroke::new(1.0, colour));
            }
            for &(transform, colour) in &shapes.arrows {
                canvas.polygon(&self.arrow, DMat3::from(transform.as_daffine2()), colour);
            }
        })
    }

    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.frame_timer.image()?.pixels().to_vec())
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
