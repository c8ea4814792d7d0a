//! The drawing workloads: the shapes of each 1920x1080 frame. The generator is part of their definition.

use super::frame_timer::SIZE;
use crate::geom::Colour;
use glam::{Affine2, Vec2, vec2};
use std::f32::consts::TAU;

/// The polygon of [`RenderWorkload::Polygons`]: a concave arrow.
pub const ARROW: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.1, 0.8], [0.1, 0.3], [-1.0, 0.3], [-1.0, -0.3], [0.1, -0.3], [0.1, -0.8]];

/// The words of [`RenderWorkload::Labels`], and their size in pixels to the em.
pub const WORDS: [&str; 12] = [
    "cushion", "pocket", "Node", "velocity", "spin", "12.75", "Bounds", "matrix", "leaf", "overlap", "gravity",
    "-0.031",
];
/// See [`WORDS`].
pub const LABEL_SIZE: f32 = 12.0;

/// The points in each polyline of [`RenderWorkload::Chart`].
const CHART_POINTS: usize = 2000;

/// The polygon of [`RenderWorkload::Regions`]: a wavy outline of 1,000 corners, of radius about 1.
pub fn region() -> impl Iterator<Item = Vec2> {
    let radius = |angle: f32| 0.85 + 0.1 * (7.0 * angle).sin() + 0.05 * (23.0 * angle).sin();
    (0..1000).map(|corner| corner as f32 * TAU / 1000.0).map(move |angle| Vec2::from_angle(angle) * radius(angle))
}

macro_rules! workloads {
    ($($variant:ident, $name:literal, $counts:expr, $description:literal;)*) => {
        /// The kind of shape that fills a frame.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum RenderWorkload { $(#[doc = $description] $variant,)* }

        impl RenderWorkload {
            /// Every workload.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Its name in reports.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it draws, in a line.
            pub fn description(self) -> &'static str {
                [$($description),*][self as usize]
            }

            /// The counts that it runs at by default.
            pub fn counts(self) -> &'static [usize] {
                match self { $(Self::$variant => &$counts,)* }
            }
        }
    };
}

workloads! {
    Circles, "circles", [1_000, 10_000, 100_000, 1_000_000], "Discs of radius 2 to 6 pixels";
    Dots, "dots", [1_000_000], "Discs of radius 0.4 to 0.7 pixels: a million balls that fit on the screen";
    Rects, "rects", [10_000, 100_000], "One-pixel outlines, 4 to 64 pixels a side, and one in 200 up to 900";
    Polygons, "polygons", [10_000, 100_000], "Arrows of 12 to 28 pixels, turning";
    Bars, "bars", [100_000], "Filled rectangles, 3 to 16 pixels a side";
    Lines, "lines", [100_000], "Lines a pixel wide and 4 to 24 long";
    Wires, "wires", [5_000], "Lines a pixel wide and 100 to 900 long";
    Chart, "chart", [100_000], "The points of polylines, 2,000 in each, that cross the picture and are 1.5 pixels wide";
    Mixed, "mixed", [30_000], "A circle, a bar, a line, an arrow and an outline in turn";
    Bubbles, "bubbles", [2_000], "Discs of radius 20 to 120 pixels, at an alpha of 60";
    Regions, "regions", [300], "Turning copies of a wavy outline of 1,000 corners, of radius 40 to 120 pixels";
    Labels, "labels", [5_000], "Words at 12 pixels";
    Retained, "retained", [1_000_000], "The dots, recorded once, under a camera that pans and zooms";
}

/// One shape, in pixels.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A centre and a radius.
    Disc(Vec2, f32),
    /// A filled rectangle's top left and size.
    Bar(Vec2, Vec2),
    /// The top left and size of a rectangle with a one-pixel stroke.
    Outline(Vec2, Vec2),
    /// Two ends and a width. Lines in a row that join and have one colour may be drawn as a polyline.
    Line(Vec2, Vec2, f32),
    /// A copy of [`ARROW`], under the matrix with these columns.
    Arrow([f32; 6]),
    /// A copy of [`region`], under the matrix with these columns.
    Region([f32; 6]),
    /// The start of a baseline, and an index in [`WORDS`].
    Label(Vec2, u8),
}

/// One frame's shapes.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// In painter's order.
    pub all: Vec<(Shape, Colour)>,
    /// For [`RenderWorkload::Retained`], the shapes of every frame. `all` then has those that show, under `camera`.
    pub still: Vec<(Shape, Colour)>,
    /// The map from `still` to pixels.
    pub camera: Affine2,
}

