//! Rectangles: filled, outlined, and rounded with a finish.

use super::list::{Kind, OutlineInstance, RectInstance, SlabInstance};
use super::{Canvas, F32_REACH, SHADED_REACH, Stroke, narrow};
use crate::geom::{Colour, Rect};
use glam::DVec2;

/// How a slab is painted. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// As a varnished frame, open in the middle, its grain running along each side.
    Wood {
        /// The width of the frame.
        rail: f64,
    },
}

impl Canvas {
    /// A filled rectangle.
    #[inline]
    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        if let Some(sides) = self.sides_in_view(rect, 0.0) {
            self.list.push(Kind::Rect, RectInstance { sides, colour });
        }
    }

    /// A stroke centred on a rectangle's edge, with square corners.
    #[inline]
    pub fn outline(&mut self, rect: Rect, stroke: Stroke) {
        let width = stroke.width * self.pixel_ratio;
        if let Some(sides) = self.sides_in_view(rect, width / 2.0).filter(|_| width > 0.0) {
            let width = width.min(2.0 * F32_REACH) as f32;
            self.list.push(Kind::Outline, OutlineInstance { sides, width, colour: stroke.colour });
        }
    }

    /// A rectangle whose corners are rounded to a radius of `rounding`, in a [`Finish`].
    pub fn slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        let scale = self.camera.scale();
        let (centre, half_size) = (self.camera.to_pixels(rect.centre()), rect.size() * (scale / 2.0));
        let (code, grain, spread) = match finish {
            Finish::Flat => (SlabInstance::FLAT, 0.0, 0.0),
            Finish::Soft { blur } => (SlabInstance::SOFT, blur * scale, blur * scale),
            Finish::Cloth { weave } => (SlabInstance::CLOTH, weave * scale, 0.0),
            Finish::Wood { rail } => (SlabInstance::WOOD, rail * scale, 0.0),
        };
        if half_size.max_element() > SHADED_REACH {
            self.vast_slab(rect, rounding, finish, colour);
        } else if grain >= 0.0 && rounding >= 0.0 && self.shows(centre, half_size + spread) {
            let rounding = (rounding * scale).min(half_size.min_element()) as f32;
            let (centre, half_size, grain) = (narrow(centre), narrow(half_size), grain as f32);
            self.list.push(Kind::Slab, SlabInstance { centre, half_size, rounding, finish: code, grain, colour });
        }
    }

    /// A slab too large to shade, in one colour. A frame stays open and a round one round, but corners turn square.
    fn vast_slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        match finish {
            Finish::Wood { rail } if rail < rect.half_size().min_element() => {
                let (outer, inner) = (rect.corners(), rect.grown(-rail).corners());
                // Each rail runs from one outer corner to the side of the next rail.
                for side in 0..4 {
                    self.rect(Rect::spanning(outer[side], inner[(side + 1) % 4]), colour);
                }
            }
            _ if rounding >= 0.999 * rect.half_size().max_element() => {
                self.disc(rect.centre(), rect.half_size().x, colour)
            }
            _ => self.rect(rect, colour),
        }
    }

    /// A rectangle's sides in pixels, if it comes within `margin` of the viewport. Far sides are
    /// brought in to just out of sight.
    #[inline]
    fn sides_in_view(&self, rect: Rect, margin: f64) -> Option<[f32; 4]> {
        let (a, b) = (self.camera.to_pixels(rect.min()), self.camera.to_pixels(rect.max()));
        let (low, high) = (self.clip.min() - margin, self.clip.max() + margin);
        let (min, max): (DVec2, DVec2) = (a.min(b).max(low), a.max(b).min(high));
        (max.cmpgt(low) & min.cmplt(high)).all().then(|| bytemuck::cast([narrow(min), narrow(max)]))
    }
}
