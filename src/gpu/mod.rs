//! Draws a [`Canvas`](crate::canvas::Canvas) with wgpu: into an image, a texture or your own render pass.
//!
//! ```
//! use carom::{canvas::Canvas, geom::Colour, gpu::{Gpu, Offscreen}};
//! use carom::glam::{dvec2, uvec2};
//!
//! let mut canvas = Canvas::new(uvec2(64, 64), Colour::BLACK);
//! canvas.disc(dvec2(32.0, 32.0), 20.0, Colour::hex(0xff6347));
//! let image = Offscreen::new(&Gpu::headless()?).image(&canvas)?;
//! assert_eq!(image.pixel(32, 32), Colour::hex(0xff6347));
//! # Ok::<(), carom::gpu::Error>(())
//! ```

mod bands;
mod cost_model;
mod device;
mod draw_path;
mod failure;
mod image;
mod instanced;
mod offscreen;
#[cfg(test)]
mod portability;
mod raster;
mod renderer;
pub(crate) mod resources;
mod shader;
mod staging;
mod tiled;
mod timer;

pub use device::Gpu;
pub use draw_path::DrawPath;
pub use failure::is_guarding_failed_device;
pub use image::Image;
pub use instanced::PassLayout;
pub use offscreen::Offscreen;
pub use renderer::{Renderer, Stats};
pub use timer::GpuTimer;
pub use wgpu;

use std::sync::Arc;

/// Why a picture could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no driver that wgpu can use.
    #[error(
        "found no graphics adapter: install your GPU's Vulkan driver or, with no GPU, Mesa's software one \
         (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1), and check WGPU_BACKEND if it is set"
    )]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    /// The adapter would not start.
    #[error("the graphics adapter would not start: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// The picture has no pixels, or more than a texture holds.
    #[error("cannot draw {width}x{height} pixels: this adapter takes 1 to {limit} a side")]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The adapter's maximum width and height.
        limit: u32,
    },
    /// The picture's polygons, masks and brushes need more texels of data than a texture holds.
    #[error("the polygons and brushes take {0} texels, and this adapter holds {1}: draw a smaller picture or fewer")]
    TooManyCorners(usize, usize),
    /// The device is gone, as after sleep, a driver's reset or [`wgpu::Device::destroy`].
    #[error("the graphics device was lost, as when the machine sleeps or its driver restarts")]
    Lost,
    /// The device has too little memory for the picture or its shapes.
    #[error("the graphics device ran out of memory: draw a smaller picture or fewer shapes")]
    OutOfMemory,
    /// The device failed in some other way.
    #[error("the graphics device failed: {}", .0.to_string().trim())]
    Device(#[source] Arc<dyn std::error::Error + Send + Sync>),
}

impl Error {
    fn device(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Device(cause.into().into())
    }
}
