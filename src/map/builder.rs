use super::{Families, Map};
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
        /// Its place in that list.
        place: usize,
    },
    /// A box is its own ancestor.
    #[error("box {parent} contains itself")]
    Loop {
        /// The lowest number on the loop.
        parent: usize,
        /// The next box on the loop.
        child: usize,
    },
}

/// Collects the boxes of a [`Map`].
#[derive(Clone, Debug, Default)]
pub struct MapBuilder {
    rects: Vec<Rect>,
    families: Families,
}

impl MapBuilder {
    /// Adds a box and returns its number. With no children it is solid. A child may be a box that is pushed later.
    #[inline]
    pub fn push(&mut self, rect: Rect, children: impl IntoIterator<Item = usize>) -> usize {
        let Families { children: all, ends } = &mut self.families;
        all.extend(children.into_iter().map(|child| u32::try_from(child).unwrap_or(u32::MAX)));
        ends.push(all.len());
        self.rects.push(rect);
        self.rects.len() - 1
    }

    /// The map, if every child exists and no box contains itself.
    pub fn build(self) -> Result<Map, MapError> {
        let Self { rects, families } = self;
        if rects.is_empty() {
            return Err(MapError::Empty);
        }
        let depths = depths(&families)?;
        let solids = (0..rects.len() as u32).filter(|&number| families.of(number as usize).len() == 0).collect();
        Ok(Map { rects, families, depths, solids, bvh: OnceLock::new() })
    }
}

/// Takes each box once all its parents are taken (Kahn's order). Only a loop leaves boxes over.
fn depths(families: &Families) -> Result<Vec<u32>, MapError> {
    let count = families.ends.len();
    let mut parents_left = vec![0_usize; count];
    for parent in 0..count {
        for (place, child) in families.of(parent).enumerate() {
            *parents_left.get_mut(child).ok_or(MapError::NoSuchChild { parent, place })? += 1;
        }
    }
    let mut depths = vec![0; count];
    let mut ready: Vec<usize> = (0..count).filter(|&n| families.of(n).len() > 0 && parents_left[n] == 0).collect();
    while let Some(parent) = ready.pop() {
        for child in families.of(parent) {
            depths[child] = u32::max(depths[child], depths[parent] + 1);
            parents_left[child] -= 1;
            if parents_left[child] == 0 {
                ready.push(child);
            }
        }
    }
    find_loop(families, (0..count).filter(|&number| parents_left[number] > 0)).map_or(Ok(depths), Err)
}

/// Each box left over has a parent that is too, so a climb from any of them ends on a loop.
fn find_loop(families: &Families, left_over: impl Iterator<Item = usize> + Clone) -> Option<MapError> {
    let start = left_over.clone().next()?;
    let mut parents = vec![0; families.ends.len()];
    left_over.for_each(|parent| families.of(parent).for_each(|child| parents[child] = parent));
    let climb = |from: usize| std::iter::successors(Some(from), |&child| Some(parents[child]));
    let on_loop = climb(start).nth(parents.len())?;
    let child = climb(on_loop).take(parents.len()).min_by_key(|&child| parents[child])?;
    Some(MapError::Loop { parent: parents[child], child })
}
