//! All integration tests, in one program so that they link once and share the cores.

mod boxes;
mod bvh;
mod commands;
mod common;
mod drawing;
mod export;
mod files;
#[cfg(target_os = "linux")]
mod full;
mod imports;
mod library;
mod map;
mod physics;
mod pool;
mod saved_games;
mod scene;
mod views;
#[cfg(target_os = "linux")]
mod window;
