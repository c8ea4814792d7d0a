//! Ray queries.

use super::beam::{self, Beam, HORIZON};
use super::frontier::Fan;
use super::lanes::{Bits, lane_numbers};
use super::{Bvh, MAX_HEIGHT, WIDTH};
use crate::geom::Ray;
use crate::memory;
use fearless_simd::{dispatch, prelude::*};

/// How many boxes may seem about equally near to a beam before the search starts again in f64.
const PATIENCE: usize = 48;

/// A box that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// Which box.
    pub index: usize,
    /// Where along the ray, as [`Ray::hit`] gives it.
    pub t: f64,
}

/// f32 could not settle the query.
struct InDoubt;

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
        dispatch!(self.simd, simd => self.follow_beam(simd, ray, &mut visit))
            .unwrap_or_else(|InDoubt| self.cheapest(|rect| ray.hit(rect), visit).map(|(t, index)| Hit { index, t }))
    }

    /// Depth first, nearest child first. The search takes f32's word that a box is hit and prunes at once, so it
    /// never waits for the f64 test. At the end it checks that the exact hit bears out what was pruned.
    #[inline(always)]
    fn follow_beam<S: Simd>(&self, simd: S, ray: &Ray, visit: &mut impl FnMut(usize)) -> Result<Option<Hit>, InDoubt> {
        let Some(root) = self.root() else { return Ok(None) };
        let beam = Beam::new(simd, &self.frame, ray).ok_or(InDoubt)?;
        let (lanes, starts) = (&self.lanes[..], &self.starts[..self.lanes.len()]);
        // Each node above with children still to see, and the rank of the nearest of them.
        let (mut stack, mut depth) = ([(0_u32, 0); MAX_HEIGHT], 0);
        // The bits of `t`, which order as it does, then the index.
        let mut best = (f64::INFINITY.to_bits(), 0);
        let (mut node, mut limit, mut tested) = (root, HORIZON, 0);
        'search: loop {
            visit(node);
            if self.outgrows_cache() && self.is_leaf(node) {
                (0..WIDTH - 2).step_by(2).for_each(|lane| memory::prefetch(&self.planes, starts[node] as usize + lane));
                memory::prefetch(&self.indices, starts[node] as usize + WIDTH / 4);
            }
            let mut ranks = beam.ranks(simd, &lanes[node]);
            let mut rank = ranks.reduce_min();
            if self.is_leaf(node) {
                while rank <= limit {
                    let slot = starts[node] as usize + beam::lane(rank);
                    let t = ray.hit(&self.planes[slot].rect()).unwrap_or(f64::INFINITY);
                    best = best.min((t.to_bits(), self.indices[slot]));
                    (limit, rank, tested) = (limit.min(beam.limit(rank)), beam::after(ranks, rank), tested + 1);
                }
                if tested > PATIENCE {
                    return Err(InDoubt);
                }
            }
            if rank > limit {
                while rank > limit {
                    let Some(above) = usize::checked_sub(depth, 1) else { break 'search };
                    (depth, node, rank) = (above, stack[above].0 as usize, stack[above].1);
                }
                ranks = beam.ranks(simd, &lanes[node]);
            }
            stack[depth] = (node as u32, beam::after(ranks, rank));
            depth += 1;
            node = self.node(starts[node] as usize) + beam::lane(rank);
        }
        let t = f64::from_bits(best.0);
        if beam.covers(limit, t) {
            return Ok(Some(Hit { index: best.1 as usize, t }));
        }
        if tested == 0 && Beam::reaches(simd, &self.frame, &self.planes[self.slot(root)]) {
            Ok(None)
        } else {
            Err(InDoubt)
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
        let beam = Beam::new(simd, &self.frame, ray);
        self.sweep(
            simd,
            #[inline(always)]
            |node| {
                let (bounds, children) = (&self.planes[self.slot(node)], self.children(node));
                // A beam from far away is wide, so each node that it meets is confirmed.
                if ray.hit(&bounds.rect()).is_none() {
                    return Fan { lanes: Bits::NONE, first: [0] };
                }
                visit(node);
                let lanes = match &beam {
                    Some(beam) if Beam::reaches(simd, &self.frame, bounds) => beam.meets(simd, &self.lanes[node]).0,
                    _ => lane_numbers(simd).simd_lt(children.len() as u32),
                };
                Fan { lanes: Bits::new(lanes), first: [children.start as u32] }
            },
            |slots| {
                for slot in slots.iter().map(|&slot| slot as usize) {
                    if let Some(t) = ray.hit(&self.planes[slot].rect()) {
                        found(Hit { index: self.indices[slot] as usize, t });
                    }
                }
            },
        );
    }
}
