//! Bins a frame on all cores, and stages what the tile shaders read.

use super::array_texture::ArrayWriter;
use super::coarse::WorkerBins;
use super::fine::FineBinner;
use super::lists::Headers;
use crate::canvas::Canvas;
use crate::canvas::instance::MAX_TEXELS;
use crate::canvas::list::Span;
use crate::gpu::raster::{BAND_ROWS, TILE, TileClip};
use glam::Vec4;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// The most copies of instances that coarse binning makes.
const MAX_COPIES: usize = 1 << 24;

/// The most entries in a frame.
const MAX_ENTRIES: usize = 1 << 24;

/// A binned frame. Its memory is kept for the next.
#[derive(Debug, Default)]
pub struct Bins {
    coarse: Vec<WorkerBins>,
    fine: Vec<FineBinner>,
    /// By band.
    pub headers: Vec<Headers>,
}

impl Bins {
    /// Bins `canvas`, or gives up if it is too much for tiles.
    pub fn fill(&mut self, canvas: &Canvas, data: &ArrayWriter<'_>, entries: &ArrayWriter<'_>) -> Option<()> {
        let spans = &Vec::from_iter(canvas.list().spans());
        spans.iter().all(|span| span.segment.data.len() <= MAX_TEXELS).then_some(())?;
        let (tiles, threads) = ((canvas.size() + TILE - 1) / TILE, rayon::current_num_threads());
        let (bands, count) = (
            tiles.y.div_ceil(BAND_ROWS) as usize,
            spans.iter().map(|span| span.segment.instances.len()).sum::<usize>(),
        );
        self.coarse.resize_with(threads, Default::default);
        self.coarse.par_iter_mut().enumerate().try_for_each(|(index, bins)| {
            bins.fill(spans, count * index / threads..count * (index + 1) / threads, bands, MAX_COPIES / threads)
        })?;

        // The framebuffer has whole tiles, so the picture's own right and bottom need cut none.
        let (picture, padded) =
            (TileClip::of(canvas.viewport()).0, Vec4::from(((tiles * TILE).as_vec2(), (tiles * TILE).as_vec2())));
        let clip_of = |span: &Span<'_>| {
            let sides = TileClip::of(span.clip).0;
            TileClip(Vec4::select(sides.cmpeq(picture) & picture.cmpgt(Vec4::ZERO), padded, sides))
        };
        self.headers.resize_with(bands, Default::default);
        self.fine.resize_with(threads, Default::default);
        let queue = Mutex::new(self.headers.iter_mut().zip(0u32..));
        self.fine.par_iter_mut().try_for_each(|binner| {
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((headers, band)) = next() {
                binner.lists.start(band * BAND_ROWS..tiles.y.min((band + 1) * BAND_ROWS), tiles.x);
                for (span, instances) in
                    self.coarse.iter().rev().flat_map(|bins| bins.0[band as usize].spans_from_front())
                {
                    binner.add(instances, &spans[span], clip_of(&spans[span]).in_band(band))?;
                }
                let first_texel = data.reserve(binner.lists.data.len(), MAX_TEXELS)?;
                let first_entry = entries.reserve(binner.lists.entry_count(), MAX_ENTRIES)?;
                binner.lists.finish(first_entry, first_texel, canvas.background(), headers)?;
                data.write(first_texel, &binner.lists.data);
                entries.write(first_entry, &binner.lists.entries);
            }
            Some(())
        })
    }
}
