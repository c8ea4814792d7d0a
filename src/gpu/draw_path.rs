//! The choice between instanced and tiled drawing.

/// How a canvas is drawn. Both paths give the same picture, apart from rounding in blends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DrawPath {
    /// Whichever is faster for the adapter and the picture.
    #[default]
    Auto,
    /// From instanced vertex buffers.
    Instanced,
    /// In tiles, by compute shaders, wherever the adapter and the target allow it.
    Tiled,
}
