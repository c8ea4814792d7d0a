//! Cuts a large polygon into cells that each hold few of its edges.
//!
//! Cuts run between pixels, so each pixel belongs to one cell and no seam shows.

use super::list::{DrawList, Kind, RectInstance};
use super::narrow;
use super::polygon::{add_chain, add_instance, is_cheap};
use crate::geom::{Colour, Rect, signed_area};
use glam::{DMat2, DVec2, dvec2};
use std::ops::Range;

/// A stack of polygons in pixels: the one to draw at the bottom, and its pieces above it.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    points: Vec<DVec2>,
    /// Each ring's place in `points`. A polygon is a range of rings.
    rings: Vec<Range<usize>>,
}

/// The points whose coordinate on `axis` lies on the `sign` side of `at`.
#[derive(Clone, Copy)]
struct HalfPlane {
    axis: usize,
    at: f64,
    sign: f64,
}

impl Cells {
    /// Adds a corner to the open ring. Of three in a row or a column it drops the middle one, or
    /// else every visit that the outline paid beyond a cut would leave edges behind on it.
    pub fn add_point(&mut self, point: DVec2) {
        while let [.., before, last] = self.points[self.open_ring()..] {
            if !(before.cmpeq(last) & last.cmpeq(point)).any() {
                break;
            }
            self.points.pop();
        }
        if self.points[self.open_ring()..].last() != Some(&point) {
            self.points.push(point);
        }
    }

    /// Closes the open ring, or drops it if it encloses nothing.
    pub fn end_ring(&mut self) {
        let ring = self.open_ring()..self.points.len();
        if ring.len() < 3 { self.points.truncate(ring.start) } else { self.rings.push(ring) }
    }

    /// Draws the rings given so far, as far as they lie in `clip`, and forgets them.
    pub fn fill(&mut self, clip: Rect, colour: Colour, list: &mut DrawList) {
        if self.points.iter().all(|point| point.is_finite()) {
            let mut polygon = 0..self.rings.len();
            for axis in 0..2 {
                polygon = self.cut(polygon, HalfPlane { axis, at: clip.min()[axis], sign: 1.0 });
                polygon = self.cut(polygon, HalfPlane { axis, at: clip.max()[axis], sign: -1.0 });
            }
            self.halve(polygon, colour, list);
        }
        self.points.clear();
        self.rings.clear();
    }

    fn open_ring(&self) -> usize {
        self.rings.last().map_or(0, |ring| ring.end)
    }

    /// Draws a polygon, or its halves. Each level halves the pixels, so the depth is at most 64.
    fn halve(&mut self, polygon: Range<usize>, colour: Colour, list: &mut DrawList) {
        let rings = self.rings[polygon.clone()].iter().map(|ring| &self.points[ring.clone()]);
        let corners = rings.clone().flatten();
        let (min, max) = corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        if !min.cmplt(max).all() {
            return;
        }
        let (bounds, pixels) = (Rect::spanning(min, max), max.ceil() - min.floor());
        if is_cheap(rings.clone().map(<[_]>::len).sum(), pixels.element_product()) {
            let chain = add_chain(rings, bounds, list);
            return add_instance(chain, DMat2::from_diagonal(bounds.size() / 2.0), bounds.centre(), colour, list);
        }
        if pixels == DVec2::ONE {
            // All that the shader would take from these edges is their area, and Mesa cuts a very long loop short.
            let (corner, area) = (min.floor(), rings.map(signed_area).sum::<f64>().abs().min(1.0));
            let sides = bytemuck::cast([corner, corner + dvec2(area, 1.0)].map(narrow));
            return list.push(Kind::Rect, RectInstance { sides, colour });
        }
        let axis = pixels.max_position();
        let at = (min[axis].floor() + pixels[axis] / 2.0).floor();
        for sign in [-1.0, 1.0] {
            let (points, rings) = (self.points.len(), self.rings.len());
            let half = self.cut(polygon.clone(), HalfPlane { axis, at, sign });
            self.halve(half, colour, list);
            self.points.truncate(points);
            self.rings.truncate(rings);
        }
    }

    /// Pushes the part of a polygon that lies in a half-plane (Sutherland and Hodgman's clipping).
    fn cut(&mut self, polygon: Range<usize>, HalfPlane { axis, at, sign }: HalfPlane) -> Range<usize> {
        let first = self.rings.len();
        let inside = |point: DVec2| (point[axis] - at) * sign >= 0.0;
        for ring in polygon {
            let ring = self.rings[ring].clone();
            let mut from = self.points[ring.end - 1];
            for index in ring {
                let to = self.points[index];
                if inside(from) != inside(to) {
                    // Measured from the nearer end, so that a far one costs no precision.
                    let nearer = (from[axis] - at).abs() < (to[axis] - at).abs();
                    let (near, far) = if nearer { (from, to) } else { (to, from) };
                    let mut crossing = near + (far - near) * ((at - near[axis]) / (far[axis] - near[axis]));
                    crossing[axis] = at;
                    self.add_point(crossing);
                }
                if inside(to) {
                    self.add_point(to);
                }
                from = to;
            }
            self.end_ring();
        }
        first..self.rings.len()
    }
}
