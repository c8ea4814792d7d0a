//! What a canvas produces: instances in painter's order, grouped into batches of one kind.
//!
//! Positions are in the picture's pixels, y down. Each struct is mirrored by the `Instance` of the
//! shader of its name.
//!
//! ```
//! use carom::canvas::{Canvas, list::Kind};
//! use carom::{geom::Colour, glam::{dvec2, uvec2}};
//!
//! let mut canvas = Canvas::new(uvec2(100, 100), Colour::BLACK);
//! canvas.disc(dvec2(30.0, 50.0), 5.0, Colour::WHITE);
//! canvas.disc(dvec2(70.0, 50.0), 5.0, Colour::WHITE);
//! assert!(canvas.list().batches().map(|batch| batch.kind).eq([Kind::Disc]));
//! ```

use super::Viewport;
use crate::geom::Colour;
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// The most points that the polygon shader takes at no extra cost: its `HELD_POINTS`.
pub const SHORT_CHAIN: usize = 8;

/// As in `coverage.wgsl`: a disc or an ellipse with a smaller radius than this is shaded by exact areas.
pub(crate) const GENTLE_RADIUS: f64 = 12.0;

/// The kinds of instance. Each has a shader of its own: one shader for all is half as fast on a software adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// [`DiscInstance`].
    Disc,
    /// [`RingInstance`].
    Ring,
    /// [`EllipseInstance`].
    Ellipse,
    /// [`BallInstance`].
    Ball,
    /// [`RectInstance`].
    Rect,
    /// [`OutlineInstance`].
    Outline,
    /// [`PatchInstance`].
    Patch,
    /// [`SlabInstance`].
    Slab,
    /// [`PolygonInstance`], of at most [`SHORT_CHAIN`] points.
    Polygon,
    /// [`PolygonInstance`], of any number of points.
    LongPolygon,
}

impl Kind {
    /// Every kind, in the order of their values.
    pub const ALL: [Self; 10] = [
        Self::Disc,
        Self::Ring,
        Self::Ellipse,
        Self::Ball,
        Self::Rect,
        Self::Outline,
        Self::Patch,
        Self::Slab,
        Self::Polygon,
        Self::LongPolygon,
    ];

    /// The size of one instance in bytes.
    pub const fn stride(self) -> usize {
        match self {
            Self::Disc => size_of::<DiscInstance>(),
            Self::Ring => size_of::<RingInstance>(),
            Self::Ellipse => size_of::<EllipseInstance>(),
            Self::Ball => size_of::<BallInstance>(),
            Self::Rect => size_of::<RectInstance>(),
            Self::Outline => size_of::<OutlineInstance>(),
            Self::Patch => size_of::<PatchInstance>(),
            Self::Slab => size_of::<SlabInstance>(),
            Self::Polygon | Self::LongPolygon => size_of::<PolygonInstance>(),
        }
    }
}

/// A disc.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct DiscInstance {
    /// Its centre.
    pub centre: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// Its colour.
    pub colour: Colour,
}

/// The area between two concentric circles.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct RingInstance {
    /// Their centre.
    pub centre: [f32; 2],
    /// The outer radius and the inner.
    pub radii: [f32; 2],
    /// Its colour.
    pub colour: Colour,
}

/// An axis-aligned ellipse, sheared along x. Any ellipse has this form, with a shear of at most 1, if x and y may swap.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct EllipseInstance {
    /// Its centre.
    pub centre: [f32; 2],
    /// The radii before shearing. The first is the smaller.
    pub radii: [f32; 2],
    /// How far x moves for a step in y.
    pub shear: f32,
    /// 1 if x and y are swapped, else 0.
    pub swapped: f32,
    /// Its colour.
    pub colour: Colour,
}

/// A lit sphere.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct BallInstance {
    /// Its centre.
    pub centre: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// Its [`Markings`](super::Markings), as a number.
    pub markings: f32,
    /// Its orientation, as a quaternion.
    pub orientation: [f32; 4],
    /// Its colour.
    pub colour: Colour,
}

/// A filled rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct RectInstance {
    /// Left, top, right and bottom.
    pub sides: [f32; 4],
    /// Its colour.
    pub colour: Colour,
}

