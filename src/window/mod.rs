//! The one window: a [`Stage`] beside an egui panel.
//!
//! A frame goes straight down: input, advance, paint, draw. One is drawn only if something moves or
//! the user acts, so an idle window costs nothing.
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
#[non_exhaustive]
pub enum Error {
    /// There is no X11 or Wayland display, or its libraries are missing.
    #[error("cannot open a window: {}", without_location(.0))]
    NoDisplay(#[source] Cause),
    /// The display is there, but would not give a window or a surface to draw on.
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

/// winit's message starts with a file and line in its own source, which are of no use to a user.
fn without_location(cause: &Cause) -> String {
    let message = cause.to_string();
    message.split_once(": ").map_or(&*message, |(_, rest)| rest).to_owned()
}

/// Shows `stage`, at its viewport's size as far as the screen allows, until the user closes the
/// window. The first of `files` is what the shown view holds, to reload and to save to, and a second is a map's shots,
/// to reload. Call it once, on the main thread.
///
/// Unsaved edits are copied to the user's state folder, and copies that an earlier run left there are offered.
pub fn run(stage: Stage, files: impl IntoIterator<Item = PathBuf>, path: DrawPath) -> Result<(), Error> {
    let mut builder = EventLoop::builder();
    // The usual menu would take Cmd+Q, and quit without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| Error::NoDisplay(error.into()))?;
    let mut app = app::App::new(stage, files, path, event_loop.create_proxy());
    let ended = event_loop.run_app(&mut app).map_err(|error| match error {
        EventLoopError::ExitFailure(_) => Error::window("the connection to the display was lost"),
        error => Error::window(error),
    });
    app.failure.take().map_or(ended, Err)
}
