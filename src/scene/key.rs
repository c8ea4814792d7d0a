use glam::DVec2;

/// How a value travels from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::Step => 0.0,
        }
    }
}

/// A transform's value at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Seconds from the start.
    pub time: f64,
    /// An offset, two factors, or in x an angle in degrees.
    pub value: DVec2,
    /// How the value goes on to the next key.
    pub ease: Ease,
}

impl Key {
    /// The value that `keys`, in order of time, give at `time`. They hold their end values.
    #[inline]
    pub fn value_at(keys: &[Self], time: f64) -> Option<DVec2> {
        let (past, future) = keys.split_at(keys.partition_point(|key| key.time <= time));
        match (past.last(), future.first()) {
            (Some(from), Some(to)) => {
                let share = from.ease.apply((time - from.time) / (to.time - from.time));
                Some(from.value + (to.value - from.value) * share)
            }
            (only, None) | (None, only) => only.map(|key| key.value),
        }
    }
}
