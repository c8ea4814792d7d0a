//! The drawing workloads: 1920x1080 frames of small shapes that all move.
//!
//! A frame's time covers painting, uploading, drawing and waiting for the end. Making the shapes
//! stands in for a simulation, and is not timed.

use super::median;
use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Polygon, Rect};
use crate::gpu::{Error, Gpu, Image, Offscreen};
use glam::{Affine2, DMat3, UVec2, Vec2, uvec2, vec2};
use std::time::Instant;

/// The size of a frame.
pub const SIZE: UVec2 = uvec2(1920, 1080);

/// The polygon of [`Workload::Polygons`]: a concave arrow.
pub const ARROW: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.1, 0.8], [0.1, 0.3], [-1.0, 0.3], [-1.0, -0.3], [0.1, -0.3], [0.1, -0.8]];

/// What a frame is full of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Workload {
    /// Discs of radius 2 to 6 pixels.
    Circles,
    /// Discs of radius 0.4 to 0.7 pixels: a million balls that fit on the screen.
    Dots,
    /// One-pixel outlines, 4 to 64 pixels a side, and one in 200 up to 900.
    Rects,
    /// Arrows of 12 to 28 pixels, turning.
    Polygons,
}

impl Workload {
    /// Every workload.
    pub const ALL: [Self; 4] = [Self::Circles, Self::Dots, Self::Rects, Self::Polygons];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["circles", "dots", "rects", "polygons"][self as usize]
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
    /// Where each copy of [`ARROW`] goes.
    pub arrows: Vec<(Affine2, Colour)>,
}

impl Shapes {
    /// Replaces the shapes with those of one frame. The generator is part of the workload's definition.
    pub fn fill(&mut self, workload: Workload, count: usize, frame: u32) {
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
            let at = vec2(drift(SIZE.x as f32), drift(SIZE.y as f32));
            let mut channel = || random(64.0, 256.0) as u8;
            let colour = Colour::rgb(channel(), channel(), channel());
            match workload {
                Workload::Circles => self.discs.push((at, random(2.0, 6.0), colour)),
                Workload::Dots => self.discs.push((at, random(0.4, 0.7), colour)),
                Workload::Rects => {
                    let (low, high) = if index % 200 == 0 { (200.0, 900.0) } else { (4.0, 64.0) };
                    let size = vec2(random(low, high), random(low, high));
                    self.outlines.push((at - size / 2.0, size, colour));
                }
                Workload::Polygons => {
                    let angle = random(0.0, 6.3) + time * 0.05;
                    let scale = vec2(random(6.0, 14.0), random(6.0, 14.0));
                    self.arrows.push((Affine2::from_scale_angle_translation(scale, angle, at), colour));
                }
            }
        }
    }
}

/// A renderer to time.
pub trait Contender {
    /// Encodes, uploads and submits one frame of [`SIZE`], on black.
    fn submit(&mut self, shapes: &Shapes) -> Result<(), Error>;
    /// The texture that it draws to, which [`Image::read`] can read.
    fn target(&self) -> &wgpu::Texture;
}

/// carom, through its public interface.
#[derive(Debug)]
pub struct Carom {
    canvas: Canvas,
    arrow: Polygon,
    offscreen: Offscreen,
}

impl Carom {
    /// Prepares to draw on `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        let arrow = Polygon::new(ARROW.map(|point| Vec2::from(point).as_dvec2())).expect("the arrow has area");
        Self { canvas: Canvas::new(SIZE, Colour::BLACK), arrow, offscreen: Offscreen::new(gpu) }
    }
}

impl Contender for Carom {
    fn submit(&mut self, shapes: &Shapes) -> Result<(), Error> {
        self.canvas.clear(SIZE, Colour::BLACK);
        for &(centre, radius, colour) in &shapes.discs {
            self.canvas.disc(centre.as_dvec2(), radius.into(), colour);
        }
        for &(min, size, colour) in &shapes.outlines {
            self.canvas.outline(Rect::spanning(min.as_dvec2(), (min + size).as_dvec2()), Stroke::new(1.0, colour));
        }
        for &(placement, colour) in &shapes.arrows {
            self.canvas.polygon(&self.arrow, DMat3::from(placement.as_daffine2()), colour);
        }
        self.offscreen.draw(&self.canvas).map(drop)
    }

    fn target(&self) -> &wgpu::Texture {
        self.offscreen.texture()
    }
}

/// The result of one case.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The median frame, in milliseconds.
    pub ms: f64,
    /// The median time until a frame was handed to the device, in milliseconds.
    pub submit_ms: f64,
    /// How many frames were timed.
    pub frames: usize,
    /// The first frame.
    pub image: Image,
}

impl Timing {
    /// The first frame's mean channel value. Renderers that drew the same shapes nearly agree on it.
    pub fn ink(&self) -> f64 {
        let pixels = self.image.pixels();
        let sum: u64 = pixels.iter().map(|p| u64::from(p.r) + u64::from(p.g) + u64::from(p.b)).sum();
        sum as f64 / (3 * pixels.len()) as f64
    }
}

/// Times up to 61 frames for about `seconds`, and at least 3 unless those take over ten seconds.
/// A first frame compiles shaders and grows buffers; it is kept, and not timed.
pub fn measure(
    gpu: &Gpu,
    contender: &mut dyn Contender,
    workload: Workload,
    count: usize,
    seconds: f64,
) -> Result<Timing, Error> {
    let mut shapes = Shapes::default();
    shapes.fill(workload, count, 0);
    contender.submit(&shapes)?;
    let image = Image::read(gpu, contender.target())?;
    let (mut totals, mut submits, start) = (Vec::new(), Vec::new(), Instant::now());
    for frame in 1..=61 {
        if start.elapsed().as_secs_f64() > if frame <= 3 { seconds.max(10.0) } else { seconds } {
            break;
        }
        shapes.fill(workload, count, frame);
        let begun = Instant::now();
        contender.submit(&shapes)?;
        submits.push(begun.elapsed().as_secs_f64() * 1e3);
        gpu.wait()?;
        totals.push(begun.elapsed().as_secs_f64() * 1e3);
    }
    Ok(Timing { ms: median(&mut totals), submit_ms: median(&mut submits), frames: totals.len(), image })
}