/// A stroke centred on the edge of a rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct OutlineInstance {
    /// Left, top, right and bottom.
    pub sides: [f32; 4],
    /// The stroke's width.
    pub width: f32,
    /// Its colour.
    pub colour: Colour,
}

/// A [`Patch`](super::Patch) of 8 by 8 pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PatchInstance {
    /// Its top left, in whole pixels.
    pub corner: [f32; 2],
    /// From the top, each row's coverage: an octal digit a pixel, the leftmost lowest.
    pub rows: [f32; 8],
    /// Its colour.
    pub colour: Colour,
}

/// A rounded rectangle with a finish.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SlabInstance {
    /// Its centre.
    pub centre: [f32; 2],
    /// Half its width and height.
    pub half_size: [f32; 2],
    /// The radius of its corners.
    pub rounding: f32,
    /// Its [`Finish`](super::Finish), as a number.
    pub finish: f32,
    /// The finish's length scale: its blur, weave or rail width.
    pub grain: f32,
    /// Its colour.
    pub colour: Colour,
}

impl SlabInstance {
    /// The number of each [`Finish`](super::Finish), as `slab.wgsl` has them.
    pub(crate) const FLAT: f32 = 0.0;
    pub(crate) const SOFT: f32 = 1.0;
    pub(crate) const CLOTH: f32 = 2.0;
    pub(crate) const WOOD: f32 = 3.0;
}

/// A closed chain of [`DrawList::points`], which lie within -1..1, under an affine map.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PolygonInstance {
    /// The linear part of the map: the images of the x and y axes.
    pub axes: [f32; 4],
    /// The translation of the map.
    pub centre: [f32; 2],
    /// The index of its first point, and how many it has.
    pub chain: [u32; 2],
    /// Its colour.
    pub colour: Colour,
}

/// A run of instances that one draw call can draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The kind of every instance in the batch.
    pub kind: Kind,
    /// The scissor rectangle.
    pub clip: Viewport,
    /// The batch's range in [`DrawList::bytes`].
    pub bytes: Range<usize>,
}

/// Everything that a [`Canvas`](super::Canvas) has recorded, ready to upload.
///
/// All kinds share one buffer, so that a frame is one upload however its shapes alternate.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    bytes: Vec<u8>,
    /// Each batch's kind, clip and first byte. It ends where the next starts, so a push need not touch it.
    starts: Vec<(Kind, Viewport, usize)>,
    /// The kind that would extend the last batch.
    open: Option<Kind>,
    clip: Viewport,
    pub(super) points: Vec<[f32; 2]>,
}

impl DrawList {
    /// The instances, in painter's order.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The batches, in painter's order.
    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        let ends = self.starts.iter().skip(1).map(|next| next.2).chain([self.bytes.len()]);
        self.starts.iter().zip(ends).map(|(&(kind, clip, start), end)| Batch { kind, clip, bytes: start..end })
    }

    /// The vertices that polygon instances refer to.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// How many instances there are.
    pub fn instances(&self) -> usize {
        self.batches().map(|batch| batch.bytes.len() / batch.kind.stride()).sum()
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.starts.clear();
        self.points.clear();
        self.open = None;
    }

    pub(super) fn set_clip(&mut self, clip: Viewport) {
        if clip != self.clip {
            (self.clip, self.open) = (clip, None);
        }
    }

    /// Short and long polygons share a batch, which is long if any of them is.
    #[inline]
    pub(super) fn push_polygon(&mut self, instance: PolygonInstance) {
        let is_long = instance.chain[1] as usize > SHORT_CHAIN || self.open == Some(Kind::LongPolygon);
        let kind = if is_long { Kind::LongPolygon } else { Kind::Polygon };
        if let (Some(open @ Kind::Polygon), Some(last)) = (&mut self.open, self.starts.last_mut()) {
            (*open, last.0) = (kind, kind);
        }
        self.push(kind, instance);
    }

    #[inline]
    pub(super) fn push(&mut self, kind: Kind, instance: impl Pod) {
        debug_assert_eq!(size_of_val(&instance), kind.stride());
        if self.open != Some(kind) {
            self.open = Some(kind);
            self.starts.push((kind, self.clip, self.bytes.len()));
        }
        self.bytes.extend_from_slice(bytemuck::bytes_of(&instance));
    }
}
