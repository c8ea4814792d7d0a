//! The box of least cost, found in f64 alone: the nearest to a point, or along a ray where f32 is inconclusive.

use super::{Bvh, MAX_HEIGHT, WIDTH};
use crate::geom::Rect;
use glam::DVec2;

/// The box that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Nearest {
    /// Which box.
    pub index: usize,
    /// How far away, as [`Rect::distance_to`] gives it.
    pub distance: f64,
}

impl Bvh {
    /// The box nearest to `point`, if the point is finite. A tie goes to the lowest index.
    pub fn nearest(&self, point: DVec2) -> Option<Nearest> {
        self.search_point(point, |_| {})
    }

    pub(super) fn search_point(&self, point: DVec2, visit: impl FnMut(usize)) -> Option<Nearest> {
        let point = Some(point).filter(|point| point.is_finite())?;
        self.cheapest(|rect| Some(rect.distance_to(point)), visit).map(|(distance, index)| Nearest { index, distance })
    }

    /// The least cost of a box, and the lowest index that has it. A rectangle must never cost more than one inside it.
    ///
    /// Nodes are ranked by their lowest index too, so many identical boxes cost no more to search than one.
    pub(super) fn cheapest(
        &self,
        cost: impl Fn(&Rect) -> Option<f64>,
        mut visit: impl FnMut(usize),
    ) -> Option<(f64, usize)> {
        const NONE: (f64, u32) = (f64::INFINITY, u32::MAX);
        let mut best = NONE;
        let mut stack = [((0.0, 0), 0); MAX_HEIGHT * WIDTH];
        stack[0].1 = self.root()? as u32;
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let (rank, node) = (stack[len].0, stack[len].1 as usize);
            if rank >= best {
                continue;
            }
            visit(node);
            let siblings = len;
            for slot in self.children(node) {
                match cost(&self.aabbs[slot].rect()).map(|cost| (cost, self.indices[slot])) {
                    Some(rank) if rank < best && self.is_leaf(node) => best = rank,
                    Some(rank) if rank < best => {
                        stack[len] = (rank, self.node(slot) as u32);
                        len += 1;
                    }
                    _ => {}
                }
            }
            stack[siblings..len].sort_unstable_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        }
        (best != NONE).then_some((best.0, best.1 as usize))
    }
}
