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

pub(crate) mod background;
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

pub use bounce::{BounceView, Gauges};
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
    /// A surface of its own. y runs down, and the grid, off at first, goes over it.
    Table,
    /// The grid. y runs up.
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
    /// The mouse moved with it down.
    Drag(DVec2),
    /// It came up.
    Release(DVec2),
    /// The drag is called off, or the mouse has left.
    Cancel,
}

/// When a view must stop simulating, so that the window can answer.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    /// As long as it takes.
    pub const NEVER: Self = Self(None);

    /// Whether there is time for more.
    pub fn is_ahead(self) -> bool {
        self.0.is_none_or(|end| Instant::now() < end)
    }
}

/// Something to show. Its state at a time is the same however that time was reached.
///
/// Only [`Self::name`], [`Self::home`] and [`Self::paint`] are required. `examples/view.rs` has a view that moves.
pub trait View: Any {
    /// A word for its button and the window's title.
    fn name(&self) -> &str;

    /// A sentence about it, for the side panel.
    fn description(&self) -> &str {
        ""
    }

    /// Whether it is drawn like a table or like a chart.
    fn kind(&self) -> ViewKind {
        ViewKind::Chart
    }

    /// The part of the world that shows all of it.
    fn home(&self) -> Rect;

    /// The size in pixels that its window or picture has by default.
    fn default_size(&self) -> UVec2 {
        DEFAULT_SIZE
    }

    /// The seconds on its own clock.
    fn time(&self) -> f64 {
        0.0
    }

    /// Whether time would change it.
    fn is_moving(&self) -> bool {
        false
    }

    /// Runs on until its clock reads `time`, or as far as it gets by the deadline.
    fn advance_to(&mut self, _time: f64, _deadline: Deadline) {}

    /// How long an animation of it that starts at second `at` should last, if it has a length of its own.
    fn animation_seconds(&self, _at: f64) -> Option<f64> {
        None
    }

    /// Is called when it comes to be shown among all the others, where it should move with no input.
    fn start_demo(&mut self) {}

    /// Takes in what other threads have finished for it, and returns whether more is to come.
    fn poll(&mut self) -> bool {
        false
    }

    /// Its content, if that can be edited and saved.
    fn document(&mut self) -> Option<&mut dyn Document> {
        None
    }

    /// Goes back to how it started. Edits stay.
    fn reset(&mut self) {}

    /// Answers the mouse.
    fn point(&mut self, _pointer: Pointer, _camera: &Camera) {}

    /// Draws it.
    fn paint(&mut self, canvas: &mut Canvas);

    /// Draws what goes over it and the grid: the BVH of what it holds now, if `bvh` is set.
    fn paint_overlay(&mut self, _canvas: &mut Canvas, _bvh: bool) {}

    /// Draws handles and other help for the mouse, which exports leave out.
    fn paint_aids(&mut self, _canvas: &mut Canvas) {}
}
