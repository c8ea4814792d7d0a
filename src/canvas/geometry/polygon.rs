//! Polygons, drawn without triangulation. Holes, slivers and translucency need no special care.
//!
//! One with few edges, or few pixels, is one instance: the shader sums the signed area of each edge in each pixel, and
//! all copies share the edges. That costs pixels times edges, so any other is a [`path`](super::path).

use super::FieldUnit::{Length, X, Y};
use super::parallelogram::ParallelogramGeometry;
use super::{F32_REACH, FieldUnit, Geometry, Kind, narrow};
use crate::canvas::brush::BrushKind;
use crate::canvas::instance::Texel;
use crate::canvas::{Canvas, Drawable, Extent, Paint, Recorder};
use crate::geom::boundary::Contours;
use crate::geom::{Colour, Polygon, Rect};
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, DAffine2, DMat2, DMat3, DVec2, Vec2, Vec4};
use std::borrow::Borrow;

/// A polygon with this many edges is one instance at any size.
const FEW_EDGES: usize = 8;

/// The most pixels times further edges that one instance is worth.
const INSTANCE_BUDGET: f64 = 16384.0;

/// A polygon under an affine matrix. `P` is a [`Polygon`] or a reference to one.
#[derive(Clone, Copy, Debug)]
pub struct FilledPolygon<P = Polygon> {
    /// The polygon.
    pub polygon: P,
    /// The matrix, whose bottom row is taken to be 0, 0, 1.
    pub world_from_polygon: DMat3,
    /// Its colour.
    pub colour: Colour,
}

impl Canvas {
    /// A filled polygon, transformed by an affine matrix whose bottom row is taken to be 0, 0, 1.
    #[inline]
    pub fn polygon(&mut self, polygon: &Polygon, world_from_polygon: DMat3, colour: Colour) {
        self.draw(&FilledPolygon { polygon, world_from_polygon, colour });
    }
}

impl<P: Borrow<Polygon>> Drawable for FilledPolygon<P> {
    #[inline]
    fn record(&self, to: &mut Recorder) {
        to.polygon(self.polygon.borrow(), to.camera.pixel_from(self.world_from_polygon), self.colour);
    }

    fn extent(&self) -> Extent {
        let map = from_square(self.polygon.borrow().bounds(), DAffine2::from_mat3(self.world_from_polygon));
        Extent::of(Rect::around(map.translation, map.x_axis.abs() + map.y_axis.abs()), 0.0)
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.colour)
    }
}

/// The map that takes the square -1..1 to `bounds`, and then applies `map`.
#[inline]
pub(super) fn from_square(bounds: Rect, map: DAffine2) -> DAffine2 {
    let half_size = bounds.half_size();
    DAffine2::from_cols(map.x_axis * half_size.x, map.y_axis * half_size.y, map.transform_point2(bounds.centre()))
}

impl Recorder {
    #[inline]
    pub(in crate::canvas) fn polygon(&mut self, polygon: &Polygon, pixel_from_polygon: DAffine2, colour: Colour) {
        let DAffine2 { matrix2: axes, translation: centre } = from_square(polygon.bounds(), pixel_from_polygon);
        let (reach, pixels) = (axes.x_axis.abs() + axes.y_axis.abs(), 4.0 * axes.determinant().abs());
        if !(pixels > 0.0 && self.shows(centre, reach)) {
            return;
        }
        let boundary = polygon.boundary();
        if reach.max_element() > F32_REACH || boundary.is_tangled {
            return self.path(polygon, pixel_from_polygon, colour.into());
        }
        if let Some(polygon_from_square) = boundary.parallelogram {
            return self.parallelogram(pixel_from_polygon * polygon_from_square, colour.into());
        }
        let contours = boundary.contours(pixel_from_polygon.matrix2);
        // However little area it has, it is shaded in a pixel, and in one for each of its length.
        let pixels = pixels.max(reach.max_element()).max(1.0);
        if contours.edge_count.saturating_sub(FEW_EDGES) as f64 * pixels > INSTANCE_BUDGET {
            return self.path(polygon, pixel_from_polygon, colour.into());
        }
        let DMat2 { x_axis, y_axis } = axes;
        let geometry =
            PolygonGeometry(ParallelogramGeometry { centre: narrow(centre), axes: [x_axis, y_axis].map(narrow) });
        let data = self.shared_edges(contours, polygon.bounds());
        self.push(geometry, Paint { colour, brush: BrushKind::Solid, data });
    }

    /// Where the data holds `contours`: a texel with the number of edges, the fraction of `bounds` that they fill
    /// and their id, then one for each edge, with `bounds` as -1..1.
    #[inline]
    fn shared_edges(&mut self, contours: &Contours, bounds: Rect) -> u32 {
        let data = &mut self.segment.data;
        *self.edge_lists.entry(contours.id).or_insert_with(|| {
            let start = data.len() as u32;
            let unit = |point: DVec2| narrow((point - bounds.centre()) / bounds.half_size());
            let area = contours
                .edges()
                .map(|ends| ends.map(unit).map(Vec2::from))
                .map(|[a, b]| a.perp_dot(b) / 2.0)
                .sum::<f32>();
            data.push([
                contours.edge_count as u32,
                (area.abs() / 4.0).to_bits(),
                contours.id as u32,
                (contours.id >> 32) as u32,
            ]);
            data.extend(contours.edges().map(|ends| bytemuck::cast::<_, Texel>(ends.map(unit))));
            start
        })
    }
}

/// The parallelogram that the square -1..1, which holds the edges, is mapped to.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PolygonGeometry(pub ParallelogramGeometry);

impl PolygonGeometry {
    /// How much of its parallelogram it covers, given the data from its instance's index on.
    #[inline(always)]
    pub fn filled_fraction(data: &[Texel]) -> f32 {
        f32::from_bits(data[0][1])
    }

    /// A number that only these edges have, given the data from its instance's index on.
    #[inline(always)]
    pub fn id(data: &[Texel]) -> u64 {
        u64::from(data[0][2]) | u64::from(data[0][3]) << 32
    }

    /// Its edges in pixels, given the data from its instance's index on.
    #[inline(always)]
    pub fn edges(self, data: &[Texel]) -> impl Iterator<Item = [Vec2; 2]> {
        let map = Affine2::from_cols(self.0.axes[0].into(), self.0.axes[1].into(), self.0.centre.into());
        let ends =
            move |&texel| bytemuck::cast::<Texel, [[f32; 2]; 2]>(texel).map(|end| map.transform_point2(end.into()));
        data[1..=data[0][0] as usize].iter().map(ends)
    }
}

impl Geometry for PolygonGeometry {
    const KIND: Kind = Kind::Polygon;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Length, Length, Length];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        self.0.bounds()
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        self.0.area()
    }
}
