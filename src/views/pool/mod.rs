//! A pool table and its balls.

mod balls;
mod table;

use super::{Deadline, Ground, View, overlay::LiveTree};
use crate::canvas::Canvas;
use crate::geom::Rect;
use crate::pool::Config;
use balls::Rolling;
use table::Furniture;

/// The table and balls of a config, running to rest.
#[derive(Clone, Debug)]
pub struct PoolView {
    start: Config,
    now: Rolling,
    furniture: Furniture,
    tree: LiveTree,
}

impl PoolView {
    /// Shows `config`.
    pub fn new(config: Config) -> Self {
        let furniture = Furniture::new(config.world.table(), config.table_colour);
        Self { now: Rolling::new(config.clone()), start: config, furniture, tree: LiveTree::default() }
    }

    /// The table as it is now.
    pub fn config(&self) -> &Config {
        &self.now.config
    }
}

impl View for PoolView {
    fn ground(&self) -> Ground {
        Ground::Table
    }

    fn home(&self) -> Rect {
        let bounds = self.furniture.bounds();
        bounds.grown(0.06 * bounds.size().min_element())
    }

    fn time(&self) -> f64 {
        self.now.config.world.time()
    }

    fn is_moving(&self) -> bool {
        !self.now.config.world.at_rest()
    }

    fn advance_to(&mut self, time: f64, deadline: Deadline) {
        self.now.advance_to(time, deadline);
    }

    fn reset(&mut self) {
        self.now = Rolling::new(self.start.clone());
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        self.furniture.paint(canvas);
        self.now.paint(canvas);
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            self.tree
                .paint(canvas, self.now.config.world.balls().filter(|ball| !ball.pocketed).map(|ball| ball.bounds()));
        }
    }
}
