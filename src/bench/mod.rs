//! The workloads and timing rules of `carom bench`, public so that other libraries can be timed on them.
//!
//! ```
//! use carom::bench::physics::{DISCS, STEP, time_steps};
//!
//! let mut world = DISCS[0].world();
//! let times = time_steps(0.05, || world.advance(STEP));
//! println!("{}: {:.3} ms a step", DISCS[0].name, times.median);
//! ```

#[cfg(feature = "gpu")]
pub mod frame_timer;
#[cfg(all(feature = "files", feature = "gpu"))]
pub mod frames;
pub mod map;
pub mod physics;
#[cfg(feature = "gpu")]
pub mod render;
pub mod scene;
#[cfg(feature = "gpu")]
mod shapes;

pub use crate::timing::{FrameTimes, Times, ms, timed};

/// The median of `samples`; NaN if there are none.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    Times::of(samples).median
}
