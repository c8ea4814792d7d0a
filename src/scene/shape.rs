//! The shapes that nodes draw: squares, circles, regular polygons and outlines with holes.

use crate::geom::{Polygon, PolygonError, Rect};
use glam::{DAffine2, DMat2, DVec2};
use std::sync::LazyLock;

/// The maximum number of sides of a regular polygon in a file.
pub const MAX_SIDES: usize = 100_000;

/// The polygon that approximates the circle where corners are needed.
static CIRCLE_POLYGON: LazyLock<Polygon> = LazyLock::new(|| Polygon::regular(24).expect("it has area"));

/// A shape's geometry, as written in a scene file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// The square of side 1 about the origin.
    Square,
    /// The disc of diameter 1 about the origin.
    Circle,
    /// A regular polygon with this many sides, inscribed in the disc of diameter 1, with a corner towards +y.
    Regular(usize),
    /// An outline and then its holes, filled as a [`Polygon`] is.
    Outline(Vec<Vec<DVec2>>),
}

/// Something to draw, in a node's own coordinates. Any number of nodes may share it.
#[derive(Clone, Debug)]
pub struct Shape {
    name: String,
    form: ShapeKind,
    polygon: Option<Polygon>,
}

impl Shape {
    /// A shape called `name`. The square and the circle keep their own names.
    pub fn new(name: impl Into<String>, form: ShapeKind) -> Result<Self, PolygonError> {
        let polygon = match &form {
            ShapeKind::Square => return Ok(Self::square()),
            ShapeKind::Circle => return Ok(Self::circle()),
            ShapeKind::Regular(sides) => Polygon::regular(*sides)?,
            ShapeKind::Outline(rings) => {
                let (outline, holes) = rings.split_first().ok_or(PolygonError::Flat)?;
                // Reject an outline with no area, or its holes would be filled instead.
                Polygon::new(outline.iter().copied())?;
                Polygon::with_holes(outline.clone(), holes.to_vec())?
            }
        };
        Ok(Self { name: name.into(), form, polygon: Some(polygon) })
    }

    /// The built-in `square`.
    pub fn square() -> Self {
        Self { name: "square".into(), form: ShapeKind::Square, polygon: Some(Polygon::square()) }
    }

    /// The built-in `circle`.
    pub fn circle() -> Self {
        Self { name: "circle".into(), form: ShapeKind::Circle, polygon: None }
    }

    /// The shape's name, unique in its scene.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The geometry that the shape was made from.
    pub fn form(&self) -> &ShapeKind {
        &self.form
    }

    /// The polygon to fill, or `None` for the circle.
    #[inline]
    pub fn polygon(&self) -> Option<&Polygon> {
        self.polygon.as_ref()
    }

    /// The corners of the outline and then of each hole, for editing. The circle gives an inscribed polygon.
    pub fn rings(&self) -> &[Vec<DVec2>] {
        match (&self.form, &self.polygon) {
            (ShapeKind::Outline(rings), _) => rings,
            (_, polygon) => polygon.as_ref().unwrap_or(&CIRCLE_POLYGON).rings(),
        }
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: DVec2) -> bool {
        self.polygon.as_ref().map_or(point.length_squared() <= 0.25, |polygon| polygon.contains(point))
    }

    /// A bounding box of the shape, transformed by `matrix`.
    #[inline]
    pub fn bounds_under(&self, matrix: &DAffine2) -> Rect {
        let DMat2 { x_axis: x, y_axis: y } = matrix.matrix2;
        match &self.polygon {
            None => Rect::around(matrix.translation, (x * x + y * y).map(f64::sqrt) / 2.0),
            Some(polygon) => {
                let (centre, half) = (polygon.bounds().centre(), polygon.bounds().size() / 2.0);
                Rect::around(matrix.transform_point2(centre), x.abs() * half.x + y.abs() * half.y)
            }
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.form == other.form
    }
}
