//! Detects and resolves overlaps of balls with each other and with the cushions.

use super::clearance::{TOUCHING_TOLERANCES, ball_bvh, cushion_correction, overlap};
use super::scatter::scatter;
use super::{Ball, Table, WorldError};
use crate::bvh::Bvh;
use crate::geom::Rect;
use glam::DVec2;
use std::f64::consts::{PI, TAU};

/// The turn between one direction and the next that spreads them most evenly.
const GOLDEN_ANGLE: f64 = 2.399963229728653;

/// The first ball that overlaps a cushion or an earlier ball.
pub fn first_overlap(table: &Table, balls: &[Ball]) -> Option<WorldError> {
    let tree = ball_bvh(balls, 0.0);
    // Querying ball by ball stops at the first overlap. Listing all pairs of a pile of balls would take quadratic time.
    balls.iter().enumerate().filter(|(_, ball)| !ball.pocketed).find_map(|(index, ball)| {
        let mut first = index;
        tree.overlapping(&ball.bounds(), |other| {
            if other < first
                && !balls[other].pocketed
                && overlap(ball, &balls[other]) > TOUCHING_TOLERANCES * table.tolerance()
            {
                first = other;
            }
        });
        let on_cushion = || cushion_correction(table, ball).map(|_| WorldError::OnCushion { ball: index });
        (first < index).then_some(WorldError::Overlap { ball: index, other: first }).or_else(on_cushion)
    })
}

/// Whether `ball`, whose index is `index`, is on a free spot among `others`.
pub fn check_spot(
    table: &Table,
    index: usize,
    ball: &Ball,
    mut others: impl Iterator<Item = (usize, Ball)>,
) -> Result<(), WorldError> {
    if !table.holds(ball.position) {
        Err(WorldError::OffTable { ball: index })
    } else if table.pocket_under(ball.position, ball.radius).is_some() {
        Err(WorldError::InPocket { ball: index })
    } else if cushion_correction(table, ball).is_some() {
        Err(WorldError::OnCushion { ball: index })
    } else {
        let hit = others.find(|(_, other)| overlap(ball, other) > TOUCHING_TOLERANCES * table.tolerance());
        hit.map_or(Ok(()), |(other, _)| Err(WorldError::Overlap { ball: index, other }))
    }
}

/// The free spot on the playing surface that is nearest to where `ball` is.
///
/// Other balls and pockets each exclude a circle, and the rails exclude everything outside a rectangle. The nearest
/// point outside them all is the nearest point of one outline, or an intersection of two.
pub fn nearest_free_spot(
    table: &Table,
    ball: &Ball,
    others: impl Iterator<Item = (usize, Ball)> + Clone,
) -> Option<DVec2> {
    let wanted = ball.position;
    if check_spot(table, 0, ball, others.clone()).is_ok() {
        return Some(wanted);
    }
    let allowed = Rect::spanning(DVec2::splat(ball.radius), table.size() - ball.radius);
    let pockets =
        table.pockets().iter().filter(|pocket| pocket.takes(ball.radius)).map(|pocket| (pocket.centre, pocket.radius));
    let circles: Vec<_> =
        others.map(|(_, other)| (other.position, other.radius + ball.radius)).chain(pockets).collect();
    let tree = Bvh::new(
        &circles.iter().map(|&(centre, radius)| Rect::around(centre, DVec2::splat(radius))).collect::<Vec<_>>(),
    );
    // Candidates lie slightly outside each circle, so that rounding cannot put them inside.
    let outline = |index: usize| (circles[index].0, circles[index].1 * (1.0 + 1e-9) + table.tolerance());
    let mut best: Option<DVec2> = None;
    let mut consider = |spot: DVec2| {
        let rank = |spot: DVec2| (spot.distance_squared(wanted), spot.x, spot.y);
        if allowed.contains_point(spot) && best.is_none_or(|best| rank(spot) < rank(best)) {
            let mut free = true;
            tree.containing(spot, |index| free &= circles[index].0.distance(spot) >= circles[index].1);
            best = if free { Some(spot) } else { best };
        }
    };
    let inside = wanted.clamp(allowed.min(), allowed.max());
    allowed.corners().into_iter().chain([inside]).for_each(&mut consider);
    for (centre, radius) in (0..circles.len()).map(outline) {
        consider(centre + (wanted - centre).normalize_or(DVec2::NEG_X) * radius);
        for (edge, sign) in [allowed.min(), allowed.max()].into_iter().flat_map(|edge| [(edge, -1.0), (edge, 1.0)]) {
            let half_chord = (radius * radius - (edge - centre) * (edge - centre)).map(f64::sqrt) * sign;
            consider(DVec2::new(edge.x, centre.y + half_chord.x));
            consider(DVec2::new(centre.x + half_chord.y, edge.y));
        }
    }
    tree.pairs(|a, b| {
        let ((centre, radius), (other, other_radius)) = (outline(a), outline(b));
        let (axis, distance) = (other - centre).normalize_and_length();
        let along = (distance + (radius * radius - other_radius * other_radius) / distance) / 2.0;
        let across = axis.perp() * (radius * radius - along * along).sqrt();
        [across, -across].into_iter().for_each(|across| consider(centre + axis * along + across));
    });
    best
}

