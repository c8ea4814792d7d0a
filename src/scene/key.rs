//! Keyframes, easing curves, and interpolation between keys.

use glam::DVec2;

/// The easing curve from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Ease {
    /// At constant speed.
    #[default]
    Linear,
    /// Starts slowly.
    In,
    /// Ends slowly.
    Out,
    /// Starts and ends slowly.
    InOut,
    /// Holds the value, and jumps at the next key.
    Step,
}

impl Ease {
    /// Every ease.
    pub const ALL: [Self; 5] = [Self::Linear, Self::In, Self::Out, Self::InOut, Self::Step];

    /// The ease's name in a scene file.
    pub fn name(self) -> &'static str {
        ["linear", "in", "out", "in-out", "step"][self as usize]
    }

    /// Maps the fraction `t` of the time elapsed to the fraction of the change completed.
    #[inline]
    pub fn apply(self, t: f64) -> f64 {
        // Every ease is a cubic. A table of coefficients avoids a branch, which a scene with mixed eases would
        // mispredict.
        const CUBICS: [[f64; 3]; 5] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [2.0, -1.0, 0.0], [0.0, 3.0, -2.0], [0.0; 3]];
        let [a, b, c] = CUBICS[self as usize];
        t * (a + t * (b + t * c))
    }
}

/// A keyframe: a transform's value at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key {
    /// Seconds from the start.
    pub time: f64,
    /// An offset, two scale factors, or an angle in degrees in x.
    pub value: DVec2,
    /// The easing from this key to the next.
    pub ease: Ease,
}

/// The time interval between two neighbouring keys, and the value's change over it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: f64,
    end: f64,
    from: DVec2,
    change: DVec2,
}

impl Span {
    /// The span that contains `time`, with its ease. `keys` must be sorted by time. The value is constant before the
    /// first key and after the last. With no keys it is `fallback`.
    pub fn around(keys: &[Key], fallback: DVec2, time: f64) -> (Self, Ease) {
        let fallback = Key { time, value: fallback, ease: Ease::default() };
        let (past, future) = keys.split_at(keys.partition_point(|key| key.time <= time));
        let (from, to) =
            (past.last().or(future.first()).unwrap_or(&fallback), future.first().or(past.last()).unwrap_or(&fallback));
        let start = past.last().map_or(f64::MIN, |key| key.time);
        let end = future.first().map_or(f64::MAX, |key| key.time);
        (Self { start, end, from: from.value, change: to.value - from.value }, from.ease)
    }

    #[inline]
    pub fn contains(&self, time: f64) -> bool {
        (self.start <= time) & (time < self.end)
    }

    /// Whether the value stays the same throughout.
    pub fn is_constant(&self) -> bool {
        self.change == DVec2::ZERO
    }

    #[inline]
    pub fn value(&self, ease: Ease, time: f64) -> DVec2 {
        self.from + self.change * ease.apply((time - self.start) / (self.end - self.start))
    }
}
