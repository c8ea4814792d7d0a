//! Chooses the kernels for a frame's tiles.
//!
//! Mesa's software adapter runs both sides of every branch, so each entry costs as much as all the kinds in its kernel.
//! But a kernel takes a fraction of a second to compile. So a tile takes the cheapest kernel that holds its kinds, and a
//! set of kinds gets its own only if that wins the time back.

use super::lists::Headers;
use crate::canvas::instance::{Features, Texel};
use crate::gpu::cost_model::{compile_cost, entry_cost};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Its memory is kept from frame to frame.
#[derive(Debug, Default)]
pub struct Schedule {
    /// Each kernel's features, and its range of `texels`.
    pub dispatches: Vec<(Features, Range<usize>)>,
    /// The tiles' headers.
    pub texels: Vec<Texel>,
    /// By band and then by kernel, the same headers.
    parts: Vec<Vec<Vec<Texel>>>,
}

impl Schedule {
    /// Plans the dispatches for `bands`. A new kernel must win back its compilation within `frames` like this one.
    pub fn plan(&mut self, bands: &[Headers], compiled: impl Iterator<Item = Features>, frames: f32) {
        let merge = |mut a: FxHashMap<_, u32>, b: FxHashMap<_, u32>| {
            b.into_iter().for_each(|(features, entries)| *a.entry(features).or_default() += entries);
            a
        };
        let mut work = Vec::from_iter(bands.par_iter().map(work_of).reduce(Default::default, merge));
        work.sort_unstable();
        let mut kernels = choose_kernels(&work, compiled.collect(), frames);
        let kernel_of = |kernels: &[Features], features| kernels.iter().position(|&kernel| serves(kernel, features));
        let all = kernels.clone();
        kernels.retain(|&kernel| work.iter().any(|&(features, _)| kernel_of(&all, features).map(|it| all[it]) == Some(kernel)));

        self.parts.resize_with(bands.len(), Default::default);
        self.parts.par_iter_mut().zip(bands).for_each(|(parts, headers)| {
            parts.resize_with(kernels.len(), Vec::new);
            parts.iter_mut().for_each(Vec::clear);
            for (features, texels) in runs(headers) {
                parts[kernel_of(&kernels, features).expect("one was chosen")].extend_from_slice(texels);
            }
        });
        self.dispatches.clear();
        self.texels.clear();
        // The adapter gives each of its threads one stretch of a dispatch, so each stretch gets bands from everywhere.
        let threads = rayon::current_num_threads();
        for (index, &kernel) in kernels.iter().enumerate() {
            let start = self.texels.len();
            for parts in (0..threads).flat_map(|first| self.parts.iter().skip(first).step_by(threads)) {
                self.texels.extend_from_slice(&parts[index]);
            }
            self.dispatches.push((kernel, start..self.texels.len()));
        }
    }
}

/// Whether `kernel` can draw a tile of `features`. Only the empty kernel draws a tile with no entries.
#[inline]
fn serves(kernel: Features, features: Features) -> bool {
    kernel.contains(features) && (kernel == Features::NONE) == (features == Features::NONE)
}

/// Each run of headers with the same features.
fn runs(headers: &Headers) -> impl Iterator<Item = (Features, &[Texel])> {
    let mut rest = &headers.texels[..];
    headers.features.chunk_by(Features::eq).map(move |run| (run[0], rest.split_off(..run.len()).unwrap_or_default()))
}

/// How many entries the tiles with each set of features have.
fn work_of(headers: &Headers) -> FxHashMap<Features, u32> {
    let mut work = FxHashMap::default();
    runs(headers).for_each(|(features, texels)| *work.entry(features).or_default() += texels.iter().map(|it| it[2]).sum::<u32>());
    work
}

/// Adds to the `kernels` that exist until they serve all of `work`, and no further one would pay. Cheapest first.
fn choose_kernels(work: &[(Features, u32)], mut kernels: Vec<Features>, frames: f32) -> Vec<Features> {
    let is_served = |kernels: &[Features], features| kernels.iter().any(|&kernel| serves(kernel, features));
    if work.first().is_some_and(|&(first, _)| first == Features::NONE && !is_served(&kernels, first)) {
        kernels.push(Features::NONE);
    }
    if !work.iter().all(|&(features, _)| is_served(&kernels, features)) {
        kernels.push(work.iter().fold(Features::NONE, |all, &(features, _)| all | features));
    }
    let cheapest = |features| kernels.iter().filter(|&&it| serves(it, features)).map(|&it| entry_cost(it)).fold(f32::MAX, f32::min);
    let mut costs = Vec::from_iter(work.iter().map(|&(features, _)| cheapest(features)));
    loop {
        let profit = |kernel: Features| {
            let (own, served) = (entry_cost(kernel), work.iter().zip(&costs).filter(|((features, _), _)| serves(kernel, *features)));
            frames * served.map(|(&(_, entries), cost)| entries as f32 * (cost - own).max(0.0)).sum::<f32>() - compile_cost(kernel)
        };
        let candidates = work.iter().map(|&(features, _)| (profit(features), features));
        let Some((_, best)) = candidates.filter(|&(profit, _)| profit > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        for (_, cost) in work.iter().zip(&mut costs).filter(|((features, _), _)| serves(best, *features)) {
            *cost = cost.min(entry_cost(best));
        }
        kernels.push(best);
    }
    kernels.sort_by(|&a, &b| entry_cost(a).total_cmp(&entry_cost(b)).then(a.cmp(&b)));
    kernels
}
