use super::{Deadline, Ground, View, overlay::LiveTree};
use crate::canvas::Canvas;
use crate::geom::Rect;
use crate::scene::{Scene, Shape};
use glam::{DAffine2, DVec2};

/// A scene graph, playing its animation.
#[derive(Clone, Debug)]
pub struct SceneView {
    scene: Scene,
    home: Rect,
    tree: LiveTree,
}

impl SceneView {
    /// Shows `scene` in -5..5 or, if it does not suit that, in its own bounds.
    pub fn new(scene: Scene) -> Self {
        let usual = Rect::around(DVec2::ZERO, DVec2::splat(5.0));
        let unsuited = scene.bounds().filter(|bounds| !usual.contains(bounds) || bounds.size().max_element() < 0.5);
        let home = unsuited.map_or(usual, |bounds| bounds.grown(0.1 * bounds.size().max_element()));
        Self { scene, home, tree: LiveTree::default() }
    }

    /// The scene, as it is posed now.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }
}

impl View for SceneView {
    fn ground(&self) -> Ground {
        Ground::Chart
    }

    fn home(&self) -> Rect {
        self.home
    }

    fn time(&self) -> f64 {
        self.scene.time()
    }

    fn is_moving(&self) -> bool {
        self.scene.is_moving()
    }

    fn advance_to(&mut self, time: f64, _: Deadline) {
        self.scene.set_time(time);
    }

    fn reset(&mut self) {
        self.scene.set_time(0.0);
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        for (node, shape, &matrix) in self.scene.drawn() {
            match shape {
                Shape::Circle => {
                    canvas.ellipse_under((matrix * DAffine2::from_scale(DVec2::splat(0.5))).into(), node.colour)
                }
                Shape::Polygon(polygon) => canvas.polygon(polygon, matrix.into(), node.colour),
            }
        }
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            self.tree.paint(canvas, self.scene.drawn().map(|(_, shape, matrix)| shape.bounds_under(matrix)));
        }
    }
}
