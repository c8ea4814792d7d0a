//! The bounce view: numbered, spinning balls in a box.

mod background;
mod statistics;

pub use statistics::GasStatistics;

use super::{Deadline, Pointer, View, ViewKind, overlay::BvhOverlay, theme};
use crate::canvas::{self, Camera, Canvas, Disc, Stroke};
use crate::geom::{Colour, Rect};
use crate::physics::{Ball, Crowd, CrowdError, World};
use crate::pool::{Config, Paint};
use background::BackgroundSimulation;
use glam::{DMat3, DVec2, UVec2, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const COLOURS: [u32; 7] = [0xf2b84b, 0x6cc4f0, 0xf58f76, 0x62d6a8, 0xc9a2f2, 0xf0e07a, 0xf29ac2];

/// Up to this many balls cycle through `COLOURS`. More get stripes: see `colours`.
const MAX_INTERLEAVED_BALLS: usize = 2000;
const DIGIT_COLOUR: Colour = Colour::hex(0x161a21);

/// The minimum radius in pixels at which balls are lit, and the minimum height in pixels at which digits are drawn.
const MIN_LIT_RADIUS: f64 = 3.5;
const MIN_DIGIT_HEIGHT: f64 = 7.0;

/// The fastest that a ball's number turns, in radians a second.
const MAX_SPIN: f64 = 2.5;

/// A flung ball covers the length of the drag in this many seconds.
const FLING_SECONDS: f64 = 0.3;

/// How near to a ball, in pixels, a press grabs it.
const GRAB_DISTANCE: f64 = 8.0;

/// A box of bouncing balls.
#[derive(Clone, Debug)]
pub struct BounceView {
    crowd: Crowd,
    radius: f64,
    world: World,
    background: BackgroundSimulation,
    statistics: GasStatistics,
    /// The ball that the mouse has grabbed, and where the mouse is.
    fling: Option<(usize, DVec2)>,
    bvh_overlay: BvhOverlay,
}

impl BounceView {
    /// Places the balls of `crowd`.
    pub fn new(crowd: Crowd) -> Result<Self, CrowdError> {
        let world = crowd.build()?;
        let (radius, statistics) = (crowd.largest_radius(), GasStatistics::new(&world));
        Ok(Self {
            crowd,
            radius,
            world,
            background: BackgroundSimulation::default(),
            statistics,
            fling: None,
            bvh_overlay: BvhOverlay::default(),
        })
    }

    /// The settings that the view was made from.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The balls.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The energy and speed statistics so far.
    pub fn statistics(&self) -> &GasStatistics {
        &self.statistics
    }

    /// The box as it is now, as a config.
    pub fn to_config(&self) -> Config {
        let colour = colours(self.world.balls().len());
        let paint = |index: usize| Paint { number: Some(index as u32 + 1), ..Paint::plain(colour(index)) };
        Config::new(self.world.clone(), theme::SURFACE, (0..self.world.balls().len()).map(paint))
    }

    /// Numbers each ball that is large enough, from 1. Each ball's digits spin at their own rate.
    fn paint_numbers(&self, canvas: &mut Canvas) {
        let (visible, scale) = (canvas.camera().visible(), canvas.camera().scale());
        for (ball, number) in self.world.balls().zip(1..).filter(|(ball, _)| ball.bounds().intersects(&visible)) {
            // The digits' corners stay well inside the ball.
            let height = ball.radius * (1.5 / Canvas::digits_width(number).hypot(1.0)).min(0.95);
            if height * scale >= MIN_DIGIT_HEIGHT {
                let mut random = Pcg64Mcg::seed_from_u64(self.crowd.seed.rotate_left(32) ^ number);
                let angle = random.random_range(-MAX_SPIN..MAX_SPIN) * self.world.time();
                canvas.digits(
                    DMat3::from_scale_angle_translation(dvec2(height, -height), angle, ball.position),
                    number,
                    DIGIT_COLOUR,
                );
            }
        }
    }

    fn ball_near(&self, point: DVec2, max_gap: f64) -> Option<usize> {
        let gaps = self.world.balls().map(|ball| ball.position.distance(point) - ball.radius).enumerate();
        gaps.filter(|&(_, gap)| gap <= max_gap).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn set_velocity(&mut self, index: usize, velocity: DVec2) {
        // Only a speed past the engine's limit is refused, and the ball then just goes on as it was.
        if self.world.set_velocity(index, velocity).is_ok() {
            self.background = BackgroundSimulation::default();
            self.statistics.reset_speeds(&self.world);
        }
    }
}

/// Each ball's colour, by its index among `count`. Balls start row by row, so a large crowd gets stripes, which then
/// diffuse. Interleaved colours would blur to grey.
fn colours(count: usize) -> impl Fn(usize) -> Colour {
    let stripes_per_ball = if count > MAX_INTERLEAVED_BALLS { COLOURS.len() as f64 / count as f64 } else { 1.0 };
    move |index| Colour::hex(COLOURS[(index as f64 * stripes_per_ball) as usize % COLOURS.len()])
}

impl View for BounceView {
    fn name(&self) -> &str {
        "Bounce"
    }

    fn description(&self) -> &str {
        "The same engine, for twenty balls or a million."
    }

    fn default_size(&self) -> UVec2 {
        UVec2::splat(self.crowd().size.round().clamp(64.0, 4096.0) as u32)
    }

    fn kind(&self) -> ViewKind {
        ViewKind::Table
    }

    fn home(&self) -> Rect {
        Rect::spanning(DVec2::ZERO, self.world.table().size())
    }

    fn time(&self) -> f64 {
        self.world.time()
    }

    fn is_moving(&self) -> bool {
        !self.world.at_rest()
    }

    fn advance_to(&mut self, time: f64, deadline: Deadline) {
        if let Some(end) = deadline.0.filter(|_| self.world.balls().len() >= background::MIN_BALLS) {
            self.background.advance(&mut self.world, time, end);
        } else {
            self.background = BackgroundSimulation::default();
            while !self.world.step_towards(time) && deadline.has_time_left() {}
        }
        self.statistics.update(&self.world);
    }

    fn reset(&mut self) {
        *self = Self::new(self.crowd).expect("the same crowd was built before");
    }

    fn point(&mut self, pointer: Pointer, camera: &Camera) {
        match (pointer, self.fling.take()) {
            (Pointer::Press(at), _) => {
                if let Some(index) = self.ball_near(at, GRAB_DISTANCE / camera.scale()) {
                    self.fling = Some((index, at));
                    self.set_velocity(index, DVec2::ZERO);
                }
            }
            (Pointer::Drag(at), Some((index, _))) => self.fling = Some((index, at)),
            (Pointer::Release(at), Some((index, _))) => {
                self.set_velocity(index, (at - self.world.ball(index).position) / FLING_SECONDS);
            }
            _ => {}
        }
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        // The floor is a tint, so that it suits any background.
        let foreground = theme::foreground_on(canvas.background());
        canvas.rect(self.home(), foreground.with_alpha(16));
        canvas.outline(
            self.home().grown(canvas.pixel_ratio() / canvas.camera().scale()),
            Stroke::new(2.0, foreground.with_alpha(110)),
        );
        let (radius, colour) = (self.radius * canvas.camera().scale(), colours(self.world.balls().len()));
        let (world, count) = (&self.world, self.world.balls().len());
        if radius < MIN_LIT_RADIUS {
            canvas.draw_each(count, |index| {
                let Ball { position, radius, .. } = world.ball(index);
                Some(Disc { centre: position, radius, colour: colour(index) })
            });
        } else {
            canvas.draw_each(count, |index| {
                let Ball { position, radius, .. } = world.ball(index);
                Some(canvas::Ball::new(position, radius, colour(index)))
            });
        }
        if radius > MIN_DIGIT_HEIGHT {
            self.paint_numbers(canvas);
        }
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            self.bvh_overlay.paint_each(canvas, self.world.balls().len(), |index| self.world.ball(index).bounds());
        }
    }

    fn paint_aids(&mut self, canvas: &mut Canvas) {
        if let Some((index, to)) = self.fling {
            let (from, stroke) = (self.world.ball(index).position, Stroke::new(2.5, theme::TEXT));
            let barb = (from - to).normalize_or_zero() * (12.0 * canvas.pixel_ratio() / canvas.camera().scale());
            for start in [from, to + DVec2::from_angle(0.5).rotate(barb), to + DVec2::from_angle(-0.5).rotate(barb)] {
                canvas.line(start, to, stroke);
            }
        }
    }
}
