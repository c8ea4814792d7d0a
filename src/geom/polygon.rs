use super::Rect;
use super::boundary::Boundary;
use glam::DVec2;
use std::sync::{Arc, OnceLock};

/// A filled outline, concave or not, with any number of holes. It has finite corners and some extent each way.
///
/// A point is inside if the rings, all counted, wind round it at all (the non-zero rule). That also
/// settles an outline that crosses itself. Clones share their points.
#[derive(Clone, Debug)]
pub struct Polygon(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    rings: Vec<Vec<DVec2>>,
    bounds: Rect,
    boundary: OnceLock<Boundary>,
}

/// Why some points make no [`Polygon`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolygonError {
    /// A coordinate is NaN or infinite.
    #[error("a coordinate is not a finite number")]
    NotFinite,
    /// There is nothing to fill.
    #[error("an outline needs three points that are not in one line")]
    Flat,
}

impl Polygon {
    /// The inside of `outline`, which may be wound either way, and closed or not.
    pub fn new(outline: impl IntoIterator<Item = DVec2>) -> Result<Self, PolygonError> {
        Self::with_holes(outline.into_iter().collect(), Vec::new())
    }

    /// The inside of `outline` less `holes`, each wound either way.
    pub fn with_holes(mut outline: Vec<DVec2>, mut holes: Vec<Vec<DVec2>>) -> Result<Self, PolygonError> {
        if signed_area(&outline) < 0.0 {
            outline.reverse();
        }
        holes.iter_mut().filter(|hole| signed_area(hole) > 0.0).for_each(|hole| hole.reverse());
        holes.insert(0, outline);
        Self::from_rings(holes)
    }

    /// The rings as they are wound, as in a font: there may be several outlines, and holes run against them.
    pub fn from_rings(mut rings: Vec<Vec<DVec2>>) -> Result<Self, PolygonError> {
        if !rings.iter().flatten().all(|point| point.is_finite()) {
            return Err(PolygonError::NotFinite);
        }
        for ring in &mut rings {
            ring.dedup();
            if ring.first() == ring.last() {
                ring.pop();
            }
        }
        rings.retain(|ring| ring.len() >= 3 && ring.iter().any(|&p| (ring[1] - ring[0]).perp_dot(p - ring[0]) != 0.0));
        let bounds = Rect::enclosing(rings.iter().flatten().map(|&point| Rect::spanning(point, point)));
        Ok(Self(Arc::new(Shared { bounds: bounds.ok_or(PolygonError::Flat)?, rings, boundary: OnceLock::new() })))
    }

    /// Like [`Self::from_rings`], for rings that are known to wind one way round all that they enclose. This skips the
    /// search for crossings.
    pub(crate) fn from_oriented_rings(rings: Vec<Vec<DVec2>>) -> Result<Self, PolygonError> {
        let polygon = Self::from_rings(rings)?;
        polygon.0.boundary.get_or_init(|| Boundary::of_oriented(polygon.rings()));
        Ok(polygon)
    }

    /// The square of side 1 centred on the origin.
    pub fn square() -> Self {
        Self::new(Rect::around(DVec2::ZERO, DVec2::splat(0.5)).corners()).expect("a square has area")
    }

    /// The regular polygon that fits the circle of diameter 1 about the origin, with a corner towards +y.
    pub fn regular(sides: usize) -> Result<Self, PolygonError> {
        let turn = std::f64::consts::TAU / sides as f64;
        Self::new((0..sides).map(|corner| DVec2::from_angle(corner as f64 * turn).perp() * 0.5))
    }

    /// The rings, none closed by a repeat of its first point.
    pub fn rings(&self) -> &[Vec<DVec2>] {
        &self.0.rings
    }

    /// The smallest rectangle that holds it.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// The area, if no rings cross.
    pub fn area(&self) -> f64 {
        self.rings().iter().map(|ring| signed_area(ring)).sum::<f64>().abs()
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: DVec2) -> bool {
        let crossings = self.rings().iter().flat_map(|ring| edges(ring)).map(|(a, b)| {
            let side = (b - a).perp_dot(point - a);
            match (a.y <= point.y, b.y <= point.y) {
                (true, false) if side > 0.0 => 1,
                (false, true) if side < 0.0 => -1,
                _ => 0,
            }
        });
        crossings.sum::<i64>() != 0
    }

    /// The edges between its inside and its outside, worked out when first drawn.
    #[inline]
    pub(crate) fn boundary(&self) -> &Boundary {
        self.0.boundary.get_or_init(|| Boundary::of(self.rings()))
    }
}

/// A ring's edges, the closing one last.
pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Positive if the ring turns from +x towards +y. Measured from its first point, to stay exact far from the origin.
pub(crate) fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    fn square(min: f64, max: f64) -> Vec<DVec2> {
        Rect::spanning(DVec2::splat(min), DVec2::splat(max)).corners().into()
    }

    #[test]
    fn a_hole_is_cut_out_however_the_rings_are_wound() {
        for (flip_outline, flip_hole) in [(false, false), (false, true), (true, false), (true, true)] {
            let wind = |ring: Vec<DVec2>, flip| if flip { ring.into_iter().rev().collect() } else { ring };
            let (outline, hole) = (wind(square(0.0, 4.0), flip_outline), wind(square(1.0, 2.0), flip_hole));
            let frame = Polygon::with_holes(outline, vec![hole]).unwrap();
            assert_eq!(frame.area(), 15.0);
            assert!(frame.contains(dvec2(3.0, 1.5)) && !frame.contains(dvec2(1.5, 1.5)));
            assert!(!frame.contains(dvec2(5.0, 1.5)));
        }
    }

    #[test]
    fn points_that_enclose_nothing_are_refused() {
        assert_eq!(Polygon::new([]).unwrap_err(), PolygonError::Flat);
        assert_eq!(Polygon::new([0.0, 1.0, 2.0, 2.0].map(DVec2::splat)).unwrap_err(), PolygonError::Flat);
        assert_eq!(Polygon::new([DVec2::X, DVec2::Y, DVec2::NAN]).unwrap_err(), PolygonError::NotFinite);
    }

    #[test]
    fn a_hexagon_has_the_textbook_area() {
        assert!((Polygon::regular(6).unwrap().area() - 1.5 * 3f64.sqrt() * 0.25).abs() < 1e-15);
    }
}
