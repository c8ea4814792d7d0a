use super::Key;
use crate::geom::{Colour, Polygon, Rect, direction};
use glam::{DAffine2, DMat2, DVec2};

/// What a node does to all below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transform {
    /// Nothing: the node only groups others, or holds a shape.
    #[default]
    None,
    /// Moves by an offset.
    Translate(DVec2),
    /// Turns anticlockwise by degrees, with y up.
    Rotate(f64),
    /// Stretches each axis. A factor may be zero or negative.
    Scale(DVec2),
}

impl Transform {
    /// Its matrix.
    #[inline]
    pub fn matrix(self) -> DAffine2 {
        match self {
            Self::None => DAffine2::IDENTITY,
            Self::Translate(offset) => DAffine2::from_translation(offset),
            Self::Rotate(degrees) => {
                let x = direction(degrees);
                DAffine2::from_mat2(DMat2::from_cols(x, x.perp()))
            }
            Self::Scale(factors) => DAffine2::from_scale(factors),
        }
    }

    /// The same kind of transform with another value. A rotation takes its degrees from x.
    #[inline]
    pub fn with_value(self, value: DVec2) -> Self {
        match self {
            Self::None => Self::None,
            Self::Translate(_) => Self::Translate(value),
            Self::Rotate(_) => Self::Rotate(value.x),
            Self::Scale(_) => Self::Scale(value),
        }
    }
}

/// Something to draw, in a node's own coordinates.
#[derive(Clone, Debug)]
pub enum Shape {
    /// The disc of diameter 1 about the origin.
    Circle,
    /// Any outline.
    Polygon(Polygon),
}

impl Shape {
    /// A rectangle that holds the shape under `matrix`.
    pub fn bounds_under(&self, matrix: &DAffine2) -> Rect {
        let DMat2 { x_axis: x, y_axis: y } = matrix.matrix2;
        match self {
            Self::Circle => Rect::around(matrix.translation, (x * x + y * y).map(f64::sqrt) / 2.0),
            Self::Polygon(polygon) => {
                let (centre, half) = (polygon.bounds().centre(), polygon.bounds().size() / 2.0);
                Rect::around(matrix.transform_point2(centre), x.abs() * half.x + y.abs() * half.y)
            }
        }
    }
}

/// One node of a [`Scene`](super::Scene). Nodes and shapes refer to each other by index.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its name, which no other node has.
    pub name: String,
    /// The node whose matrix it inherits.
    pub parent: Option<usize>,
    /// What it does, and its value while it has no keys.
    pub transform: Transform,
    /// The transform's value over time.
    pub keys: Vec<Key>,
    /// The shape that it draws.
    pub shape: Option<usize>,
    /// That shape's colour.
    pub colour: Colour,
}

impl Node {
    /// The colour of a node that names none.
    pub const DEFAULT_COLOUR: Colour = Colour::hex(0xd3d3d3);

    /// A root that does and draws nothing.
    pub fn new(name: impl Into<String>) -> Self {
        let (transform, colour) = (Transform::None, Self::DEFAULT_COLOUR);
        Self { name: name.into(), parent: None, transform, keys: Vec::new(), shape: None, colour }
    }

    /// Its transform at a time within the animation.
    #[inline]
    pub fn transform_at(&self, time: f64) -> Transform {
        Key::value_at(&self.keys, time).map_or(self.transform, |value| self.transform.with_value(value))
    }
}
