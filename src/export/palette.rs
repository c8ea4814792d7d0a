//! Colour quantisation for GIF, stable from frame to frame.
//!
//! Quantising each frame on its own maps one colour to different palette entries over time, which flickers, and leaves
//! trails where a moving shape uncovers the background. Here a colour keeps its entry for the whole file, and entries
//! are added only when new colours need them. Each entry is a colour that was drawn, not an average, so flat areas are
//! exact.

use crate::geom::Colour;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::iter::zip;

/// The index of an entry in the [`Palette`].
pub(super) type ColourId = u16;

type Rgb = [u8; 3];

/// The entry for transparent pixels.
pub(super) const TRANSPARENT: ColourId = 0;

/// The maximum number of colours in a frame's local palette, besides the transparent one, and in the whole file.
const MAX_FRAME_COLOURS: usize = 255;
const MAX_FILE_COLOURS: usize = 2048;

/// The [`ColourMatch::weighted_error`] up to which a colour reuses an existing entry. A single pixel may then be off by
/// about 8 in each channel, and an area of 200 by 200 is exact.
const TOLERANCE: f32 = 400.0;

/// A GIF has no semi-transparent pixels.
pub(super) fn is_transparent(colour: Colour) -> bool {
    colour.a < 128
}

/// The colours of the whole file so far, and the entry that each drawn colour maps to.
pub(super) struct Palette {
    colours: Vec<Rgb>,
    /// The entry for each of the 2^24 colours, or [`TRANSPARENT`] if not yet seen. Most of its pages are never touched.
    id_by_rgb: Vec<ColourId>,
}

impl Palette {
    pub fn new() -> Self {
        Self { colours: vec![Rgb::default()], id_by_rgb: vec![TRANSPARENT; 1 << 24] }
    }

    pub fn len(&self) -> usize {
        self.colours.len()
    }

    pub fn rgb(&self, id: ColourId) -> Rgb {
        self.colours[usize::from(id)]
    }

    /// Maps each pixel to its entry, and adds entries for new colours as needed.
    pub fn quantise(&mut self, pixels: &[Colour]) -> Vec<ColourId> {
        let mut unseen = BTreeMap::new();
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| !is_transparent(run[0])) {
            let rgb = [run[0].r, run[0].g, run[0].b];
            if self.id_by_rgb[rgb_key(rgb)] == TRANSPARENT {
                *unseen.entry(rgb).or_default() += run.len();
            }
        }
        self.add_colours(unseen);
        let id =
            |&it: &Colour| if is_transparent(it) { TRANSPARENT } else { self.id_by_rgb[rgb_key([it.r, it.g, it.b])] };
        pixels.iter().map(id).collect()
    }

    /// Maps each of `colours`, given with its pixel count, to an existing or a new entry.
    fn add_colours(&mut self, colours: BTreeMap<Rgb, usize>) {
        let mut candidates = Vec::from_iter(colours.into_iter().map(|(rgb, pixels)| ColourMatch::new(rgb, pixels)));
        candidates.par_iter_mut().with_min_len(256).for_each(|candidate| {
            zip(0.., &self.colours).skip(1).for_each(|(id, &rgb)| candidate.consider(id, rgb));
        });
        select_greedily(&mut candidates, MAX_FRAME_COLOURS.min(MAX_FILE_COLOURS - self.len()), TOLERANCE, |_, rgb| {
            self.colours.push(rgb);
            (self.colours.len() - 1) as ColourId
        });
        candidates.iter().for_each(|candidate| self.id_by_rgb[rgb_key(candidate.rgb)] = candidate.id);
    }

    /// Returns a local palette, transparent entry first, for the pixels of `wanted` that differ from `shown`. If they
    /// have too many colours, some pixels are changed to the nearest colour that fits, and a later frame corrects them.
    pub fn fit_local_palette(&self, shown: &[ColourId], wanted: &mut [ColourId]) -> Vec<ColourId> {
        let mut counts = vec![0; self.len()];
        zip(shown, &*wanted).filter(|(old, new)| old != new).for_each(|(_, &id)| counts[usize::from(id)] += 1);
        let used = Vec::from_iter((1..self.len() as ColourId).filter(|&id| counts[usize::from(id)] > 0));
        let mut candidates =
            Vec::from_iter(used.iter().map(|&id| ColourMatch::new(self.rgb(id), counts[usize::from(id)])));
        let mut palette = vec![TRANSPARENT];
        select_greedily(&mut candidates, MAX_FRAME_COLOURS, 0.0, |index, _| *palette.push_mut(used[index]));
        if palette.len() <= used.len() {
            let mut nearest = vec![TRANSPARENT; self.len()];
            zip(used, candidates).for_each(|(id, candidate)| nearest[usize::from(id)] = candidate.id);
            zip(shown, wanted).filter(|(old, new)| old != new).for_each(|(_, id)| *id = nearest[usize::from(*id)]);
        }
        palette
    }
}

fn rgb_key([r, g, b]: Rgb) -> usize {
    u32::from_be_bytes([0, r, g, b]) as usize
}

/// A drawn colour, and the nearest palette entry found so far.
struct ColourMatch {
    rgb: Rgb,
    weight: f32,
    id: ColourId,
    /// The squared distance to that entry.
    error: u32,
}

impl ColourMatch {
    /// The weight is the square root of the pixel count, so that a wide gradient leaves entries for small, bright
    /// shapes.
    fn new(rgb: Rgb, pixels: usize) -> Self {
        Self { rgb, weight: (pixels as f32).sqrt(), id: TRANSPARENT, error: u32::MAX }
    }

    fn consider(&mut self, id: ColourId, rgb: Rgb) {
        // The eye is most sensitive to green.
        let error =
            zip([2, 4, 2], zip(self.rgb, rgb)).map(|(weight, (a, b))| weight * u32::from(a.abs_diff(b)).pow(2)).sum();
        if error < self.error {
            (self.id, self.error) = (id, error);
        }
    }

    /// The error that an entry of its own would remove.
    fn weighted_error(&self) -> f32 {
        self.weight * self.error as f32
    }
}

/// Calls `add_entry` with the index and colour of the worst-matched candidate, up to `max_count` times or until no
/// weighted error is above `tolerance`.
fn select_greedily(
    candidates: &mut [ColourMatch],
    max_count: usize,
    tolerance: f32,
    mut add_entry: impl FnMut(usize, Rgb) -> ColourId,
) {
    for _ in 0..max_count {
        let worst = candidates.iter().enumerate().max_by(|a, b| a.1.weighted_error().total_cmp(&b.1.weighted_error()));
        let Some((index, &ColourMatch { rgb, .. })) = worst.filter(|(_, it)| it.weighted_error() > tolerance) else {
            return;
        };
        let id = add_entry(index, rgb);
        candidates.iter_mut().for_each(|candidate| candidate.consider(id, rgb));
    }
}
