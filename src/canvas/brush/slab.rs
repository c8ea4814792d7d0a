//! Slabs: rounded rectangles in flat colour, or as a shadow, cloth or wood.

use super::{BrushKind, SHADED_REACH};
use crate::canvas::{Canvas, Drawable, Extent, Recorder};
use crate::geom::{Colour, Rect};
use glam::DAffine2;

/// The range of a finish's grain, in pixels. Beyond either end it looks the same, and its square would leave f32.
const GRAIN_RANGE: (f64, f64) = (1e-3, 1e15);

/// The least blur of a soft edge, in pixels, which anti-aliases it.
const MIN_BLUR: f64 = 0.5;

/// How a slab is painted. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finish {
    /// In one colour.
    Flat,
    /// Fading out across the edge, like a shadow or a glow.
    Soft {
        /// How far the fade reaches each side of the edge.
        blur: f64,
    },
    /// As cloth under a lamp.
    Cloth {
        /// The spacing of its threads.
        weave: f64,
    },
    /// As a varnished wooden border, open in the middle, its grain running along each side.
    Wood {
        /// The width of the border.
        rail: f64,
    },
}

/// A rectangle with round corners and a finish.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    /// The rectangle.
    pub rect: Rect,
    /// The radius of its corners.
    pub rounding: f64,
    /// How it is painted.
    pub finish: Finish,
    /// Its colour.
    pub colour: Colour,
}

impl Canvas {
    /// A rectangle whose corners are rounded to a radius of `rounding`, in a [`Finish`].
    pub fn slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        self.draw(&Slab { rect, rounding, finish, colour });
    }
}

impl Drawable for Slab {
    fn record(&self, to: &mut Recorder) {
        let Self { rect, rounding, finish, colour } = *self;
        let (scale, filled) = (to.camera.scale(), f64::INFINITY);
        let (brush, grain, border) = match finish {
            Finish::Flat => (BrushKind::Solid, 0.0, filled),
            Finish::Soft { blur } => (BrushKind::Shadow, blur, filled),
            Finish::Cloth { weave } => (BrushKind::Cloth, weave, filled),
            Finish::Wood { rail } => (BrushKind::Wood, rail, rail),
        };
        if !(grain >= 0.0 && rounding >= 0.0) {
            return;
        }
        if brush == BrushKind::Solid || rect.half_size().max_element() * scale > SHADED_REACH {
            return to.rounded_rect(rect, rounding, border, colour.into());
        }
        // The brush's unit of length is the grain.
        let least = if brush == BrushKind::Shadow { MIN_BLUR } else { GRAIN_RANGE.0 };
        let grain = (grain * scale).clamp(least, GRAIN_RANGE.1) / scale;
        let pixel_from_brush =
            DAffine2::from_mat2_translation(to.camera.axes() * grain, to.camera.to_pixels(rect.centre()));
        let half_size = (rect.half_size() / grain).as_vec2();
        let corner = ((rounding / grain) as f32).min(half_size.min_element());
        let paint = to.brush(brush, colour, pixel_from_brush, [half_size.x, half_size.y, corner, 0.0, 0.0, 0.0]);
        match brush {
            BrushKind::Shadow => to.rect(rect.grown(grain), 0.0, paint),
            _ => to.rounded_rect(rect, rounding, border, paint),
        }
    }

    fn extent(&self) -> Extent {
        let blur = if let Finish::Soft { blur } = self.finish { blur } else { 0.0 };
        Extent::of(self.rect.grown(blur), MIN_BLUR)
    }
}
