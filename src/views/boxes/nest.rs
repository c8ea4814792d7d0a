//! A hierarchy's containers, laid out to be culled.

use crate::geom::Rect;
use crate::map::Map;
use crate::overlay::LEAST_OPENED;
use std::ops::RangeInclusive;

/// For each so many containers, one must be a pixel larger before its children are drawn.
const CONTAINERS_A_PIXEL: f64 = 200.0;

/// Among more sibling containers than this, those of fewer pixels than that would only paint the map in their colour.
const CROWD: usize = 2000;
const LEAST_IN_CROWD: f64 = 20.0;

#[derive(Debug)]
struct Entry {
    number: usize,
    /// The bounds of it and of all the containers below it, which may stick out.
    reach: Rect,
    /// The place of the first entry that is not below it.
    end: usize,
    in_crowd: bool,
}

/// Containers in depth-first order. One with several parents is there once.
#[derive(Debug)]
pub(super) struct Nest {
    entries: Vec<Entry>,
}

impl Nest {
    /// The containers among and below `roots`.
    pub fn new(map: &Map, roots: &[usize]) -> Self {
        let (mut entries, mut parents, mut seen) = (Vec::new(), Vec::new(), vec![false; map.rects().len()]);
        let mut stack = Vec::new();
        let push_family = |stack: &mut Vec<_>, family: &mut dyn Iterator<Item = usize>, parent: Option<usize>| {
            let containers: Vec<usize> = family.filter(|&number| !map.is_solid(number)).collect();
            stack.extend(containers.iter().map(|&number| (number, parent, containers.len() > CROWD)));
        };
        push_family(&mut stack, &mut roots.iter().copied(), None);
        while let Some((number, parent, in_crowd)) = stack.pop() {
            if !std::mem::replace(&mut seen[number], true) {
                push_family(&mut stack, &mut map.children(number), Some(entries.len()));
                entries.push(Entry { number, reach: map.rects()[number], end: entries.len() + 1, in_crowd });
                parents.push(parent);
            }
        }
        for (place, parent) in parents.into_iter().enumerate().rev() {
            let Entry { reach, end, .. } = entries[place];
            if let Some(parent) = parent.map(|parent| &mut entries[parent]) {
                (parent.reach, parent.end) = (parent.reach.union(&reach), parent.end.max(end));
            }
        }
        Self { entries }
    }

    /// Calls `found` with each container within `depths` that meets `area` and is drawn at `scale`, and returns
    /// whether any was too small to be. None is where a single depth is asked for.
    ///
    /// A small container stands for those below it. How small depends on the hierarchy alone, not on the area.
    pub fn shown(
        &self,
        map: &Map,
        area: &Rect,
        scale: f64,
        depths: &RangeInclusive<usize>,
        mut found: impl FnMut(usize),
    ) -> bool {
        let least = (self.entries.len() as f64 / CONTAINERS_A_PIXEL).clamp(1.0, 2.0 * LEAST_OPENED);
        let (mut place, mut has_more) = (0, false);
        while let Some(&Entry { number, reach, end, in_crowd }) = self.entries.get(place) {
            let (depth, pixels) = (map.depth(number), reach.size().max_element() * scale);
            place = if !reach.intersects(area) || depth > *depths.end() {
                end
            } else if depth < *depths.start() {
                place + 1
            } else if in_crowd && pixels < LEAST_IN_CROWD && depths.start() < depths.end() {
                has_more = true;
                end
            } else {
                if map.rects()[number].intersects(area) {
                    found(number);
                }
                has_more |= pixels <= least && end > place + 1 && depth < *depths.end();
                if pixels > least { place + 1 } else { end }
            };
        }
        has_more
    }
}
