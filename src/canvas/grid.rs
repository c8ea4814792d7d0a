//! A grid that adapts to the zoom, with its labels and a scale bar.

use super::{Align, Canvas, Label, Stroke};
use crate::geom::{Colour, Rect};
use glam::{DVec2, dvec2};
use std::fmt;

/// The least distance between labelled lines, in pixels.
const LABEL_SPACING: f64 = 72.0;

/// The distance between labelled lines: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy)]
struct Spacing {
    figure: i64,
    exponent: i32,
}

impl Spacing {
    fn at_least(length: f64) -> Self {
        let exponent = length.log10().floor() as i32;
        let figure = [1, 2, 5].into_iter().find(|&figure| Self { figure, exponent }.length() >= length);
        figure.map_or(Self { figure: 1, exponent: exponent + 1 }, |figure| Self { figure, exponent })
    }

    fn length(self) -> f64 {
        self.figure as f64 * 10f64.powi(self.exponent)
    }

    /// How many faint cells lie between two labelled lines.
    fn parts(self) -> i64 {
        if self.figure == 2 { 4 } else { 5 }
    }
}

/// The label of the nth line. It is worked out in whole numbers, so 0.3 is never 0.30000000000000004.
struct Tick(i64, Spacing);

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(line, Spacing { figure, exponent }) = *self;
        let (sign, units) = (if line < 0 { "−" } else { "" }, u128::from(line.unsigned_abs()) * figure as u128);
        let places = exponent.unsigned_abs() as usize;
        match exponent {
            _ if line == 0 => write!(f, "0"),
            0..=6 => write!(f, "{sign}{}", units * 10u128.pow(places as u32)),
            -16..0 => {
                let one = 10u128.pow(places as u32);
                write!(f, "{sign}{}.{:0places$}", units / one, units % one)
            }
            _ => write!(f, "{sign}{units}e{exponent}"),
        }
    }
}

impl Canvas {
    /// Lines at round coordinates across the viewport. The axes are in `colour`, and the rest fainter.
    pub fn grid(&mut self, colour: Colour) {
        let (camera, clip) = (*self.camera(), self.list.clip().rect());
        let width = self.pixel_ratio().round().max(1.0);
        for axis in 0..2 {
            let spacing = self.grid_spacing(axis);
            for (line, at) in self.grid_lines(axis, spacing.length() / spacing.parts() as f64) {
                let strength = match line {
                    0 => 1.0,
                    _ if line % spacing.parts() == 0 => 0.36,
                    _ => 0.14,
                };
                let colour = colour.with_alpha((f64::from(colour.a) * strength) as u8);
                if camera.is_upright() {
                    // On whole pixels, or the lines would pulse as they move.
                    let (mut min, mut max) = (clip.min(), clip.max());
                    min[axis] = (camera.to_pixels(DVec2::splat(at))[axis] - width / 2.0).round();
                    max[axis] = min[axis] + width;
                    self.in_pixels(|canvas| canvas.rect(Rect::spanning(min, max), colour));
                } else {
                    let (mut from, mut to) = (camera.visible().min(), camera.visible().max());
                    (from[axis], to[axis]) = (at, at);
                    self.line(from, to, Stroke::new(1.0, colour));
                }
            }
        }
    }

    /// The coordinates of [`Self::grid`]'s lines along the bottom and left of the viewport, and a scale bar if both
    /// axes have one scale. Draw them last, so that nothing hides them.
    pub fn grid_labels(&mut self, colour: Colour) {
        let (camera, clip, unit) = (*self.camera(), self.list.clip().rect(), self.pixel_ratio());
        let label = Label::new(11.0, colour);
        // Each world axis is labelled along the side of the picture that its lines cross more squarely.
        let is_sideways = camera.axes().y_axis.x.abs() > camera.axes().y_axis.y.abs();
        let (bottom, left) = (clip.max().y - 10.0 * unit, clip.min().x + 6.0 * unit);
        let [(column_spacing, columns), (row_spacing, rows)] = [(0, bottom), (1, left)].map(|(side, border)| {
            let axis = side ^ usize::from(is_sideways);
            let (spacing, direction) = (self.grid_spacing(axis), camera.axes().col(1 - axis));
            let crossing = move |(line, at)| {
                let mut point = camera.to_world(clip.centre());
                point[axis] = at;
                let pixel = camera.to_pixels(point);
                (line, pixel[side] + (border - pixel[1 - side]) * (direction[side] / direction[1 - side]))
            };
            (spacing, self.grid_lines(axis, spacing.length()).map(crossing))
        });
        let gap = column_spacing.length() * self.pixels_across_lines(usize::from(is_sideways));
        self.in_pixels(|canvas| {
            // Deep in a zoom the numbers are longer than the gaps, so only some lines get one.
            let widths = columns.clone().map(|(line, _)| canvas.text_width(Tick(line, column_spacing), label));
            let widest = widths.fold(0.0, f64::max);
            let every = ((widest + 16.0 * unit) / gap).ceil().max(1.0) as i64;
            for (line, x) in columns.filter(|(line, _)| line % every == 0) {
                if x - widest / 2.0 > clip.min().x + 8.0 * unit && x + widest / 2.0 < clip.max().x {
                    canvas.text(dvec2(x, bottom), Tick(line, column_spacing), label.aligned(Align::Centre));
                }
            }
            for (line, y) in rows.filter(|&(_, y)| y > clip.min().y + 8.0 * unit && y < clip.max().y - 24.0 * unit) {
                canvas.text(dvec2(left, y), Tick(line, row_spacing), label);
            }
            if camera.is_conformal() {
                let end = dvec2(clip.max().x - 16.0 * unit, clip.min().y + 20.0 * unit).round() + 0.5;
                let (start, tick) = (end - DVec2::X * gap.round(), DVec2::Y * 4.5 * unit);
                canvas.text(start - DVec2::X * 7.0 * unit, Tick(1, column_spacing), label.aligned(Align::Right));
                for (from, to) in [(start - tick, start + tick), (end - tick, end + tick), (start, end)] {
                    canvas.line(from, to, Stroke::new(1.0, colour));
                }
            }
        });
    }

    /// The distance in pixels between two lines that are a world unit apart along `axis`.
    fn pixels_across_lines(&self, axis: usize) -> f64 {
        let (axes, scale) = (self.camera().axes(), self.camera().scale());
        scale / (axes.col(1 - axis) / scale).length()
    }

    fn grid_spacing(&self, axis: usize) -> Spacing {
        Spacing::at_least((LABEL_SPACING * self.pixel_ratio().max(0.25) / self.pixels_across_lines(axis)).min(9e307))
    }

    /// The number and the coordinate of each multiple of `step` that shows along `axis`.
    fn grid_lines(&self, axis: usize, step: f64) -> impl Iterator<Item = (i64, f64)> + Clone + use<> {
        let visible = self.camera().visible();
        let lines = (visible.min()[axis] / step).ceil() as i64..=(visible.max()[axis] / step).floor() as i64;
        lines.take(self.list.clip().size.max_element() as usize).map(move |line| (line, line as f64 * step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_round_numbers_at_any_zoom() {
        let label = |line, least| Tick(line, Spacing::at_least(least)).to_string();
        assert_eq!(label(3, 0.07), "0.3");
        assert_eq!(label(-3, 11.0), "−60");
        assert_eq!(label(1_200_000_001, 4e-8), "60.00000005");
        assert_eq!(label(4, 3e20), "20e20");
        assert_eq!(label(0, 0.002), "0");
    }
}
