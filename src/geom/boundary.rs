//! A polygon's boundary, prepared for filling: crossings resolved, levels of detail, and boxes to skip edges by.
//!
//! The renderer adds up signed areas, which gives the true coverage only if the winding number is 0 or 1 everywhere.
//! So rings that cross, retrace or overlap are first replaced by the boundary of what they fill.

use super::{Rect, crossings, signed_area};
use glam::{DAffine2, DMat2, DVec2};
use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many edges, or boxes, each box holds.
const FANOUT: usize = 16;

/// The most that a level of detail strays from the boundary: in pixels, and as a fraction of the polygon's size.
const PIXEL_TOLERANCE: f64 = 1.0 / 32.0;
const RELATIVE_TOLERANCE: f64 = 1.0 / 1024.0;

/// Each level of detail halves the tolerance. Past the last, every corner is drawn.
const LEVELS: usize = 16;

#[derive(Debug)]
pub struct Boundary {
    full: Contours,
    /// Empty if there are too few edges to be worth simplifying.
    levels: Box<[OnceLock<Contours>]>,
    size: f64,
    /// True if the rings cross too often to resolve, so that the winding number may be anything.
    pub is_tangled: bool,
    /// The map from the square -1..1, if the polygon is a parallelogram.
    pub parallelogram: Option<DAffine2>,
}

/// A boundary at one level of detail.
#[derive(Debug)]
pub struct Contours {
    /// Unique in the process.
    pub id: u64,
    pub edge_count: usize,
    rings: Vec<Contour>,
}

#[derive(Debug)]
struct Contour {
    /// The first is repeated at the end.
    points: Vec<DVec2>,
    /// Level 0 has a box for each `FANOUT` edges, and the last level has one box.
    boxes: Vec<Vec<Rect>>,
}

impl Boundary {
    /// The boundary of what `rings` fill by the non-zero rule.
    pub fn of(rings: &[Vec<DVec2>]) -> Self {
        let crossings = crossings::count(rings);
        if crossings.is_none() || crossings == Some(0) && rings.len() == 1 {
            return Self { is_tangled: crossings.is_none(), ..Self::of_oriented(rings) };
        }
        let (resolved, area) =
            (resolve(rings), |rings: &[Vec<DVec2>]| rings.iter().map(|it| signed_area(it)).sum::<f64>());
        // With no crossings, equal areas mean that holes run against their outlines. The rings then keep their bits.
        let is_oriented = crossings == Some(0) && (area(rings).abs() / area(&resolved).abs() - 1.0).abs() < 1e-9;
        Self::of_oriented(if is_oriented { rings } else { &resolved })
    }

    /// For rings that wind one way round all that they enclose.
    pub fn of_oriented(rings: &[Vec<DVec2>]) -> Self {
        let full = Contours::new(rings.iter().map(|ring| ring.iter().chain(ring.first()).copied().collect()));
        let levels = (0..if full.edge_count > FANOUT { LEVELS } else { 0 }).map(|_| OnceLock::new()).collect();
        let size = Rect::enclosing(full.rings.iter().map(Contour::bounds)).map_or(0.0, |all| all.size().max_element());
        let parallelogram = match rings {
            [ring] if ring.len() == 4 && ring[1] - ring[0] == ring[2] - ring[3] => {
                let [x, y] = [ring[1], ring[3]].map(|corner| (corner - ring[0]) / 2.0);
                Some(DAffine2::from_cols(x, y, ring[0] + x + y))
            }
            _ => None,
        };
        Self { full, levels, size, is_tangled: false, parallelogram }
    }

    /// The coarsest level of detail that looks exact under `pixel_from_polygon`.
    #[inline]
    pub fn contours(&self, pixel_from_polygon: DMat2) -> &Contours {
        if self.levels.is_empty() {
            return &self.full;
        }
        let stretch = (pixel_from_polygon.x_axis.length_squared() + pixel_from_polygon.y_axis.length_squared()).sqrt();
        let coarsest = self.size * RELATIVE_TOLERANCE;
        let level = ((coarsest * stretch / PIXEL_TOLERANCE) as u64).checked_ilog2().map_or(0, |bits| bits + 1);
        let simplify = || {
            let tolerance = coarsest / f64::from(1u32 << level);
            Contours::new(self.full.rings.iter().map(|ring| simplified(&ring.points, tolerance)))
        };
        self.levels.get(level as usize).map_or(&self.full, |contours| contours.get_or_init(simplify))
    }
}

/// The boundary of the area where the winding number is not zero.
fn resolve(rings: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    let corners = rings.iter().flatten().map(|&point| Rect::spanning(point, point));
    let Some(bounds) = Rect::enclosing(corners) else { return Vec::new() };
    let (centre, half_size) = (bounds.centre(), bounds.half_size());
    let to_unit =
        |ring: &Vec<DVec2>| Vec::from_iter(ring.iter().map(|&point| ((point - centre) / half_size).to_array()));
    let shapes = Vec::from_iter(rings.iter().map(to_unit)).simplify_shape_as::<i64>(FillRule::NonZero);
    let from_unit =
        |ring: Vec<[f64; 2]>| ring.into_iter().map(|point| DVec2::from(point) * half_size + centre).collect();
    shapes.into_iter().flatten().map(from_unit).collect()
}

