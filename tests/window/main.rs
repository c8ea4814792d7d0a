//! Opens the real window under Xvfb, sends it keys and mouse moves, and looks at the screen.
#![cfg(all(feature = "cli", feature = "window", target_os = "linux"))]

mod boxes;
mod desktop;
mod flaky_driver;
mod general;
mod machines;
#[path = "../common/pictures.rs"]
mod pictures;
mod pool;
mod recovery;
mod scene;
