//! The workloads and timing rules of `carom bench`, public so that other libraries can be timed on the same.

#[cfg(all(feature = "files", feature = "gpu"))]
pub mod frames;
pub mod map;
#[cfg(feature = "gpu")]
pub mod meter;
pub mod physics;
#[cfg(feature = "gpu")]
pub mod render;
pub mod scene;
mod times;

pub use times::{Split, Times, median, ms, timed};
