//! Coarse binning: each instance is placed, and copied to a bin for each band that it touches.

use crate::canvas::instance::{Instance, Placement};
use crate::canvas::list::Span;
use crate::gpu::raster::{BAND_ROWS, TileClip};
use std::ops::Range;

/// Some of the instances that touch one band, in painter's order.
#[derive(Debug, Default)]
pub struct Bin {
    instances: Vec<Instance>,
    /// Each span that they come from, and the index after its last instance.
    ends: Vec<(usize, usize)>,
}

impl Bin {
    /// Each span's index and its instances, from the front.
    pub fn spans_from_front(&self) -> impl Iterator<Item = (usize, &[Instance])> {
        let start = |index: usize| index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        self.ends.iter().enumerate().rev().map(move |(index, &(span, end))| (span, &self.instances[start(index)..end]))
    }
}

/// What one thread bins: a stretch of the frame's instances, as a bin for each band.
#[derive(Debug, Default)]
pub struct WorkerBins(pub Vec<Bin>);

impl WorkerBins {
    /// Bins the instances in `share`, counted through all the spans. Gives up, with `None`, past `room` copies.
    pub fn fill(&mut self, spans: &[Span<'_>], share: Range<usize>, bands: usize, mut room: usize) -> Option<()> {
        self.0.resize_with(bands, Default::default);
        for bin in &mut self.0 {
            bin.instances.clear();
            bin.ends.clear();
        }
        let mut first = 0;
        for (index, &Span { segment, clip, placement, .. }) in spans.iter().enumerate() {
            let [start, end] = [share.start, share.end].map(|at| at.saturating_sub(first).min(segment.instances.len()));
            let (instances, clip) = (&segment.instances[start..end], TileClip::of(clip));
            if placement == Placement::IDENTITY {
                self.add(instances.iter().copied(), clip, &mut room)?;
            } else {
                self.add(instances.iter().map(placement.on_instances()), clip, &mut room)?;
            }
            for bin in self.0.iter_mut().filter(|bin| bin.instances.len() > bin.ends.last().map_or(0, |last| last.1)) {
                bin.ends.push((index, bin.instances.len()));
            }
            first += segment.instances.len();
        }
        Some(())
    }

    #[inline(always)]
    fn add(&mut self, instances: impl Iterator<Item = Instance>, clip: TileClip, room: &mut usize) -> Option<()> {
        for instance in instances {
            let bounds = instance.bounds();
            if clip.overlaps(bounds) {
                let tiles = clip.touched(bounds);
                let bands = (tiles.y / BAND_ROWS) as usize..tiles.w.div_ceil(BAND_ROWS) as usize;
                *room = room.checked_sub(bands.len())?;
                bands.for_each(|band| self.0[band].instances.push(instance));
            }
        }
        Some(())
    }
}
