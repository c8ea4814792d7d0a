//! Ray queries.

use super::conservative_ray::{self, ConservativeRay, MAX_RANK};
use super::frontier::Selection;
use super::wide_node::{LaneMask, lane_numbers};
use super::{Bvh, MAX_HEIGHT, WIDTH};
use crate::geom::Ray;
use crate::memory;
use fearless_simd::{dispatch, prelude::*};

/// After this many exact tests of boxes that f32 cannot order, the search restarts in f64.
const MAX_EXACT_TESTS: usize = 48;

/// A box that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// Which box.
    pub index: usize,
    /// Where along the ray, as [`Ray::hit`] gives it.
    pub t: f64,
}

/// The f32 search was inconclusive.
struct Inconclusive;

impl Bvh {
    /// The first box that `ray` meets. A tie goes to the lowest index.
    pub fn nearest_hit(&self, ray: &Ray) -> Option<Hit> {
        self.search_first(ray, |_| {})
    }

    /// Calls `found` with each box that `ray` meets, in no set order.
    pub fn hits(&self, ray: &Ray, mut found: impl FnMut(Hit)) {
        self.hits_dyn(ray, &mut found);
    }

    /// Not generic, so the search is compiled once and not for every callback.
    fn hits_dyn(&self, ray: &Ray, found: &mut dyn FnMut(Hit)) {
        dispatch!(self.simd, simd => self.search_all(simd, ray, found, |_| {}));
    }

    #[inline(always)]
    pub(super) fn search_first(&self, ray: &Ray, mut visit: impl FnMut(usize)) -> Option<Hit> {
        dispatch!(self.simd, simd => self.search_first_f32(simd, ray, &mut visit)).unwrap_or_else(|Inconclusive| {
            self.cheapest(|rect| ray.hit(rect), visit).map(|(t, index)| Hit { index, t })
        })
    }

    /// Depth first, nearest child first. The search prunes speculatively on each f32 hit, so it never waits for the
    /// f64 test. At the end it checks that the exact hit justifies the pruning.
    #[inline(always)]
    fn search_first_f32<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        visit: &mut impl FnMut(usize),
    ) -> Result<Option<Hit>, Inconclusive> {
        let Some(root) = self.root() else { return Ok(None) };
        let wide_ray = ConservativeRay::new(simd, &self.quantiser, ray).ok_or(Inconclusive)?;
        let (nodes, starts) = (&self.nodes[..], &self.starts[..self.nodes.len()]);
        // Each node above with children still to see, and the rank of the nearest of them.
        let (mut stack, mut depth) = ([(0_u32, 0); MAX_HEIGHT], 0);
        // The bits of `t`, which order as it does, then the index.
        let mut best = (f64::INFINITY.to_bits(), 0);
        let (mut node, mut limit, mut tested) = (root, MAX_RANK, 0);
        'search: loop {
            visit(node);
            if self.outgrows_cache() && self.is_leaf(node) {
                (0..WIDTH - 2).step_by(2).for_each(|lane| memory::prefetch(&self.aabbs, starts[node] as usize + lane));
                memory::prefetch(&self.indices, starts[node] as usize + WIDTH / 4);
            }
            let mut ranks = wide_ray.ranks(simd, &nodes[node]);
            let mut rank = ranks.reduce_min();
            if self.is_leaf(node) {
                while rank <= limit {
                    let slot = starts[node] as usize + conservative_ray::lane(rank);
                    let t = ray.hit(&self.aabbs[slot].rect()).unwrap_or(f64::INFINITY);
                    best = best.min((t.to_bits(), self.indices[slot]));
                    (limit, rank, tested) =
                        (limit.min(wide_ray.limit(rank)), conservative_ray::after(ranks, rank), tested + 1);
                }
                if tested > MAX_EXACT_TESTS {
                    return Err(Inconclusive);
                }
            }
            if rank > limit {
                while rank > limit {
                    let Some(above) = usize::checked_sub(depth, 1) else { break 'search };
                    (depth, node, rank) = (above, stack[above].0 as usize, stack[above].1);
                }
                ranks = wide_ray.ranks(simd, &nodes[node]);
            }
            stack[depth] = (node as u32, conservative_ray::after(ranks, rank));
            depth += 1;
            node = self.node(starts[node] as usize) + conservative_ray::lane(rank);
        }
        let t = f64::from_bits(best.0);
        if wide_ray.covers(limit, t) {
            return Ok(Some(Hit { index: best.1 as usize, t }));
        }
        if tested == 0 && ConservativeRay::reaches(simd, &self.quantiser, &self.aabbs[self.slot(root)]) {
            Ok(None)
        } else {
            Err(Inconclusive)
        }
    }

    #[inline(always)]
    pub(super) fn search_all<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        found: &mut dyn FnMut(Hit),
        mut visit: impl FnMut(usize),
    ) {
        let wide_ray = ConservativeRay::new(simd, &self.quantiser, ray);
        self.sweep(
            simd,
            #[inline(always)]
            |node| {
                let (bounds, children) = (&self.aabbs[self.slot(node)], self.children(node));
                // A conservative ray from far away is wide, so each node that it hits is confirmed in f64.
                if ray.hit(&bounds.rect()).is_none() {
                    return Selection { lanes: LaneMask::NONE, first: [0] };
                }
                visit(node);
                let lanes = match &wide_ray {
                    Some(wide_ray) if ConservativeRay::reaches(simd, &self.quantiser, bounds) => {
                        wide_ray.meets(simd, &self.nodes[node]).0
                    }
                    _ => lane_numbers(simd).simd_lt(children.len() as u32),
                };
                Selection { lanes: LaneMask::new(lanes), first: [children.start as u32] }
            },
            |slots| {
                for slot in slots.iter().map(|&slot| slot as usize) {
                    if let Some(t) = ray.hit(&self.aabbs[slot].rect()) {
                        found(Hit { index: self.indices[slot] as usize, t });
                    }
                }
            },
        );
    }
}
