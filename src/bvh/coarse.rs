//! A box query for drawing, which goes no finer than can be seen.

use super::{Bvh, MAX_HEIGHT};
use crate::geom::Rect;
use std::ops::ControlFlow;

impl Bvh {
    /// Calls `found` with the bounds of each box that overlaps or touches `rect`, until it breaks. A node that is
    /// no wider or higher than `grain` stands for all the boxes below it.
    pub fn overlapping_coarsely(
        &self,
        rect: &Rect,
        grain: f64,
        mut found: impl FnMut(Rect) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut unvisited = [const { 0..0 }; MAX_HEIGHT + 1];
        unvisited[0] = self.root().map_or(0..0, |root| self.slot(root)..self.slot(root) + 1);
        let mut depth = 0;
        loop {
            match unvisited[depth].next().map(|slot| (slot, self.planes[slot].rect())) {
                Some((_, bounds)) if !bounds.intersects(rect) => {}
                Some((slot, bounds)) if slot < self.len || bounds.size().max_element() <= grain => found(bounds)?,
                Some((slot, _)) => {
                    depth += 1;
                    unvisited[depth] = self.children(self.node(slot));
                }
                None if depth > 0 => depth -= 1,
                None => return ControlFlow::Continue(()),
            }
        }
    }
}
