//! The desktop's own file dialog. It is waited for on another thread, since its service may be missing or stuck.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

#[derive(Default)]
pub enum Browser {
    #[default]
    Unused,
    Open(Receiver<Option<PathBuf>>),
    /// It was cancelled or never came up: rfd does not say which.
    Fruitless,
}

impl Browser {
    /// Waits for `dialog`, and then repaints `context`.
    pub fn open(
        dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
        context: &egui::Context,
    ) -> Self {
        let ((sender, answer), context) = (channel(), context.clone());
        std::thread::spawn(move || {
            sender.send(pollster::block_on(dialog).map(PathBuf::from)).ok();
            context.request_repaint();
        });
        Self::Open(answer)
    }

    /// Says how it stands, and returns the path once one is chosen.
    pub fn ui(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        if let Self::Open(answer) = self {
            match answer.try_recv() {
                Ok(Some(path)) => return Some(path),
                Ok(None) | Err(TryRecvError::Disconnected) => *self = Self::Fruitless,
                Err(TryRecvError::Empty) => _ = ui.weak("Waiting for the desktop's dialog. You can still type a path."),
            }
        }
        if let Self::Fruitless = self {
            ui.weak("No file was chosen. If no dialog came up, this desktop has none: type the path above.");
        }
        None
    }
}
