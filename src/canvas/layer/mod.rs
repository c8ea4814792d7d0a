//! Retained layers: shapes that are recorded once, and drawn under any camera.
//!
//! A layer keeps its shapes in f64, in a BVH. As with the tiles of a web map, the view is cut into square cells for
//! each octave of zoom. A cell is recorded when it is first seen, from its own f64 origin, and stays on the GPU. So a
//! frame only looks up the cells in view and sends each one's zoom and shift.

mod cell;
mod impostor;
mod part;

use super::{Camera, Canvas, Drawable};
use crate::bvh::Bvh;
use crate::geom::Rect;
use glam::DMat3;
use part::Part;
use std::sync::{Arc, OnceLock};

/// Shapes that are recorded once, and then drawn at next to no cost to the processor while the camera pans and zooms.
///
/// A layer is a list of parts, each of which can be replaced by itself. Shapes are drawn in the order given.
///
/// ```
/// use carom::canvas::{Canvas, Dot, Layer};
/// use carom::{geom::Colour, glam::{dvec2, uvec2}};
///
/// let dot = |k: u32| Dot { centre: dvec2(k.into(), (k % 97).into()), radius: 2.0, colour: Colour::WHITE };
/// let mut layer = Layer::from_iter((0..100_000).map(dot));
/// let cursor = layer.push([dot(5)]);
/// layer.replace(cursor, [dot(6)]);
///
/// let mut canvas = Canvas::new(uvec2(640, 480), Colour::BLACK);
/// canvas.layer(&layer);
/// assert_eq!(canvas.list().immediate_instances(), 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Layer {
    parts: Vec<Arc<Part>>,
    index: OnceLock<PartIndex>,
}

/// Finds the parts in view.
#[derive(Clone, Debug)]
struct PartIndex {
    bvh: Bvh,
    /// The widest margin of any part, in pixels.
    margin: f64,
}

impl Layer {
    /// A layer with no parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a part on top of the others, and returns its index. To mix kinds of shape in one part, box them as
    /// `Box<dyn Drawable + Send + Sync>`.
    pub fn push<T: Drawable + Send + Sync + 'static>(&mut self, shapes: impl IntoIterator<Item = T>) -> usize {
        self.parts.push(Arc::new(Part::new(shapes.into_iter().collect())));
        self.index.take();
        self.parts.len() - 1
    }

    /// Gives a part other shapes. The other parts keep all that was recorded for them. Panics if there is no such part.
    pub fn replace<T: Drawable + Send + Sync + 'static>(&mut self, part: usize, shapes: impl IntoIterator<Item = T>) {
        self.parts[part] = Arc::new(Part::new(shapes.into_iter().collect()));
        self.index.take();
    }

    /// A box round all its shapes, not counting strokes and other lengths in pixels.
    pub fn bounds(&self) -> Option<Rect> {
        Rect::enclosing(self.parts.iter().filter_map(|part| part.bounds()))
    }

    fn index(&self) -> &PartIndex {
        self.index.get_or_init(|| PartIndex {
            bvh: Bvh::new(&Vec::from_iter(self.parts.iter().map(|part| part.bounds().unwrap_or(Rect::ZERO)))),
            margin: self.parts.iter().map(|part| part.margin).fold(0.0, f64::max),
        })
    }
}

impl<T: Drawable + Send + Sync + 'static> FromIterator<T> for Layer {
    /// A layer of one part.
    fn from_iter<I: IntoIterator<Item = T>>(shapes: I) -> Self {
        let mut layer = Self::new();
        layer.push(shapes);
        layer
    }
}

impl Canvas {
    /// Draws a layer.
    pub fn layer(&mut self, layer: &Layer) {
        /// Testing this many parts one by one is as quick as a query.
        const FEW_PARTS: usize = 64;
        if layer.parts.len() <= FEW_PARTS {
            return layer.parts.iter().for_each(|part| part.draw(&mut self.list));
        }
        let (PartIndex { bvh, margin }, mut visible) = (layer.index(), Vec::new());
        let area = self.list.clip().rect().grown(margin * self.pixel_ratio() + 1.0);
        bvh.overlapping(&self.camera().world_bounds(area), |part| visible.push(part));
        visible.sort_unstable();
        visible.into_iter().for_each(|part| layer.parts[part].draw(&mut self.list));
    }

    /// Draws a layer, transformed by an affine matrix. Strokes and labels keep their sizes in pixels.
    pub fn layer_under(&mut self, layer: &Layer, world_from_layer: DMat3) {
        let camera: Camera = *self.camera();
        if let Some(local) = camera.under(world_from_layer) {
            self.set_camera(local);
            self.layer(layer);
            self.set_camera(camera);
        }
    }
}
