//! The first step of binning: each instance is copied to a pile for each band that it touches.

use super::grid::{BAND_ROWS, Clip};
use super::kernels::Kernel;
use crate::canvas::Canvas;
use crate::canvas::footprint::{Footprint, with_instances};
use crate::canvas::list::{Batch, DrawList, Kind};
use std::ops::Range;

/// What the shader reads at once. Each instance starts a new one.
pub type Record = [u32; 4];

/// What the shapes of a run have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer(u32);

impl Layer {
    /// That of a run with no shapes.
    pub const FILL: Self = Self::new(Kernel::Fill, 0);
    /// One that no run is in.
    pub const HIDDEN: Self = Self(u32::MAX);

    #[inline(always)]
    pub const fn new(kernel: Kernel, clip: usize) -> Self {
        Self((clip as u32) << 4 | kernel as u32)
    }

    #[inline(always)]
    pub fn kernel(self) -> Kernel {
        Kernel::ALL[self.0 as usize & 15]
    }

    /// The layer for the tiles that one of its shapes covers wholly.
    pub fn inside(self) -> Self {
        if self.kernel() == Kernel::Cloth { Self::new(Kernel::ClothInside, self.clip()) } else { self }
    }

    /// Its place in [`Deck::clips`].
    #[inline(always)]
    pub fn clip(self) -> usize {
        self.0 as usize >> 4
    }
}

/// A draw list's batches, ready to be dealt from any point.
#[derive(Debug, Default)]
pub struct Deck {
    batches: Vec<(Kind, usize, Range<usize>)>,
    /// The whole picture, and then each clip, once for each time that it comes into force.
    pub clips: Vec<Clip>,
}

impl Deck {
    pub fn fill(&mut self, canvas: &Canvas) {
        self.batches.clear();
        self.clips.clear();
        self.clips.push(Clip::of(canvas.viewport()));
        for Batch { kind, clip, bytes } in canvas.list().batches() {
            if self.clips.last() != Some(&Clip::of(clip)) {
                self.clips.push(Clip::of(clip));
            }
            self.batches.push((kind, self.clips.len() - 1, bytes));
        }
    }
}

/// Some of the instances that touch one band, in painter's order.
#[derive(Debug, Default)]
pub struct Pile {
    pub records: Vec<Record>,
    /// Each layer, and the record at which it starts.
    starts: Vec<(Layer, usize)>,
    open: Option<Layer>,
}

impl Pile {
    /// Each layer and its records, from the front.
    pub fn layers_from_front(&self) -> impl Iterator<Item = (Layer, Range<usize>)> {
        let mut end = self.records.len();
        self.starts.iter().rev().map(move |&(layer, start)| (layer, start..std::mem::replace(&mut end, start)))
    }

    #[inline(always)]
    fn push<T: Footprint>(&mut self, layer: Layer, instance: &T) {
        if self.open != Some(layer) {
            self.open = Some(layer);
            self.starts.push((layer, self.records.len()));
        }
        let mut padded = [Record::default(); 3];
        bytemuck::bytes_of_mut(&mut padded)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(instance));
        self.records.extend_from_slice(&padded[..size_of::<T>().div_ceil(size_of::<Record>())]);
    }
}

/// What one thread deals: a stretch of the list, as a pile for each band.
#[derive(Debug, Default)]
pub struct Hand {
    pub piles: Vec<Pile>,
    /// The most points in any of its polygons.
    pub longest_chain: u32,
    pub largest_disc: f32,
}

impl Hand {
    /// Deals the instances that start in the bytes `share`. Gives up, with `None`, past `room` records.
    pub fn deal(
        &mut self,
        list: &DrawList,
        deck: &Deck,
        share: Range<usize>,
        bands: usize,
        mut room: usize,
    ) -> Option<()> {
        self.piles.resize_with(bands, Default::default);
        for pile in &mut self.piles {
            pile.records.clear();
            pile.starts.clear();
            pile.open = None;
        }
        (self.longest_chain, self.largest_disc) = (0, 0.0);
        let first = deck.batches.partition_point(|(.., bytes)| bytes.end <= share.start);
        for &(kind, clip, ref bytes) in deck.batches[first..].iter().take_while(|(.., bytes)| bytes.start < share.end) {
            let boundary = |at: usize| {
                bytes.start + (at.clamp(bytes.start, bytes.end) - bytes.start).next_multiple_of(kind.stride())
            };
            let bytes = &list.bytes()[boundary(share.start)..boundary(share.end)];
            with_instances!(kind, bytes, |instances| self.deal_batch(
                instances.aligned_to(1),
                kind,
                (clip, deck.clips[clip]),
                &mut room
            )?);
        }
        Some(())
    }

    fn deal_batch<T: Footprint>(
        &mut self,
        instances: impl Iterator<Item = T>,
        kind: Kind,
        (clip_index, clip): (usize, Clip),
        room: &mut usize,
    ) -> Option<()> {
        for instance in instances {
            let (tiles, layer) =
                (clip.touched(instance.bounds()), Layer::new(Kernel::of(kind, instance.finish()), clip_index));
            let bands = (tiles.y / BAND_ROWS) as usize..tiles.w.div_ceil(BAND_ROWS) as usize;
            *room = room.checked_sub(bands.len() * size_of::<T>().div_ceil(size_of::<Record>()))?;
            self.longest_chain = self.longest_chain.max(instance.polygon().map_or(0, |polygon| polygon.chain[1]));
            self.largest_disc = self.largest_disc.max(instance.disc_radius());
            bands.for_each(|band| self.piles[band].push(layer, &instance));
        }
        Some(())
    }
}
