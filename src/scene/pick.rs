//! Picking: finds the node that is drawn at a point.

use super::{Scene, inverse};
use crate::bvh::Bvh;
use crate::geom::Rect;
use glam::DVec2;

/// Finds the shape at a point: a BVH gives the candidates, and their exact outlines decide.
#[derive(Clone, Debug, Default)]
pub struct Picker {
    /// The revision and the playhead that the tree was built for.
    built_for: Option<(u64, f64)>,
    nodes: Vec<usize>,
    bvh: Bvh,
}

impl Picker {
    /// The topmost node that can be seen at `point`.
    pub fn pick(&mut self, scene: &Scene, point: DVec2) -> Option<usize> {
        let state = (scene.revision(), scene.playhead());
        if self.built_for.replace(state) != Some(state) {
            let boxes: Vec<Rect>;
            (self.nodes, boxes) = scene.drawn().filter(|&(node, _)| scene.nodes()[node].colour.a > 0).unzip();
            self.bvh.rebuild(&boxes);
        }
        let is_hit = |node: usize| {
            let local = inverse(scene.world(node)).map(|from_world| from_world.transform_point2(point));
            scene.shape_of(node).zip(local).is_some_and(|(shape, local)| shape.contains(local))
        };
        let mut top = None;
        self.bvh.containing(point, |item| {
            if Some(self.nodes[item]) > top && is_hit(self.nodes[item]) {
                top = Some(self.nodes[item]);
            }
        });
        top
    }
}
