//! Aiming: the mapping from power to speed, and the preview of a shot.

use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Polygon};
use crate::physics::{Event, EventKind, World};
use crate::pool::{Match, Shot};
use crate::views::theme;
use glam::{DMat3, DVec2};
use std::sync::LazyLock;

/// Speed is proportional to power raised to this exponent, which gives finer control of gentle shots.
const POWER_EXPONENT: f64 = 1.7;

/// How far the preview follows the cue ball to its first hit, and each ball after that, in table lengths.
const LENGTH_BEFORE_HIT: f64 = 1.6;
const LENGTH_AFTER_HIT: f64 = 0.3;

/// The maximum number of points on a preview's path, and the maximum number of balls for which a preview is made.
const MAX_PREVIEW_SAMPLES: usize = 600;
const MAX_PREVIEW_BALLS: usize = 1000;

/// The speed of a shot at full power. It has a lower bound, for tables with almost no friction.
fn full_speed(world: &World) -> f64 {
    let firm = 1.25 * Shot::firm_speed(world);
    if world.parameters().cloth.is_some() { firm } else { firm.max(1.5 * world.table().size().max_element()) }
}

/// The speed that a `power` from 0 to 1 gives.
pub fn speed_of(power: f64, world: &World) -> f64 {
    full_speed(world) * power.clamp(0.0, 1.0).powf(POWER_EXPONENT)
}

/// The inverse of [`speed_of`].
pub fn power_of(speed: f64, world: &World) -> f64 {
    (speed / full_speed(world)).powf(1.0 / POWER_EXPONENT)
}

/// The first part of a shot, played by the real engine.
#[derive(Clone, Debug, Default)]
pub struct Preview {
    /// The cue ball's path.
    pub cue: Vec<DVec2>,
    /// The first ball hit, and where the cue ball is then.
    pub hit: Option<(usize, DVec2)>,
    /// The path of the first ball hit.
    pub object: Vec<DVec2>,
    radius: f64,
    is_legal: bool,
}

impl Preview {
    pub(super) fn new(game: &Match, shot: Shot) -> Option<Self> {
        let cue = game.config().cue_ball().filter(|_| game.world().balls().len() <= MAX_PREVIEW_BALLS)?;
        let (mut world, length) = (game.world().clone(), game.world().table().size().max_element());
        shot.strike(&mut world, cue).ok()?;
        let mut preview = Self { radius: world.ball(cue).radius, is_legal: true, ..Self::default() };
        if let Some(ball) = trace_path(&mut world, cue, LENGTH_BEFORE_HIT * length, &mut preview.cue) {
            preview.hit = Some((ball, world.ball(cue).position));
            preview.is_legal = game.game().rules().may_hit(ball, game.left());
            trace_path(&mut world.clone(), ball, LENGTH_AFTER_HIT * length, &mut preview.object);
            trace_path(&mut world, cue, LENGTH_AFTER_HIT * length, &mut preview.cue);
        }
        Some(preview)
    }

    /// Draws the preview.
    pub fn paint(&self, canvas: &mut Canvas) {
        let colour = if self.is_legal { Colour::WHITE } else { theme::ALARM };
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

/// Appends a ball's positions to `path` until it has travelled `length`, stops, or hits another ball. Returns the ball
/// that was hit, with `world` at the time of impact.
fn trace_path(world: &mut World, ball: usize, mut length: f64, path: &mut Vec<DVec2>) -> Option<usize> {
    world.drain_events().for_each(drop);
    path.push(world.ball(ball).position);
    for _ in 0..MAX_PREVIEW_SAMPLES {
        let state = world.ball(ball);
        // A ball that spins on the spot is about to move, so its surface's speed counts too.
        let speed = state.velocity.length() + state.spin.truncate().length() * state.radius;
        if speed == 0.0 || length <= 0.0 {
            break;
        }
        let before = world.clone();
        world.advance((2.0 * state.radius).min(length + 0.1 * state.radius) / speed);
        let impact_of = |event: &Event| match event.kind {
            EventKind::Ball { other, .. } if event.ball == ball => Some(Some(other)),
            EventKind::Ball { other, .. } if other == ball => Some(Some(event.ball)),
            EventKind::Cushion { .. } | EventKind::Pocket { .. } if event.ball == ball => Some(None),
            _ => None,
        };
        // The path bends at an impact, so the step is redone only as far as the time of impact.
        let impact = world.drain_events().find_map(|event| Some((event.time, impact_of(&event)?)));
        if let Some((time, _)) = impact {
            *world = before;
            world.advance_to(time + 1e-6 * state.radius / speed);
            world.drain_events().for_each(drop);
        }
        length -= state.position.distance(world.ball(ball).position);
        path.push(world.ball(ball).position);
        if let Some((_, Some(other))) = impact {
            return Some(other);
        }
    }
    None
}

/// A disc of diameter 1, and its rim.
static DISC: LazyLock<Polygon> = LazyLock::new(|| Polygon::regular(96).expect("it has area"));
static RING: LazyLock<Polygon> = LazyLock::new(|| {
    let [outer, inner] = [1.0, 0.88].map(|scale| DISC.rings()[0].iter().map(|&point| point * scale).collect());
    Polygon::with_holes(outer, vec![inner]).expect("it has area")
});

/// A ring that marks a ball.
pub fn paint_ring(canvas: &mut Canvas, centre: DVec2, radius: f64, colour: Colour) {
    canvas.polygon(&RING, circle(centre, radius), colour.with_alpha(220));
}

/// A ghost ball: a translucent disc that marks where a ball would be.
pub fn paint_ghost(canvas: &mut Canvas, centre: DVec2, radius: f64, colour: Colour) {
    canvas.polygon(&DISC, circle(centre, radius), colour.with_alpha(45));
    paint_ring(canvas, centre, radius, colour);
}

fn circle(centre: DVec2, radius: f64) -> DMat3 {
    DMat3::from_scale_angle_translation(DVec2::splat(2.0 * radius), 0.0, centre)
}
