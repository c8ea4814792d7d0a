//! Short text, on one line. Glyphs are polygons, so it is sharp at any size and angle.

use super::font::{CAP_HEIGHT, Glyph, glyphs};
use super::{Canvas, Drawable, Extent, Recorder};
use crate::geom::{Colour, Rect};
use glam::{DAffine2, DMat3, DVec2, dvec2};
use std::fmt::{self, Display, Write};

/// A label's glyphs start at this many positions in a pixel, so that their masks can be used again.
const GLYPH_POSITIONS: f64 = 4.0;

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

/// Upright text at a world position, which keeps its size at any zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text<T = String> {
    /// Its position.
    pub at: DVec2,
    /// What to write.
    pub text: T,
    /// How to write it.
    pub label: Label,
}

impl<T: Display> Drawable for Text<T> {
    fn record(&self, to: &mut Recorder) {
        let (mut at, em) = (to.camera.to_pixels(self.at), self.label.size * to.pixel_ratio);
        // A baseline between two rows of pixels is what keeps small text crisp.
        let drop = em * CAP_HEIGHT / 2.0;
        at.y = (at.y + drop).round() - drop;
        to.is_scalable = false;
        to.text(
            DAffine2::from_cols(dvec2(em, 0.0), dvec2(0.0, -em), at),
            &self.text,
            Some(self.label.align),
            self.label.colour,
        );
    }

    fn extent(&self) -> Extent {
        Extent::of(Rect::spanning(self.at, self.at), self.label.size.abs() * (width(&self.text, self.label.size) + 1.0))
    }

    fn colour(&self) -> Option<Colour> {
        Some(self.label.colour)
    }
}

impl Canvas {
    /// Upright text at a world position. Pass `format_args!` to format without allocating.
    pub fn text(&mut self, at: DVec2, text: impl Display, label: Label) {
        self.draw(&Text { at, text, label });
    }

    /// Text transformed by an affine matrix. In local space, the text has an em of 1 and is centred on the origin, with
    /// its top towards +y.
    pub fn text_under(&mut self, world_from_text: DMat3, text: impl Display, colour: Colour) {
        let pixel_from_text = self.camera().pixel_from(world_from_text);
        self.recorder().text(pixel_from_text, &text, None, colour);
    }

    /// The width in the picture's pixels of what [`Self::text`] would draw.
    pub fn text_width(&mut self, text: impl Display, label: Label) -> f64 {
        let em = label.size * self.pixel_ratio();
        width(&text, em) * em
    }
}

impl Recorder {
    /// Writes a `label` with that alignment, or else centred text.
    fn text(&mut self, pixel_from_text: DAffine2, text: &dyn Display, label: Option<Align>, colour: Colour) {
        let (is_label, align) = (label.is_some(), label.unwrap_or(Align::Centre));
        let em = pixel_from_text.x_axis.length().max(pixel_from_text.y_axis.length());
        let start = if align == Align::Left { 0.0 } else { -width(text, em) * f64::from(align as u8) / 2.0 };
        let mut pen = dvec2(start, -CAP_HEIGHT / 2.0);
        for_each_glyph(text, em, |glyph| {
            if let Some(polygon) = &glyph.polygon {
                let mut translation = pixel_from_text.transform_point2(pen);
                if is_label {
                    translation.x = (translation.x * GLYPH_POSITIONS).round() / GLYPH_POSITIONS;
                }
                self.polygon(polygon, DAffine2 { translation, ..pixel_from_text }, colour);
            }
            pen.x += glyph.advance;
        });
    }
}

/// The width of `text` in ems.
fn width(text: &dyn Display, em: f64) -> f64 {
    let mut width = 0.0;
    for_each_glyph(text, em, |glyph| width += glyph.advance);
    width
}

fn for_each_glyph(text: &dyn Display, em: f64, visit: impl FnMut(&'static Glyph)) {
    struct Writer<F>(f64, F);

    impl<F: FnMut(&'static Glyph)> Write for Writer<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().map(glyphs(self.0)).for_each(&mut self.1);
            Ok(())
        }
    }

    // Only a faulty `Display` can fail here, and then what it did write is drawn.
    write!(Writer(em, visit), "{text}").ok();
}
