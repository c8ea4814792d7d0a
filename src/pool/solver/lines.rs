//! Pots as a player sees them: straight lines from the cue ball to a ball to a pocket.
//!
//! They only propose shots and rate positions. The engine always decides what a shot really does.

use crate::geom::nearest_on_segment;
use crate::physics::{Ball, Table};
use crate::pool::Match;
use glam::DVec2;

/// The maximum number of targets considered: on a crowded table, those nearest the cue ball.
const MAX_TARGETS: usize = 24;

/// A ball that could be cut into a pocket, with nothing in the way.
#[derive(Clone, Copy)]
pub struct PotLine {
    pub ball: Ball,
    /// The direction in which the ball must go.
    pub heading: DVec2,
    /// From 0 to 1: how forgiving the pot is.
    pub ease: f64,
}

/// Where the cue ball's centre must be to send `ball` along `heading`.
pub fn ghost_ball(cue: &Ball, ball: &Ball, heading: DVec2) -> DVec2 {
    ball.position - heading * (cue.radius + ball.radius)
}

/// The balls that may be hit first, nearest to the cue ball first.
pub fn targets(game: &Match, cue: &Ball) -> Vec<Ball> {
    let mut targets: Vec<Ball> = game.targets().map(|ball| game.world().ball(ball)).collect();
    targets.sort_by(|a, b| {
        a.position.distance_squared(cue.position).total_cmp(&b.position.distance_squared(cue.position))
    });
    targets.truncate(MAX_TARGETS);
    targets
}

/// Every pot line that no other ball blocks.
pub fn open_lines(game: &Match, cue: &Ball) -> Vec<PotLine> {
    let table = game.world().table();
    let others: Vec<Ball> = game.left().iter().map(|&ball| game.world().ball(ball)).collect();
    let mut lines = Vec::new();
    for ball in targets(game, cue) {
        let is_unblocked = |from: DVec2, to: DVec2, radius: f64| {
            let mut others = others.iter().filter(|other| other.position != ball.position);
            others.all(|other| {
                other.position.distance(nearest_on_segment(other.position, from, to)) >= radius + other.radius
            })
        };
        for pocket in (0..table.pockets().len()).filter(|&pocket| table.pockets()[pocket].takes(ball.radius)) {
            let (mouth, inwards) = mouth(table, pocket, ball.radius);
            let (heading, to_pocket) = (mouth - ball.position).normalize_and_length();
            let ghost_ball = ghost_ball(cue, &ball, heading);
            let (approach, to_ball) = (ghost_ball - cue.position).normalize_and_length();
            let (cut, entry) = (approach.dot(heading), inwards.map_or(1.0, |inwards| inwards.dot(heading)));
            if cut > 0.15
                && entry > 0.3
                && is_unblocked(cue.position, ghost_ball, cue.radius)
                && is_unblocked(ball.position, mouth, ball.radius)
            {
                // An error of aim grows with both distances, and with the thinness of the cut.
                let aim_error = to_ball * to_pocket / (table.size().element_product() * cut * entry);
                lines.push(PotLine { ball, heading, ease: cut / (1.0 + 4.0 * aim_error) });
            }
        }
    }
    lines
}

/// The point to send a ball of `radius` to, and if the pocket has jaws, the direction into them.
fn mouth(table: &Table, pocket: usize, radius: f64) -> (DVec2, Option<DVec2>) {
    let (centre, cushions) = (table.pockets()[pocket].centre, table.cushions());
    if !table.has_jaws() {
        return (table.pockets()[pocket].nearest_approach(table.size(), radius), None);
    }
    let between =
        cushions[(pocket + cushions.len() - 1) % cushions.len()].outline[2].midpoint(cushions[pocket].outline[1]);
    (between, (centre - between).try_normalize())
}
