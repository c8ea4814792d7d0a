//! The user's boxes and shots as written, and the checks and queries on them.
//!
//! A map's own hierarchy is checked and shown, but never trusted: children may stick out, and solids may have
//! no parent. Queries use a [`Bvh`] built from the solids.
//!
//! ```
//! use carom::map::{MapBuilder, Shot};
//! use carom::{geom::Rect, glam::dvec2};
//!
//! let mut builder = MapBuilder::default();
//! let wall = builder.push(Rect::spanning(dvec2(4.0, 0.0), dvec2(5.0, 12.0)), []);
//! builder.push(Rect::spanning(dvec2(0.0, 0.0), dvec2(10.0, 10.0)), [wall]);
//! let map = builder.build()?;
//! assert_eq!(map.sticking_out().count(), 1);
//! let impact = map.fire(&Shot::new(dvec2(0.0, 11.0), 0.0, true).unwrap()).unwrap();
//! assert_eq!((impact.number, impact.point), (wall, dvec2(4.0, 11.0)));
//! # Ok::<(), carom::map::MapError>(())
//! ```

mod builder;
mod edit;
mod heat;
mod hierarchy;
mod overlap;
mod pairs;
mod shot;
mod trace;

pub use builder::{MapBuilder, MapError};
pub use heat::Heat;
pub use hierarchy::Stats;
pub use shot::{Impact, Shot, Volley};
pub use trace::{BoxTest, Probe, Trace, Tracer, Visit};

use crate::bvh::Bvh;
use crate::geom::Rect;
use std::sync::OnceLock;

/// The most boxes or shots that a file may hold.
pub const MAX_COUNT: usize = 10_000_000;

/// Numbered boxes. Each is solid, or has children and is not. [`MapBuilder`] makes one.
#[derive(Clone, Debug)]
pub struct Map {
    rects: Vec<Rect>,
    child_lists: ChildLists,
    depths: Vec<u32>,
    /// The numbers of the solid boxes, ascending.
    solids: Vec<u32>,
    bvh: OnceLock<Bvh>,
}

/// The children of all boxes, in compressed sparse row form.
#[derive(Clone, Debug, Default)]
struct ChildLists {
    children: Vec<u32>,
    ends: Vec<usize>,
}

impl ChildLists {
    fn of(&self, parent: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let start = parent.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.children[start..self.ends[parent]].iter().map(|&child| child as usize)
    }
}

impl Map {
    /// Every box, solid or not, by number. There is at least one.
    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    /// The smallest rectangle round all the boxes, solid or not.
    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.rects.iter().copied()).expect("a map has a box")
    }

    /// Whether some box is a line or a point. A table may hold such a box, and a plain map file may not.
    pub fn has_flat_box(&self) -> bool {
        self.rects.iter().any(|rect| rect.min().cmpeq(rect.max()).any())
    }

    /// Whether box `number` is solid.
    pub fn is_solid(&self, number: usize) -> bool {
        self.children(number).len() == 0
    }

    /// The children of box `number`, as listed.
    pub fn children(&self, number: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.child_lists.of(number)
    }

    /// The length of the longest chain of parents above box `number`: 0 if it has none.
    pub fn depth(&self, number: usize) -> usize {
        self.depths[number] as usize
    }

    /// The numbers of the solid boxes, ascending.
    pub fn solids(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.solids.iter().map(|&number| number as usize)
    }

    /// The tree over the solids, built when first asked for. [`Self::number`] turns its indices into box numbers.
    pub fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            if self.solids.len() == self.rects.len() {
                return Bvh::new(&self.rects);
            }
            Bvh::new(&self.solids().map(|number| self.rects[number]).collect::<Vec<_>>())
        })
    }

    /// The number of the box that [`Self::bvh`] knows as `index`. The mapping preserves order.
    #[inline]
    pub fn number(&self, index: usize) -> usize {
        self.solids[index] as usize
    }

    /// Each `(parent, child)` whose child sticks out: parents in order, children as listed. Flush is inside.
    pub fn sticking_out(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rects.len())
            .flat_map(|parent| self.children(parent).map(move |child| (parent, child)))
            .filter(|&(parent, child)| !self.rects[parent].contains(&self.rects[child]))
    }
}
