//! The WGSL source and vertex layout of each kind of shape, shared by both draw paths.

use crate::canvas::list::Kind;
use wgpu::VertexFormat::{self, Float32, Float32x2, Float32x3, Float32x4, Uint32x2, Unorm8x4};

/// The text of a file in `shaders/`.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}
pub(super) use shader;

/// The source that is prepended to every shader, as WGSL has no imports.
pub const PRELUDE: &str = concat!(shader!("common"), shader!("coverage"));

/// A kind's WGSL source, the fields of its `Instance` in order, and the number of quads drawn per instance.
pub struct Shape {
    pub text: &'static str,
    pub fields: &'static [VertexFormat],
    pub quads: u32,
}

impl Shape {
    pub const fn of(kind: Kind) -> Self {
        let (text, fields, quads): (_, &[_], _) = match kind {
            Kind::Disc => (shader!("shapes/disc"), &[Float32x3, Unorm8x4], 1),
            Kind::Ring => (shader!("shapes/ring"), &[Float32x4, Unorm8x4], 4),
            Kind::Ellipse => (shader!("shapes/ellipse"), &[Float32x2, Float32x4, Unorm8x4], 1),
            Kind::Ball => (shader!("shapes/ball"), &[Float32x4, Float32x4, Unorm8x4], 1),
            Kind::Rect => (shader!("shapes/rect"), &[Float32x4, Unorm8x4], 1),
            Kind::Outline => (shader!("shapes/outline"), &[Float32x4, Float32, Unorm8x4], 4),
            Kind::Patch => (shader!("shapes/patch"), &[Float32x2, Float32x4, Float32x4, Unorm8x4], 1),
            Kind::Slab => (shader!("shapes/slab"), &[Float32x4, Float32x3, Unorm8x4], 4),
            Kind::Polygon | Kind::LongPolygon => {
                (shader!("shapes/polygon"), &[Float32x4, Float32x2, Uint32x2, Unorm8x4], 1)
            }
        };
        Self { text, fields, quads }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_shader_belongs_to_a_kind() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/shapes")).unwrap() {
            let path = file.unwrap().path();
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(Kind::ALL.iter().any(|&kind| Shape::of(kind).text == text), "{path:?}");
        }
    }

    #[test]
    fn vertex_fields_add_up_to_the_instance_stride() {
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            assert_eq!(Shape::of(kind).fields.iter().map(VertexFormat::size).sum::<u64>(), kind.stride() as u64);
            assert_eq!(kind as usize, index);
        }
    }
}
