//! The layers that show what the map's checks and shots find.

use super::box_set::BoxSet;
use super::layers::Legends;
use super::{BoxesView, Layer, scale_colour};
use crate::canvas::{Align, Canvas, Label, Stroke};
use crate::geom::{Colour, Rect};
use crate::map::{Map, Volley};
use crate::views::theme;
use glam::{DVec2, dvec2};
use std::cmp::Reverse;
use std::fmt;

const OVERLAP: Colour = Colour::hex(0xf58ef0);

/// The minimum size of a finding in pixels, so that a sliver or a point of contact can be seen.
const MIN_MARK_SIZE: f64 = 3.0;

/// More shots than this would hide the map, so an even sample is drawn instead.
const MAX_DRAWN_SHOTS: usize = 500;

/// Up to this many children that stick out are outlined, as well as having the part outside filled.
const MAX_OUTLINED_ERRORS: usize = 2000;

/// The maximum number of colour classes into which solids are binned by hit count.
const MAX_HIT_CLASSES: usize = 5;

/// The results of firing the shots, prepared for drawing.
#[derive(Debug)]
pub(super) struct Hits {
    pierce: bool,
    volley: Volley,
    /// The solids that were hit, the most-hit first.
    ranking: Vec<usize>,
    classes: Vec<(HitClass, Vec<Rect>, BoxSet)>,
}

/// An inclusive range of hit counts, and the colour of the solids in it.
#[derive(Clone, Copy, Debug)]
struct HitClass {
    min_hits: usize,
    max_hits: usize,
    colour: Colour,
}

impl fmt::Display for HitClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min_hits == self.max_hits {
            write!(f, "{}", self.max_hits)
        } else {
            write!(f, "{}–{}", self.min_hits, self.max_hits)
        }
    }
}

impl Hits {
    fn new(map: &Map, volley: Volley, pierce: bool) -> Self {
        let mut ranking: Vec<usize> = map.solids().filter(|&number| volley.counts[number] > 0).collect();
        ranking.sort_by_key(|&number| Reverse(volley.counts[number]));
        let top = ranking.first().map_or(0, |&number| volley.counts[number]);
        // A few boxes take most of the hits, so the classes widen geometrically.
        let (count, mut max_hits) = (top.min(MAX_HIT_CLASSES), 0);
        let class = |rank: usize| {
            let (fraction, min_hits) = (rank as f64 / count as f64, max_hits + 1);
            max_hits = ((top as f64).powf(fraction).round() as usize).clamp(min_hits, top - (count - rank));
            let members = ranking.iter().filter(|&&number| (min_hits..=max_hits).contains(&volley.counts[number]));
            let class = HitClass { min_hits, max_hits, colour: scale_colour(0.35 + 0.65 * fraction) };
            (class, members.map(|&number| map.rects()[number]).collect(), BoxSet::default())
        };
        Self { pierce, classes: (1..=count).map(class).collect(), volley, ranking }
    }
}

/// The parts of `child` that lie outside `parent`: at its sides, and then below and above it.
fn protrusions(parent: Rect, child: Rect) -> impl Iterator<Item = Rect> {
    let (min, max) = (child.min(), child.max());
    let [low, high] = [parent.min(), parent.max()].map(|corner| corner.clamp(min, max));
    let sides = [(min, low.with_y(max.y)), (high.with_y(min.y), max)];
    let ends = [(low.with_y(min.y), high.with_y(low.y)), (low.with_y(high.y), high.with_y(max.y))];
    sides.into_iter().chain(ends).filter(|(min, max)| min.cmplt(*max).all()).map(|(min, max)| Rect::spanning(min, max))
}

impl BoxesView {
    /// What the shots hit, and the solids that they hit: the most-hit first, and then by number.
    pub fn volley(&mut self) -> (&Volley, &[usize]) {
        let hits = self.hits();
        (&hits.volley, &hits.ranking)
    }

    fn hits(&mut self) -> &mut Hits {
        let (map, pierce) = (self.analysis.file().map(), self.layers.pierce);
        self.cache.hits.take_if(|hits| hits.pierce != pierce);
        self.cache.hits.get_or_insert_with(|| Hits::new(map, map.volley(&self.shots, pierce), pierce))
    }

    pub(super) fn paint_hits(&mut self, canvas: &mut Canvas) {
        for (class, rects, solids) in &mut self.hits().classes {
            solids.paint(canvas, || rects.iter().copied(), MIN_MARK_SIZE - 1.0, class.colour);
        }
    }

