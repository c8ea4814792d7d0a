//! The kinds of geometry. Each has a file here, a file in `shaders/geometry`, and a row in the table below.
//!
//! A kind's file holds the shapes that callers draw, in world units and f64, and the [`Geometry`] that they become, in
//! pixels and f32. Coverage is the shader's job alone. The Rust side only bounds it, to spare the shader work.

pub mod disc;
pub mod ellipse;
pub mod line;
pub mod outline;
pub mod parallelogram;
pub mod path;
pub mod polygon;
pub mod rect;
pub mod ring;
pub mod rounded_rect;
pub mod turned_outline;

use bytemuck::Pod;
use glam::{DVec2, Vec2, Vec4, vec4};

/// The largest radius or half-width, in pixels, at which f32 places an edge to a 250th of a pixel.
/// Anything larger is cut to the viewport in f64 first.
pub(super) const F32_REACH: f64 = 32768.0;

macro_rules! kinds {
    (
        instances { $($kind:ident: $geometry:ty, $name:literal, $cost:literal;)* }
        tiles { $($tile_kind:ident: $tile_name:literal, $tile_cost:literal;)* }
    ) => {
        /// A kind of geometry, as the shaders number them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind,)* $($tile_kind,)* }

        impl Kind {
            pub const ALL: [Self; [$($name,)* $($tile_name,)*].len()] = [$(Self::$kind,)* $(Self::$tile_kind,)*];

            /// The name and the text of each file in `shaders/geometry`.
            pub const SHADERS: &[(&str, &str)] = &[$(shader!("geometry/", $name),)*];

            /// The prefix of its WGSL functions.
            pub const fn name(self) -> &'static str {
                [$($name,)* $($tile_name,)*][self as usize]
            }

            /// About how many nanoseconds its coverage of one tile takes on Mesa's software adapter.
            pub const fn cost(self) -> f32 {
                [$($cost,)* $($tile_cost,)*][self as usize]
            }

            pub const fn units(self) -> &'static [FieldUnit] {
                match self { $(Self::$kind => <$geometry>::UNITS,)* _ => &[] }
            }

            /// How many quads the rasteriser draws for one instance.
            pub const fn quads(self) -> u32 {
                match self { $(Self::$kind => <$geometry>::QUADS,)* _ => 0 }
            }
        }

        /// Evaluates `$body` with `$it` as the geometry of `$instance`, in its own type.
        macro_rules! with_geometry {
            ($instance:expr, |$it:ident| $body:expr) => {{
                use $crate::canvas::geometry::*;
                match $instance.style.kind() {
                    $(Kind::$kind => {
                        let $it = <$geometry>::from_fields(&$instance.geometry);
                        $body
                    })*
                    _ => unreachable!("only a tile's list holds this kind"),
                }
            }};
        }
        pub(crate) use with_geometry;
    };
}

kinds! {
    instances {
        Disc: disc::DiscGeometry, "disc", 30.0;
        Ring: ring::RingGeometry, "ring", 70.0;
        Ellipse: ellipse::EllipseGeometry, "ellipse", 130.0;
        Rect: rect::RectGeometry, "rect", 3.0;
        Outline: outline::OutlineGeometry, "outline", 6.0;
        TurnedOutline: turned_outline::TurnedOutlineGeometry, "turned_outline", 80.0;
        RoundedRect: rounded_rect::RoundedRectGeometry, "rounded_rect", 60.0;
        Parallelogram: parallelogram::ParallelogramGeometry, "parallelogram", 40.0;
        Line: line::LineGeometry, "line", 40.0;
        Polygon: polygon::PolygonGeometry, "polygon", 100.0;
        Path: path::PathGeometry, "path", 5.0;
    }
    // What binning turns instances into, when it knows that a cheaper shader will do.
    tiles {
        SmallDisc: "small_disc", 22.0;
        LargeDisc: "large_disc", 4.0;
        Box: "box", 2.0;
        Mask: "mask", 5.0;
        Full: "full", 0.0;
        Clip: "clip", 5.0;
    }
}

/// What a geometry's field measures, which says how it changes under a zoom and a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldUnit {
    X,
    Y,
    Length,
    Fixed,
}

/// Up to six f32 that describe a shape in pixels. Boxes are left, top, right and bottom.
pub trait Geometry: Pod {
    const KIND: Kind;
    /// One for each field.
    const UNITS: &'static [FieldUnit];
    /// 4 for a border that is drawn without its hole.
    const QUADS: u32 = 1;

    /// A box that holds it.
    fn bounds(&self) -> Vec4;

    /// The area that it covers, or an upper bound on that.
    fn area(&self) -> f32;

    /// A function from the top and bottom of a row of tiles to the shape's extent in that row.
    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        let bounds = self.bounds();
        move |_, _| RowExtent { outer: [bounds.x, bounds.z], core: RowExtent::NO_CORE }
    }

    /// Whether the core of each row is a hole. If not, it is wholly covered.
    #[inline(always)]
    fn is_hollow(&self) -> bool {
        false
    }

    /// The kind that draws it in a tile, with that kind's fields.
    #[inline(always)]
    fn tile_form(&self) -> (Kind, impl Pod) {
        (Self::KIND, *self)
    }

    #[inline(always)]
    fn units(&self) -> &'static [FieldUnit] {
        Self::UNITS
    }

    #[inline(always)]
    fn to_fields(self) -> [f32; 6] {
        let mut fields = [0.0; 6];
        fields[..Self::UNITS.len()].copy_from_slice(bytemuck::cast_slice(&[self]));
        fields
    }

    #[inline(always)]
    fn from_fields(fields: &[f32; 6]) -> Self {
        bytemuck::cast_slice(&fields[..Self::UNITS.len()])[0]
    }
}

/// A shape's extent along a row of tiles, as left and right sides.
#[derive(Clone, Copy, Debug)]
pub struct RowExtent {
    /// It touches no pixel outside these.
    pub outer: [f32; 2],
    /// It treats every pixel between these alike, over the row's whole height.
    pub core: [f32; 2],
}

impl RowExtent {
    pub const NO_CORE: [f32; 2] = [0.0, 0.0];

    /// The rows of a hollow shape, from those of its outside and of its hole.
    #[inline(always)]
    fn of_border([outer, hole]: [impl Fn(f32, f32) -> Self; 2]) -> impl Fn(f32, f32) -> Self {
        move |top, bottom| Self { outer: outer(top, bottom).outer, core: hole(top, bottom).core }
    }

    /// The rows of a shape in the box `outer` that treats all pixels in the box `core` alike.
    #[inline(always)]
    fn of_boxes(outer: Vec4, core: Vec4) -> impl Fn(f32, f32) -> Self {
        move |top, bottom| Self {
            outer: [outer.x, outer.z],
            core: if core.y <= top && bottom <= core.w { [core.x, core.z] } else { Self::NO_CORE },
        }
    }
}

/// The offsets of a box's sides from its centre, for a half size of 1.
const OUTWARDS: Vec4 = vec4(-1.0, -1.0, 1.0, 1.0);

#[inline(always)]
fn around(centre: [f32; 2], reach: Vec2) -> Vec4 {
    vec4(centre[0], centre[1], centre[0], centre[1]) + Vec4::from((reach, reach)) * OUTWARDS
}

#[inline(always)]
fn box_area(sides: Vec4) -> f32 {
    (sides.z - sides.x) * (sides.w - sides.y)
}

/// The last step, from f64 to what the GPU takes.
#[inline(always)]
pub(super) fn narrow(pixels: DVec2) -> [f32; 2] {
    pixels.as_vec2().into()
}
