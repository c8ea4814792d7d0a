//! Helpers that several groups of tests share.

pub mod allocations;
pub mod command;
pub mod pictures;

use carom::gpu::Gpu;
use carom::views::{BounceView, BoxesView, PoolView, SceneView, Stage};
use std::sync::LazyLock;

/// The device that tests draw on.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// The names of the built-in views, and of all of them at once.
pub const SHOWS: [&str; 5] = ["Pool", "Bounce", "Boxes", "Scene", "Demo"];

/// A stage with the sample of the view called `name`, one of [`SHOWS`].
pub fn sample_stage(name: &str) -> Stage {
    match name {
        "Pool" => Stage::of(PoolView::sample()),
        "Bounce" => Stage::of(BounceView::sample()),
        "Boxes" => Stage::of(BoxesView::sample()),
        "Scene" => Stage::of(SceneView::sample()),
        "Demo" => Stage::samples(),
        _ => panic!("no view is called {name}"),
    }
}
