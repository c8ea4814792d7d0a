//! Strokes round rectangles.

use super::FieldUnit::{Fixed, X, Y};
use super::{F32_REACH, FieldUnit, Geometry, Kind, OUTWARDS, RowExtent, box_area};
use crate::canvas::{Canvas, Drawable, Extent, Paint, Recorder, Stroke};
use crate::geom::{Colour, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{DMat2, DVec2, Vec4};

/// A stroke centred on a rectangle's edge, with square corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    /// The rectangle.
    pub rect: Rect,
    /// The stroke.
    pub stroke: Stroke,
}

impl Canvas {
    /// A stroke centred on a rectangle's edge, with square corners.
    #[inline]
    pub fn outline(&mut self, rect: Rect, stroke: Stroke) {
        self.draw(&Outline { rect, stroke });
    }
}

impl Drawable for Outline {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        let (half_width, paint) = (self.stroke.width * to.pixel_ratio / 2.0, self.stroke.colour.into());
        if half_width > F32_REACH || !to.camera.is_upright() {
            if !to.turned_outline(self.rect, half_width, paint) {
                to.outline_as_path(self.rect, half_width, paint);
            }
        } else if let Some(sides) = to.sides_in_view(self.rect, half_width).filter(|_| half_width > 0.0) {
            to.push(OutlineGeometry { sides, half_width: half_width as f32 }, paint);
        }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.rect, self.stroke.width)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.stroke.colour)
    }
}

impl Recorder {
    #[cold]
    fn outline_as_path(&mut self, rect: Rect, half_width: f64, paint: Paint) {
        let DMat2 { x_axis: x, y_axis: y } = self.camera.axes() * self.camera.scale().recip();
        // In world units along each axis.
        let reach = half_width / self.camera.scale() * DVec2::new(y.length(), x.length());
        let view = self.camera.world_bounds(self.clip);
        let ring = |reach: DVec2| {
            let (min, max) = ((rect.min() - reach).max(view.min()), (rect.max() + reach).min(view.max()));
            Rect::new(min, max).map(|rect| rect.corners().map(|corner| self.camera.to_pixels(corner)))
        };
        if half_width > 0.0 {
            self.is_scalable = false;
            let hole = ring(-reach).map(|[a, b, c, d]| [d, c, b, a]);
            self.oriented_rings(ring(reach).into_iter().chain(hole).map(Vec::from).collect(), paint);
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct OutlineGeometry {
    sides: [f32; 4],
    half_width: f32,
}

impl OutlineGeometry {
    #[inline(always)]
    fn hole(&self) -> Vec4 {
        Vec4::from(self.sides) - OUTWARDS * self.half_width
    }
}

impl Geometry for OutlineGeometry {
    const KIND: Kind = Kind::Outline;
    const UNITS: &[FieldUnit] = &[X, Y, X, Y, Fixed];
    const QUADS: u32 = 4;

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        Vec4::from(self.sides) + OUTWARDS * self.half_width
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        let hole = self.hole();
        box_area(self.bounds()) - (hole.z - hole.x).max(0.0) * (hole.w - hole.y).max(0.0)
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        RowExtent::of_boxes(self.bounds(), self.hole())
    }

    #[inline(always)]
    fn is_hollow(&self) -> bool {
        true
    }
}
