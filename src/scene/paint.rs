use super::{Scene, Shape};
use crate::canvas::Canvas;
use crate::geom::Colour;
use glam::DAffine2;

impl Shape {
    /// Fills it on `canvas`, under `matrix`.
    #[inline]
    pub fn paint(&self, canvas: &mut Canvas, matrix: DAffine2, colour: Colour) {
        match self.polygon() {
            Some(polygon) => canvas.polygon(polygon, matrix.into(), colour),
            None => canvas.ellipse_under(DAffine2 { matrix2: matrix.matrix2 * 0.5, ..matrix }.into(), colour),
        }
    }
}

impl Scene {
    /// Draws its shapes on `canvas`, in order, as they are posed now.
    pub fn paint(&self, canvas: &mut Canvas) {
        for (index, node) in self.nodes.iter().enumerate() {
            self.shape_of(index).inspect(|shape| shape.paint(canvas, self.world(index), node.colour));
        }
    }
}
