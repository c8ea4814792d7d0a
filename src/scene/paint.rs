//! Draws shapes and scenes on a canvas.

use super::{Scene, Shape};
use crate::canvas::{Canvas, Drawable, Ellipse, Extent, FilledPolygon, Layer, Recorder};
use crate::geom::{Colour, Polygon};
use glam::DAffine2;
use std::borrow::Borrow;
use std::ops::Range;

/// The fewest still nodes in a row that are worth a layer.
const MIN_LAYER_NODES: usize = 2048;

/// A shape under a matrix.
enum Placed<P> {
    Circle(Ellipse),
    Polygon(FilledPolygon<P>),
}

impl<P> Placed<P> {
    #[inline(always)]
    fn new(polygon: Option<P>, matrix: DAffine2, colour: Colour) -> Self {
        match polygon {
            Some(polygon) => Self::Polygon(FilledPolygon { polygon, world_from_polygon: matrix.into(), colour }),
            None => Self::Circle(Ellipse {
                world_from_disc: DAffine2 { matrix2: matrix.matrix2 * 0.5, ..matrix }.into(),
                colour,
            }),
        }
    }
}

impl<P: Borrow<Polygon>> Drawable for Placed<P> {
    #[inline(always)]
    fn record(&self, to: &mut Recorder) {
        match self {
            Self::Circle(ellipse) => ellipse.record(to),
            Self::Polygon(polygon) => polygon.record(to),
        }
    }

    fn extent(&self) -> Extent {
        match self {
            Self::Circle(ellipse) => ellipse.extent(),
            Self::Polygon(polygon) => polygon.extent(),
        }
    }

    fn colour(&self) -> Option<Colour> {
        let (Self::Circle(Ellipse { colour, .. }) | Self::Polygon(FilledPolygon { colour, .. })) = self;
        Some(*colour)
    }
}

impl Shape {
    /// Fills the shape on `canvas`, transformed by `matrix`.
    #[inline]
    pub fn paint(&self, canvas: &mut Canvas, matrix: DAffine2, colour: Colour) {
        canvas.draw(&Placed::new(self.polygon(), matrix, colour));
    }
}

impl Scene {
    /// Draws the scene's shapes on `canvas`, in order, in their current pose.
    pub fn paint(&self, canvas: &mut Canvas) {
        self.paint_nodes(canvas, 0..self.nodes.len());
    }

    fn paint_nodes(&self, canvas: &mut Canvas, nodes: Range<usize>) {
        canvas.draw_each(
            nodes.len(),
            #[inline(always)]
            |index| {
                let node = nodes.start + index;
                Some(Placed::new(self.shape_of(node)?.polygon(), self.world(node), self.nodes[node].colour))
            },
        );
    }
}

/// Draws a scene again and again. It keeps the nodes that no key moves in layers, until the scene is edited.
#[derive(Clone, Debug, Default)]
pub struct Painter {
    revision: Option<u64>,
    layers: Vec<(Range<usize>, Layer)>,
}

impl Painter {
    /// Draws what [`Scene::paint`] does.
    pub fn paint(&mut self, canvas: &mut Canvas, scene: &Scene) {
        if self.revision.replace(scene.revision()) != Some(scene.revision()) {
            let shape = |node| {
                Some(Placed::new(scene.shape_of(node)?.polygon().cloned(), scene.world(node), scene.nodes[node].colour))
            };
            let still = scene.pose.still_runs().filter(|nodes| nodes.len() >= MIN_LAYER_NODES);
            self.layers = still.map(|nodes| (nodes.clone(), nodes.filter_map(shape).collect())).collect();
        }
        let mut next = 0;
        for (nodes, layer) in &self.layers {
            scene.paint_nodes(canvas, next..nodes.start);
            canvas.layer(layer);
            next = nodes.end;
        }
        scene.paint_nodes(canvas, next..scene.nodes.len());
    }
}
