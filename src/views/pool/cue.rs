//! Draws the cue stick.

use crate::canvas::Canvas;
use crate::geom::{Colour, Polygon};
use crate::physics::Ball;
use crate::pool::Shot;
use glam::{DMat3, DVec2, dvec2};
use std::sync::LazyLock;

/// Where each part ends, in ball radii from the tip, and its colour: chalk, ferrule, shaft, joint, forearm,
/// inlay, grip, inlay, butt and bumper.
const PARTS: [(f64, u32); 10] = [
    (0.22, 0x4f86c6),
    (1.0, 0xf3efe4),
    (25.0, 0xe2c08c),
    (25.6, 0xc9ced6),
    (34.0, 0x5a2a1c),
    (34.4, 0xe9e1cc),
    (43.0, 0x1d1f26),
    (43.4, 0xe9e1cc),
    (47.4, 0x5a2a1c),
    (47.8, 0x101114),
];

/// How far a full pull draws the tip back, and its gap from the ball with none, in ball radii.
const FULL_BACKSWING: f64 = 9.0;
const RESTING_GAP: f64 = 0.3;

/// The stick along +x from its tip: its parts, and then the strips of light and shade that make it round.
static STICK: LazyLock<Vec<(Polygon, Colour)>> = LazyLock::new(|| {
    let length = PARTS[PARTS.len() - 1].0;
    let strip = |from: f64, to: f64, [near, far]: [f64; 2]| {
        let corner = |x: f64, side: f64| dvec2(x, side * (0.22 + 0.3 * x / length));
        Polygon::new([corner(from, near), corner(to, near), corner(to, far), corner(from, far)]).expect("it has area")
    };
    // From the butt forwards, each over the last, so that no seam shows between them.
    let parts = PARTS.iter().rev().map(|&(end, colour)| (strip(0.0, end, [-1.0, 1.0]), Colour::hex(colour)));
    let (dark, light) = (Colour::BLACK.with_alpha(60), Colour::WHITE.with_alpha(50));
    let shading = [([0.3, 1.0], dark), ([0.7, 1.0], dark), ([-1.0, -0.8], dark), ([-0.55, -0.1], light)];
    parts.chain(shading.map(|(sides, colour)| (strip(0.0, length, sides), colour))).collect()
});

/// Draws the cue behind `ball`, lined up for `shot`, and drawn back by `backswing`, a fraction of a full pull.
pub fn paint(canvas: &mut Canvas, ball: &Ball, shot: Shot, backswing: f64) {
    let forward = shot.direction();
    let tip = ball.position
        + (forward.perp() * shot.tip().x - forward * (1.0 + RESTING_GAP + FULL_BACKSWING * backswing)) * ball.radius;
    // The shaded side faces away from the lamp, whichever way the cue points.
    let to_shade = dvec2(0.6, 0.8);
    let across = forward.perp() * forward.perp().dot(to_shade).signum();
    let matrix_for = |along: DVec2, tip: DVec2| {
        DMat3::from_cols((along * ball.radius).extend(0.0), (across * ball.radius).extend(0.0), tip.extend(1.0))
    };
    // The butt is higher than the tip, so its shadow lies further off.
    let shadow = matrix_for(to_shade * 0.025 - forward, tip + to_shade * 0.4 * ball.radius);
    canvas.polygon(&STICK[0].0, shadow, Colour::BLACK.with_alpha(60));
    STICK.iter().for_each(|(part, colour)| canvas.polygon(part, matrix_for(-forward, tip), *colour));
}
