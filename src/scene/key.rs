use glam::DVec2;

/// How a value travels from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// Slowly at first.
    In,
    /// Slowly at last.
    Out,
    /// Slowly at both ends.
    InOut,
    /// All at once, on reaching the next key.
    Step,
}

impl Ease {
    /// Every ease.
    pub const ALL: [Self; 5] = [Self::Linear, Self::In, Self::Out, Self::InOut, Self::Step];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        ["linear", "in", "out", "in-out", "step"][self as usize]
    }

    /// The share of the way that is done when a share `t` of the time is.
    #[inline]
    pub fn apply(self, t: f64) -> f64 {
        // Each is a cubic. A table of them takes no branch, which a mixed scene would mispredict.
        const CUBICS: [[f64; 3]; 5] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [2.0, -1.0, 0.0], [0.0, 3.0, -2.0], [0.0; 3]];
        let [a, b, c] = CUBICS[self as usize];
        t * (a + t * (b + t * c))
    }
}

/// A transform's value at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key {
    /// Seconds from the start.
    pub time: f64,
    /// An offset, two factors, or in x an angle in degrees.
    pub value: DVec2,
    /// How the value goes on to the next key.
    pub ease: Ease,
}

/// A stretch of time with no key inside it, and how the value runs there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: f64,
    end: f64,
    from: DVec2,
    change: DVec2,
}

impl Span {
    /// The span of `keys`, which are in order of time, that holds `time`. They hold their end values,
    /// and if there are none the value is `rest`.
    pub fn around(keys: &[Key], rest: DVec2, time: f64) -> (Self, Ease) {
        let rest = Key { time, value: rest, ease: Ease::default() };
        let (past, future) = keys.split_at(keys.partition_point(|key| key.time <= time));
        let (from, to) =
            (past.last().or(future.first()).unwrap_or(&rest), future.first().or(past.last()).unwrap_or(&rest));
        let start = past.last().map_or(f64::MIN, |key| key.time);
        let end = future.first().map_or(f64::MAX, |key| key.time);
        (Self { start, end, from: from.value, change: to.value - from.value }, from.ease)
    }

    #[inline]
    pub fn holds(&self, time: f64) -> bool {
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
