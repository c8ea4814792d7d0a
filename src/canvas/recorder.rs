//! Turns shapes in world units into instances in pixels.

use super::Camera;
use super::brush::BrushKind;
use super::geometry::Geometry;
use super::instance::Instance;
use super::segment::Segment;
use crate::geom::{Colour, Rect};
use glam::DVec2;
use rustc_hash::FxHashMap;

/// A shape as a value, for [`Canvas::draw`](super::Canvas::draw), [`draw_all`](super::Canvas::draw_all) and a
/// [`Layer`](super::Layer). To make your own, record carom's shapes.
pub trait Drawable {
    /// Records it. It must give the same result each time.
    fn record(&self, to: &mut Recorder);

    /// How far it reaches.
    fn extent(&self) -> Extent;

    /// Its colour, if it has only one. Shapes of one colour look the same in any order, which a layer makes use of.
    fn colour(&self) -> Option<Colour> {
        None
    }
}

impl<T: Drawable + ?Sized> Drawable for Box<T> {
    fn record(&self, to: &mut Recorder) {
        (**self).record(to);
    }

    fn extent(&self) -> Extent {
        (**self).extent()
    }

    fn colour(&self) -> Option<Colour> {
        (**self).colour()
    }
}

/// How far a shape reaches: a box in the world, and a margin round it for strokes and the like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// The box.
    pub bounds: Rect,
    /// The margin in pixels, at a pixel ratio of 1.
    pub margin: f64,
}

impl Extent {
    /// `bounds`, and `margin` pixels round it.
    #[inline]
    pub fn of(bounds: Rect, margin: f64) -> Self {
        Self { bounds, margin }
    }
}

/// A colour, and the brush that applies it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paint {
    pub colour: Colour,
    pub brush: BrushKind,
    /// The index of the instance's first texel of data.
    pub data: u32,
}

impl From<Colour> for Paint {
    #[inline(always)]
    fn from(colour: Colour) -> Self {
        Self { colour, brush: BrushKind::Solid, data: 0 }
    }
}

/// What a [`Drawable`] records itself to.
#[derive(Clone, Debug)]
pub struct Recorder {
    pub(super) camera: Camera,
    /// The pixels that will be seen.
    pub(super) clip: Rect,
    pub(super) pixel_ratio: f64,
    pub(super) segment: Segment,
    /// False once it holds something that a zoom or a subpixel shift would spoil, such as a label.
    pub(super) is_scalable: bool,
    /// Where the segment's data holds the edges of each polygon, by the id of its contours.
    pub(super) edge_lists: FxHashMap<u64, u32>,
}

impl Recorder {
    pub(super) fn new(camera: Camera, clip: Rect, pixel_ratio: f64) -> Self {
        Self {
            camera,
            clip,
            pixel_ratio,
            segment: Segment::default(),
            is_scalable: true,
            edge_lists: Default::default(),
        }
    }

    /// Empties it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.segment.clear();
        self.edge_lists.clear();
        self.is_scalable = true;
    }

    /// Whether a box in pixels reaches into the clip. False if anything is NaN.
    #[inline(always)]
    pub(super) fn shows(&self, centre: DVec2, half_size: DVec2) -> bool {
        ((centre + half_size).cmpgt(self.clip.min()) & (centre - half_size).cmplt(self.clip.max())).all()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, geometry: impl Geometry, Paint { colour, brush, data }: Paint) {
        self.segment.push(Instance::new(geometry, colour, brush, data), geometry.area());
    }
}
