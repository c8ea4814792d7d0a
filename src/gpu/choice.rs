//! Which way to draw a canvas.

use crate::canvas::Canvas;

/// A way of drawing. Both give the same picture, to within the rounding of a blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum DrawPath {
    /// Whichever is faster for the adapter and the picture
    #[default]
    Auto,
    /// From instanced vertex buffers
    Instanced,
    /// In tiles, by compute shaders, wherever the adapter and the target allow it
    Tiled,
}

impl DrawPath {
    pub(super) fn wants_tiles(self, _device: &wgpu::Device, _canvas: &Canvas) -> bool {
        self == Self::Tiled
    }
}
