//! What an impact does to the balls in it.

use super::{Ball, Impact};
use glam::{DVec2, DVec3};

/// A cushion's nose touches a ball this many radii above its centre: at 0.635 of the diameter, as the rules ask.
const NOSE_HEIGHT: f64 = 0.27;

/// How an impact is to end.
#[derive(Clone, Copy)]
pub struct Rebound {
    pub impact: Impact,
    /// The balls part no slower than this, and their own energy pays for it.
    pub least_speed: f64,
}

/// Resolves an impact of two balls. `normal` points from `a` to `b`, and has length 1 but for rounding.
#[inline(always)]
pub fn between_balls(a: &mut Ball, b: &mut Ball, normal: DVec2, rebound: Rebound) {
    let Rebound { impact, least_speed } = rebound;
    let before = [*a, *b];
    // Dividing by the length keeps an elastic impact's energy free of any bias in it.
    let approach = (a.velocity - b.velocity).dot(normal) / normal.length_squared();
    let parting = (impact.restitution * approach).max(least_speed).max(-approach);
    let per_mass = 1.0 / (a.mass + b.mass);
    let (share_a, share_b) = (b.mass * per_mass, a.mass * per_mass);
    a.velocity -= normal * ((approach + parting) * share_a);
    b.velocity += normal * ((approach + parting) * share_b);
    if impact.friction > 0.0 {
        let arm = normal.extend(0.0);
        let slip = a.surface_velocity(arm) - b.surface_velocity(-arm);
        let rub = friction(slip, arm, impact.friction * (approach + parting));
        push(a, arm, rub * share_a);
        push(b, -arm, rub * -share_b);
    }
    if least_speed > 0.0 {
        repay(before.iter().map(Ball::energy).sum(), [a, b]);
    }
}

/// Resolves an impact with a cushion. `normal` points from the ball to the cushion.
///
/// This follows Han (2005): one impulse at the nose, above the ball's centre, whose friction either stops the slip
/// there or slides throughout. Here the slate holds the ball down, so restitution is that of the horizontal speed.
pub fn with_cushion(ball: &mut Ball, normal: DVec2, rebound: Rebound) {
    let Rebound { impact, least_speed } = rebound;
    let before = *ball;
    let approach = ball.velocity.dot(normal) / normal.length_squared();
    let parting = (impact.restitution * approach).max(least_speed).max(-approach);
    ball.velocity -= normal * (approach + parting);
    if impact.friction > 0.0 {
        let level = (1.0 - NOSE_HEIGHT * NOSE_HEIGHT).sqrt();
        let arm = (normal * level).extend(-NOSE_HEIGHT);
        // Friction that opposes the mean slip can only do negative work.
        let slip = before.surface_velocity(arm).midpoint(ball.surface_velocity(arm));
        push(ball, arm, friction(slip, arm, impact.friction * (approach + parting) / level));
    }
    if least_speed > 0.0 {
        repay(before.energy(), [ball]);
    }
}

/// The level unit vector in the plane of a contact that lies along `arm`.
fn sideways(arm: DVec3) -> DVec3 {
    arm.truncate().perp().normalize().extend(0.0)
}

/// The impulse per unit mass that stops `slip` at a contact along `arm`, cut to at most `limit`.
///
/// A solid sphere's surface answers a sideways impulse with 7/2 of it: 1 by moving and 5/2 by turning. Up and down it
/// can only turn.
fn friction(slip: DVec3, arm: DVec3, limit: f64) -> DVec3 {
    let side = sideways(arm);
    let up = arm.cross(side);
    (side * (slip.dot(side) / -3.5) + up * (slip.dot(up) / -2.5)).clamp_length_max(limit)
}

/// Applies a frictional impulse per unit mass at the end of `arm`.
fn push(ball: &mut Ball, arm: DVec3, impulse: DVec3) {
    ball.velocity += impulse.project_onto_normalized(sideways(arm)).truncate();
    ball.spin += arm.cross(impulse) * (2.5 / ball.radius);
}

/// Slows `balls` in proportion, if need be, until they have no more than `energy`.
fn repay<const N: usize>(energy: f64, balls: [&mut Ball; N]) {
    let now: f64 = balls.iter().map(|ball| ball.energy()).sum();
    if now > energy {
        let share = (energy / now).sqrt();
        for ball in balls {
            ball.velocity *= share;
            ball.spin *= share;
        }
    }
}
