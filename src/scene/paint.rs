//! Draws shapes and scenes on a canvas.

use super::{Scene, Shape};
use crate::canvas::Canvas;
use crate::geom::Colour;
use glam::DAffine2;

impl Shape {
    /// Fills the shape on `canvas`, transformed by `matrix`.
    #[inline]
    pub fn paint(&self, canvas: &mut Canvas, matrix: DAffine2, colour: Colour) {
        match self.polygon() {
            Some(polygon) => canvas.polygon(polygon, matrix.into(), colour),
            None => canvas.ellipse_under(DAffine2 { matrix2: matrix.matrix2 * 0.5, ..matrix }.into(), colour),
        }
    }
}

impl Scene {
    /// Draws the scene's shapes on `canvas`, in order, in their current pose.
    pub fn paint(&self, canvas: &mut Canvas) {
        for (index, node) in self.nodes.iter().enumerate() {
            self.shape_of(index).inspect(|shape| shape.paint(canvas, self.world(index), node.colour));
        }
    }
}
