//! Many queries at once, on rayon's threads. The results are those of single queries, at any thread count.

use super::{Bvh, Hit, Nearest, hilbert};
use crate::geom::{Ray, Rect};
use fearless_simd::dispatch;
use glam::DVec2;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// The minimum number of queries for a thread, and the maximum that are sorted together.
const MIN_CHUNK: usize = 256;
const MAX_CHUNK: usize = 1 << 17;

impl Bvh {
    /// [`Self::nearest_hit`] for each ray.
    pub fn nearest_hit_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        self.batch(rays, Ray::origin, |ray, hit| *hit = self.nearest_hit(ray))
    }

    /// [`Self::nearest`] for each point.
    pub fn nearest_batch(&self, points: &[DVec2]) -> Vec<Option<Nearest>> {
        self.batch(points, |&point| point, |&point, nearest| *nearest = self.nearest(point))
    }

    /// [`Self::hits`] for each ray. `found` adds a hit to that ray's result: `Vec::push` lists them.
    pub fn hits_batch<T: Default + Send>(&self, rays: &[Ray], found: impl Fn(&mut T, Hit) + Sync) -> Vec<T> {
        self.batch(rays, Ray::origin, |ray, result| self.hits(ray, |hit| found(result, hit)))
    }

    /// [`Self::overlapping`] for each rectangle. `found` adds a box to its result: `Vec::push` lists them.
    pub fn overlapping_batch<T: Default + Send>(&self, rects: &[Rect], found: impl Fn(&mut T, usize) + Sync) -> Vec<T> {
        self.batch(rects, Rect::centre, |rect, result| self.overlapping(rect, |index| found(result, index)))
    }

    /// What [`Self::pairs`] reports, in the same order.
    pub fn pairs_batch(&self) -> Vec<(usize, usize)> {
        let run = |task: usize| {
            let mut pairs = Vec::new();
            _ = self.run_pair_task(task, &mut |lows, highs| {
                pairs.extend(lows.iter().zip(highs).map(|(&a, &b)| (a as usize, b as usize)));
                ControlFlow::Continue(())
            });
            pairs
        };
        self.pair_tasks().into_par_iter().map(run).collect::<Vec<_>>().concat()
    }

    /// In a tree too large for the cache, queries run in Hilbert order, so that consecutive ones visit the same nodes.
    fn batch<Q: Sync, T: Default + Send>(
        &self,
        queries: &[Q],
        position: impl Fn(&Q) -> DVec2 + Sync,
        run: impl Fn(&Q, &mut T) + Sync,
    ) -> Vec<T> {
        let mut results: Vec<T> = queries.iter().map(|_| T::default()).collect();
        if !self.outgrows_cache() {
            queries.par_iter().zip(&mut results).with_min_len(MIN_CHUNK).for_each(|(query, result)| run(query, result));
            return results;
        }
        let chunk = queries.len().div_ceil(rayon::current_num_threads()).clamp(MIN_CHUNK, MAX_CHUNK);
        queries.par_chunks(chunk).zip(results.par_chunks_mut(chunk)).for_each(|(queries, results)| {
            let positions: Vec<Rect> = queries.iter().map(|query| Rect::around(position(query), DVec2::ZERO)).collect();
            self.hilbert_order(&positions).for_each(|at| run(&queries[at], &mut results[at]));
        });
        results
    }

    fn hilbert_order(&self, positions: &[Rect]) -> impl Iterator<Item = usize> {
        let (mut items, mut spare, mut split_scores) =
            (vec![0; positions.len()], vec![0; positions.len()], vec![0; positions.len()]);
        dispatch!(self.simd, simd => hilbert::order(simd, positions, &mut items, &mut spare, &mut split_scores));
        items.into_iter().map(hilbert::index)
    }
}
