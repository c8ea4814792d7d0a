//! A GPU 2D renderer, with exact ball physics, a BVH and a scene graph to feed it.
//!
//! With no features it is [`geom`], [`bvh`], [`canvas`], [`physics`], [`map`], [`scene`] and [`pool`], and needs no GPU.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Serialize` and `Deserialize` for the plain data types |
//! | `files` | `files`, which reads and writes the formats, and `views` |
//! | `gpu` | `gpu`, which draws a canvas with wgpu; with `files`, `export` too |
//! | `window` (default) | `window`, on winit and egui |
//! | `bench` | `bench`, the workloads of `carom bench` |
//! | `cli` (default) | The `carom` command |
//!
//! Each module starts with an example, and `docs/library.md` shows them at work together.

#[cfg(feature = "bench")]
pub mod bench;
pub mod bvh;
pub mod canvas;
#[cfg(all(feature = "files", feature = "gpu"))]
pub mod export;
#[cfg(feature = "files")]
pub mod files;
pub mod geom;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod map;
mod memory;
pub mod overlay;
pub mod physics;
pub mod pool;
pub mod scene;
#[cfg(any(feature = "bench", feature = "window"))]
mod timing;
#[cfg(feature = "files")]
pub mod views;
#[cfg(feature = "window")]
pub mod window;

pub use glam;

/// Runs the manual's code as doctests.
#[cfg(all(doctest, feature = "files", feature = "gpu"))]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/bvh.md")]
#[doc = include_str!("../docs/physics.md")]
struct Manual;
