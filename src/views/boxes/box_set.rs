//! Any number of filled boxes in one colour, as a retained layer.

use crate::canvas::{self, Canvas, FilledRect};
use crate::geom::{Colour, Rect};

/// The layers that were made from one set of boxes. Make a new one when the boxes change.
#[derive(Debug, Default)]
pub(super) struct BoxSet {
    /// One for each colour so far, of which the debugger has a few.
    layers: Vec<(Colour, canvas::Layer)>,
}

impl BoxSet {
    /// Fills the boxes, each at least `min_size` pixels wide and high so that none fades away. `boxes` is called only
    /// if they have not been drawn in this colour before.
    pub fn paint<I: Iterator<Item = Rect>>(
        &mut self,
        canvas: &mut Canvas,
        boxes: impl FnOnce() -> I,
        min_size: f64,
        colour: Colour,
    ) {
        let index = self.layers.iter().position(|(made_in, _)| *made_in == colour).unwrap_or_else(|| {
            self.layers
                .push((colour, boxes().map(|rect| FilledRect { rect, colour, min_size: min_size as f32 }).collect()));
            self.layers.len() - 1
        });
        canvas.layer(&self.layers[index].1);
    }
}
