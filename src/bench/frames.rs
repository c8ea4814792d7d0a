//! The view workloads: 1920x1080 frames, simulated and painted as in the window, but with no panel.

use super::frame_timer::{FrameTimer, SIZE};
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

/// How far the camera pans per frame, and the radius of its circular path as a fraction of the map's height.
const PAN_PIXELS: f64 = 10.0;
const PAN_RADIUS: f64 = 0.15;

/// The factor that the camera zooms by in a frame, and the frames after which it turns back.
const ZOOM_FACTOR: f64 = 1.02;
const ZOOM_FRAMES: u32 = 120;

/// A stage to time, and the camera's motion over it.
#[derive(Debug)]
pub struct ViewWorkload {
    stage: Stage,
    motion: CameraMotion,
}

/// How the camera moves from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraMotion {
    /// The camera does not move.
    Still,
    /// Zooms in from the whole view by this factor, then pans in a circle at 10 pixels a frame.
    Pan(f64),
    /// Zooms in from the whole view by 2% a frame, to about ten times, and out again.
    Zoom,
}

impl ViewWorkload {
    /// Shows `stage` from its initial state.
    pub fn new(mut stage: Stage, motion: CameraMotion) -> Self {
        stage.viewport = Viewport::whole(SIZE);
        Self { stage, motion }
    }

    /// An eight-ball break at full power.
    pub fn pool() -> Self {
        let mut pool = PoolView::with_game(Game::EightBall.config(), Game::EightBall);
        pool.set_power(1.0);
        pool.strike();
        Self::new(Stage::of(pool), CameraMotion::Still)
    }

    /// `count` bouncing balls under their live BVH.
    pub fn bounce(count: usize) -> Result<Self, CrowdError> {
        let crowd = Crowd { count, ..Crowd::default() };
        let bounce = BounceView::new(Crowd { speed: crowd.default_speed(), ..crowd })?;
        let mut workload = Self::new(Stage::of(bounce), CameraMotion::Still);
        workload.stage.bvh = true;
        Ok(workload)
    }

    /// `map` in the debugger, with its default layers.
    pub fn boxes(map: Map, motion: CameraMotion) -> Self {
        Self::new(Stage::of(BoxesView::new(map, Vec::new())), motion)
    }

    /// `scene`, playing its animation.
    pub fn scene(scene: Scene) -> Self {
        Self::new(Stage::of(SceneView::new(scene)), CameraMotion::Still)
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

    /// Simulates and draws frame `index`. Call it with 0, 1, 2 and so on; frames are a 60th of a second apart.
    pub fn frame(&mut self, frame_timer: &mut FrameTimer, index: u32) -> Result<FrameTimes, Error> {
        let (stage, middle) = (&mut self.stage, SIZE.as_dvec2() / 2.0);
        let (simulate, ()) = timed(|| {
            stage.steer(middle, |camera| self.motion.apply(camera, middle, index));
            stage.advance(if index == 0 { 0.0 } else { STEP }, Deadline::NEVER);
        });
        let drawn = frame_timer.draw(|canvas| stage.paint(canvas, SIZE, true))?;
        Ok(FrameTimes { total: simulate + drawn.total, simulate, ..drawn })
    }
}

impl CameraMotion {
    fn apply(self, camera: &mut Camera, middle: DVec2, frame: u32) {
        match self {
            Self::Still => {}
            Self::Pan(zoom) if frame == 0 => camera.zoom(zoom, middle),
            Self::Pan(zoom) => {
                let radius = PAN_RADIUS * zoom * f64::from(SIZE.y);
                // By whole pixels, as a mouse does.
                camera.pan((PAN_PIXELS * DVec2::from_angle(f64::from(frame) * PAN_PIXELS / radius)).round());
            }
            Self::Zoom => camera
                .zoom(if (frame / ZOOM_FRAMES).is_multiple_of(2) { ZOOM_FACTOR } else { 1.0 / ZOOM_FACTOR }, middle),
        }
    }
}
