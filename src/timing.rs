//! Taking times, and summing them up. All are in milliseconds.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// `duration` in milliseconds.
pub fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// The milliseconds that `work` takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (ms(start.elapsed()), result)
}

/// What some timings of one thing come to, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    /// How many there were.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// The middle one, or the higher of the two.
    pub median: f64,
    /// The 99th percentile. Of 100 or fewer, it is the longest.
    pub p99: f64,
    /// The longest.
    pub worst: f64,
    /// How far the median may be off by chance: half its 95% interval, as the notch of a box plot has it.
    pub noise: f64,
}

impl Times {
    /// Sums up `samples`. With none, every time is NaN.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted = Vec::from_iter(samples);
        sorted.sort_by(f64::total_cmp);
        let count = sorted.len();
        let percentile = |percent: usize| sorted.get(count * percent / 100).copied().unwrap_or(f64::NAN);
        Self {
            count,
            mean: sorted.iter().sum::<f64>() / count as f64,
            median: percentile(50),
            p99: percentile(99),
            worst: sorted.last().copied().unwrap_or(f64::NAN),
            noise: 1.58 * (percentile(75) - percentile(25)) / (count as f64).sqrt(),
        }
    }
}

/// Where one frame's milliseconds went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameTimes {
    /// All of it by the wall clock, with what falls in no part.
    pub total: f64,
    /// Running the models on.
    pub simulate: f64,
    /// Turning them into instances on the canvas.
    pub paint: f64,
    /// The processor's time to make those ready for the device.
    pub upload: f64,
    /// The device's time to draw them.
    pub gpu: f64,
}

impl FrameTimes {
    /// The names of [`Self::parts`].
    pub const PARTS: [&str; 4] = ["simulate", "paint", "upload", "GPU"];

    /// The parts, in the order in which they happen.
    pub fn parts(&self) -> [f64; 4] {
        [self.simulate, self.paint, self.upload, self.gpu]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_count_from_the_sorted_samples() {
        let times = Times::of((0..400).map(|index| f64::from(index * 7 % 400)));
        assert_eq!(times, Times { count: 400, mean: 199.5, median: 200.0, p99: 396.0, worst: 399.0, noise: 15.8 });
        assert_eq!(Times::of([3.0, 9.0, 1.0]).p99, 9.0);
        assert!(Times::of([]).median.is_nan());
    }
}
