//! View culling and level of detail for a hierarchy's containers.

use crate::geom::Rect;
use crate::map::Map;
use crate::overlay::MIN_EXPANDED_PIXELS;
use std::ops::RangeInclusive;

/// The level-of-detail threshold grows by one pixel for each this many containers in the hierarchy.
const CONTAINERS_PER_LOD_PIXEL: f64 = 200.0;

/// Among more than `MANY_SIBLINGS` siblings, containers smaller than `MIN_PIXELS_AMONG_MANY` are skipped: their
/// outlines would only flood the map with colour.
const MANY_SIBLINGS: usize = 2000;
const MIN_PIXELS_AMONG_MANY: f64 = 20.0;

#[derive(Debug)]
struct Entry {
    number: usize,
    /// The bounds of this container and all its descendant containers, which may stick out.
    bounds: Rect,
    /// The index of the first entry after this subtree.
    end: usize,
    has_many_siblings: bool,
}

/// Containers in depth-first order. A container with several parents appears once.
#[derive(Debug)]
pub(super) struct CullTree {
    entries: Vec<Entry>,
}

impl CullTree {
    /// The containers among and below `roots`.
    pub fn new(map: &Map, roots: &[usize]) -> Self {
        let (mut entries, mut parents, mut seen) = (Vec::new(), Vec::new(), vec![false; map.rects().len()]);
        let mut stack = Vec::new();
        let push_siblings = |stack: &mut Vec<_>, siblings: &mut dyn Iterator<Item = usize>, parent: Option<usize>| {
            let containers: Vec<usize> = siblings.filter(|&number| !map.is_solid(number)).collect();
            stack.extend(containers.iter().map(|&number| (number, parent, containers.len() > MANY_SIBLINGS)));
        };
        push_siblings(&mut stack, &mut roots.iter().copied(), None);
        while let Some((number, parent, has_many_siblings)) = stack.pop() {
            if !std::mem::replace(&mut seen[number], true) {
                push_siblings(&mut stack, &mut map.children(number), Some(entries.len()));
                entries.push(Entry { number, bounds: map.rects()[number], end: entries.len() + 1, has_many_siblings });
                parents.push(parent);
            }
        }
        for (index, parent) in parents.into_iter().enumerate().rev() {
            let Entry { bounds, end, .. } = entries[index];
            if let Some(parent) = parent.map(|parent| &mut entries[parent]) {
                (parent.bounds, parent.end) = (parent.bounds.union(&bounds), parent.end.max(end));
            }
        }
        Self { entries }
    }

    /// Calls `visit` with each container within `depths` that intersects `area` and is large enough at `scale`. Returns
    /// whether any was left out for being too small, which never happens when `depths` is a single depth.
    ///
    /// A small container is drawn without its descendants. The threshold depends on the hierarchy alone, not on `area`.
    pub fn visit_drawn(
        &self,
        map: &Map,
        area: &Rect,
        scale: f64,
        depths: &RangeInclusive<usize>,
        mut visit: impl FnMut(usize),
    ) -> bool {
        let lod_pixels = (self.entries.len() as f64 / CONTAINERS_PER_LOD_PIXEL).clamp(1.0, 2.0 * MIN_EXPANDED_PIXELS);
        let (mut index, mut has_more) = (0, false);
        while let Some(&Entry { number, bounds, end, has_many_siblings }) = self.entries.get(index) {
            let (depth, pixels) = (map.depth(number), bounds.size().max_element() * scale);
            index = if !bounds.intersects(area) || depth > *depths.end() {
                end
            } else if depth < *depths.start() {
                index + 1
            } else if has_many_siblings && pixels < MIN_PIXELS_AMONG_MANY && depths.start() < depths.end() {
                has_more = true;
                end
            } else {
                if map.rects()[number].intersects(area) {
                    visit(number);
                }
                has_more |= pixels <= lod_pixels && end > index + 1 && depth < *depths.end();
                if pixels > lod_pixels { index + 1 } else { end }
            };
        }
        has_more
    }
}
