use super::{ChildLists, Map};
use crate::geom::Rect;
use std::sync::OnceLock;

/// Why some boxes are not a map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// There is no box.
    #[error("the map has no box")]
    Empty,
    /// A child's number is past the last box.
    #[error("box {parent} has a child that does not exist")]
    NoSuchChild {
        /// The box that lists it.
        parent: usize,
        /// The child's position in that list.
        position: usize,
    },
    /// The hierarchy has a cycle: a box is its own ancestor.
    #[error("box {parent} contains itself")]
    Loop {
        /// The lowest box number in the cycle.
        parent: usize,
        /// The next box in the cycle.
        child: usize,
    },
}

/// Collects the boxes of a [`Map`].
#[derive(Clone, Debug, Default)]
pub struct MapBuilder {
    rects: Vec<Rect>,
    child_lists: ChildLists,
}

impl MapBuilder {
    /// Adds a box and returns its number. With no children it is solid. A child may be a box that is pushed later.
    #[inline]
    pub fn push(&mut self, rect: Rect, children: impl IntoIterator<Item = usize>) -> usize {
        let ChildLists { children: all, ends } = &mut self.child_lists;
        all.extend(children.into_iter().map(|child| u32::try_from(child).unwrap_or(u32::MAX)));
        ends.push(all.len());
        self.rects.push(rect);
        self.rects.len() - 1
    }

    /// The map, if every child exists and no box contains itself.
    pub fn build(self) -> Result<Map, MapError> {
        let Self { rects, child_lists } = self;
        if rects.is_empty() {
            return Err(MapError::Empty);
        }
        let depths = depths(&child_lists)?;
        let solids = (0..rects.len() as u32).filter(|&number| child_lists.of(number as usize).len() == 0).collect();
        Ok(Map { rects, child_lists, depths, solids, bvh: OnceLock::new() })
    }
}

/// Sorts the boxes topologically, by Kahn's algorithm. Boxes are left unsorted only if there is a cycle.
fn depths(child_lists: &ChildLists) -> Result<Vec<u32>, MapError> {
    let count = child_lists.ends.len();
    let mut parents_left = vec![0_usize; count];
    for parent in 0..count {
        for (position, child) in child_lists.of(parent).enumerate() {
            *parents_left.get_mut(child).ok_or(MapError::NoSuchChild { parent, position })? += 1;
        }
    }
    let mut depths = vec![0; count];
    let mut ready: Vec<usize> = (0..count).filter(|&n| child_lists.of(n).len() > 0 && parents_left[n] == 0).collect();
    while let Some(parent) = ready.pop() {
        for child in child_lists.of(parent) {
            depths[child] = u32::max(depths[child], depths[parent] + 1);
            parents_left[child] -= 1;
            if parents_left[child] == 0 {
                ready.push(child);
            }
        }
    }
    find_loop(child_lists, (0..count).filter(|&number| parents_left[number] > 0)).map_or(Ok(depths), Err)
}

/// Every unsorted box has an unsorted parent, so following parents from any of them ends in a cycle.
fn find_loop(child_lists: &ChildLists, left_over: impl Iterator<Item = usize> + Clone) -> Option<MapError> {
    let start = left_over.clone().next()?;
    let mut parents = vec![0; child_lists.ends.len()];
    left_over.for_each(|parent| child_lists.of(parent).for_each(|child| parents[child] = parent));
    let climb = |from: usize| std::iter::successors(Some(from), |&child| Some(parents[child]));
    let on_loop = climb(start).nth(parents.len())?;
    let child = climb(on_loop).take(parents.len()).min_by_key(|&child| parents[child])?;
    Some(MapError::Loop { parent: parents[child], child })
}
