//! Polygons of any size and any number of edges. Recording one only notes it: the renderer turns it into masks and
//! spans on all cores, at a cost of its edges plus its area.

use super::FieldUnit::{Fixed, X, Y};
use super::polygon::from_square;
use super::{FieldUnit, Geometry, Kind, box_area, narrow};
use crate::canvas::{Paint, Recorder};
use crate::geom::Polygon;
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec4};

/// What a [`PathGeometry`] refers to. It stays in f64 until it is clipped.
#[derive(Clone, Debug)]
pub struct Path {
    pub polygon: Polygon,
    pub pixel_from_polygon: DAffine2,
}

impl Recorder {
    pub(super) fn path(&mut self, polygon: &Polygon, pixel_from_polygon: DAffine2, paint: Paint) {
        let map = from_square(polygon.bounds(), pixel_from_polygon);
        let reach = map.x_axis.abs() + map.y_axis.abs();
        if self.shows(map.translation, reach) && (map.translation.abs() + reach).is_finite() {
            let (min, max) =
                ((map.translation - reach).max(self.clip.min()), (map.translation + reach).min(self.clip.max()));
            let index = self.segment.paths.len() as f32;
            self.segment.paths.push(Path { polygon: polygon.clone(), pixel_from_polygon });
            self.push(PathGeometry { sides: bytemuck::cast([narrow(min), narrow(max)]), index }, paint);
        }
    }

    /// A path whose rings are in pixels, with holes that run against their outlines.
    pub(super) fn oriented_rings(&mut self, rings: Vec<Vec<DVec2>>, paint: Paint) {
        if let Ok(polygon) = Polygon::from_oriented_rings(rings) {
            self.path(&polygon, DAffine2::IDENTITY, paint);
        }
    }
}

/// The shader never sees this. On the instanced path, [`Kind::Path`] draws the strips that replace it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PathGeometry {
    sides: [f32; 4],
    /// Its index in its segment's paths.
    pub index: f32,
}

impl Geometry for PathGeometry {
    const KIND: Kind = Kind::Path;
    const UNITS: &[FieldUnit] = &[X, Y, X, Y, Fixed];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        self.sides.into()
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        box_area(self.bounds())
    }
}
