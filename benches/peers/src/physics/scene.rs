//! A world rescaled for the peers, and the measures of accuracy applied to every engine.

use carom::bvh::Bvh;
use carom::glam::DVec2;
use carom::physics::{Ball, World};

/// The mean radius in metres. Both peers' tolerances are absolute, and suit this size.
const MEAN_RADIUS: f64 = 0.5;

/// Discs in a box whose centre is the origin, where `f32` is most precise.
pub struct Scene {
    pub half_size: DVec2,
    pub balls: Vec<Ball>,
}

impl Scene {
    pub fn in_metres(world: &World) -> Self {
        let scale = MEAN_RADIUS * world.balls().len() as f64 / world.balls().map(|ball| ball.radius).sum::<f64>();
        let centre = world.table().size() / 2.0;
        let scaled = |ball: Ball| Ball {
            position: (ball.position - centre) * scale,
            velocity: ball.velocity * scale,
            radius: ball.radius * scale,
            ..ball
        };
        Self { half_size: centre * scale, balls: world.balls().map(scaled).collect() }
    }

    /// Four thick walls round the box, as centres and half extents.
    pub fn walls(&self) -> [([f32; 2], [f32; 2]); 4] {
        let t = 4.0 * self.balls.iter().map(|ball| ball.radius).fold(0.0, f64::max) as f32;
        let (x, y) = (self.half_size.x as f32, self.half_size.y as f32);
        [
            ([-x - t, 0.0], [t, y + 2.0 * t]),
            ([x + t, 0.0], [t, y + 2.0 * t]),
            ([0.0, -y - t], [x + 2.0 * t, t]),
            ([0.0, y + t], [x + 2.0 * t, t]),
        ]
    }

    pub fn energy(&self) -> f64 {
        self.balls.iter().map(Ball::energy).sum()
    }

    /// The number of discs that have moved from their positions in `start` and are still in the box.
    pub fn moved_inside(&self, start: &Self) -> usize {
        let is_inside = |ball: &Ball| ball.position.abs().cmple(self.half_size).all();
        // Compare in f32, as the peers store positions, or rounding would count as motion.
        let has_moved = |ball: &Ball, was: &Ball| ball.position.as_vec2() != was.position.as_vec2();
        self.balls.iter().zip(&start.balls).filter(|(ball, was)| is_inside(ball) && has_moved(ball, was)).count()
    }

    /// The deepest overlap of two discs, in radii of the smaller.
    pub fn worst_overlap(&self) -> f64 {
        let mut worst = 0.0;
        Bvh::new(&self.balls.iter().map(Ball::bounds).collect::<Vec<_>>()).pairs(|a, b| {
            let (a, b) = (self.balls[a], self.balls[b]);
            worst = f64::max(worst, (a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius));
        });
        worst
    }
}
