//! Draws a scene in few draw calls, however its circles and polygons alternate.
//!
//! The canvas starts a draw call at each change of kind. But shapes that share no pixel may be drawn
//! in either order, so each goes in the lowest layer of its kind that is not below anything it may
//! cover. The picture is the same to the last bit.

use crate::canvas::Canvas;
use crate::geom::Colour;
use crate::scene::{Scene, Shape};
use glam::DVec2;

/// Up to this many changes of kind cost less than sorting would.
const FEW_CHANGES: usize = 256;

/// The tiles along the longer side of the viewport, by which shapes are told apart.
const TILES: usize = 256;

/// The pixels past its bounds that a shape may touch.
const FRINGE: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Layers {
    /// The highest layer so far in each tile. Even layers hold polygons, and odd ones circles.
    tiles: Vec<u32>,
    /// Each node that shows, after its layer.
    placed: Vec<(u32, Look)>,
    /// Where each layer goes on in `order`.
    starts: Vec<u32>,
    order: Vec<Look>,
}

/// What it takes to draw a node. Going back to the node itself, out of order, would miss the cache.
#[derive(Clone, Copy, Debug)]
struct Look {
    node: u32,
    shape: u32,
    colour: Colour,
}

impl Layers {
    pub fn paint(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let kinds = looks(scene).map(|look| look.is_circle(scene));
        if kinds.clone().zip(kinds.skip(1)).filter(|(a, b)| a != b).nth(FEW_CHANGES).is_none() {
            return looks(scene).for_each(|look| look.paint(canvas, scene));
        }
        self.place(canvas, scene);
        self.sort();
        self.order.iter().for_each(|look| look.paint(canvas, scene));
    }

    fn place(&mut self, canvas: &Canvas, scene: &Scene) {
        let (visible, fringe) = (canvas.camera().visible(), FRINGE / canvas.camera().scale());
        let (near, density) = (visible.grown(fringe), TILES as f64 / visible.size().max_element());
        let tile =
            |at: DVec2| ((at - visible.min()) * density).to_array().map(|at| (at as u32 as usize).min(TILES - 1));
        self.tiles.clear();
        self.tiles.resize(TILES * TILES, 0);
        self.placed.clear();
        let bounded = looks(scene).map(|look| (look, look.shape(scene).bounds_under(&scene.world(look.node as usize))));
        for (look, bounds) in bounded.filter(|(_, bounds)| bounds.intersects(&near)) {
            let ([left, low], [right, high]) = (tile(bounds.min() - fringe), tile(bounds.max() + fringe));
            let rows = (low..high + 1).map(|row| row * TILES + left..row * TILES + right + 1);
            let below = rows.clone().fold(0, |top, row| self.tiles[row].iter().fold(top, |top, &it| it.max(top)));
            let layer = below + ((below ^ u32::from(look.is_circle(scene))) & 1);
            rows.for_each(|row| self.tiles[row].fill(layer));
            self.placed.push((layer, look));
        }
    }

    /// A counting sort, which keeps the order within a layer.
    fn sort(&mut self) {
        self.starts.clear();
        self.starts.resize(self.placed.len() + 1, 0);
        self.placed.iter().for_each(|&(layer, _)| self.starts[layer as usize] += 1);
        let mut total = 0;
        self.starts.iter_mut().for_each(|start| total += std::mem::replace(start, total));
        self.order.resize(self.placed.len(), Look { node: 0, shape: 0, colour: Colour::BLACK });
        for &(layer, look) in &self.placed {
            self.order[self.starts[layer as usize] as usize] = look;
            self.starts[layer as usize] += 1;
        }
    }
}

fn looks(scene: &Scene) -> impl Iterator<Item = Look> + Clone {
    (0..).zip(scene.nodes()).filter_map(|(node, it)| Some(Look { node, shape: it.shape? as u32, colour: it.colour }))
}

impl Look {
    #[inline]
    fn shape(self, scene: &Scene) -> &Shape {
        &scene.shapes()[self.shape as usize]
    }

    #[inline]
    fn is_circle(self, scene: &Scene) -> bool {
        self.shape(scene).polygon().is_none()
    }

    #[inline]
    fn paint(self, canvas: &mut Canvas, scene: &Scene) {
        self.shape(scene).paint(canvas, scene.world(self.node as usize), self.colour);
    }
}
