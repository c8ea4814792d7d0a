//! How far a ball is from being clear of another ball or of the cushions.

use super::table::Fixture;
use super::{Ball, Table};
use crate::bvh::Bvh;
use crate::geom::nearest_on_segment;
use glam::DVec2;

/// Overlaps of up to this many slacks count as touching: a world that has been saved in mid-contact has them.
pub const TOUCHING: f64 = 4.0;

/// How far two balls overlap; negative if they are apart.
pub fn overlap(a: &Ball, b: &Ball) -> f64 {
    a.radius + b.radius - a.position.distance(b.position)
}

/// The least move that clears `ball` of the cushion that it crosses most, if it crosses one.
pub fn cushion_escape(table: &Table, ball: &Ball) -> Option<DVec2> {
    let mut worst = (TOUCHING * table.slack(), None);
    table.fixtures_near(&ball.bounds(), |_, fixture| {
        if let Fixture::Face(face, _) = fixture {
            let away = ball.position - nearest_on_segment(ball.position, face.start, face.end());
            let depth = ball.radius - away.length();
            if depth > worst.0 {
                let on_face = away.length() <= table.slack();
                worst = (depth, Some(if on_face { face.normal } else { away.normalize() } * depth));
            }
        }
    });
    worst.1
}

/// The tree over all `balls`, each grown by `margin` radii.
pub fn tree(balls: &[Ball], margin: f64) -> Bvh {
    Bvh::new(&balls.iter().map(|ball| ball.bounds().grown(margin * ball.radius)).collect::<Vec<_>>())
}
