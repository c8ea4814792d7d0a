//! What several groups of tests use.

pub mod allocations;
pub mod command;
pub mod pictures;

use carom::gpu::Gpu;
use std::sync::LazyLock;

/// The device that tests draw on.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
