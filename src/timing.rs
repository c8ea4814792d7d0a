//! Timing helpers and summary statistics. All times are in milliseconds.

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

/// Summary statistics of repeated timings, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    /// The number of samples.
    pub count: usize,
    /// The mean.
    pub mean: f64,
    /// The median: for an even count, the higher of the two middle samples.
    pub median: f64,
    /// The 99th percentile. With 100 samples or fewer, it is the longest.
    pub p99: f64,
    /// The longest.
    pub worst: f64,
    /// Half the 95% confidence interval of the median, as in a notched box plot.
    pub noise: f64,
}

impl Times {
    /// Summarises `samples`. With none, every time is NaN.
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

/// The time of one frame and of its stages, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameTimes {
    /// The wall time of the whole frame, including time outside the stages.
    pub total: f64,
    /// Advancing the simulation.
    pub simulate: f64,
    /// Recording instances on the canvas.
    pub paint: f64,
    /// CPU time to prepare and upload the instances.
    pub upload: f64,
    /// GPU time to draw the instances.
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
