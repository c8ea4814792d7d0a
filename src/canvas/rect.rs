//! Rectangles: filled, outlined, and rounded with a finish.

use super::list::{Kind, OutlineInstance, RectInstance, SlabInstance};
use super::{Canvas, F32_REACH, SHADED_REACH, Stroke, narrow};
use crate::geom::{Colour, Rect};
use glam::DVec2;

/// The longest grain in pixels. Any longer looks the same, and its square would overflow f32.
const LONGEST_GRAIN: f64 = 1e15;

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
        if width > 2.0 * F32_REACH {
            let (edge, reach) = (self.rect_to_pixels(rect), width / 2.0);
            self.vast_frame(edge.grown(reach), Rect::new(edge.min() + reach, edge.max() - reach), stroke.colour);
        } else if let Some(sides) = self.sides_in_view(rect, width / 2.0).filter(|_| width > 0.0) {
            self.list.push(Kind::Outline, OutlineInstance { sides, width: width as f32, colour: stroke.colour });
        }
    }

    /// A rectangle whose corners are rounded to a radius of `rounding`, in a [`Finish`].
    pub fn slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        let scale = self.camera.scale();
        let (centre, half_size) = (self.camera.to_pixels(rect.centre()), rect.size() * (scale / 2.0));
        let (code, grain) = match finish {
            Finish::Flat => (SlabInstance::FLAT, 0.0),
            Finish::Soft { blur } => (SlabInstance::SOFT, blur),
            Finish::Cloth { weave } => (SlabInstance::CLOTH, weave),
            Finish::Wood { rail } => (SlabInstance::WOOD, rail),
        };
        if !(grain >= 0.0 && rounding >= 0.0) {
            return;
        }
        let grain = (grain * scale).min(LONGEST_GRAIN);
        if half_size.max_element() > SHADED_REACH {
            self.vast_slab(rect, rounding, finish, colour);
        } else if self.shows(centre, half_size + if code == SlabInstance::SOFT { grain } else { 0.0 }) {
            let rounding = (rounding * scale).min(half_size.min_element()) as f32;
            let (centre, half_size, grain) = (narrow(centre), narrow(half_size), grain as f32);
            self.list.push(Kind::Slab, SlabInstance { centre, half_size, rounding, finish: code, grain, colour });
        }
    }

    /// A slab too large to shade, in one colour. A frame stays open and a round one round, but corners turn square.
    fn vast_slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        match finish {
            Finish::Wood { rail } if rail < rect.half_size().min_element() => {
                self.vast_frame(self.rect_to_pixels(rect), Some(self.rect_to_pixels(rect.grown(-rail))), colour);
            }
            _ if rounding >= 0.999 * rect.half_size().max_element() => {
                self.disc(rect.centre(), rect.half_size().x, colour)
            }
            _ => self.rect(rect, colour),
        }
    }

    /// Fills `outer` but for its `hole`. Both are in pixels, and of any size.
    #[cold]
    fn vast_frame(&mut self, outer: Rect, hole: Option<Rect>, colour: Colour) {
        for (rect, order) in [(Some(outer), [0, 1, 2, 3]), (hole, [3, 2, 1, 0])] {
            if let Some(seen) = rect.and_then(|rect| rect.intersection(&self.clip)) {
                order.into_iter().for_each(|corner| self.cells.add_point(seen.corners()[corner]));
                self.cells.end_ring();
            }
        }
        self.cells.fill(self.clip, colour, &mut self.list);
    }

    fn rect_to_pixels(&self, rect: Rect) -> Rect {
        Rect::spanning(self.camera.to_pixels(rect.min()), self.camera.to_pixels(rect.max()))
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