    pub(super) fn mark_most_hit(&mut self, canvas: &mut Canvas) {
        let Some(&number) = self.hits().ranking.first() else { return };
        let (count, camera, pixel_ratio) = (self.hits().volley.counts[number], *canvas.camera(), canvas.pixel_ratio());
        let rect = self.map().rects()[number].grown(4.0 * pixel_ratio / camera.scale());
        canvas.outline(rect, Stroke::new(2.0, Colour::WHITE));
        let Some(shown) = rect.intersection(&camera.visible()) else { return };
        let at = camera.to_pixels(dvec2(shown.centre().x, shown.max().y)) - DVec2::Y * 14.0 * pixel_ratio;
        let label = Label::new(12.0, Colour::WHITE).aligned(Align::Centre);
        let text = format_args!("Box {number} got hit the most: {count}");
        canvas.in_pixels(|canvas| {
            let half = DVec2::X * (canvas.text_width(text, label) / 2.0 + 6.0 * pixel_ratio);
            let viewport_rect = camera.viewport().rect();
            let at = at.min(viewport_rect.max() - half).max(viewport_rect.min() + half + DVec2::Y * 10.0 * pixel_ratio);
            canvas.line(at - half, at + half, Stroke::new(20.0, theme::BACKGROUND.with_alpha(225)));
            canvas.text(at, text, label);
        });
    }

    pub(super) fn paint_pairs(&mut self, canvas: &mut Canvas) {
        let rects = self.analysis.file().map().rects();
        let shared = |&(a, b): &(u32, u32)| rects[a as usize].intersection(&rects[b as usize]);
        self.cache.overlaps.paint(canvas, || self.analysis.pairs().iter().filter_map(shared), MIN_MARK_SIZE, OVERLAP);
    }

    pub(super) fn paint_errors(&mut self, canvas: &mut Canvas) {
        let (rects, errors) = (self.analysis.file().map().rects(), self.analysis.sticking_out());
        if errors.len() <= MAX_OUTLINED_ERRORS {
            errors.iter().for_each(|&(_, child)| canvas.outline(rects[child], Stroke::new(2.0, theme::ALARM)));
        }
        let parts = || errors.iter().flat_map(|&(parent, child)| protrusions(rects[parent], rects[child]));
        self.cache.protrusions.paint(canvas, parts, MIN_MARK_SIZE + 1.0, theme::ALARM.with_alpha(200));
    }

    /// Every nth shot is drawn. Returns n.
    fn shot_stride(&self) -> usize {
        self.shots.len().div_ceil(MAX_DRAWN_SHOTS).max(1)
    }

    pub(super) fn paint_shots(&mut self, canvas: &mut Canvas) {
        self.hits();
        let Some(Hits { volley, pierce, .. }) = &self.cache.hits else { return };
        let shots = self.shots.iter().zip(&volley.impacts).step_by(self.shot_stride());
        for (shot, impact) in shots.clone() {
            let stroke = Stroke::new(1.0, if impact.is_some() { theme::ACCENT } else { theme::MUTED }.with_alpha(170));
            match impact {
                Some(impact) if !pierce => canvas.line(shot.origin(), impact.point, stroke),
                _ => canvas.ray(shot.ray(), stroke),
            }
        }
        let pixel = canvas.pixel_ratio() / canvas.camera().scale();
        let mut last_origin = None;
        for (shot, impact) in shots {
            // A dot drawn again for each shot of a fan would lose its smooth edge.
            if last_origin.replace(shot.origin()) != Some(shot.origin()) {
                canvas.disc(shot.origin(), 3.0 * pixel, theme::TEXT);
            }
            impact.inspect(|impact| canvas.disc(impact.point, 2.5 * pixel, theme::ACCENT));
        }
    }

    pub(super) fn add_finding_legends(&mut self, canvas: &mut Canvas, legends: &mut Legends) {
        if self.layers.has(Layer::Hits) {
            legends.add(canvas, "Hits", self.hits().classes.iter().map(|(class, ..)| (class.colour, class)));
        }
        let findings = [
            (self.layers.has(Layer::Errors) && !self.analysis.sticking_out().is_empty(), theme::ALARM, "sticks out"),
            (self.layers.has(Layer::Pairs) && !self.analysis.pairs().is_empty(), OVERLAP, "overlaps or touches"),
        ];
        legends.add(canvas, "Found", findings.into_iter().filter(|it| it.0).map(|(_, colour, name)| (colour, name)));
        if self.layers.has(Layer::Shots) && self.probing.is_none() && self.shot_stride() > 1 {
            let kinds = [(theme::ACCENT, "hits"), (theme::MUTED, "misses")];
            legends.add(canvas, format_args!("One shot in {}", self.shot_stride()), kinds.into_iter());
        }
    }
}

#[test]
fn what_sticks_out_is_covered_once() {
    let (child, area) = (Rect::around(DVec2::ZERO, DVec2::splat(2.0)), |rect: Rect| rect.size().element_product());
    for (x, y, half_size) in [(0.0, 0.0, 1.0), (2.0, 2.0, 2.0), (9.0, 0.0, 1.0), (0.0, -9.0, 1.0), (0.0, 0.0, 3.0)] {
        let parent = Rect::around(dvec2(x, y), DVec2::splat(half_size));
        let outside = area(child) - child.intersection(&parent).map_or(0.0, area);
        assert_eq!(protrusions(parent, child).map(area).sum::<f64>(), outside);
    }
}
