//! Collision response: the impulses of an impact between two balls, or with a cushion.

use super::{Ball, Impact};
use glam::{DVec2, DVec3};

/// A cushion's nose touches a ball this many radii above its centre: at 0.635 of the diameter, as equipment rules
/// specify.
const NOSE_HEIGHT: f64 = 0.27;

/// The parameters of one impact's response.
#[derive(Clone, Copy)]
pub struct Rebound {
    pub impact: Impact,
    /// The minimum parting speed. Any energy that it adds is taken back by slowing the balls.
    pub min_speed: f64,
}

/// Resolves an impact of two balls. `normal` points from `a` to `b`, and has length 1 up to rounding.
#[inline(always)]
pub fn between_balls(a: &mut Ball, b: &mut Ball, normal: DVec2, rebound: Rebound) {
    let Rebound { impact, min_speed } = rebound;
    let before = [*a, *b];
    // Dividing by the squared length keeps rounding in `normal` from biasing an elastic impact's energy.
    let approach = (a.velocity - b.velocity).dot(normal) / normal.length_squared();
    let parting = (impact.restitution * approach).max(min_speed).max(-approach);
    let inverse_total_mass = 1.0 / (a.mass + b.mass);
    let (weight_a, weight_b) = (b.mass * inverse_total_mass, a.mass * inverse_total_mass);
    a.velocity -= normal * ((approach + parting) * weight_a);
    b.velocity += normal * ((approach + parting) * weight_b);
    if impact.friction > 0.0 {
        let arm = normal.extend(0.0);
        let slip = a.surface_velocity(arm) - b.surface_velocity(-arm);
        let friction_impulse = friction(slip, arm, impact.friction * (approach + parting));
        apply_friction(a, arm, friction_impulse * weight_a);
        apply_friction(b, -arm, friction_impulse * -weight_b);
    }
    if min_speed > 0.0 {
        limit_energy(before.iter().map(Ball::energy).sum(), [a, b]);
    }
}

/// Resolves an impact with a cushion. `normal` points from the ball to the cushion.
///
/// This follows Han (2005): one impulse at the nose, above the ball's centre, whose friction either stops the slip
/// there or slides throughout. Here the slate holds the ball down, so restitution is that of the horizontal speed.
pub fn with_cushion(ball: &mut Ball, normal: DVec2, rebound: Rebound) {
    let Rebound { impact, min_speed } = rebound;
    let before = *ball;
    let approach = ball.velocity.dot(normal) / normal.length_squared();
    let parting = (impact.restitution * approach).max(min_speed).max(-approach);
    ball.velocity -= normal * (approach + parting);
    if impact.friction > 0.0 {
        let horizontal = (1.0 - NOSE_HEIGHT * NOSE_HEIGHT).sqrt();
        let arm = (normal * horizontal).extend(-NOSE_HEIGHT);
        // Friction that opposes the mean slip can only do negative work.
        let slip = before.surface_velocity(arm).midpoint(ball.surface_velocity(arm));
        apply_friction(ball, arm, friction(slip, arm, impact.friction * (approach + parting) / horizontal));
    }
    if min_speed > 0.0 {
        limit_energy(before.energy(), [ball]);
    }
}

/// The horizontal unit vector in the plane of a contact that lies along `arm`.
fn horizontal_tangent(arm: DVec3) -> DVec3 {
    arm.truncate().perp().normalize().extend(0.0)
}

/// The impulse per unit mass that stops `slip` at a contact along `arm`, clamped to `limit`.
///
/// A horizontal impulse changes a solid sphere's surface velocity by 7/2 times as much: 1 by translation and 5/2 by
/// rotation. Vertically the ball can only rotate.
fn friction(slip: DVec3, arm: DVec3, limit: f64) -> DVec3 {
    let side = horizontal_tangent(arm);
    let up = arm.cross(side);
    (side * (slip.dot(side) / -3.5) + up * (slip.dot(up) / -2.5)).clamp_length_max(limit)
}

/// Applies a frictional impulse per unit mass at the end of `arm`.
fn apply_friction(ball: &mut Ball, arm: DVec3, impulse: DVec3) {
    ball.velocity += impulse.project_onto_normalized(horizontal_tangent(arm)).truncate();
    ball.spin += arm.cross(impulse) * (2.5 / ball.radius);
}

/// Slows `balls` in proportion, if need be, until they have no more than `energy`.
fn limit_energy<const N: usize>(energy: f64, balls: [&mut Ball; N]) {
    let current: f64 = balls.iter().map(|ball| ball.energy()).sum();
    if current > energy {
        let scale = (energy / current).sqrt();
        for ball in balls {
            ball.velocity *= scale;
            ball.spin *= scale;
        }
    }
}
