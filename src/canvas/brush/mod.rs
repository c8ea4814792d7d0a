//! The kinds of brush. A brush gives each pixel's colour, over any geometry. Each has a file in `shaders/brushes` and a
//! row in the table below.

pub mod ball;
pub mod bitmap;
pub mod slab;

use super::geometry::narrow;
use super::instance::{Placement, Texel};
use super::{Paint, Recorder};
use crate::geom::Colour;
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, Vec2};

/// The largest radius or half-width, in pixels, of a shape with a pattern. Past it, f32 would make the pattern jitter,
/// so the shape is drawn in its plain colour.
const SHADED_REACH: f64 = (1 << 20) as f64;

macro_rules! brushes {
    ($($brush:ident: $name:literal, $cost:literal, $is_opaque:literal;)*) => {
        /// A kind of brush, as the shaders number them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BrushKind { $($brush,)* }

        impl BrushKind {
            pub const ALL: [Self; [$($name,)*].len()] = [$(Self::$brush,)*];

            /// The name and the text of each file in `shaders/brushes`.
            pub const SHADERS: &[(&str, &str)] = &[$(shader!("brushes/", $name),)*];

            /// The prefix of its WGSL function.
            pub const fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// About how many nanoseconds its colours for one tile take on Mesa's software adapter.
            pub const fn cost(self) -> f32 {
                [$($cost,)*][self as usize]
            }

            /// Whether it is opaque if the instance's colour is.
            #[inline(always)]
            pub const fn keeps_opacity(self) -> bool {
                [$($is_opaque,)*][self as usize]
            }
        }
    };
}

brushes! {
    Solid: "solid", 0.0, true;
    Ball: "ball", 200.0, true;
    Shadow: "shadow", 40.0, false;
    Cloth: "cloth", 80.0, true;
    Wood: "wood", 140.0, true;
    Bitmap: "bitmap", 40.0, false;
}

/// The data of any brush but a solid one: a map from pixels to the brush's own coordinates, and its parameters.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Brush {
    /// The linear part of the map, by columns.
    axes: [f32; 4],
    /// The pixel position of the brush's origin.
    origin: [f32; 2],
    pub parameters: [f32; 6],
}

impl Brush {
    pub const TEXELS: usize = size_of::<Self>() / size_of::<Texel>();

    /// The brush at the start of `data`.
    #[inline]
    pub fn read(data: &[Texel]) -> Self {
        bytemuck::cast_slice(&data[..Self::TEXELS])[0]
    }

    #[inline]
    pub fn texels(self) -> [Texel; Self::TEXELS] {
        bytemuck::cast(self)
    }

    /// A pixel position in the brush's coordinates.
    #[inline]
    pub fn to_brush(self, pixel: Vec2) -> Vec2 {
        glam::Mat2::from_cols_array(&self.axes) * (pixel - Vec2::from(self.origin))
    }

    #[inline]
    pub fn is_turned(&self) -> bool {
        self.axes[1] != 0.0 || self.axes[2] != 0.0
    }

    #[inline]
    pub fn placed(self, Placement { zoom, shift }: Placement) -> Self {
        let origin = narrow(Vec2::from(self.origin).as_dvec2() * zoom + shift);
        Self { axes: self.axes.map(|entry| entry / zoom as f32), origin, ..self }
    }
}

impl Recorder {
    /// Stores a brush's data, and returns the paint that uses it.
    #[inline]
    fn brush(&mut self, brush: BrushKind, colour: Colour, pixel_from_brush: DAffine2, parameters: [f32; 6]) -> Paint {
        let axes = pixel_from_brush.matrix2.inverse().as_mat2().to_cols_array();
        let data = self.segment.data.len() as u32;
        self.segment.data.extend(Brush { axes, origin: narrow(pixel_from_brush.translation), parameters }.texels());
        Paint { colour, brush, data }
    }
}
