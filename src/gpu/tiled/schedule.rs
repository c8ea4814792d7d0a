//! Chooses the kernels for a frame's tiles, and orders the tiles for them.
//!
//! Mesa's software adapter runs both sides of every branch, so each entry costs as much as all the kinds in its kernel.
//! But a kernel takes a fraction of a second to compile. So a tile takes the cheapest kernel that holds its kinds, and a
//! set of kinds gets its own only if that wins the time back.

use super::lists::Header;
use crate::canvas::instance::{Features, Texel};
use crate::gpu::cost_model::{compile_cost, entry_cost};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Lengths of lists are told apart exactly when short, and then in steps of an eighth or less.
const CLASSES: usize = 128;

/// Its memory is kept from frame to frame.
#[derive(Debug, Default)]
pub struct Schedule {
    /// Each kernel's features, and its range of `texels`.
    pub dispatches: Vec<(Features, Range<usize>)>,
    /// The tiles' headers.
    pub texels: Vec<Texel>,
    /// By band: its headers in order, and where each kernel's end.
    sorted: Vec<(Vec<Texel>, Vec<usize>)>,
}

impl Schedule {
    /// Plans the dispatches for `bands`. A new kernel must win back its compilation within `frames` like this one.
    pub fn plan(&mut self, bands: &[Vec<Header>], compiled: impl Iterator<Item = Features>, frames: f32) {
        let merge = |mut a: FxHashMap<_, u32>, b: FxHashMap<_, u32>| {
            b.into_iter().for_each(|(features, entries)| *a.entry(features).or_default() += entries);
            a
        };
        let mut work = Vec::from_iter(bands.par_iter().map(|headers| work_of(headers)).reduce(Default::default, merge));
        work.sort_unstable();
        let mut kernels = choose_kernels(&work, compiled.collect(), frames);
        let kernel_of = |kernels: &[Features], features| kernels.iter().position(|&kernel| serves(kernel, features));
        let all = kernels.clone();
        kernels.retain(|&kernel| work.iter().any(|&(features, _)| kernel_of(&all, features).map(|it| all[it]) == Some(kernel)));

        self.sorted.resize_with(bands.len(), Default::default);
        self.sorted.par_iter_mut().zip(bands).for_each(|((texels, ends), headers)| {
            let key = |header: &Header| kernel_of(&kernels, header.features).expect("one was chosen") * CLASSES + class(header);
            sort(headers, kernels.len(), key, texels, ends);
        });
        self.dispatches.clear();
        self.texels.clear();
        // The adapter gives each of its threads one stretch of a dispatch, so each stretch gets bands from everywhere.
        let threads = rayon::current_num_threads();
        for (index, &kernel) in kernels.iter().enumerate() {
            let start = self.texels.len();
            for (texels, ends) in (0..threads).flat_map(|first| self.sorted.iter().skip(first).step_by(threads)) {
                self.texels.extend_from_slice(&texels[index.checked_sub(1).map_or(0, |last| ends[last])..ends[index]]);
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

/// How many entries the tiles with each set of features have.
fn work_of(headers: &[Header]) -> FxHashMap<Features, u32> {
    let mut work = FxHashMap::default();
    for alike in headers.chunk_by(|a, b| a.features == b.features) {
        *work.entry(alike[0].features).or_default() += alike.iter().map(Header::entries).sum::<u32>();
    }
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

/// A counting sort. Eight threads run in lockstep, so tiles with lists of like length go side by side. Those stay in the
/// order of the picture, which lets the processor fetch the pixels ahead.
fn sort(headers: &[Header], kernels: usize, key: impl Fn(&Header) -> usize, texels: &mut Vec<Texel>, ends: &mut Vec<usize>) {
    let (keys, mut next) = (Vec::from_iter(headers.iter().map(key)), vec![0; kernels * CLASSES]);
    keys.iter().for_each(|&key| next[key] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    texels.resize(headers.len(), Texel::default());
    for (header, key) in headers.iter().zip(keys) {
        texels[next[key]] = header.texel;
        next[key] += 1;
    }
    ends.clear();
    ends.extend(next.iter().skip(CLASSES - 1).step_by(CLASSES));
}

#[inline(always)]
fn class(header: &Header) -> usize {
    ((((header.entries() as u16 as f32 + 1.0).to_bits() - 1f32.to_bits()) >> 20) as usize).min(CLASSES - 1)
}
