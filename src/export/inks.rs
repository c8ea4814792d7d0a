//! The colours of a GIF.
//!
//! A quantiser that takes each frame afresh gives one colour different inks by turns, which flickers, and leaves trails
//! where a moving thing uncovers the ground. Here a colour keeps its ink for good, and inks are added only when new
//! colours call for them. Each is a colour that was drawn, and not an average, so flat areas come out exactly.

use crate::geom::Colour;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::iter::zip;

/// The number of an ink.
pub(super) type Ink = u16;

type Rgb = [u8; 3];

/// The ink that shows what lies behind.
pub(super) const CLEAR: Ink = 0;

/// The most inks in a frame's palette, beside the clear one, and in the whole file.
const FRAME_INKS: usize = 255;
const FILE_INKS: usize = 2048;

/// The [`Demand::need`] up to which a colour makes do with another's ink. A lone pixel may then be off by about 8 in
/// each channel, and an area of 200 by 200 is exact.
const TOLERANCE: f32 = 400.0;

/// A GIF has no half-clear pixels.
pub(super) fn is_clear(colour: Colour) -> bool {
    colour.a < 128
}

/// The inks so far, and which colours they stand for.
pub(super) struct Inks {
    colours: Vec<Rgb>,
    /// The ink of each of the 2^24 colours, or [`CLEAR`] if it has not been seen. Most of it is never touched.
    by_colour: Vec<Ink>,
}

impl Inks {
    pub fn new() -> Self {
        Self { colours: vec![Rgb::default()], by_colour: vec![CLEAR; 1 << 24] }
    }

    pub fn len(&self) -> usize {
        self.colours.len()
    }

    pub fn rgb(&self, ink: Ink) -> Rgb {
        self.colours[usize::from(ink)]
    }

    /// The ink of each pixel.
    pub fn of(&mut self, pixels: &[Colour]) -> Vec<Ink> {
        let mut unseen = BTreeMap::new();
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| !is_clear(run[0])) {
            let rgb = [run[0].r, run[0].g, run[0].b];
            if self.by_colour[index(rgb)] == CLEAR {
                *unseen.entry(rgb).or_default() += run.len();
            }
        }
        self.learn(unseen);
        let ink = |&it: &Colour| if is_clear(it) { CLEAR } else { self.by_colour[index([it.r, it.g, it.b])] };
        pixels.iter().map(ink).collect()
    }

    /// Gives an ink to each of these colours, which cover so many pixels.
    fn learn(&mut self, colours: BTreeMap<Rgb, usize>) {
        let mut demands = Vec::from_iter(colours.into_iter().map(|(rgb, pixels)| Demand::new(rgb, pixels)));
        demands.par_iter_mut().with_min_len(256).for_each(|demand| {
            zip(0.., &self.colours).skip(1).for_each(|(ink, &rgb)| demand.offer(ink, rgb));
        });
        meet(&mut demands, FRAME_INKS.min(FILE_INKS - self.len()), TOLERANCE, |_, rgb| {
            self.colours.push(rgb);
            (self.colours.len() - 1) as Ink
        });
        demands.iter().for_each(|demand| self.by_colour[index(demand.rgb)] = demand.ink);
    }

    /// A palette for the pixels of `wanted` that differ from `shown`, the clear ink first. If they have too many inks,
    /// some are changed to the nearest that fit, and a later frame puts them right.
    pub fn fit_palette(&self, shown: &[Ink], wanted: &mut [Ink]) -> Vec<Ink> {
        let mut counts = vec![0; self.len()];
        zip(shown, &*wanted).filter(|(old, new)| old != new).for_each(|(_, &ink)| counts[usize::from(ink)] += 1);
        let used = Vec::from_iter((1..self.len() as Ink).filter(|&ink| counts[usize::from(ink)] > 0));
        let mut demands = Vec::from_iter(used.iter().map(|&ink| Demand::new(self.rgb(ink), counts[usize::from(ink)])));
        let mut palette = vec![CLEAR];
        meet(&mut demands, FRAME_INKS, 0.0, |place, _| *palette.push_mut(used[place]));
        if palette.len() <= used.len() {
            let mut nearest = vec![CLEAR; self.len()];
            zip(used, demands).for_each(|(ink, demand)| nearest[usize::from(ink)] = demand.ink);
            zip(shown, wanted).filter(|(old, new)| old != new).for_each(|(_, ink)| *ink = nearest[usize::from(*ink)]);
        }
        palette
    }
}

fn index([r, g, b]: Rgb) -> usize {
    u32::from_be_bytes([0, r, g, b]) as usize
}

/// A colour that some pixels have, and the nearest ink to it so far.
struct Demand {
    rgb: Rgb,
    weight: f32,
    ink: Ink,
    /// The square of the distance to that ink.
    error: u32,
}

impl Demand {
    /// The root keeps a wide gradient from taking all the inks from small, bright things.
    fn new(rgb: Rgb, pixels: usize) -> Self {
        Self { rgb, weight: (pixels as f32).sqrt(), ink: CLEAR, error: u32::MAX }
    }

    fn offer(&mut self, ink: Ink, rgb: Rgb) {
        // The eye is keenest for green.
        let error =
            zip([2, 4, 2], zip(self.rgb, rgb)).map(|(share, (a, b))| share * u32::from(a.abs_diff(b)).pow(2)).sum();
        if error < self.error {
            (self.ink, self.error) = (ink, error);
        }
    }

    /// How much it would gain from an ink of its own.
    fn need(&self) -> f32 {
        self.weight * self.error as f32
    }
}

/// Has `grant` give an ink to the neediest demand, by its place and colour, up to `most` times or until no need is
/// above `tolerance`.
fn meet(demands: &mut [Demand], most: usize, tolerance: f32, mut grant: impl FnMut(usize, Rgb) -> Ink) {
    for _ in 0..most {
        let neediest = demands.iter().enumerate().max_by(|a, b| a.1.need().total_cmp(&b.1.need()));
        let Some((place, &Demand { rgb, .. })) = neediest.filter(|(_, it)| it.need() > tolerance) else { return };
        let ink = grant(place, rgb);
        demands.iter_mut().for_each(|demand| demand.offer(ink, rgb));
    }
}
