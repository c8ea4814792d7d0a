//! A scene's node and its transform.

use super::key::{Ease, Key, Span};
use crate::geom::{Colour, direction};
use glam::{DAffine2, DMat2, DVec2};
use std::mem::discriminant;

/// The transform that a node applies to its shape and its descendants.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Transform {
    /// Nothing: the node only groups others, or holds a shape.
    #[default]
    None,
    /// Moves by an offset.
    Translate(DVec2),
    /// Rotates anticlockwise by an angle in degrees, with y up.
    Rotate(f64),
    /// Scales each axis. A factor may be zero or negative.
    Scale(DVec2),
}

impl Transform {
    /// The identity translation, rotation and scale.
    pub const NEUTRAL: [Self; 3] = [Self::Translate(DVec2::ZERO), Self::Rotate(0.0), Self::Scale(DVec2::ONE)];

    /// The index in [`Self::NEUTRAL`] of this kind of transform.
    pub fn kind(self) -> Option<usize> {
        Self::NEUTRAL.iter().position(|identity| discriminant(identity) == discriminant(&self))
    }

    /// The JSON key of this kind of transform in a scene file.
    pub fn name(self) -> &'static str {
        self.kind().map_or("node", |kind| ["translate", "rotate", "scale"][kind])
    }

    /// The offset, the scale factors, or the angle in degrees in x.
    pub fn value(self) -> DVec2 {
        match self {
            Self::None => DVec2::ZERO,
            Self::Rotate(degrees) => DVec2::new(degrees, 0.0),
            Self::Translate(value) | Self::Scale(value) => value,
        }
    }

    /// The transform as a matrix.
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

/// One node of a [`Scene`](super::Scene). Nodes and shapes refer to each other by index.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Node {
    /// The node's name, unique in its scene.
    pub name: String,
    /// The parent's index, or `None` for a root.
    pub parent: Option<usize>,
    /// The kind of transform, and its value if the node has no keys.
    pub transform: Transform,
    /// The transform's value over time.
    pub keys: Vec<Key>,
    /// The index of the shape to draw.
    pub shape: Option<usize>,
    /// The shape's fill colour.
    pub colour: Colour,
}

impl Node {
    /// The colour of a node that names none.
    pub const DEFAULT_COLOUR: Colour = Colour::hex(0xd3d3d3);

    /// A root node with no transform and no shape.
    pub fn new(name: impl Into<String>) -> Self {
        let (transform, colour) = (Transform::None, Self::DEFAULT_COLOUR);
        Self { name: name.into(), parent: None, transform, keys: Vec::new(), shape: None, colour }
    }

    /// The node's transform at a time within the animation.
    pub fn transform_at(&self, time: f64) -> Transform {
        let (span, ease) = self.span_at(time);
        self.transform.with_value(span.value(ease, time))
    }

    /// The index of the key at exactly `time`.
    pub fn key_at(&self, time: f64) -> Option<usize> {
        self.keys.iter().rposition(|key| key.time == time)
    }

    /// Sets the key at `time` to `value`. A new key takes the ease of the span that it falls in.
    pub fn set_key(&mut self, time: f64, value: DVec2) {
        let key = Key { time, value, ease: self.span_at(time).1 };
        match self.key_at(time) {
            Some(index) => self.keys[index] = key,
            None => self.keys.insert(self.keys.partition_point(|key| key.time < time), key),
        }
    }

    /// Gives the transform `value` at `time`: with a key if the node has keys, and otherwise for the whole animation.
    pub fn set_value(&mut self, time: f64, value: DVec2) {
        if self.keys.is_empty() {
            self.transform = self.transform.with_value(value);
        } else if value != self.transform_at(time).value() {
            self.set_key(time, value);
        }
    }

    /// The times at which the node's value is discontinuous.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let pairs = self.keys.array_windows();
        pairs.filter(|[from, to]| from.ease == Ease::Step || from.time == to.time).map(|[_, to]| to.time)
    }

    pub(super) fn span_at(&self, time: f64) -> (Span, Ease) {
        Span::around(&self.keys, self.transform.value(), time)
    }

    /// Sorts the keys by time, and zeroes the components that the transform does not use.
    pub(super) fn normalise_keys(&mut self) {
        self.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.keys.iter_mut().for_each(|key| key.value = self.transform.with_value(key.value).value());
    }
}
