//! Draws a scene in few draw calls, however its circles and polygons alternate.
//!
//! The canvas starts a draw call at each change between circles and polygons. But shapes that share no pixel may be
//! drawn in either order, so each shape goes in the earliest batch of its kind that is not before any shape that it may
//! cover. The picture is bit-identical to painter's order.

use crate::canvas::Canvas;
use crate::geom::Colour;
use crate::scene::{Scene, Shape};
use glam::DVec2;

/// Up to this many changes of kind cost less than sorting would.
const MAX_UNSORTED_CHANGES: usize = 256;

/// The number of tiles along the viewport's longer side. Shapes that share a tile are assumed to overlap.
const TILES: usize = 256;

/// How many pixels beyond its bounds a shape may touch.
const MARGIN_PIXELS: f64 = 1.0;

/// Reorders a scene's shapes into batches of one kind. Its buffers are reused from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Batcher {
    /// The latest batch so far in each tile. Even batches hold polygons, and odd batches circles.
    tiles: Vec<u32>,
    /// Each visible node, with its batch.
    assigned: Vec<(u32, DrawItem)>,
    /// The next free index in `order` for each batch.
    starts: Vec<u32>,
    order: Vec<DrawItem>,
}

/// The data needed to draw a node. It is copied because reading the nodes out of order would miss the cache.
#[derive(Clone, Copy, Debug)]
struct DrawItem {
    node: u32,
    shape: u32,
    colour: Colour,
}

impl Batcher {
    pub fn paint(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let kinds = draw_items(scene).map(|item| item.is_circle(scene));
        if kinds.clone().zip(kinds.skip(1)).filter(|(a, b)| a != b).nth(MAX_UNSORTED_CHANGES).is_none() {
            return draw_items(scene).for_each(|item| item.paint(canvas, scene));
        }
        self.assign_batches(canvas, scene);
        self.sort();
        self.order.iter().for_each(|item| item.paint(canvas, scene));
    }

    fn assign_batches(&mut self, canvas: &Canvas, scene: &Scene) {
        let (visible, margin) = (canvas.camera().visible(), MARGIN_PIXELS / canvas.camera().scale());
        let (near, tiles_per_unit) = (visible.grown(margin), TILES as f64 / visible.size().max_element());
        let tile = |at: DVec2| {
            ((at - visible.min()) * tiles_per_unit).to_array().map(|at| (at as u32 as usize).min(TILES - 1))
        };
        self.tiles.clear();
        self.tiles.resize(TILES * TILES, 0);
        self.assigned.clear();
        let bounded =
            draw_items(scene).map(|item| (item, item.shape(scene).bounds_under(&scene.world(item.node as usize))));
        for (item, bounds) in bounded.filter(|(_, bounds)| bounds.intersects(&near)) {
            let ([left, low], [right, high]) = (tile(bounds.min() - margin), tile(bounds.max() + margin));
            let rows = (low..high + 1).map(|row| row * TILES + left..row * TILES + right + 1);
            let below = rows.clone().fold(0, |top, row| self.tiles[row].iter().fold(top, |top, &it| it.max(top)));
            let batch = below + ((below ^ u32::from(item.is_circle(scene))) & 1);
            rows.for_each(|row| self.tiles[row].fill(batch));
            self.assigned.push((batch, item));
        }
    }

    /// A counting sort, which keeps the order within a batch.
    fn sort(&mut self) {
        self.starts.clear();
        self.starts.resize(self.assigned.len() + 1, 0);
        self.assigned.iter().for_each(|&(batch, _)| self.starts[batch as usize] += 1);
        let mut total = 0;
        self.starts.iter_mut().for_each(|start| total += std::mem::replace(start, total));
        self.order.resize(self.assigned.len(), DrawItem { node: 0, shape: 0, colour: Colour::BLACK });
        for &(batch, item) in &self.assigned {
            self.order[self.starts[batch as usize] as usize] = item;
            self.starts[batch as usize] += 1;
        }
    }
}

fn draw_items(scene: &Scene) -> impl Iterator<Item = DrawItem> + Clone {
    (0..)
        .zip(scene.nodes())
        .filter_map(|(node, it)| Some(DrawItem { node, shape: it.shape? as u32, colour: it.colour }))
}

impl DrawItem {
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
