//! Short text, on one line. Glyphs are polygons, so it is sharp at any size and angle.

use super::Canvas;
use super::font::CAP_HEIGHT;
use crate::geom::Colour;
use glam::{DAffine2, DMat3, DVec2, dvec2};
use std::fmt::{Display, Write};

/// Which part of a line of text lies at its position. Vertically it is always the middle of a capital.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How to write upright text that keeps its size at any zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// The font size, in pixels per em.
    pub size: f64,
    /// The colour of the text.
    pub colour: Colour,
    /// Which part of the text lies at its position.
    pub align: Align,
}

impl Label {
    /// Text of `size` pixels that starts at its position.
    pub const fn new(size: f64, colour: Colour) -> Self {
        Self { size, colour, align: Align::Left }
    }

    /// The same, aligned another way.
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

impl Canvas {
    /// Upright text at a world position. Pass `format_args!` to format without allocating.
    pub fn text(&mut self, at: DVec2, text: impl Display, label: Label) {
        let (mut at, em) = (self.camera.to_pixels(at), label.size * self.pixel_ratio);
        // A baseline between two rows of pixels is what keeps small text crisp.
        let drop = em * CAP_HEIGHT / 2.0;
        at.y = (at.y + drop).round() - drop;
        self.write(DAffine2::from_cols(dvec2(em, 0.0), dvec2(0.0, -em), at), text, label.align, label.colour);
    }

    /// Text transformed by an affine matrix. In local space, the text has an em of 1 and is centred on the origin, with
    /// its top towards +y.
    pub fn text_under(&mut self, world_from_text: DMat3, text: impl Display, colour: Colour) {
        self.write(self.pixel_from(world_from_text), text, Align::Centre, colour);
    }

    /// The width in the picture's pixels of what [`Self::text`] would draw.
    pub fn text_width(&mut self, text: impl Display, label: Label) -> f64 {
        let em = label.size * self.pixel_ratio;
        self.set_text(text, em) * em
    }

    /// Formats `text` into the font's buffer, and returns its width in ems.
    fn set_text(&mut self, text: impl Display, em: f64) -> f64 {
        let mut buffer = std::mem::take(&mut self.font.text);
        buffer.clear();
        // Only a faulty `Display` can fail here, and then what it did write is drawn.
        write!(buffer, "{text}").ok();
        let width = buffer.chars().map(|character| self.font.glyph(character, em).advance).sum();
        self.font.text = buffer;
        width
    }

    fn write(&mut self, pixel_from_text: DAffine2, text: impl Display, align: Align, colour: Colour) {
        let em = pixel_from_text.x_axis.length().max(pixel_from_text.y_axis.length());
        let width = self.set_text(text, em);
        let mut pen = dvec2(-width * f64::from(align as u8) / 2.0, -CAP_HEIGHT / 2.0);
        // Taken out so that its glyphs can be borrowed while the canvas changes.
        let mut font = std::mem::take(&mut self.font);
        let text = std::mem::take(&mut font.text);
        for character in text.chars() {
            let glyph = font.glyph(character, em);
            if let Some(polygon) = &glyph.polygon {
                self.polygon_in_pixels(polygon, pixel_from_text * DAffine2::from_translation(pen), colour);
            }
            pen.x += glyph.advance;
        }
        font.text = text;
        self.font = font;
    }
}
