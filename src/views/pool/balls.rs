//! The balls as they are seen: turned by their spin, over their shadows.

use crate::canvas::{self, Canvas, Finish, Markings};
use crate::geom::{Colour, Rect};
use crate::physics::Ball;
use crate::pool::{Config, Paint};
use crate::views::Deadline;
use glam::{DQuat, DVec2, DVec3, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Spin is summed into orientation at this fixed rate, so that a ball turns alike at any frame rate.
const STEPS_PER_SECOND: f64 = 480.0;

/// The least radius in pixels at which a ball has a shadow.
const SHADOW_RADIUS: f64 = 2.5;

/// A config in motion, with the way that each ball faces.
#[derive(Clone, Debug)]
pub struct Rolling {
    pub config: Config,
    orientations: Vec<DQuat>,
    steps: u64,
}

impl Rolling {
    pub fn new(config: Config) -> Self {
        // As in a real rack, no two balls face quite the same way.
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut tilt = |most: f64| random.random_range(-most..most);
        let askew = |_| DQuat::from_scaled_axis(DVec3::new(tilt(0.3), tilt(0.3), tilt(0.6)));
        let steps = (config.world.time() * STEPS_PER_SECOND) as u64;
        Self { orientations: config.paints().iter().map(askew).collect(), config, steps }
    }

    pub fn advance_to(&mut self, time: f64, deadline: Deadline) {
        while !self.config.world.at_rest() {
            let next = (self.steps + 1) as f64 / STEPS_PER_SECOND;
            let arrived = self.config.world.step_towards(next.min(time));
            if arrived && next > time {
                return;
            } else if arrived {
                self.turn();
            }
            if !deadline.is_ahead() {
                return;
            }
        }
    }

    fn turn(&mut self) {
        self.steps += 1;
        let on_cloth = self.config.world.laws().cloth.is_some();
        for (ball, orientation) in self.config.world.balls().zip(&mut self.orientations) {
            // Without cloth the physics has no spin, and a ball is shown rolling.
            let spin = if on_cloth { ball.spin } else { (-ball.velocity.perp() / ball.radius).extend(0.0) };
            if spin != DVec3::ZERO {
                *orientation = (DQuat::from_scaled_axis(spin / STEPS_PER_SECOND) * *orientation).normalize();
            }
        }
    }

    /// Three passes, so three draw calls: shadows, balls and numbers.
    pub fn paint(&self, canvas: &mut Canvas) {
        let least = SHADOW_RADIUS / canvas.camera().scale();
        for (ball, _) in self.on_table().filter(|(ball, _)| ball.radius > least) {
            let under = Rect::around(ball.centre + dvec2(0.22, 0.3) * ball.radius, DVec2::splat(ball.radius));
            canvas.slab(under, ball.radius, Finish::Soft { blur: 0.4 * ball.radius }, Colour::BLACK.with_alpha(120));
        }
        self.on_table().for_each(|(ball, _)| canvas.ball(&ball));
        for (ball, number) in self.on_table() {
            number.inspect(|&number| canvas.ball_number(&ball, number));
        }
    }

    /// Each ball that is not pocketed, and its number.
    fn on_table(&self) -> impl Iterator<Item = (canvas::Ball, Option<u32>)> {
        let looks = self.config.paints().iter().zip(&self.orientations);
        self.config.world.balls().zip(looks).enumerate().filter(|(_, (ball, _))| !ball.pocketed).map(
            |(index, (Ball { position, radius, .. }, (&Paint { colour, number, striped }, &orientation)))| {
                let markings = match (striped, number) {
                    (true, Some(_)) => Markings::StripeAndSpot,
                    (true, None) => Markings::Stripe,
                    (false, Some(_)) => Markings::Spot,
                    (false, None) if self.config.cue_ball() == Some(index) => Markings::Dots,
                    (false, None) => Markings::Plain,
                };
                (canvas::Ball { centre: position, radius, colour, markings, orientation }, number)
            },
        )
    }
}
