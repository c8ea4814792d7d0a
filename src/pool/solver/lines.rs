//! Pots as a player sees them: straight lines from the cue ball to a ball to a pocket.
//!
//! They only propose shots and rate positions. What a shot does is always the engine's to say.

use crate::geom::nearest_on_segment;
use crate::physics::{Ball, Table};
use crate::pool::Match;
use glam::DVec2;

/// The most targets that are looked at: on a crowded table, those nearest the cue ball.
const MOST_TARGETS: usize = 24;

/// A ball that could be cut into a pocket, with nothing in the way.
#[derive(Clone, Copy)]
pub struct Line {
    pub ball: Ball,
    /// The way that the ball must go.
    pub heading: DVec2,
    /// From 0 to 1: how forgiving the pot is.
    pub ease: f64,
}

/// Where the cue ball's centre must be to send `ball` along `heading`.
pub fn ghost(cue: &Ball, ball: &Ball, heading: DVec2) -> DVec2 {
    ball.position - heading * (cue.radius + ball.radius)
}

/// The balls that may be hit first, nearest to the cue ball first.
pub fn targets(game: &Match, cue: &Ball) -> Vec<Ball> {
    let mut targets: Vec<Ball> = game.targets().map(|ball| game.world().ball(ball)).collect();
    targets.sort_by(|a, b| {
        a.position.distance_squared(cue.position).total_cmp(&b.position.distance_squared(cue.position))
    });
    targets.truncate(MOST_TARGETS);
    targets
}

/// Every open line.
pub fn open_lines(game: &Match, cue: &Ball) -> Vec<Line> {
    let table = game.world().table();
    let others: Vec<Ball> = game.left().iter().map(|&ball| game.world().ball(ball)).collect();
    let mut lines = Vec::new();
    for ball in targets(game, cue) {
        let is_open = |from: DVec2, to: DVec2, radius: f64| {
            let mut others = others.iter().filter(|other| other.position != ball.position);
            others.all(|other| {
                other.position.distance(nearest_on_segment(other.position, from, to)) >= radius + other.radius
            })
        };
        for pocket in (0..table.pockets().len()).filter(|&pocket| table.pockets()[pocket].takes(ball.radius)) {
            let (mouth, inwards) = mouth(table, pocket, ball.radius);
            let (heading, to_pocket) = (mouth - ball.position).normalize_and_length();
            let ghost = ghost(cue, &ball, heading);
            let (approach, to_ball) = (ghost - cue.position).normalize_and_length();
            let (cut, entry) = (approach.dot(heading), inwards.map_or(1.0, |inwards| inwards.dot(heading)));
            if cut > 0.15
                && entry > 0.3
                && is_open(cue.position, ghost, cue.radius)
                && is_open(ball.position, mouth, ball.radius)
            {
                // An error of aim grows with both distances, and with the thinness of the cut.
                let spread = to_ball * to_pocket / (table.size().element_product() * cut * entry);
                lines.push(Line { ball, heading, ease: cut / (1.0 + 4.0 * spread) });
            }
        }
    }
    lines
}

/// The point to send a ball of `radius` to, and if the pocket has jaws, the way that they face.
fn mouth(table: &Table, pocket: usize, radius: f64) -> (DVec2, Option<DVec2>) {
    let (centre, cushions) = (table.pockets()[pocket].centre, table.cushions());
    if !table.has_jaws() {
        return (table.pockets()[pocket].nearest_approach(table.size(), radius), None);
    }
    let between =
        cushions[(pocket + cushions.len() - 1) % cushions.len()].outline[2].midpoint(cushions[pocket].outline[1]);
    (between, (centre - between).try_normalize())
}
