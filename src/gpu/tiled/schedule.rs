//! Groups a frame's tiles into one dispatch for each kernel.

use super::kernel::{Kernel, Work, choose};
use super::lists::Headers;
use crate::canvas::instance::Texel;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Its memory is kept from frame to frame.
#[derive(Debug, Default)]
pub struct Schedule {
    /// Each kernel, and its range of `texels`.
    pub dispatches: Vec<(Kernel, Range<usize>)>,
    /// The tiles' headers.
    pub texels: Vec<Texel>,
    /// By band and then by kernel, the same headers.
    parts: Vec<Vec<Vec<Texel>>>,
}

impl Schedule {
    /// Plans the dispatches for `bands`. A new kernel must win back its compilation within `frames` like this one.
    pub fn plan(&mut self, bands: &[Headers], compiled: &[Kernel], frames: f32) {
        let merge = |mut all: FxHashMap<Kernel, Work>, more: FxHashMap<Kernel, Work>| {
            more.into_iter().for_each(|(tile, work)| add(&mut all, tile, work));
            all
        };
        let mut work = Vec::from_iter(bands.par_iter().map(work_of).reduce(Default::default, merge));
        work.sort_unstable_by_key(|&(tile, _)| tile);
        let chosen = choose(&work, compiled, frames);
        let mut kernels = chosen.clone();
        kernels.sort_unstable();
        kernels.dedup();
        let index = |kernel| kernels.partition_point(|other| other < kernel);
        let index_of = FxHashMap::from_iter(work.iter().zip(&chosen).map(|(&(tile, _), kernel)| (tile, index(kernel))));

        self.parts.resize_with(bands.len(), Default::default);
        self.parts.par_iter_mut().zip(bands).for_each(|(parts, headers)| {
            parts.resize_with(kernels.len(), Vec::new);
            parts.iter_mut().for_each(Vec::clear);
            runs(headers).for_each(|(tile, texels)| parts[index_of[&tile]].extend_from_slice(texels));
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

/// Each run of headers whose tiles need the same kernel.
fn runs(headers: &Headers) -> impl Iterator<Item = (Kernel, &[Texel])> {
    let mut rest = &headers.texels[..];
    headers.needs.chunk_by(Kernel::eq).map(move |run| (run[0], rest.split_off(..run.len()).unwrap_or_default()))
}

fn work_of(headers: &Headers) -> FxHashMap<Kernel, Work> {
    let mut all = FxHashMap::default();
    for (tile, texels) in runs(headers) {
        add(&mut all, tile, Work { tiles: texels.len() as u32, entries: texels.iter().map(|texel| texel[2]).sum() });
    }
    all
}

fn add(all: &mut FxHashMap<Kernel, Work>, tile: Kernel, work: Work) {
    let sum = all.entry(tile).or_default();
    (sum.tiles, sum.entries) = (sum.tiles + work.tiles, sum.entries + work.entries);
}
