//! An instance: one geometry, which gives coverage, and one brush, which gives colour.

use super::brush::BrushKind;
use super::geometry::{Geometry, Kind, with_geometry};
use crate::geom::Colour;
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2, Vec4};
use std::ops::{BitOr, BitOrAssign};

/// What a shader reads from the data texture at once.
pub type Texel = [u32; 4];

/// The most texels that a [`Style`] can point into.
pub const MAX_TEXELS: usize = 1 << 24;

/// One shape in pixels, y down, as the vertex buffers hold it. All kinds have this size, so they can share a draw call.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    /// A [`Geometry`] of the style's kind, padded with zeros.
    pub geometry: [f32; 6],
    pub colour: Colour,
    pub style: Style,
}

impl Instance {
    #[inline(always)]
    pub fn new<G: Geometry>(geometry: G, colour: Colour, brush: BrushKind, data: u32) -> Self {
        Self { geometry: geometry.to_fields(), colour, style: Style::new(G::KIND, brush, data) }
    }

    /// A box that holds it: left, top, right and bottom.
    #[inline(always)]
    pub fn bounds(&self) -> Vec4 {
        with_geometry!(self, |geometry| geometry.bounds())
    }

    /// The area that it covers, or an upper bound on that.
    pub fn area(&self) -> f32 {
        with_geometry!(self, |geometry| geometry.area())
    }
}

/// A kind of geometry (5 bits), a kind of brush (3 bits), and the index of the first texel of their data.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Style(u32);

impl Style {
    #[inline(always)]
    pub const fn new(kind: Kind, brush: BrushKind, data: u32) -> Self {
        Self(kind as u32 | (brush as u32) << 5 | data << 8)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::ALL[self.0 as usize & 31]
    }

    #[inline(always)]
    pub fn brush(self) -> BrushKind {
        BrushKind::ALL[self.0 as usize >> 5 & 7]
    }

    #[inline(always)]
    pub fn data(self) -> usize {
        self.0 as usize >> 8
    }

    /// The same, after its data has moved `texels` further on.
    #[inline(always)]
    pub fn rebased(self, texels: u32) -> Self {
        Self(self.0.wrapping_add(texels << 8))
    }

    /// What a shader needs to draw it.
    #[inline(always)]
    pub fn features(self) -> Features {
        Features(1 << (self.0 & 31) | 1 << (FIRST_BRUSH_BIT + (self.0 >> 5 & 7)))
    }
}

const FIRST_BRUSH_BIT: u32 = 23;
const _: () = assert!(Kind::ALL.len() <= FIRST_BRUSH_BIT as usize && BrushKind::ALL.len() <= 8);

/// A set of kinds of geometry and of brush. A shader is compiled for such a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Features(u32);

impl Features {
    pub const NONE: Self = Self(0);

    /// Some brush's axes do not run along the picture's.
    pub const TURNED_BRUSH: Self = Self(1 << 31);

    pub const fn of(kind: Kind) -> Self {
        Self(1 << kind as u32)
    }

    pub const fn of_brush(brush: BrushKind) -> Self {
        Self(1 << (FIRST_BRUSH_BIT + brush as u32))
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn kinds(self) -> impl Iterator<Item = Kind> + Clone {
        Kind::ALL.into_iter().filter(move |&kind| self.contains(Self::of(kind)))
    }

    pub fn brushes(self) -> impl Iterator<Item = BrushKind> + Clone {
        BrushKind::ALL.into_iter().filter(move |&brush| self.contains(Self::of_brush(brush)))
    }
}

impl BitOr for Features {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Features {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A zoom and then a shift, from the pixels that instances were recorded in to the picture's. Lengths that were given
/// in pixels, such as a stroke's width, do not zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub zoom: f64,
    pub shift: DVec2,
}

impl Placement {
    pub const IDENTITY: Self = Self { zoom: 1.0, shift: DVec2::ZERO };

    pub fn matrix(self) -> DAffine2 {
        DAffine2::from_scale_angle_translation(DVec2::splat(self.zoom), 0.0, self.shift)
    }

    /// The function that places an instance.
    #[inline(always)]
    pub fn on_instances(self) -> impl Fn(&Instance) -> Instance + Copy {
        let (zoom, Vec2 { x, y }) = (self.zoom as f32, self.shift.as_vec2());
        move |instance| {
            let mut placed = *instance;
            with_geometry!(instance, |geometry| {
                for (field, unit) in placed.geometry.iter_mut().zip(geometry.units()) {
                    *field = match unit {
                        FieldUnit::X => *field * zoom + x,
                        FieldUnit::Y => *field * zoom + y,
                        FieldUnit::Length => *field * zoom,
                        FieldUnit::Fixed => *field,
                    };
                }
            });
            placed
        }
    }
}
