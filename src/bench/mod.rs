//! The workloads and timing rules of `carom bench`, public so that other libraries can be timed on the same.

pub mod map;
pub mod physics;
#[cfg(feature = "gpu")]
pub mod render;
pub mod scene;

/// The middle one of `samples`, which it sorts; NaN if there are none.
pub fn median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or(f64::NAN)
}
