//! Filled rectangles.

use super::FieldUnit::{Fixed, X, Y};
use super::{FieldUnit, Geometry, Kind, OUTWARDS, RowExtent, box_area, narrow};
use crate::canvas::{Canvas, Drawable, Extent, Paint, Recorder};
use crate::geom::{Colour, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DMat2, DVec2, Vec4, Vec4Swizzles};

/// As in `rect.wgsl`: a rectangle with a least size is moved to whole pixels along each axis that is shorter than this.
const SNAPPED_SIZE: f32 = 4.0;

/// A filled rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilledRect {
    /// The rectangle.
    pub rect: Rect,
    /// Its colour.
    pub colour: Colour,
    /// The least width and height that it is drawn with, in pixels, so that it does not fade as the camera zooms out.
    /// Above 0, a width or height under 4 pixels is also moved to whole pixels, so that small rectangles which touch
    /// leave no seam.
    pub min_size: f32,
}

impl FilledRect {
    /// A rectangle that is drawn at its true size.
    #[inline]
    pub fn new(rect: Rect, colour: Colour) -> Self {
        Self { rect, colour, min_size: 0.0 }
    }
}

impl Canvas {
    /// A filled rectangle.
    #[inline]
    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        self.draw(&FilledRect::new(rect, colour));
    }
}

impl Drawable for FilledRect {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        to.rect(self.rect, (f64::from(self.min_size) * to.pixel_ratio).max(0.0), self.colour.into());
    }

    fn extent(&self) -> Extent {
        Extent::of(self.rect, if self.min_size > 0.0 { f64::from(self.min_size) + 1.0 } else { 0.0 })
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.colour)
    }
}

impl Recorder {
    #[inline(always)]
    pub(in crate::canvas) fn rect(&mut self, rect: Rect, min_size: f64, paint: Paint) {
        if !self.camera.is_upright() {
            self.turned_rect(rect, min_size, paint);
        } else if let Some(sides) =
            self.sides_in_view(rect, if min_size > 0.0 { min_size + 2.0 * f64::from(SNAPPED_SIZE) } else { 0.0 })
        {
            self.push(RectGeometry { sides, min_size: min_size as f32 }, paint);
        }
    }

    fn turned_rect(&mut self, rect: Rect, min_size: f64, paint: Paint) {
        // Cutting it to the view first keeps a huge one exact.
        let Some(rect) = rect.intersection(&self.camera.world_bounds(self.clip.grown(min_size))) else { return };
        let (axes, half_size) = (self.camera.axes(), rect.half_size());
        let least = min_size / 2.0 / DVec2::new(axes.x_axis.length(), axes.y_axis.length());
        self.is_scalable &= min_size == 0.0 || half_size.cmpge(2.0 * least).all();
        let axes = axes * DMat2::from_diagonal(half_size.max(least));
        self.parallelogram(DAffine2::from_mat2_translation(axes, self.camera.to_pixels(rect.centre())), paint);
    }

    /// A rectangle's sides in pixels under an upright camera, if it comes within `margin` of the viewport. Far sides
    /// are brought in to just out of sight.
    #[inline(always)]
    pub(super) fn sides_in_view(&self, rect: Rect, margin: f64) -> Option<[f32; 4]> {
        let (a, b) = (self.camera.to_pixels(rect.min()), self.camera.to_pixels(rect.max()));
        let (low, high) = (self.clip.min() - margin, self.clip.max() + margin);
        let (min, max): (DVec2, DVec2) = (a.min(b).max(low), a.max(b).min(high));
        (max.cmpgt(low) & min.cmplt(high)).all().then(|| bytemuck::cast([narrow(min), narrow(max)]))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct RectGeometry {
    pub sides: [f32; 4],
    pub min_size: f32,
}

impl Geometry for RectGeometry {
    const KIND: Kind = Kind::Rect;
    const UNITS: &[FieldUnit] = &[X, Y, X, Y, Fixed];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        let sides = Vec4::from(self.sides);
        if self.min_size == 0.0 {
            return sides;
        }
        let size = sides.zwzw() - sides.xyxy();
        let grown = sides + (self.min_size.max(1.0) - size).max(Vec4::ZERO) * (0.5 * OUTWARDS);
        // Adding and taking away this number rounds to the nearest whole one.
        const SHIFT: f32 = 12_582_912.0;
        Vec4::select(size.cmplt(Vec4::splat(SNAPPED_SIZE)), (grown + OUTWARDS * 1e-3 + SHIFT) - SHIFT, grown)
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        box_area(self.bounds())
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        RowExtent::of_boxes(self.bounds(), self.bounds())
    }

    #[inline(always)]
    fn tile_form(&self) -> (Kind, impl Pod) {
        (Kind::Box, self.bounds().to_array())
    }
}
