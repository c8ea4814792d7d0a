//! The markers that handles and the pen are drawn with. Sizes are in points, and each marker has a dark halo so that it
//! shows on any colour.

use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Polygon, direction};
use crate::scene::{Shape, ShapeKind};
use crate::views::theme;
use glam::{DAffine2, DVec2, dvec2};
use std::sync::LazyLock;

/// How near the mouse must be to a marker to grab it, in points.
pub const GRAB_DISTANCE: f64 = 9.0;

pub const NORMAL: Colour = theme::TEXT;
pub const HIGHLIGHT: Colour = theme::ACCENT;
pub const HALO: Colour = theme::BACKGROUND.with_alpha(190);

pub static SQUARE: LazyLock<Polygon> = LazyLock::new(Polygon::square);
pub static ARROWHEAD: LazyLock<Polygon> =
    LazyLock::new(|| Polygon::new([dvec2(0.6, 0.0), dvec2(-0.3, 0.42), dvec2(-0.3, -0.42)]).expect("it has area"));

/// The world length of one point on the screen.
pub fn world_per_point(canvas: &Canvas) -> f64 {
    canvas.pixel_ratio() / canvas.camera().scale()
}

pub fn line(canvas: &mut Canvas, from: DVec2, to: DVec2, colour: Colour) {
    lines(canvas, [(from, to)].into_iter(), colour);
}

pub fn lines(canvas: &mut Canvas, lines: impl Iterator<Item = (DVec2, DVec2)> + Clone, colour: Colour) {
    for stroke in [Stroke::new(3.5, HALO), Stroke::new(1.5, colour)] {
        lines.clone().for_each(|(from, to)| canvas.line(from, to, stroke));
    }
}

pub fn dot(canvas: &mut Canvas, at: DVec2, radius: f64, colour: Colour) {
    canvas.disc(at, (radius + 1.5) * world_per_point(canvas), HALO);
    canvas.disc(at, radius * world_per_point(canvas), colour);
}

pub fn pivot(canvas: &mut Canvas, at: DVec2, colour: Colour) {
    dot(canvas, at, 4.5, colour);
    canvas.disc(at, 2.5 * world_per_point(canvas), theme::BACKGROUND);
}

/// Draws a small polygon with its x axis along `axis`. The length of `axis` is its size in points.
pub fn badge(canvas: &mut Canvas, polygon: &Polygon, at: DVec2, axis: DVec2, colour: Colour) {
    for (size, colour) in [(1.4, HALO), (1.0, colour)] {
        let x = axis * size * world_per_point(canvas);
        canvas.polygon(polygon, DAffine2::from_cols(x, x.perp(), at).into(), colour);
    }
}

/// The edges of `ring`, transformed by `matrix`. Edge i starts at corner i.
pub fn sides(ring: &[DVec2], matrix: DAffine2) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
    let corners = ring.iter().map(move |&corner| matrix.transform_point2(corner));
    corners.clone().zip(corners.cycle().skip(1))
}

/// Draws the outline of a shape.
pub fn outline(canvas: &mut Canvas, shape: &Shape, matrix: DAffine2) {
    if *shape.form() == ShapeKind::Circle {
        let ring: [DVec2; 120] = std::array::from_fn(|corner| direction(3.0 * corner as f64) / 2.0);
        lines(canvas, sides(&ring, matrix), HIGHLIGHT);
    } else {
        lines(canvas, shape.rings().iter().flat_map(|ring| sides(ring, matrix)), HIGHLIGHT);
    }
}
