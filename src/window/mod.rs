//! The application window: a [`Stage`] beside an egui panel.
//!
//! Each frame runs four steps in order: input, advance, paint, draw. A frame is drawn only if something moves or the
//! user acts, so an idle window costs nothing.
//!
//! ```no_run
//! use carom::physics::Crowd;
//! use carom::views::{BounceView, Stage};
//!
//! let bounce = BounceView::new(Crowd { count: 1000, ..Crowd::default() })?;
//! carom::window::run(Stage::with_samples(bounce), None, carom::gpu::DrawPath::Auto)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod app;
mod blit_target;
mod clock;
mod documents;
mod drags;
mod frame_plot;
mod frame_stats;
mod gui;
mod keys;
mod mouse;
mod notices;
mod panels;
mod recovery;
mod retry_policy;
mod style;
mod visibility;
mod window_renderer;

use crate::gpu::DrawPath;
use crate::views::Stage;
use std::path::PathBuf;
use winit::{error::EventLoopError, event_loop::EventLoop};

/// Why the window could not open, or had to close.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no X11 or Wayland display, or its libraries are missing.
    #[error("cannot open a window: {}", without_location(.0))]
    NoDisplay(#[source] Cause),
    /// There is a display, but creating the window or its surface failed.
    #[error("the window failed: {0}")]
    Window(#[source] Cause),
    /// Drawing failed.
    #[error(transparent)]
    Gpu(#[from] crate::gpu::Error),
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    fn window(cause: impl Into<Cause>) -> Self {
        Self::Window(cause.into())
    }
}

/// Strips the file and line of winit's own source from the start of its message, as they are of no use to a user.
fn without_location(cause: &Cause) -> String {
    let message = cause.to_string();
    message.split_once(": ").map_or(&*message, |(_, rest)| rest).to_owned()
}

/// Shows `stage`, at its viewport's size as far as the screen allows, until the user closes the window. The first of
/// `files` is the shown view's file, which is watched for changes and saved to. A second is a map's shots file, which
/// is only watched. Call this once, on the main thread.
///
/// Unsaved edits are copied to the user's state folder, and the user is offered any copies left by an earlier run.
pub fn run(stage: Stage, files: impl IntoIterator<Item = PathBuf>, path: DrawPath) -> Result<(), Error> {
    let mut builder = EventLoop::builder();
    // The default menu would handle Cmd+Q itself, and quit without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| Error::NoDisplay(error.into()))?;
    let mut app = app::App::new(stage, files, path, event_loop.create_proxy());
    let result = event_loop.run_app(&mut app).map_err(|error| match error {
        EventLoopError::ExitFailure(_) => Error::window("the connection to the display was lost"),
        error => Error::window(error),
    });
    app.failure.take().map_or(result, Err)
}
