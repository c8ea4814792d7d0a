//! What carom shows: input in, [`Canvas`] calls out. Nothing here knows of egui or wgpu.
//!
//! A [`Stage`] holds a list of [`View`]s, each with its camera: carom's four, your own, or both. The window and the
//! export both paint through it, so an exported picture is what the window shows.
//!
//! ```
//! use carom::canvas::Canvas;
//! use carom::views::{BounceView, Deadline, Stage};
//!
//! let mut stage = Stage::of(BounceView::sample());
//! let mut canvas = Canvas::new(stage.viewport.size, stage.background);
//! stage.advance(0.5, Deadline::NEVER);
//! stage.paint(&mut canvas, stage.viewport.size, false);
//! assert!(canvas.list().instances() > 20);
//! ```

pub(crate) mod background_task;
mod bounce;
pub mod boxes;
mod document;
mod history;
mod overlay;
mod pool;
mod samples;
mod scene;
mod stage;
pub mod theme;

pub use bounce::{BounceView, GasStatistics};
pub use boxes::BoxesView;
pub use document::{AttachmentParser, Content, Document, Edits, Parser, Snapshot};
pub use history::{HeapSize, History};
pub use overlay::paint_bvh;
pub use pool::{Activity, PoolView, Preview, Speed};
pub use scene::{Editor, SceneView};
pub use stage::{Show, Stage};

use crate::canvas::{Camera, Canvas};
use crate::geom::Rect;
use glam::{DVec2, UVec2};
use std::any::Any;
use std::time::Instant;

/// A view's size in pixels, unless it asks for another.
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// Which way a view's y axis runs, and where its grid goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewKind {
    /// The view paints its own surface. y runs down. The grid is off by default, and is drawn on top.
    Table,
    /// The view is drawn over the grid. y runs up.
    Chart,
}

/// What the main mouse button does over a view, at a world position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pointer {
    /// The mouse moved, with the button up.
    Hover(DVec2),
    /// The button went down.
    Press(DVec2),
    /// The mouse moved with the button down.
    Drag(DVec2),
    /// The button came up.
    Release(DVec2),
    /// The drag is cancelled, or the mouse has left.
    Cancel,
}

/// When a view must stop simulating, so that the window stays responsive.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    /// No deadline.
    pub const NEVER: Self = Self(None);

    /// Whether the deadline has not yet passed.
    pub fn has_time_left(self) -> bool {
        self.0.is_none_or(|end| Instant::now() < end)
    }
}

/// Something to show. Its state at a time is the same however that time was reached.
///
/// Only [`Self::name`], [`Self::home`] and [`Self::paint`] are required. `examples/view.rs` has a view that moves.
pub trait View: Any {
    /// A one-word name, for the view's button and the window's title.
    fn name(&self) -> &str;

    /// A sentence about the view, for the side panel.
    fn description(&self) -> &str {
        ""
    }

    /// Whether the view is drawn like a table or like a chart.
    fn kind(&self) -> ViewKind {
        ViewKind::Chart
    }

    /// The part of the world that the camera shows by default.
    fn home(&self) -> Rect;

    /// The default size in pixels of the view's window or exported picture.
    fn default_size(&self) -> UVec2 {
        DEFAULT_SIZE
    }

    /// The view's own clock, in seconds.
    fn time(&self) -> f64 {
        0.0
    }

    /// Whether advancing time would change the picture.
    fn is_moving(&self) -> bool {
        false
    }

    /// Advances the view's clock to `time`, or as far as it gets by the deadline.
    fn advance_to(&mut self, _time: f64, _deadline: Deadline) {}

    /// How long an exported animation that starts at second `at` should last, if the view has a natural length.
    fn animation_seconds(&self, _at: f64) -> Option<f64> {
        None
    }

    /// Called when the stage starts to show all views side by side. The view should then move with no input.
    fn start_demo(&mut self) {}

    /// Collects the results of background tasks, and returns whether more are to come.
    fn poll(&mut self) -> bool {
        false
    }

    /// The view's content, if it can be edited and saved.
    fn document(&mut self) -> Option<&mut dyn Document> {
        None
    }

    /// Returns the view to its starting state. Edits are kept.
    fn reset(&mut self) {}

    /// Handles a mouse event.
    fn point(&mut self, _pointer: Pointer, _camera: &Camera) {}

    /// Draws the view.
    fn paint(&mut self, canvas: &mut Canvas);

    /// Draws on top of the view and the grid. If `bvh` is set, this should include a BVH of the view's content.
    fn paint_overlay(&mut self, _canvas: &mut Canvas, _bvh: bool) {}

    /// Draws handles and other help for the mouse, which exports leave out.
    fn paint_aids(&mut self, _canvas: &mut Canvas) {}
}