/// Moves balls that overlap each other or a cushion apart, and returns their indices.
pub fn separate(table: &Table, balls: &mut [Ball]) -> Result<Vec<usize>, WorldError> {
    let Some(WorldError::Overlap { ball, .. } | WorldError::OnCushion { ball }) = first_overlap(table, balls) else {
        return Ok(Vec::new());
    };
    let no_room = Err(WorldError::NoRoom { ball });
    let in_play: Vec<usize> = (0..balls.len()).filter(|&index| !balls[index].pocketed).collect();
    if in_play.iter().map(|&index| PI * balls[index].radius.powi(2)).sum::<f64>() > table.size().element_product() {
        return no_room;
    }
    let before: Vec<DVec2> = balls.iter().map(|ball| ball.position).collect();
    spread_shared_centres(table, balls, in_play.clone());
    if !push_apart(table, balls, in_play.clone()) {
        balls.iter_mut().zip(&before).for_each(|(ball, &position)| ball.position = position);
        if scatter(table, balls, in_play).is_none() {
            return no_room;
        }
    }
    Ok((0..balls.len()).filter(|&index| balls[index].position != before[index]).collect())
}

/// Relaxation: resolves each overlap along its normal, round after round. Returns whether all were gone within the work
/// budget.
///
/// The first rounds aim for exact contact, which is the smallest move. Later ones aim for a growing gap, so that a
/// dense group converges in a finite number of rounds.
fn push_apart(table: &Table, balls: &mut [Ball], mut unsettled: Vec<usize>) -> bool {
    const SWEEPS: usize = 32;
    let mut work_left = 200_000_000 + 2000 * balls.len();
    for round in 0..2000 {
        let gap = (1e-12 * 4f64.powi(round)).min(2e-3);
        let Some(pairs) = near_pairs(balls, &unsettled, (work_left / SWEEPS).min(4_000_000 + 16 * balls.len())) else {
            break;
        };
        work_left = work_left.saturating_sub(SWEEPS * (pairs.len() + balls.len()));
        let mut moved = vec![false; balls.len()];
        for _ in 0..SWEEPS {
            for &(a, b) in &pairs {
                if let Some(push) = pair_correction(table, balls, a, b, gap) {
                    shift(table, &mut balls[a], -push);
                    shift(table, &mut balls[b], push);
                    (moved[a], moved[b]) = (true, true);
                }
            }
            for &index in &unsettled {
                if let Some(correction) = cushion_correction(table, &balls[index]) {
                    balls[index].position += correction;
                    moved[index] = true;
                }
            }
        }
        unsettled = (0..balls.len()).filter(|&index| moved[index]).collect();
        if unsettled.is_empty() {
            return true;
        }
    }
    false
}

/// If balls `a` and `b` overlap, the move of `b` that puts `gap` radii between them when `a` makes the opposite move.
fn pair_correction(table: &Table, balls: &[Ball], a: usize, b: usize, gap: f64) -> Option<DVec2> {
    let depth = overlap(&balls[a], &balls[b]);
    (depth > table.tolerance()).then(|| {
        let direction = (balls[b].position - balls[a].position).try_normalize();
        // A slight turn, as small as the gap, lets a row that is too long for the table buckle.
        let direction = direction.unwrap_or_else(|| DVec2::from_angle(b as f64 * GOLDEN_ANGLE));
        direction * (depth / 2.0) + (direction + direction.perp()) * (gap * balls[a].radius.min(balls[b].radius))
    })
}

/// Moves a ball, but never its centre off the table.
fn shift(table: &Table, ball: &mut Ball, by: DVec2) {
    let to = ball.position + by;
    ball.position = if table.holds(to) { to } else { to.clamp(DVec2::ZERO, table.size()) };
}

/// The sorted pairs that include one of `unsettled` and could soon touch, or `None` if there are more than `limit`.
fn near_pairs(balls: &[Ball], unsettled: &[usize], limit: usize) -> Option<Vec<(usize, usize)>> {
    let (tree, mut pairs) = (ball_bvh(balls, 0.25), Vec::new());
    for &index in unsettled {
        tree.overlapping(&balls[index].bounds(), |other| {
            if other != index && !balls[other].pocketed {
                pairs.push((index.min(other), index.max(other)));
            }
        });
        if pairs.len() > limit {
            return None;
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Some(pairs)
}

/// Spreads each pile of three or more balls with the same centre along a sunflower spiral, which leaves little overlap.
fn spread_shared_centres(table: &Table, balls: &mut [Ball], mut order: Vec<usize>) {
    let centres: Vec<_> = balls.iter().map(|ball| ball.position.to_array().map(f64::to_bits)).collect();
    order.sort_by_key(|&index| centres[index]);
    for pile in order.chunk_by(|&a, &b| centres[a] == centres[b]).filter(|pile| pile.len() > 2) {
        let mut area = 0.0;
        for (rank, &index) in pile.iter().enumerate() {
            let ball = &mut balls[index];
            area += ball.radius.powi(2) / 0.8;
            shift(table, ball, DVec2::from_angle(rank as f64 * GOLDEN_ANGLE % TAU) * area.sqrt());
        }
    }
}
