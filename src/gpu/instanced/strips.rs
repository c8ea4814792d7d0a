//! Rasterises a frame's paths into strips, on all cores. A strip is an instance: a row of masks, then of solid tiles.

use crate::canvas::geometry::path::PathGeometry;
use crate::canvas::geometry::{Geometry, Kind};
use crate::canvas::instance::{Features, Instance, MAX_TEXELS, Texel};
use crate::canvas::list::Span;
use crate::gpu::raster::{BAND_ROWS, Mask, Rasteriser, TILE, TileClip, TileSink};
use glam::UVec4;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The fewest jobs that are worth handing to another thread.
const MIN_JOBS_PER_WORKER: usize = 32;

/// One band of one path.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub span: usize,
    /// The index of the path's instance in its segment.
    pub instance: usize,
    tiles: UVec4,
}

/// Its memory is kept from frame to frame.
#[derive(Debug, Default)]
pub struct Strips {
    jobs: Vec<Job>,
    workers: Vec<Worker>,
    jobs_per_worker: usize,
}

#[derive(Debug, Default)]
pub struct Worker {
    rasteriser: Rasteriser,
    rows: Rows,
    /// A strip's fifth field is the index of its first mask in `masks`.
    pub strips: Vec<Instance>,
    pub masks: Vec<Texel>,
    /// Where the strips of each of its jobs end.
    ends: Vec<usize>,
}

/// Each row's tiles: their columns, and their mask unless they are solid.
#[derive(Debug, Default)]
struct Rows([Vec<(Range<u32>, Option<Mask>)>; BAND_ROWS as usize]);

impl TileSink for Rows {
    #[inline(always)]
    fn mask(&mut self, row: u32, column: u32, mask: Mask) {
        self.0[(row % BAND_ROWS) as usize].push((column..column + 1, Some(mask)));
    }

    #[inline(always)]
    fn solid(&mut self, row: u32, columns: Range<u32>) {
        self.0[(row % BAND_ROWS) as usize].push((columns, None));
    }
}

impl Strips {
    /// Rasterises the paths of the `chosen` spans. It stops soon after their masks outgrow any data texture.
    pub fn rasterise(&mut self, spans: &[Span<'_>], chosen: &[usize]) {
        self.jobs.clear();
        for &span in chosen.iter().filter(|&&span| !spans[span].segment.paths.is_empty()) {
            let Span { segment, clip, placement, .. } = spans[span];
            let runs = segment.runs().filter(|(features, _)| features.contains(Features::of(Kind::Path)));
            for instance in runs.flat_map(|(_, run)| run) {
                let all = TileClip::of(clip).touched(placement.on_instances()(&segment.instances[instance]).bounds());
                // A path that is out of view still gets a job, which stands for its instance.
                let job = |row: u32| Job { span, instance, tiles: all.with_y(row).with_w(all.w.min(row + BAND_ROWS)) };
                self.jobs.extend((all.y..all.w.max(all.y + 1)).step_by(BAND_ROWS as usize).map(job));
            }
        }
        self.jobs_per_worker = self.jobs.len().div_ceil(4 * rayon::current_num_threads()).max(MIN_JOBS_PER_WORKER);
        self.workers
            .resize_with(self.workers.len().max(self.jobs.len().div_ceil(self.jobs_per_worker)), Default::default);
        let shares = self.workers.par_iter_mut().zip(self.jobs.par_chunks(self.jobs_per_worker));
        let texels = AtomicUsize::new(0);
        shares.for_each(|(worker, jobs)| worker.run(spans, jobs, &texels));
    }

    /// The workers that have strips.
    pub fn workers(&self) -> &[Worker] {
        &self.workers[..self.jobs.len().div_ceil(self.jobs_per_worker)]
    }

    /// Each job in painter's order, with its worker's index and the range of its strips there.
    pub fn jobs(&self) -> impl Iterator<Item = (Job, usize, Range<usize>)> {
        self.jobs.iter().enumerate().map(|(index, &job)| {
            let (worker, index) = (index / self.jobs_per_worker, index % self.jobs_per_worker);
            let ends = &self.workers[worker].ends;
            (job, worker, index.checked_sub(1).map_or(0, |last| ends[last])..ends[index])
        })
    }
}

impl Worker {
    fn run(&mut self, spans: &[Span<'_>], jobs: &[Job], texels: &AtomicUsize) {
        self.strips.clear();
        self.masks.clear();
        self.ends.clear();
        for &Job { span, instance, tiles } in jobs {
            let Span { segment, placement, .. } = spans[span];
            let instance = segment.instances[instance];
            let before = self.masks.len();
            if tiles.x < tiles.z && tiles.y < tiles.w && texels.load(Relaxed) <= MAX_TEXELS {
                let path = &segment.paths[PathGeometry::from_fields(&instance.geometry).index as usize];
                self.rasteriser.fill_path(path, placement, tiles, &mut self.rows);
            }
            (tiles.y..tiles.w).for_each(|row| self.add_row(row, instance));
            texels.fetch_add(self.masks.len() - before, Relaxed);
            self.ends.push(self.strips.len());
        }
    }

    fn add_row(&mut self, row: u32, path: Instance) {
        // The column after the last strip, and whether that ends in solid tiles.
        let mut last = None;
        for (columns, mask) in self.rows.0[(row % BAND_ROWS) as usize].drain(..) {
            if last.is_none_or(|(end, is_solid)| end != columns.start || is_solid && mask.is_some()) {
                let [x, y] = [columns.start * TILE.x, row * TILE.y].map(|pixel| pixel as f32);
                self.strips.push(Instance { geometry: [x, y, 0.0, 0.0, self.masks.len() as f32, 0.0], ..path });
            }
            let (strip, width) = (self.strips.last_mut().expect("one is open"), (columns.len() as u32 * TILE.x) as f32);
            strip.geometry[2] += if mask.is_some() { width } else { 0.0 };
            strip.geometry[3] += width;
            self.masks.extend(mask.into_iter().flatten());
            last = Some((columns.end, mask.is_none()));
        }
    }
}