/// Replaces stretches of a polyline by their chords, wherever those are within `tolerance`. Unlike Douglas and
/// Peucker's method it splits at the middle index, so no input takes more than n log n steps.
fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    fn keep(points: &[DVec2], tolerance: f64, kept: &mut Vec<DVec2>) {
        let (from, to) = (points[0], points[points.len() - 1]);
        let step = (to - from) / (to - from).length_squared();
        let is_near = |&point: &DVec2| {
            (point - from).distance_squared((to - from) * (point - from).dot(step).clamp(0.0, 1.0))
                <= tolerance * tolerance
        };
        if points[1..points.len() - 1].iter().all(is_near) {
            return kept.push(to);
        }
        keep(&points[..=points.len() / 2], tolerance, kept);
        keep(&points[points.len() / 2..], tolerance, kept);
    }
    let mut kept = vec![points[0]];
    keep(points, tolerance, &mut kept);
    kept
}

impl Contours {
    fn new(rings: impl Iterator<Item = Vec<DVec2>>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let rings = Vec::from_iter(rings.map(Contour::new));
        let edge_count = rings.iter().map(|ring| ring.points.len() - 1).sum();
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), edge_count, rings }
    }

    /// Every edge.
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings.iter().flat_map(|ring| ring.points.array_windows().copied())
    }

    /// Calls `visit` with polylines in pixels that give every point of `area` its true winding number. A stretch that
    /// lies outside the area is left out or replaced by its chord, so it costs next to nothing.
    pub fn visit_near(&self, pixel_from_polygon: &DAffine2, area: Rect, visit: &mut dyn FnMut(&[DVec2])) {
        for ring in &self.rings {
            ring.visit_near(ring.boxes.len() - 1, 0, pixel_from_polygon, area, visit);
        }
    }
}

impl Contour {
    fn new(points: Vec<DVec2>) -> Self {
        let enclose = |points: &[DVec2]| Rect::enclosing(points.iter().map(|&point| Rect::spanning(point, point)));
        let starts = (0..points.len() - 1).step_by(FANOUT);
        let mut boxes =
            vec![Vec::from_iter(starts.filter_map(|at| enclose(&points[at..points.len().min(at + FANOUT + 1)])))];
        while let Some(level) = boxes.last().filter(|level| level.len() > 1) {
            boxes.push(level.chunks(FANOUT).filter_map(|group| Rect::enclosing(group.iter().copied())).collect());
        }
        Self { points, boxes }
    }

    fn bounds(&self) -> Rect {
        self.boxes[self.boxes.len() - 1][0]
    }

    fn visit_near(&self, level: usize, index: usize, map: &DAffine2, area: Rect, visit: &mut dyn FnMut(&[DVec2])) {
        let (centre, half_size) = (self.boxes[level][index].centre(), self.boxes[level][index].half_size());
        let (centre, reach) =
            (map.transform_point2(centre), map.x_axis.abs() * half_size.x + map.y_axis.abs() * half_size.y);
        let (min, max) = (centre - reach, centre + reach);
        if max.y < area.min().y || min.y > area.max().y || min.x > area.max().x {
            return;
        }
        let edges = FANOUT.pow(level as u32 + 1);
        let points = &self.points[index * edges..self.points.len().min((index + 1) * edges + 1)];
        let mut pixels = [DVec2::ZERO; FANOUT + 1];
        if max.x < area.min().x {
            visit(&[points[0], points[points.len() - 1]].map(|point| map.transform_point2(point)));
        } else if level == 0 {
            pixels.iter_mut().zip(points).for_each(|(pixel, &point)| *pixel = map.transform_point2(point));
            visit(&pixels[..points.len()]);
        } else {
            let children = index * FANOUT..self.boxes[level - 1].len().min((index + 1) * FANOUT);
            children.for_each(|child| self.visit_near(level - 1, child, map, area, visit));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::geom::Polygon;
    use glam::{DMat2, DVec2};

    #[test]
    fn a_level_of_detail_has_about_the_edges_that_its_tolerance_needs() {
        let circle = Polygon::regular(100_000).unwrap();
        for diameter in [100.0, 1000.0, 100_000.0] {
            let contours = circle.boundary().contours(DMat2::from_diagonal(DVec2::splat(diameter)));
            let sag = |[from, to]: [DVec2; 2]| (0.5 - from.midpoint(to).length()) * diameter;
            assert!(contours.edges().map(sag).all(|sag| sag <= super::PIXEL_TOLERANCE));
            let needed = std::f64::consts::PI * (diameter / (4.0 * super::PIXEL_TOLERANCE)).sqrt();
            assert!((contours.edge_count as f64) < 4.0 * needed, "{} at {diameter}", contours.edge_count);
        }
    }
}
