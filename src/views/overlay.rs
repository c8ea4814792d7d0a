//! The BVH drawn over a view, and legends.

use super::theme;
use crate::bvh::Bvh;
use crate::canvas::{Canvas, Label, Outline, Stroke};
use crate::geom::{Colour, Rect};
pub use crate::overlay::paint_bvh;
use glam::{DVec2, dvec2};
use rayon::prelude::*;
use std::fmt::Display;

/// The minimum size in pixels of a box that is worth outlining.
const MIN_OUTLINED_SIZE: f64 = 6.0;

const MIN_PARALLEL_BOXES: usize = 16_384;

/// The colour of the boxes that a tree is built over.
const ITEM: Colour = Colour::WHITE.with_alpha(150);

/// A row of named colours at the top of the viewport.
pub(super) fn paint_legend<T: Display>(
    canvas: &mut Canvas,
    row: u32,
    title: impl Display,
    entries: impl Iterator<Item = (Colour, T)> + Clone,
) {
    let (pixel_ratio, label) = (canvas.pixel_ratio(), Label::new(12.0, theme::TEXT));
    let start = canvas.camera().viewport().rect().min() + dvec2(44.0, 20.0 + 26.0 * f64::from(row)) * pixel_ratio;
    let (swatch, gap) = (16.0 * pixel_ratio, 10.0 * pixel_ratio);
    canvas.in_pixels(|canvas| {
        let title_width = canvas.text_width(&title, label);
        let entries_width: f64 = entries.clone().map(|(_, name)| gap + swatch + canvas.text_width(name, label)).sum();
        let backing = Stroke::new(22.0, theme::BACKGROUND.with_alpha(225));
        canvas.line(start - DVec2::X * gap, start + DVec2::X * (title_width + entries_width + gap), backing);
        canvas.text(start, title, Label { colour: theme::MUTED, ..label });
        let mut cursor = start + DVec2::X * title_width;
        for (colour, name) in entries {
            cursor.x = (cursor.x + gap).round();
            canvas.line(cursor, cursor + DVec2::X * (12.0 * pixel_ratio), Stroke::new(4.0, colour));
            canvas.text(cursor + DVec2::X * swatch, &name, label);
            cursor.x += swatch + canvas.text_width(name, label);
        }
    });
}

/// A BVH over things that move, rebuilt in the same memory for each frame.
#[derive(Clone, Debug, Default)]
pub(super) struct BvhOverlay {
    boxes: Vec<Rect>,
    bvh: Bvh,
}

impl BvhOverlay {
    /// Builds the tree over `boxes` and draws it, with the boxes themselves where they are large enough.
    pub fn paint(&mut self, canvas: &mut Canvas, boxes: impl Iterator<Item = Rect>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        self.paint_boxes(canvas);
    }

    /// The same for the boxes of the indices below `count`, which are found on all cores if they are many.
    pub fn paint_each(&mut self, canvas: &mut Canvas, count: usize, bounds: impl Fn(usize) -> Rect + Sync + Send) {
        if count < MIN_PARALLEL_BOXES {
            return self.paint(canvas, (0..count).map(bounds));
        }
        (0..count).into_par_iter().with_min_len(MIN_PARALLEL_BOXES / 2).map(bounds).collect_into_vec(&mut self.boxes);
        self.paint_boxes(canvas);
    }

    fn paint_boxes(&mut self, canvas: &mut Canvas) {
        self.bvh.rebuild(&self.boxes);
        let min_size = MIN_OUTLINED_SIZE / canvas.camera().scale();
        canvas.draw_each(self.boxes.len(), |index| {
            let rect = self.boxes[index];
            (rect.size().max_element() > min_size).then_some(Outline { rect, stroke: Stroke::new(1.0, ITEM) })
        });
        let levels = paint_bvh(canvas, &self.bvh);
        paint_legend(canvas, 0, "BVH depth", (0..levels).map(|level| (theme::depth(level), level)));
    }
}
