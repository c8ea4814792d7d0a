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
mod interrupt;
mod keys;
mod mouse;
mod notices;
mod panels;
mod readout;
mod relay;
mod screen;
mod setbacks;
mod sight;
mod style;

use crate::gpu::DrawPath;
use crate::views::Stage;
use std::panic::{self, AssertUnwindSafe};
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
    /// It had to close with edits unsaved. The text says what became of them.
    #[error("{0}\n{1}")]
    Unsaved(Box<Self>, String),
}

impl Error {
    fn window(cause: impl std::fmt::Display) -> Self {
        Self::Window(cause.to_string())
    }
}

/// Shows `stage`, at its viewport's size as far as the screen allows, until the user closes the
/// window. The first of `files` is what the shown view holds, to reload and to save to, and a second is a map's shots,
/// to reload. Call it once, on the main thread.
pub fn run(stage: Stage, files: impl IntoIterator<Item = PathBuf>, path: DrawPath) -> Result<(), Error> {
    // winit's message starts with a place in its own source, which is of no use to a user.
    let no_display =
        |error: String| Error::NoDisplay(error.split_once(": ").map_or(&*error, |(_, cause)| cause).into());
    let mut builder = EventLoop::builder();
    // The usual menu would take Cmd+Q, and quit without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| no_display(error.to_string()))?;
    let interrupt = interrupt::Interrupt::listen(event_loop.create_proxy());
    let mut app = app::App::new(stage, files, path, interrupt.clone(), event_loop.create_proxy());
    // winit panics if another program destroys the window in mid-frame. No panic should cost the user their edits.
    let ended = match panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut app))) {
        Ok(Err(EventLoopError::ExitFailure(_))) => Err(Error::window("the connection to the display was lost")),
        Ok(ended) => ended.map_err(Error::window),
        Err(_) => {
            app.abandon();
            Err(Error::window("it stopped on a panic"))
        }
    };
    let outcome = app.outcome(ended);
    if !matches!(outcome, Err(Error::Unsaved(..))) {
        interrupt.obey();
    }
    outcome
}
