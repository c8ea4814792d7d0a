//! Which pixels an instance may touch, and which it is known to leave alone or to cover.
//!
//! These are only bounds, to spare the shaders work: coverage and colour are theirs alone.

use super::Patch;
use super::list::*;
use crate::geom::Colour;
use bytemuck::Pod;
use glam::{Vec2, Vec4, Vec4Swizzles, vec2, vec4};
use std::{mem::offset_of, ops::Range};

/// Just under half the side of the square in the unit circle.
const INSCRIBED: f32 = 0.707;

/// What a shape does to every pixel of its core.
#[derive(Clone, Copy, PartialEq)]
pub enum Inside {
    /// It has no core.
    Unknown,
    /// Leaves it alone.
    Empty,
    /// Paints it this opaque colour.
    Plain(Colour),
    /// Hides what is behind it.
    Opaque,
}

impl Inside {
    #[inline(always)]
    fn plain(colour: Colour) -> Self {
        if colour.a == u8::MAX { Self::Plain(colour) } else { Self::Unknown }
    }

    #[inline(always)]
    fn shaded(colour: Colour) -> Self {
        if colour.a == u8::MAX { Self::Opaque } else { Self::Unknown }
    }
}

/// An instance, as far as it can be known without shading it. Boxes are left, top, right and bottom, in pixels.
pub trait Footprint: Pod {
    /// Which of its bytes are a position: its centre or corner, or its first and last corner.
    const POSITION: Range<usize> = 0..8;

    /// Its finish, if it is a slab.
    #[inline(always)]
    fn finish(&self) -> Option<f32> {
        None
    }

    /// Itself, if it is a polygon.
    #[inline(always)]
    fn polygon(&self) -> Option<&PolygonInstance> {
        None
    }

    /// Its radius, if it is a disc.
    #[inline(always)]
    fn disc_radius(&self) -> f32 {
        0.0
    }

    /// A box that holds it.
    fn bounds(&self) -> Vec4;

    /// A box in which all pixels are treated alike.
    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (Vec4::ZERO, Inside::Unknown)
    }
}

/// Evaluates `$body` with `$instances` as the [`Instances`] of `$kind` that `$bytes` holds.
macro_rules! with_instances {
    ($kind:expr, $bytes:expr, |$instances:ident| $body:expr) => {{
        use $crate::canvas::list::*;
        with_instances!(@arms $kind, $bytes, $instances, $body,
            Kind::Disc => DiscInstance,
            Kind::Ring => RingInstance,
            Kind::Ellipse => EllipseInstance,
            Kind::Ball => BallInstance,
            Kind::Rect => RectInstance,
            Kind::Outline => OutlineInstance,
            Kind::Patch => PatchInstance,
            Kind::Slab => SlabInstance,
            Kind::Polygon | Kind::LongPolygon => PolygonInstance
        )
    }};
    (@arms $kind:expr, $bytes:expr, $instances:ident, $body:expr, $($pattern:pat => $instance:ty),*) => {
        match $kind {
            $($pattern => {
                let $instances = $crate::canvas::footprint::Instances::<$instance>::new($bytes);
                $body
            })*
        }
    };
}
pub(crate) use with_instances;

/// Bytes that hold instances of one type, at any alignment.
#[derive(Clone, Copy)]
pub struct Instances<'a, T>(&'a [u8], std::marker::PhantomData<T>);

impl<'a, T: Pod> Instances<'a, T> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes, std::marker::PhantomData)
    }

    /// Those that start at each multiple of `alignment` bytes that has room for one.
    #[inline(always)]
    pub fn aligned_to(self, alignment: usize) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        let chunks = self.0.chunks_exact(size_of::<T>().next_multiple_of(alignment));
        chunks.map(|bytes| bytemuck::pod_read_unaligned(&bytes[..size_of::<T>()]))
    }
}

#[inline(always)]
fn around(centre: [f32; 2], reach: Vec2) -> Vec4 {
    vec4(centre[0], centre[1], centre[0], centre[1]) + vec4(-reach.x, -reach.y, reach.x, reach.y)
}

/// The square in a circle whose pixels its blurred edge does not reach.
#[inline(always)]
fn square_in(centre: [f32; 2], radius: f32) -> Vec4 {
    around(centre, Vec2::splat(radius * INSCRIBED))
}

impl Footprint for DiscInstance {
    #[inline(always)]
    fn disc_radius(&self) -> f32 {
        self.radius
    }

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::splat(self.radius))
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (square_in(self.centre, self.radius), Inside::plain(self.colour))
    }
}

impl Footprint for RingInstance {
    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::splat(self.radii[0]))
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (square_in(self.centre, self.radii[1]), Inside::Empty)
    }
}

impl Footprint for EllipseInstance {
    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        // Shearing the pixels with it moves coverage by up to half of one.
        let [width, height] = self.radii;
        let reach = vec2(vec2(width, self.shear * height).length() + 0.5, height);
        around(self.centre, if self.swapped > 0.5 { vec2(reach.y, reach.x) } else { reach })
    }
}

impl Footprint for BallInstance {
    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::splat(self.radius))
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (square_in(self.centre, self.radius), Inside::shaded(self.colour))
    }
}

impl Footprint for RectInstance {
    const POSITION: Range<usize> = 0..16;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        self.sides.into()
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (self.sides.into(), Inside::plain(self.colour))
    }
}

impl Footprint for OutlineInstance {
    const POSITION: Range<usize> = 0..16;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        Vec4::from(self.sides) + vec4(-0.5, -0.5, 0.5, 0.5) * self.width
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        (Vec4::from(self.sides) - vec4(-0.5, -0.5, 0.5, 0.5) * self.width, Inside::Empty)
    }
}

impl Footprint for PatchInstance {
    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.corner, Vec2::ZERO) + vec4(0.0, 0.0, 1.0, 1.0) * Patch::SIDE as f32
    }
}

impl Footprint for SlabInstance {
    #[inline(always)]
    fn finish(&self) -> Option<f32> {
        Some(self.finish)
    }

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::from(self.half_size) + if self.finish == Self::SOFT { self.grain } else { 0.0 })
    }

    #[inline(always)]
    fn core(&self) -> (Vec4, Inside) {
        let corner = self.rounding * (1.0 - INSCRIBED);
        let (inset, inside) = match self.finish {
            Self::FLAT => (corner, Inside::plain(self.colour)),
            Self::CLOTH => (corner, Inside::shaded(self.colour)),
            Self::WOOD => (self.grain, Inside::Empty),
            _ => (0.0, Inside::Unknown),
        };
        (around(self.centre, Vec2::from(self.half_size) - inset), inside)
    }
}

impl Footprint for PolygonInstance {
    const POSITION: Range<usize> = offset_of!(Self, centre)..offset_of!(Self, chain);

    #[inline(always)]
    fn polygon(&self) -> Option<&PolygonInstance> {
        Some(self)
    }

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        let axes = Vec4::from(self.axes).abs();
        around(self.centre, axes.xy() + axes.zw())
    }
}
