//! Polygons, drawn without triangulation: the shader sums, edge by edge, the exact area that the
//! outline takes of each pixel. So holes, slivers and translucency need no special care.
//!
//! That costs pixels times edges. A polygon that is small in the picture is one instance of a chain
//! of points shared by all its copies; one that would cost too much is cut into [`cells`](super::cells).

use super::list::{DrawList, PolygonInstance, SHORT_CHAIN};
use super::{Canvas, F32_REACH, narrow};
use crate::geom::{Colour, Polygon, Rect};
use glam::{DAffine2, DMat2, DMat3, DVec2};
use std::collections::HashMap;

/// The most pixels times edges past a short chain's that one instance is worth. Past it, two halves are cheaper.
const INSTANCE_BUDGET: f64 = 16384.0;

/// Whether to draw an outline of so many `edges` over so many `pixels` as one instance.
#[inline]
pub(super) fn is_cheap(edges: usize, pixels: f64) -> bool {
    edges.saturating_sub(SHORT_CHAIN) as f64 * pixels <= INSTANCE_BUDGET
}

/// Where the draw list holds each polygon that this frame has used.
#[derive(Clone, Debug, Default)]
pub(super) struct Chains {
    by_id: HashMap<u64, [u32; 2]>,
    /// Copies of a polygon tend to come in runs, which skip the hashing.
    latest: Option<(u64, [u32; 2])>,
}

impl Chains {
    pub fn clear(&mut self) {
        self.by_id.clear();
        self.latest = None;
    }

    #[inline]
    fn find_or_add(&mut self, polygon: &Polygon, list: &mut DrawList) -> [u32; 2] {
        if let Some((_, chain)) = self.latest.filter(|(id, _)| *id == polygon.id()) {
            return chain;
        }
        let add = || add_chain(polygon.rings().iter().map(Vec::as_slice), polygon.bounds(), list);
        let chain = *self.by_id.entry(polygon.id()).or_insert_with(add);
        self.latest = Some((polygon.id(), chain));
        chain
    }
}

/// Adds rings to the list as one chain, with `bounds` mapped to -1..1. From each later ring the
/// chain goes back to its start the way that it came, so the links between rings cancel.
pub(super) fn add_chain<'a>(rings: impl Iterator<Item = &'a [DVec2]>, bounds: Rect, list: &mut DrawList) -> [u32; 2] {
    let (first, centre, half_size) = (list.points.len(), bounds.centre(), bounds.size() / 2.0);
    for ring in rings {
        let start = list.points.get(first).copied();
        list.points.extend(start);
        let closing = start.map(|_| &ring[0]);
        list.points.extend(ring.iter().chain(closing).map(|&point| narrow((point - centre) / half_size)));
    }
    [first as u32, (list.points.len() - first) as u32]
}

/// Adds an instance of `chain`, given the map from its -1..1 square to pixels.
#[inline]
pub(super) fn add_instance(chain: [u32; 2], axes: DMat2, centre: DVec2, colour: Colour, list: &mut DrawList) {
    let axes = axes.as_mat2().to_cols_array();
    list.push_polygon(PolygonInstance { axes, centre: narrow(centre), chain, colour });
}

impl Canvas {
    /// A filled polygon, transformed by an affine matrix whose bottom row is taken to be 0, 0, 1.
    #[inline]
    pub fn polygon(&mut self, polygon: &Polygon, world_from_polygon: DMat3, colour: Colour) {
        self.polygon_in_pixels(polygon, self.pixel_from(world_from_polygon), colour);
    }

    #[inline]
    pub(super) fn pixel_from(&self, world_from_shape: DMat3) -> DAffine2 {
        let [x, y] = [world_from_shape.x_axis, world_from_shape.y_axis].map(|axis| axis.truncate());
        let origin = self.camera.to_pixels(world_from_shape.z_axis.truncate());
        DAffine2::from_cols(self.camera.offset_to_pixels(x), self.camera.offset_to_pixels(y), origin)
    }

    pub(super) fn polygon_in_pixels(&mut self, polygon: &Polygon, pixel_from_polygon: DAffine2, colour: Colour) {
        let centre = pixel_from_polygon.transform_point2(polygon.bounds().centre());
        let axes = pixel_from_polygon.matrix2 * DMat2::from_diagonal(polygon.bounds().size() / 2.0);
        let (reach, pixels) = (axes.x_axis.abs() + axes.y_axis.abs(), 4.0 * axes.determinant().abs());
        if !(pixels > 0.0 && self.shows(centre, reach)) {
            return;
        }
        let edges = polygon.rings().iter().map(Vec::len).sum();
        // However little area it has, it is shaded in a pixel, and in one for each of its length.
        if reach.max_element() <= F32_REACH && is_cheap(edges, pixels.max(reach.max_element()).max(1.0)) {
            let chain = self.chains.find_or_add(polygon, &mut self.list);
            return add_instance(chain, axes, centre, colour, &mut self.list);
        }
        for ring in polygon.rings() {
            ring.iter().for_each(|&point| self.cells.add_point(pixel_from_polygon.transform_point2(point)));
            self.cells.end_ring();
        }
        self.cells.fill(self.clip, colour, &mut self.list);
    }
}
