//! Penetration depths of a ball into another ball or a cushion.

use super::table::Fixture;
use super::{Ball, Table};
use crate::bvh::Bvh;
use crate::geom::nearest_on_segment;
use glam::DVec2;

/// Overlaps of up to this many times the table's tolerance count as touching: a world that has been saved in
/// mid-contact has them.
pub const TOUCHING_TOLERANCES: f64 = 4.0;

/// How far two balls overlap; negative if they are apart.
pub fn overlap(a: &Ball, b: &Ball) -> f64 {
    a.radius + b.radius - a.position.distance(b.position)
}

/// The minimum translation that moves `ball` out of the cushion that it penetrates most, if there is one.
pub fn cushion_correction(table: &Table, ball: &Ball) -> Option<DVec2> {
    let mut deepest = (TOUCHING_TOLERANCES * table.tolerance(), None);
    table.fixtures_near(&ball.bounds(), |_, fixture| {
        if let Fixture::Face(face, _) = fixture {
            let away = ball.position - nearest_on_segment(ball.position, face.start, face.end());
            let depth = ball.radius - away.length();
            if depth > deepest.0 {
                let on_face = away.length() <= table.tolerance();
                deepest = (depth, Some(if on_face { face.normal } else { away.normalize() } * depth));
            }
        }
    });
    deepest.1
}

/// A BVH over all `balls`, each grown by `margin` radii.
pub fn ball_bvh(balls: &[Ball], margin: f64) -> Bvh {
    Bvh::new(&balls.iter().map(|ball| ball.bounds().grown(margin * ball.radius)).collect::<Vec<_>>())
}
