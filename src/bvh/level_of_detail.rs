//! A box query for drawing, which stops at nodes too small to see into.

use super::Bvh;
use crate::geom::Rect;
use std::ops::{ControlFlow, Range};

impl Bvh {
    /// Calls `found` with the bounds of each box that overlaps or touches `rect`, until it breaks. A node that is
    /// no wider or higher than `grain` stands for all the boxes below it.
    pub fn overlapping_coarsely(
        &self,
        rect: &Rect,
        grain: f64,
        mut found: impl FnMut(Rect) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let root = self.root().map_or(0..0, |root| self.slot(root)..self.slot(root) + 1);
        self.coarsely(root, rect, grain, &mut found)
    }

    fn coarsely(
        &self,
        slots: Range<usize>,
        rect: &Rect,
        grain: f64,
        found: &mut impl FnMut(Rect) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (slot, aabb) in slots.clone().zip(&self.aabbs[slots]) {
            match aabb.rect() {
                bounds if !bounds.intersects(rect) => {}
                bounds if slot < self.len || bounds.size().max_element() <= grain => found(bounds)?,
                _ => self.coarsely(self.children(self.node(slot)), rect, grain, found)?,
            }
        }
        ControlFlow::Continue(())
    }
}
