//! Ready-made pixels as a brush, filtered bilinearly. They follow the brush in the segment's data, four to a texel.

use super::BrushKind;
use crate::canvas::Recorder;
use crate::canvas::geometry::narrow;
use crate::canvas::geometry::rect::RectGeometry;
use crate::canvas::instance::Texel;
use crate::geom::Colour;
use glam::{DAffine2, DVec2, UVec2};

/// Premultiplied RGBA pixels, in rows from the top.
#[derive(Debug)]
pub struct Bitmap {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Recorder {
    /// Draws `bitmap` with its top left at `corner`, and each of its pixels `scale` pixels wide.
    pub(in crate::canvas) fn bitmap(&mut self, bitmap: Bitmap, corner: DVec2, scale: f64) {
        let map = DAffine2::from_scale_angle_translation(DVec2::splat(scale), 0.0, corner);
        let size = bitmap.size.as_vec2();
        let paint = self.brush(BrushKind::Bitmap, Colour::WHITE, map, [size.x, size.y, 0.0, 0.0, 0.0, 0.0]);
        let sides = bytemuck::cast([corner, corner + bitmap.size.as_dvec2() * scale].map(narrow));
        let (data, bytes) = (&mut self.segment.data, bitmap.pixels.as_flattened());
        let start = data.len();
        data.resize(start + bytes.len().div_ceil(size_of::<Texel>()), Texel::default());
        bytemuck::cast_slice_mut(&mut data[start..])[..bytes.len()].copy_from_slice(bytes);
        self.push(RectGeometry { sides, min_size: 0.0 }, paint);
    }
}
