//! What a tile shader holds, and which shaders a frame uses.
//!
//! Mesa's software adapter runs both sides of every branch, so each entry costs as much as all the kinds in its kernel.
//! But a kernel takes a fraction of a second to compile. So a tile takes the cheapest kernel that holds its kinds, and
//! a set of kinds gets its own only if that wins the time back.

use crate::canvas::instance::Features;
use crate::gpu::cost_model::{compile_cost, entry_cost};

/// The features of a kernel, or those that a tile needs.
///
/// A tile's first entry is its base if that has a pattern, as cloth does. It is shaded apart from the loop over the
/// rest, so that those do not pay for the pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kernel {
    pub base: Features,
    pub rest: Features,
}

/// How many tiles need a kernel, and how many entries they have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub tiles: u32,
    pub entries: u32,
}

impl Kernel {
    /// Whether it can draw a tile that needs `tile`. The loop runs at least once, so it must have an entry.
    #[inline]
    pub fn serves(self, tile: Self) -> bool {
        let is_alike =
            |ours: Features, theirs| ours.contains(theirs) && (ours == Features::NONE) == (theirs == Features::NONE);
        match self.base {
            Features::NONE => is_alike(self.rest, tile.base | tile.rest),
            base => is_alike(base, tile.base) && is_alike(self.rest, tile.rest),
        }
    }

    fn cost(self, Work { tiles, entries }: Work) -> f32 {
        let bases = if self.base == Features::NONE { 0 } else { tiles };
        bases as f32 * entry_cost(self.base) + (entries - bases) as f32 * entry_cost(self.rest)
    }
}

/// The kernel for each item of `work`. It is one of those that are `compiled`, unless none serves, or a new one wins
/// back its compilation within `frames` like this one.
pub fn choose(work: &[(Kernel, Work)], compiled: &[Kernel], frames: f32) -> Vec<Kernel> {
    let union = |filter: &dyn Fn(Kernel) -> bool, of: fn(Kernel) -> Features| {
        work.iter().filter(|&&(tile, _)| filter(tile)).fold(Features::NONE, |all, &(tile, _)| all | of(tile))
    };
    let everything = Kernel { base: Features::NONE, rest: union(&|_| true, |tile| tile.base | tile.rest) };
    let cheapest = |&(tile, work): &(Kernel, Work), kernels: &[Kernel]| {
        kernels
            .iter()
            .copied()
            .filter(|kernel| kernel.serves(tile))
            .min_by(|a, b| a.cost(work).total_cmp(&b.cost(work)).then(a.cmp(b)))
    };
    let is_covered = work.iter().all(|item| item.0 == Kernel::default() || cheapest(item, compiled).is_some());
    let given =
        [compiled, &[Kernel::default()], if is_covered { &[] } else { std::slice::from_ref(&everything) }].concat();
    let mut chosen =
        Vec::from_iter(work.iter().map(|item| cheapest(item, &given).expect("the last two serve any tile")));

    let over_base = |base| Kernel { base, rest: union(&|tile| tile.base == base, |tile| tile.rest) };
    let mut candidates = Vec::from_iter(work.iter().flat_map(|&(tile, _)| [tile, over_base(tile.base), everything]));
    candidates.sort_unstable();
    candidates.dedup();
    loop {
        let saving = |kernel: Kernel, &(tile, work): &(Kernel, Work), now: Kernel| {
            if kernel.serves(tile) { (now.cost(work) - kernel.cost(work)).max(0.0) } else { 0.0 }
        };
        let profit = |kernel: Kernel| {
            let saved = work.iter().zip(&chosen).map(|(item, &now)| saving(kernel, item, now)).sum::<f32>();
            frames * saved - compile_cost(kernel.base | kernel.rest)
        };
        let best = candidates.iter().map(|&kernel| (profit(kernel), kernel)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best.filter(|&(profit, _)| profit > 0.0) else { return chosen };
        for (item, now) in work.iter().zip(&mut chosen) {
            if saving(best, item, *now) > 0.0 {
                *now = best;
            }
        }
    }
}
