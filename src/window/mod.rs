//! The one window: a [`Stage`] beside an egui panel.
//!
//! A frame goes straight down: input, advance, paint, draw. One is drawn only if something moves or
//! the user acts, so an idle window costs nothing.
//!
//! ```no_run
//! use carom::physics::Crowd;
//! use carom::views::{BounceView, Show, Stage, Views};
//!
//! let bounce = BounceView::new(Crowd { count: 1000, ..Crowd::default() })?;
//! let stage = Stage::new(Views { bounce, ..Views::samples() }, Show::Bounce);
//! carom::window::run(stage, None, carom::gpu::DrawPath::Auto)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod app;
mod clock;
mod console;
mod desk;
mod drags;
mod frame_plot;
mod keys;
mod mouse;
mod notices;
mod panels;
mod readout;
mod recovery;
mod relay;
mod screen;
mod setbacks;
mod sight;
mod style;

use crate::gpu::DrawPath;
use crate::views::Stage;
use std::path::PathBuf;
use winit::{error::EventLoopError, event_loop::EventLoop};

/// Why the window could not open, or had to close.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no X11 or Wayland display, or its libraries are missing.
    #[error("cannot open a window: {0}")]
    NoDisplay(String),
    /// The display is there, but would not give a window or a surface to draw on.
    #[error("the window failed: {0}")]
    Window(String),
    /// Drawing failed.
    #[error(transparent)]
    Gpu(#[from] crate::gpu::Error),
}

impl Error {
    fn window(cause: impl std::fmt::Display) -> Self {
        Self::Window(cause.to_string())
    }
}

/// Shows `stage`, at its viewport's size as far as the screen allows, until the user closes the
/// window. The first of `files` is what the shown view holds, to reload and to save to, and a second is a map's shots,
/// to reload. Call it once, on the main thread.
///
/// Unsaved edits are copied to the user's state folder, and copies that an earlier run left there are offered.
pub fn run(stage: Stage, files: impl IntoIterator<Item = PathBuf>, path: DrawPath) -> Result<(), Error> {
    // winit's message starts with a place in its own source, which is of no use to a user.
    let no_display =
        |error: String| Error::NoDisplay(error.split_once(": ").map_or(&*error, |(_, cause)| cause).into());
    let mut builder = EventLoop::builder();
    // The usual menu would take Cmd+Q, and quit without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| no_display(error.to_string()))?;
    let mut app = app::App::new(stage, files, path, event_loop.create_proxy());
    let ended = event_loop.run_app(&mut app).map_err(|error| match error {
        EventLoopError::ExitFailure(_) => Error::window("the connection to the display was lost"),
        error => Error::window(error),
    });
    app.failure.take().map_or(ended, Err)
}
