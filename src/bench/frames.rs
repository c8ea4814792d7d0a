//! Real frames: the views at 1920x1080, run and painted as the window does, but with no panel.

use super::meter::{Meter, SIZE};
use super::physics::STEP;
use super::{FrameTimes, timed};
use crate::canvas::{Camera, Viewport};
use crate::gpu::Error;
use crate::map::Map;
use crate::physics::{Crowd, CrowdError};
use crate::pool::Game;
use crate::scene::Scene;
use crate::views::{BounceView, BoxesView, Deadline, PoolView, SceneView, Stage};
use glam::DVec2;

/// The pixels that the camera pans in a frame, and the radius of its round in heights of the whole map.
const PAN: f64 = 10.0;
const ROUND: f64 = 0.15;

/// The factor that the camera zooms by in a frame, and the frames after which it turns back.
const ZOOM: f64 = 1.02;
const ZOOM_FRAMES: u32 = 120;

/// A stage, and what the camera does on it.
#[derive(Debug)]
pub struct Take {
    stage: Stage,
    motion: Motion,
}

/// What the camera does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Nothing.
    Still,
    /// It is zoomed in this far from the whole, and pans in a round over it, 10 pixels a frame.
    Pan(f64),
    /// It zooms in from the whole by 2% a frame, to about ten times, and out again.
    Zoom,
}

impl Take {
    /// Shows `stage` as it opens.
    pub fn new(mut stage: Stage, motion: Motion) -> Self {
        stage.viewport = Viewport::whole(SIZE);
        Self { stage, motion }
    }

    /// An eight-ball break at full power.
    pub fn pool() -> Self {
        let mut pool = PoolView::with_game(Game::EightBall.config(), Game::EightBall);
        pool.set_power(1.0);
        pool.strike();
        Self::new(Stage::of(pool), Motion::Still)
    }

    /// `count` bouncing balls under their live BVH.
    pub fn bounce(count: usize) -> Result<Self, CrowdError> {
        let crowd = Crowd { count, ..Crowd::default() };
        let bounce = BounceView::new(Crowd { speed: crowd.usual_speed(), ..crowd })?;
        let mut take = Self::new(Stage::of(bounce), Motion::Still);
        take.stage.bvh = true;
        Ok(take)
    }

    /// `map` in the debugger, with its usual layers.
    pub fn boxes(map: Map, motion: Motion) -> Self {
        Self::new(Stage::of(BoxesView::new(map, Vec::new())), motion)
    }

    /// `scene`, playing its animation.
    pub fn scene(scene: Scene) -> Self {
        Self::new(Stage::of(SceneView::new(scene)), Motion::Still)
    }

    /// How many balls, solid boxes or nodes its views hold.
    pub fn count(&self) -> usize {
        let counts = [
            self.stage.view::<PoolView>().map(|pool| pool.game().world().balls().len()),
            self.stage.view::<BounceView>().map(|bounce| bounce.world().balls().len()),
            self.stage.view::<BoxesView>().map(|boxes| boxes.map().solids().len()),
            self.stage.view::<SceneView>().map(|scene| scene.scene().nodes().len()),
        ];
        counts.into_iter().flatten().sum()
    }

    /// Draws the next frame, which is the `number`th from 0. They are a 60th of a second apart.
    pub fn frame(&mut self, meter: &mut Meter, number: u32) -> Result<FrameTimes, Error> {
        let (stage, middle) = (&mut self.stage, SIZE.as_dvec2() / 2.0);
        let (simulate, ()) = timed(|| {
            stage.steer(middle, |camera| self.motion.steer(camera, middle, number));
            stage.advance(if number == 0 { 0.0 } else { STEP }, Deadline::NEVER);
        });
        let drawn = meter.draw(|canvas| stage.paint(canvas, SIZE, true))?;
        Ok(FrameTimes { total: simulate + drawn.total, simulate, ..drawn })
    }
}

impl Motion {
    fn steer(self, camera: &mut Camera, middle: DVec2, frame: u32) {
        match self {
            Self::Still => {}
            Self::Pan(zoom) if frame == 0 => camera.zoom(zoom, middle),
            Self::Pan(zoom) => {
                let radius = ROUND * zoom * f64::from(SIZE.y);
                // By whole pixels, as a mouse does.
                camera.pan((PAN * DVec2::from_angle(f64::from(frame) * PAN / radius)).round());
            }
            Self::Zoom => camera.zoom(if (frame / ZOOM_FRAMES).is_multiple_of(2) { ZOOM } else { 1.0 / ZOOM }, middle),
        }
    }
}
