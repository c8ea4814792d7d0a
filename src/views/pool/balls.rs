//! Animates and draws the balls: their orientation, their shadows, and their drop into a pocket.

use crate::canvas::{self, Canvas, Finish, Markings};
use crate::geom::{Colour, Rect};
use crate::physics::EventKind;
use crate::pool::{Match, Paint, Shot, ShotError};
use crate::views::Deadline;
use glam::{DQuat, DVec2, DVec3, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Spin is integrated into orientation at this fixed rate, so that the result does not depend on the frame rate.
const STEPS_PER_SECOND: f64 = 480.0;

/// The seconds that a ball takes to sink out of sight.
const SINK_SECONDS: f64 = 0.45;

/// The minimum radius in pixels at which a ball has a shadow.
const MIN_SHADOW_RADIUS: f64 = 2.5;

/// A ball on its way down a pocket.
#[derive(Clone, Copy, Debug)]
struct SinkingBall {
    ball: usize,
    /// Seconds after the strike.
    time: f64,
    from: DVec2,
    pocket: usize,
}

/// A match, with the state that only drawing needs: each ball's orientation, and the balls that are sinking. Its clock
/// restarts at each strike.
#[derive(Clone, Debug)]
pub struct AnimatedMatch {
    pub game: Match,
    orientations: Vec<DQuat>,
    sinking_balls: Vec<SinkingBall>,
    /// The world's time at the strike, and the seconds and fixed steps since.
    start: f64,
    clock: f64,
    steps: u64,
}

impl AnimatedMatch {
    pub fn new(game: Match) -> Self {
        // As in a real rack, no two balls face quite the same way.
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut tilt = |max_angle: f64| random.random_range(-max_angle..max_angle);
        let random_orientation = |_| DQuat::from_scaled_axis(DVec3::new(tilt(0.3), tilt(0.3), tilt(0.6)));
        let orientations = game.config().paints().iter().map(random_orientation).collect();
        Self { orientations, sinking_balls: Vec::new(), start: game.world().time(), clock: 0.0, steps: 0, game }
    }

    /// The seconds since the strike. The clock stops when nothing rolls or sinks.
    pub fn clock(&self) -> f64 {
        self.clock
    }

    /// Whether nothing rolls or sinks.
    pub fn is_still(&self) -> bool {
        self.game.verdict().is_some() && self.sinking_balls.is_empty()
    }

    pub fn strike(&mut self, shot: Shot) -> Result<(), ShotError> {
        self.game.strike(shot)?;
        self.sinking_balls.clear();
        (self.start, self.clock, self.steps) = (self.game.world().time(), 0.0, 0);
        Ok(())
    }

    /// Advances until the clock reads `clock`, nothing moves, or the deadline passes.
    pub fn advance_to(&mut self, clock: f64, deadline: Deadline) {
        while self.game.verdict().is_none() {
            let next = (self.steps + 1) as f64 / STEPS_PER_SECOND;
            let arrived = self.step_towards(next.min(clock));
            self.clock = self.game.world().time() - self.start;
            if self.game.verdict().is_none() {
                if arrived && next <= clock {
                    self.integrate_spin();
                } else if arrived {
                    self.clock = clock;
                }
                if self.clock >= clock || !deadline.has_time_left() {
                    break;
                }
            }
        }
        if self.game.verdict().is_some() {
            self.clock = self
                .sinking_balls
                .last()
                .map_or(self.clock, |sinking_ball| (sinking_ball.time + SINK_SECONDS).min(clock).max(self.clock));
        }
        self.sinking_balls.retain(|sinking_ball| sinking_ball.time + SINK_SECONDS > self.clock);
    }

    fn step_towards(&mut self, clock: f64) -> bool {
        self.game.step_towards(self.start + clock, |event| {
            if let EventKind::Pocket { pocket, .. } = event.kind {
                self.sinking_balls.push(SinkingBall {
                    ball: event.ball,
                    time: event.time - self.start,
                    from: event.position,
                    pocket,
                });
            }
        })
    }

    fn integrate_spin(&mut self) {
        self.steps += 1;
        let on_cloth = self.game.world().parameters().cloth.is_some();
        for (ball, orientation) in self.game.world().balls().zip(&mut self.orientations) {
            // Without cloth the physics has no spin, and a ball is shown rolling.
            let spin = if on_cloth { ball.spin } else { (-ball.velocity.perp() / ball.radius).extend(0.0) };
            if spin != DVec3::ZERO {
                *orientation = (DQuat::from_scaled_axis(spin / STEPS_PER_SECOND) * *orientation).normalize();
            }
        }
    }

    /// Shadows, then balls, then numbers, so that no ball lies under a shadow.
    pub fn paint(&self, canvas: &mut Canvas) {
        let balls = self.game.world().balls().enumerate().filter(|(_, ball)| !ball.pocketed);
        let on_table = balls.map(|(index, ball)| (index, self.appearance(index, ball.position, ball.radius)));
        let min_radius = MIN_SHADOW_RADIUS / canvas.camera().scale();
        for (_, ball) in on_table.clone().filter(|(_, ball)| ball.radius > min_radius) {
            let shadow = Rect::around(ball.centre + dvec2(0.22, 0.3) * ball.radius, DVec2::splat(ball.radius));
            canvas.slab(shadow, ball.radius, Finish::Soft { blur: 0.4 * ball.radius }, Colour::BLACK.with_alpha(120));
        }
        let all = self
            .sinking_balls
            .iter()
            .map(|sinking_ball| (sinking_ball.ball, self.sinking_appearance(sinking_ball)))
            .chain(on_table);
        all.clone().for_each(|(_, ball)| canvas.ball(&ball));
        for (index, ball) in all {
            self.game.config().paints()[index].number.inspect(|&number| canvas.ball_number(&ball, number));
        }
    }

    fn appearance(&self, index: usize, centre: DVec2, radius: f64) -> canvas::Ball {
        let Paint { colour, number, striped } = self.game.config().paints()[index];
        let markings = match (striped, number) {
            (true, Some(_)) => Markings::StripeAndSpot,
            (true, None) => Markings::Stripe,
            (false, Some(_)) => Markings::Spot,
            (false, None) if self.game.config().cue_ball() == Some(index) => Markings::Dots,
            (false, None) => Markings::Plain,
        };
        canvas::Ball { centre, radius, colour, markings, orientation: self.orientations[index] }
    }

    /// A ball rolls on to the middle of its pocket, and shrinks and fades into the dark as it drops.
    fn sinking_appearance(&self, &SinkingBall { ball, time, from, pocket }: &SinkingBall) -> canvas::Ball {
        let (world, progress) = (self.game.world(), ((self.clock - time) / SINK_SECONDS).clamp(0.0, 1.0));
        let (radius, depth) = (world.ball(ball).radius, progress * progress);
        let travel = (world.table().pockets()[pocket].centre - from) * (1.0 - (1.0 - progress).powi(3));
        let mut drawn = self.appearance(ball, from + travel, radius * (1.0 - 0.4 * depth));
        drawn.orientation = DQuat::from_scaled_axis((-travel.perp() / radius).extend(0.0)) * drawn.orientation;
        drawn.colour.a = (f64::from(drawn.colour.a) * (1.0 - depth)) as u8;
        drawn
    }
}
