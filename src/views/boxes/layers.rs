//! The debugger's switchable layers, and the order in which they are drawn.

use super::BoxesView;
use crate::canvas::{Canvas, Stroke};
use crate::geom::Colour;
use crate::views::overlay::paint_legend;
use crate::views::theme;
use std::fmt::Display;
use std::ops::RangeInclusive;

const SOLID: Colour = Colour::hex(0x66758f);

/// The maximum number of depths in a legend.
const MAX_LEGEND_DEPTHS: usize = 12;

/// More solids or outlines than this would hide the heat map under them.
const MAX_SOLIDS_OVER_HEAT: usize = 50_000;
const MAX_OUTLINES_OVER_HEAT: usize = 1000;

/// A part of the debugger's picture that can be switched on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The solid boxes, filled.
    Solids,
    /// The containers, outlined in the colour of their depth.
    Containers,
    /// The children that stick out of their parents.
    Errors,
    /// The areas where two solids overlap or touch.
    Pairs,
    /// The shots, and where they stop.
    Shots,
    /// The solids by how many shots hit them, with the most-hit marked.
    Hits,
    /// The heat map: the cost of a ray, by where it starts.
    Heat,
}

/// What is drawn of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    on: [bool; Layer::Heat as usize + 1],
    /// The depths whose containers are drawn.
    pub depths: RangeInclusive<usize>,
    /// Whether a shot hits every solid in its way, and not only the nearest.
    pub pierce: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self::only(&[Layer::Solids, Layer::Containers, Layer::Errors, Layer::Shots])
    }
}

impl Layers {
    /// These layers alone, at all depths.
    pub fn only(layers: &[Layer]) -> Self {
        let mut only = Self { on: [false; _], depths: 0..=usize::MAX, pierce: false };
        layers.iter().for_each(|&layer| *only.switch(layer) = true);
        only
    }

    /// Whether `layer` is drawn.
    pub fn has(&self, layer: Layer) -> bool {
        self.on[layer as usize]
    }

    /// The flag that says whether `layer` is drawn, to change.
    pub fn switch(&mut self, layer: Layer) -> &mut bool {
        &mut self.on[layer as usize]
    }
}

/// The colour at `fraction`, from 0 to 1, on a colour-blind-safe ramp based on viridis.
pub fn scale_colour(fraction: f64) -> Colour {
    const STOPS: [u32; 6] = [0x2b1350, 0x3b3f82, 0x2a6f8e, 0x1f9e89, 0x6ccd5a, 0xf4e83a];
    let along = fraction.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let stop = (along as usize).min(STOPS.len() - 2);
    Colour::hex(STOPS[stop]).mix(Colour::hex(STOPS[stop + 1]), along - stop as f64)
}

/// Stacks legends one below another. The field is the next free row.
#[derive(Default)]
pub(super) struct Legends(u32);

impl Legends {
    /// Adds a row, unless it would be empty.
    pub fn add<T: Display>(
        &mut self,
        canvas: &mut Canvas,
        title: impl Display,
        entries: impl Iterator<Item = (Colour, T)> + Clone,
    ) {
        if entries.clone().next().is_some() {
            paint_legend(canvas, self.0, title, entries);
            self.0 += 1;
        }
    }
}

impl BoxesView {
    pub(super) fn paint_solids(&mut self, canvas: &mut Canvas) {
        let colour = match (self.layers.has(Layer::Heat), self.layers.has(Layer::Hits) || self.probing.is_some()) {
            (true, _) if self.map().solids().len() > MAX_SOLIDS_OVER_HEAT => theme::BACKGROUND.with_alpha(50),
            (true, _) => theme::BACKGROUND.with_alpha(150),
            (false, true) => SOLID.mix(theme::BACKGROUND, 0.4),
            (false, false) => SOLID,
        };
        match &mut self.isolation {
            _ if !self.layers.has(Layer::Solids) => {}
            Some(isolation) => isolation.solids.paint(canvas, || isolation.rects.iter().copied(), 1.0, colour),
            None => {
                let map = self.analysis.file().map();
                self.cache.solids.paint(canvas, || map.solids().map(|number| map.rects()[number]), 1.0, colour);
            }
        }
    }

    /// Draws all that goes over the solids.
    pub(super) fn paint_layers(&mut self, canvas: &mut Canvas) {
        let [errors, pairs, shots, hits, heat] =
            [Layer::Errors, Layer::Pairs, Layer::Shots, Layer::Hits, Layer::Heat].map(|layer| self.layers.has(layer));
        if heat {
            self.paint_heat(canvas);
            self.paint_solids(canvas);
        }
        if hits {
            self.paint_hits(canvas);
        }
        // A probe draws the containers that matter to it, and more lines would only confuse.
        let has_more = self.probing.is_none() && self.paint_containers(canvas, heat);
        if pairs {
            self.paint_pairs(canvas);
        }
        if errors {
            self.paint_errors(canvas);
        }
        if shots && self.probing.is_none() {
            self.paint_shots(canvas);
        }
        if hits {
            self.mark_most_hit(canvas);
        }
        self.paint_probe(canvas);

        let legends = &mut Legends::default();
        if heat {
            self.add_heat_legend(canvas, legends);
        } else if self.probing.is_none() {
            let depths = self.cache.outlined.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0).take(MAX_LEGEND_DEPTHS);
            let (owner, more) = (self.shown().owner(), if has_more { " (zoom in for more)" } else { "" });
            let entries = depths.map(|depth| (theme::depth(depth), depth));
            legends.add(canvas, format_args!("Depth in {owner} tree{more}"), entries);
        }
        self.add_probe_legend(canvas, legends);
        self.add_finding_legends(canvas, legends);
    }

    /// Outlines the containers, and returns whether any was too small to draw.
    fn paint_containers(&mut self, canvas: &mut Canvas, is_muted: bool) -> bool {
        let (camera, mut outlined) = (*canvas.camera(), std::mem::take(&mut self.cache.outlined));
        let (map, area) = (self.shown().map(), camera.visible().grown(canvas.pixel_ratio() / camera.scale()));
        outlined.clear();
        let has_more =
            self.visit_drawn_containers(&area, camera.scale(), |number| outlined.push((map.depth(number), number)));
        outlined.sort_unstable();
        if is_muted && let Some(&(too_deep, _)) = outlined.get(MAX_OUTLINES_OVER_HEAT) {
            outlined.retain(|&(depth, _)| depth < too_deep);
        }
        // A tight parent shares its edges with its children, and would be lost under them.
        for &(depth, number) in outlined.iter().rev() {
            let colour = if is_muted { theme::TEXT.with_alpha(28) } else { theme::depth(depth).with_alpha(190) };
            canvas.outline(map.rects()[number], Stroke::new(1.0, colour));
        }
        self.cache.outlined = outlined;
        has_more
    }
}
