//! Box queries for drawing, which stop at nodes too small to see into.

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
        self.coarsely(self.root_slots(), rect, grain, &mut |slot| found(self.aabbs[slot].rect()))
    }

    /// The same query. It gives each box or node as the range of its boxes in [`Self::order`].
    pub(crate) fn overlapping_ranges(&self, rect: &Rect, grain: f64, mut found: impl FnMut(Range<usize>)) {
        _ = self.coarsely(self.root_slots(), rect, grain, &mut |slot| {
            let (mut first, mut last) = (slot, slot);
            while first >= self.len {
                (first, last) = (self.children(self.node(first)).start, self.children(self.node(last)).end - 1);
            }
            found(first..last + 1);
            ControlFlow::Continue(())
        });
    }

    /// The index of the box at `position` in [`Self::order`].
    #[inline]
    pub(crate) fn index_at(&self, position: usize) -> u32 {
        self.indices[position]
    }

    fn root_slots(&self) -> Range<usize> {
        self.root().map_or(0..0, |root| self.slot(root)..self.slot(root) + 1)
    }

    fn coarsely(
        &self,
        slots: Range<usize>,
        rect: &Rect,
        grain: f64,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (slot, aabb) in slots.clone().zip(&self.aabbs[slots]) {
            match aabb.rect() {
                bounds if !bounds.intersects(rect) => {}
                bounds if slot < self.len || bounds.size().max_element() <= grain => found(slot)?,
                _ => self.coarsely(self.children(self.node(slot)), rect, grain, found)?,
            }
        }
        ControlFlow::Continue(())
    }
}
