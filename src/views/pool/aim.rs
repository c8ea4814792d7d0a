//! The shot being lined up, and what it will do.

use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Polygon};
use crate::physics::{Event, EventKind, World};
use crate::pool::{Match, Shot};
use crate::views::theme;
use glam::{DMat3, DVec2};
use std::sync::LazyLock;

/// Speed rises with this power of the pull, which leaves room for gentle shots.
const POWER_CURVE: f64 = 1.7;

/// How far the preview follows the cue ball to its first hit, and each ball after that, in table lengths.
const LENGTH_BEFORE: f64 = 1.6;
const LENGTH_AFTER: f64 = 0.3;

/// The most samples in a preview, and the most balls for which one is worth its cost.
const MOST_SAMPLES: usize = 600;
const MOST_BALLS: usize = 1000;

/// The speed of a shot at full power. It is brisk even on a table with next to no friction.
fn full_speed(world: &World) -> f64 {
    let firm = 1.25 * Shot::firm_speed(world);
    if world.parameters().cloth.is_some() { firm } else { firm.max(1.5 * world.table().size().max_element()) }
}

/// The speed that a `power` from 0 to 1 gives.
pub fn speed_of(power: f64, world: &World) -> f64 {
    full_speed(world) * power.clamp(0.0, 1.0).powf(POWER_CURVE)
}

/// The reverse of [`speed_of`].
pub fn power_of(speed: f64, world: &World) -> f64 {
    (speed / full_speed(world)).powf(1.0 / POWER_CURVE)
}

/// The first part of a shot, played by the real engine.
#[derive(Clone, Debug, Default)]
pub struct Preview {
    /// The cue ball's path.
    pub cue: Vec<DVec2>,
    /// The first ball hit, and where the cue ball is then.
    pub hit: Option<(usize, DVec2)>,
    /// That ball's path.
    pub object: Vec<DVec2>,
    radius: f64,
    is_fair: bool,
}

impl Preview {
    pub(super) fn new(game: &Match, shot: Shot) -> Option<Self> {
        let cue = game.config().cue_ball().filter(|_| game.world().balls().len() <= MOST_BALLS)?;
        let (mut world, length) = (game.world().clone(), game.world().table().size().max_element());
        shot.strike(&mut world, cue).ok()?;
        let mut preview = Self { radius: world.ball(cue).radius, is_fair: true, ..Self::default() };
        if let Some(ball) = follow(&mut world, cue, LENGTH_BEFORE * length, &mut preview.cue) {
            preview.hit = Some((ball, world.ball(cue).position));
            preview.is_fair = game.game().rules().may_hit(ball, game.left());
            follow(&mut world.clone(), ball, LENGTH_AFTER * length, &mut preview.object);
            follow(&mut world, cue, LENGTH_AFTER * length, &mut preview.cue);
        }
        Some(preview)
    }

    /// All of it is polygons, so it adds no draw call.
    pub fn paint(&self, canvas: &mut Canvas) {
        let colour = if self.is_fair { Colour::WHITE } else { theme::ALARM };
        for (path, alpha) in [(&self.cue, 150), (&self.object, 220)] {
            for ends in path.windows(2) {
                canvas.line(ends[0], ends[1], Stroke::new(1.5, colour.with_alpha(alpha)));
            }
        }
        if let Some((_, ghost)) = self.hit {
            paint_ghost(canvas, ghost, self.radius, colour);
        }
    }
}

/// Adds a ball's way to `path` until it has gone `length`, stops, or meets another ball. It returns that
/// other, with `world` at the moment of the impact.
fn follow(world: &mut World, ball: usize, mut length: f64, path: &mut Vec<DVec2>) -> Option<usize> {
    world.drain_events().for_each(drop);
    path.push(world.ball(ball).position);
    for _ in 0..MOST_SAMPLES {
        let now = world.ball(ball);
        // A ball that spins on the spot is about to move, so its surface's speed counts too.
        let pace = now.velocity.length() + now.spin.truncate().length() * now.radius;
        if pace == 0.0 || length <= 0.0 {
            break;
        }
        let before = world.clone();
        world.advance((2.0 * now.radius).min(length + 0.1 * now.radius) / pace);
        let met = |event: &Event| match event.kind {
            EventKind::Ball { other, .. } if event.ball == ball => Some(Some(other)),
            EventKind::Ball { other, .. } if other == ball => Some(Some(event.ball)),
            EventKind::Cushion { .. } | EventKind::Pocket { .. } if event.ball == ball => Some(None),
            _ => None,
        };
        // The path turns at an impact, so the step is taken again, only as far as that.
        let impact = world.drain_events().find_map(|event| Some((event.time, met(&event)?)));
        if let Some((time, _)) = impact {
            *world = before;
            world.advance_to(time + 1e-6 * now.radius / pace);
            world.drain_events().for_each(drop);
        }
        length -= now.position.distance(world.ball(ball).position);
        path.push(world.ball(ball).position);
        if let Some((_, Some(other))) = impact {
            return Some(other);
        }
    }
    None
}

/// A disc of diameter 1, and its rim. As polygons, they share a draw call with the cue and the lines.
static DISC: LazyLock<Polygon> = LazyLock::new(|| Polygon::regular(96).expect("it has area"));
static RING: LazyLock<Polygon> = LazyLock::new(|| {
    let [outer, inner] = [1.0, 0.88].map(|share| DISC.rings()[0].iter().map(|&point| point * share).collect());
    Polygon::with_holes(outer, vec![inner]).expect("it has area")
});

/// A ring that marks a ball.
pub fn paint_ring(canvas: &mut Canvas, centre: DVec2, radius: f64, colour: Colour) {
    canvas.polygon(&RING, circle(centre, radius), colour.with_alpha(220));
}

/// A ball that is not there.
pub fn paint_ghost(canvas: &mut Canvas, centre: DVec2, radius: f64, colour: Colour) {
    canvas.polygon(&DISC, circle(centre, radius), colour.with_alpha(45));
    paint_ring(canvas, centre, radius, colour);
}

fn circle(centre: DVec2, radius: f64) -> DMat3 {
    DMat3::from_scale_angle_translation(DVec2::splat(2.0 * radius), 0.0, centre)
}
