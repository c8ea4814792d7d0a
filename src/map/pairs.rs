use super::Map;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// The limit on pairs held in memory at once, per solid.
const MAX_PAIRS_PER_SOLID: usize = 8;

impl Map {
    /// Each pair of solid boxes that overlap or touch, by number and in ascending order.
    /// However many there are, it needs memory only in proportion to the map.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let (held, streamed) = self.all_pairs_if_few().map_or((Vec::new(), self.solids.len()), |held| (held, 0));
        let held = held.into_iter().map(|pair| ((pair >> 32) as usize, pair as u32 as usize));
        held.chain((0..streamed).flat_map(|index| self.pairs_from(index)))
            .map(|(a, b)| (self.number(a), self.number(b)))
    }

    /// Testing the tree against itself is several times quicker than a query for each box, but gives no order.
    fn all_pairs_if_few(&self) -> Option<Vec<u64>> {
        let mut pairs = Vec::new();
        let search = self.bvh().try_pairs(|a, b| {
            pairs.push((a as u64) << 32 | b as u64);
            if pairs.len() > MAX_PAIRS_PER_SOLID * self.solids.len() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        search.continue_value()?;
        pairs.par_sort_unstable();
        Some(pairs)
    }

    fn pairs_from(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut later = Vec::new();
        self.bvh().overlapping(&self.rects[self.number(index)], |other| {
            later.extend((other > index).then_some(other as u32))
        });
        later.sort_unstable();
        later.into_iter().map(move |other| (index, other as usize))
    }
}