impl Shapes {
    /// Replaces the shapes with those of one frame.
    pub fn fill(&mut self, workload: RenderWorkload, count: usize, frame: u32) -> &Self {
        self.all.clear();
        if workload != RenderWorkload::Retained {
            self.still.clear();
            self.all.extend(generate(workload, count, frame as f32));
            return self;
        }
        if self.still.len() != count {
            self.still = generate(RenderWorkload::Dots, count, 0.0).collect();
        }
        // In by 2% a frame to about ten times, and out again, while the centre circles.
        let (middle, zoom) = (SIZE.as_vec2() / 2.0, 1.02f32.powi((frame % 240).min(240 - frame % 240) as i32));
        let centre = middle + Vec2::from_angle(frame as f32 * 0.02) * middle.y * (1.0 - 1.0 / zoom);
        self.camera = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, middle - centre * zoom);
        self.all.extend(self.still.iter().filter_map(|&(shape, colour)| {
            let Shape::Disc(centre, radius) = shape else { return None };
            let (centre, radius) = (self.camera.transform_point2(centre), radius * zoom);
            (centre - middle).abs().cmplt(middle + radius).all().then_some((Shape::Disc(centre, radius), colour))
        }));
        self
    }
}

fn generate(workload: RenderWorkload, count: usize, time: f32) -> impl Iterator<Item = (Shape, Colour)> {
    use RenderWorkload::*;
    let (mut state, mut series) = (1u64, (Vec2::ZERO, Colour::BLACK, 0.0));
    (0..count).map(move |index| {
        let mut random = |low: f32, high: f32| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            low + (high - low) * ((state >> 40) as f32 / (1 << 24) as f32)
        };
        let mut drift = |size: f32| (random(0.0, size) + time * random(-3.0, 3.0)).rem_euclid(size);
        let at = vec2(drift(SIZE.x as f32), drift(SIZE.y as f32));
        let mut channel = || random(64.0, 256.0) as u8;
        let colour = Colour::rgb(channel(), channel(), channel());
        let shape = match if workload == Mixed { [Circles, Bars, Lines, Polygons, Rects][index % 5] } else { workload }
        {
            Circles | Mixed => Shape::Disc(at, random(2.0, 6.0)),
            Dots | Retained => Shape::Disc(at, random(0.4, 0.7)),
            Bubbles => return (Shape::Disc(at, random(20.0, 120.0)), colour.with_alpha(60)),
            Rects => {
                let (low, high) = if index % 200 == 0 { (200.0, 900.0) } else { (4.0, 64.0) };
                let size = vec2(random(low, high), random(low, high));
                Shape::Outline(at - size / 2.0, size)
            }
            Bars => Shape::Bar(at, vec2(random(3.0, 16.0), random(3.0, 16.0))),
            kind @ (Lines | Wires) => {
                let length = if kind == Lines { random(4.0, 24.0) } else { random(100.0, 900.0) };
                let half = Vec2::from_angle(random(0.0, TAU) + time * 0.05) * length / 2.0;
                Shape::Line(at - half, at + half, 1.0)
            }
            Chart => {
                let point = (index % CHART_POINTS + 1) as f32;
                if point == 1.0 {
                    series = (vec2(0.0, at.y), colour, at.y);
                }
                let (from, colour, level) = series;
                let wave = 60.0 * (point * 0.01).sin() * (level + time * 0.05).cos() + random(-3.0, 3.0);
                series.0 = vec2(point * SIZE.x as f32 / CHART_POINTS as f32, level + wave);
                return (Shape::Line(from, series.0, 1.5), colour);
            }
            Polygons => {
                let angle = random(0.0, 6.3) + time * 0.05;
                Shape::Arrow(
                    Affine2::from_scale_angle_translation(vec2(random(6.0, 14.0), random(6.0, 14.0)), angle, at)
                        .to_cols_array(),
                )
            }
            Regions => {
                let angle = random(0.0, TAU) + time * 0.05;
                Shape::Region(
                    Affine2::from_scale_angle_translation(Vec2::splat(random(40.0, 120.0)), angle, at).to_cols_array(),
                )
            }
            Labels => Shape::Label(vec2(at.x, at.y.round()), (index % WORDS.len()) as u8),
        };
        (shape, colour)
    })
}
