//! Drawing calls in, instance buffers out. Nothing here knows of a GPU.
//!
//! Shapes are given in world units and f64; strokes and text are sized in pixels. All stays f64
//! until it is in pixels and clipped to about the viewport, so the picture is as exact at 1e9 as
//! at the origin. A shape with a coordinate that is NaN draws nothing.
//!
//! ```
//! use carom::canvas::{Camera, Canvas, Stroke, YAxis};
//! use carom::geom::{Colour, Rect};
//! use carom::glam::{dvec2, uvec2};
//!
//! let world = Rect::spanning(dvec2(-2.0, -1.0), dvec2(2.0, 1.0));
//! let mut canvas = Canvas::new(uvec2(800, 400), Colour::BLACK);
//! canvas.set_camera(Camera::fit(world, YAxis::Up, canvas.viewport()));
//! canvas.disc(dvec2(0.0, 0.0), 0.5, Colour::hex(0xff6347));
//! canvas.outline(world, Stroke::new(4.0, Colour::WHITE));
//! assert_eq!(canvas.list().instances(), 2);
//! ```

mod ball;
mod camera;
mod cells;
mod digits;
mod font;
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only tiles need more than the bounds"))]
pub(crate) mod footprint;
mod grid;
mod line;
pub mod list;
mod patch;
mod piece;
mod polygon;
mod rect;
mod round;
mod text;

pub use ball::{Ball, Markings};
pub use camera::{Camera, Viewport, YAxis};
pub use patch::Patch;
pub use rect::Finish;
pub use text::{Align, Label};

use crate::geom::{Colour, Rect};
use glam::{DVec2, UVec2};
use list::DrawList;

/// The largest radius or half-width, in pixels, at which f32 places an edge to a 250th of a pixel.
/// Anything larger is cut to the viewport in f64 first.
const F32_REACH: f64 = 32768.0;

/// The same for shaded shapes, which cannot be cut. Past it their edge would jitter, so they are drawn flat.
const SHADED_REACH: f64 = 32.0 * F32_REACH;

/// The width and colour of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stroke {
    /// The width in pixels, at any zoom.
    pub width: f64,
    /// The colour.
    pub colour: Colour,
}

impl Stroke {
    /// A stroke `width` pixels wide.
    #[inline]
    pub const fn new(width: f64, colour: Colour) -> Self {
        Self { width, colour }
    }
}

/// Records shapes in painter's order: each call draws over the earlier ones.
///
/// Calls of one kind in a row become one draw call. Reuse a canvas with [`Self::clear`], and a
/// frame like the last allocates nothing.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: UVec2,
    background: Colour,
    pixel_ratio: f64,
    camera: Camera,
    /// The camera's viewport, as far as it lies in the picture.
    clip: Rect,
    list: DrawList,
    chains: polygon::Chains,
    cells: cells::Cells,
    font: font::Font,
}

impl Canvas {
    /// An empty picture of `size` pixels. Its camera's world coordinates are those pixels.
    pub fn new(size: UVec2, background: Colour) -> Self {
        let mut canvas = Self {
            size,
            background,
            pixel_ratio: 1.0,
            camera: Camera::pixels(Viewport::default()),
            clip: Rect::ZERO,
            list: DrawList::default(),
            chains: Default::default(),
            cells: Default::default(),
            font: Default::default(),
        };
        canvas.clear(size, background);
        canvas
    }

    /// Starts another picture, as [`Self::new`] does, but keeps the memory and the pixel ratio.
    pub fn clear(&mut self, size: UVec2, background: Colour) {
        (self.size, self.background) = (size, background);
        self.list.clear();
        self.chains.clear();
        self.set_camera(Camera::pixels(self.viewport()));
    }

    /// Draws through `camera` from now on, and only inside its viewport.
    pub fn set_camera(&mut self, camera: Camera) {
        let Viewport { origin, size } = camera.viewport();
        let origin = origin.min(self.size);
        let clip = Viewport { origin, size: size.min(self.size - origin) };
        (self.camera, self.clip) = (camera, clip.rect());
        self.list.set_clip(clip);
    }

    /// Runs `draw` with the picture's pixels as world coordinates, in the same viewport.
    pub fn in_pixels(&mut self, draw: impl FnOnce(&mut Self)) {
        let camera = self.camera;
        self.set_camera(Camera::pixels(camera.viewport()));
        draw(self);
        self.set_camera(camera);
    }

    /// Multiplies the widths of strokes and the sizes of labels, for a high-DPI display.
    pub fn set_pixel_ratio(&mut self, ratio: f64) {
        self.pixel_ratio = ratio;
    }

    /// The scale factor for stroke widths and label sizes.
    pub fn pixel_ratio(&self) -> f64 {
        self.pixel_ratio
    }

    /// The camera in use.
    #[inline]
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The whole picture.
    pub fn viewport(&self) -> Viewport {
        Viewport::whole(self.size)
    }

    /// The colour behind everything.
    pub fn background(&self) -> Colour {
        self.background
    }

    /// The draw list recorded so far.
    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// Whether a box in pixels reaches into the viewport. False if anything is NaN.
    #[inline]
    fn shows(&self, centre: DVec2, half_size: DVec2) -> bool {
        ((centre + half_size).cmpgt(self.clip.min()) & (centre - half_size).cmplt(self.clip.max())).all()
    }
}

/// The last step, from f64 to what the GPU takes.
#[inline]
fn narrow(pixels: DVec2) -> [f32; 2] {
    pixels.as_vec2().into()
}
