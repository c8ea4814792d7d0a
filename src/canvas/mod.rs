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

#![cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only the renderer reads much of a draw list"))]

/// The name and the text of a file in `shaders/`.
macro_rules! shader {
    ($($part:literal),*) => {
        (concat!($($part,)* ".wgsl"), include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $($part,)* ".wgsl")))
    };
}
#[cfg(feature = "gpu")]
pub(crate) use shader;

pub(crate) mod batch;
pub(crate) mod brush;
mod camera;
mod digits;
mod font;
pub(crate) mod geometry;
mod grid;
pub(crate) mod instance;
mod layer;
pub(crate) mod list;
mod patch;
mod recorder;
pub(crate) mod segment;
mod text;

pub use brush::ball::{Ball, Markings};
pub use brush::slab::{Finish, Slab};
pub use camera::{Camera, Viewport, YAxis};
pub use geometry::disc::{Disc, Dot};
pub use geometry::ellipse::Ellipse;
pub use geometry::line::Line;
pub use geometry::outline::Outline;
pub use geometry::polygon::FilledPolygon;
pub use geometry::rect::FilledRect;
pub use geometry::ring::Ring;
pub use layer::Layer;
pub use list::DrawList;
pub use patch::Patch;
pub use recorder::{Drawable, Extent, Recorder};
pub use text::{Align, Label, Text};

use crate::geom::Colour;
use glam::UVec2;
use recorder::Paint;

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
/// Reuse a canvas with [`Self::clear`], and a frame like the last allocates nothing.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: UVec2,
    background: Colour,
    list: DrawList,
}

impl Canvas {
    /// An empty picture of `size` pixels. Its camera's world coordinates are those pixels.
    pub fn new(size: UVec2, background: Colour) -> Self {
        let mut canvas = Self { size, background, list: DrawList::new() };
        canvas.clear(size, background);
        canvas
    }

    /// Starts another picture, as [`Self::new`] does, but keeps the memory and the pixel ratio.
    pub fn clear(&mut self, size: UVec2, background: Colour) {
        (self.size, self.background) = (size, background);
        self.list.clear();
        self.set_camera(Camera::pixels(self.viewport()));
    }

    /// Draws through `camera` from now on, and only inside its viewport.
    pub fn set_camera(&mut self, camera: Camera) {
        self.list.set_clip(camera.viewport().intersection(self.viewport()));
        self.recorder().camera = camera;
    }

    /// Draws one shape.
    #[inline(always)]
    pub fn draw(&mut self, shape: &(impl Drawable + ?Sized)) {
        shape.record(self.recorder());
    }

    /// Draws `shapes` in order. Many are recorded on all cores.
    pub fn draw_all<T: Drawable + Sync>(&mut self, shapes: &[T]) {
        self.list.record_each(
            shapes.len(),
            #[inline(always)]
            |index, to| shapes[index].record(to),
        );
    }

    /// Like [`Self::draw_all`], for the shapes that `shape` makes from the indices below `count`.
    pub fn draw_each<T: Drawable>(&mut self, count: usize, shape: impl Fn(usize) -> Option<T> + Sync) {
        self.list.record_each(
            count,
            #[inline(always)]
            |index, to| {
                if let Some(shape) = shape(index) {
                    shape.record(to);
                }
            },
        );
    }

    /// Runs `draw` with the picture's pixels as world coordinates, in the same viewport.
    pub fn in_pixels(&mut self, draw: impl FnOnce(&mut Self)) {
        let camera = *self.camera();
        self.set_camera(Camera::pixels(camera.viewport()));
        draw(self);
        self.set_camera(camera);
    }

    /// Multiplies the widths of strokes and the sizes of labels, for a high-DPI display.
    pub fn set_pixel_ratio(&mut self, ratio: f64) {
        self.recorder().pixel_ratio = ratio;
    }

    /// The scale factor for stroke widths and label sizes.
    pub fn pixel_ratio(&self) -> f64 {
        self.list.open.pixel_ratio
    }

    /// The camera in use.
    #[inline]
    pub fn camera(&self) -> &Camera {
        &self.list.open.camera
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

    /// A copy of this canvas, cropped to `area`. Shapes move by whole pixels, so such pieces join without a seam.
    pub fn piece(&self, area: Viewport) -> Self {
        let mut piece = Self { size: area.size, ..self.clone() };
        piece.list.crop(area);
        piece.set_camera(Camera::pixels(piece.viewport()));
        piece
    }

    #[inline(always)]
    fn recorder(&mut self) -> &mut Recorder {
        &mut self.list.open
    }
}
