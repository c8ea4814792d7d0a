use super::key::{Ease, Key, Span};
use crate::geom::{Colour, direction};
use glam::{DAffine2, DMat2, DVec2};
use std::mem::discriminant;

/// What a node does to all below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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
    /// A translation, a rotation and a scale that change nothing.
    pub const NEUTRAL: [Self; 3] = [Self::Translate(DVec2::ZERO), Self::Rotate(0.0), Self::Scale(DVec2::ONE)];

    /// Which of [`Self::NEUTRAL`] is of its kind.
    pub fn kind(self) -> Option<usize> {
        Self::NEUTRAL.iter().position(|neutral| discriminant(neutral) == discriminant(&self))
    }

    /// Its kind's key in a scene file.
    pub fn name(self) -> &'static str {
        self.kind().map_or("node", |kind| ["translate", "rotate", "scale"][kind])
    }

    /// Its offset, its factors, or in x its degrees.
    pub fn value(self) -> DVec2 {
        match self {
            Self::None => DVec2::ZERO,
            Self::Rotate(degrees) => DVec2::new(degrees, 0.0),
            Self::Translate(value) | Self::Scale(value) => value,
        }
    }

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

/// One node of a [`Scene`](super::Scene). Nodes and shapes refer to each other by index.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    pub fn transform_at(&self, time: f64) -> Transform {
        let (span, ease) = self.span_at(time);
        self.transform.with_value(span.value(ease, time))
    }

    /// The index of the key that stands at exactly `time`.
    pub fn key_at(&self, time: f64) -> Option<usize> {
        self.keys.iter().rposition(|key| key.time == time)
    }

    /// Sets the key at `time` to `value`. A new key takes the ease of the stretch that it falls in.
    pub fn set_key(&mut self, time: f64, value: DVec2) {
        let key = Key { time, value, ease: self.span_at(time).1 };
        match self.key_at(time) {
            Some(index) => self.keys[index] = key,
            None => self.keys.insert(self.keys.partition_point(|key| key.time < time), key),
        }
    }

    /// Makes its transform have `value` at `time`: by a key if it has keys, and else for all time.
    pub fn set_value(&mut self, time: f64, value: DVec2) {
        if self.keys.is_empty() {
            self.transform = self.transform.with_value(value);
        } else if value != self.transform_at(time).value() {
            self.set_key(time, value);
        }
    }

    /// The times at which its value changes all at once.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let pairs = self.keys.array_windows();
        pairs.filter(|[from, to]| from.ease == Ease::Step || from.time == to.time).map(|[_, to]| to.time)
    }

    pub(super) fn span_at(&self, time: f64) -> (Span, Ease) {
        Span::around(&self.keys, self.transform.value(), time)
    }

    /// Puts its keys in order of time, and drops the part of a value that its transform has no use for.
    pub(super) fn tidy_keys(&mut self) {
        self.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.keys.iter_mut().for_each(|key| key.value = self.transform.with_value(key.value).value());
    }
}
