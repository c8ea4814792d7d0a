//! The system's native file dialog. It is awaited on another thread, because its service may be missing or hung.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

#[derive(Default)]
pub enum NativeDialog {
    #[default]
    Closed,
    Open(Receiver<Option<PathBuf>>),
    /// The dialog was cancelled or never opened: rfd does not distinguish the two.
    NothingChosen,
}

impl NativeDialog {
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

    /// Shows the dialog's status, and returns the path once one is chosen.
    pub fn ui(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        if let Self::Open(answer) = self {
            match answer.try_recv() {
                Ok(Some(path)) => return Some(path),
                Ok(None) | Err(TryRecvError::Disconnected) => *self = Self::NothingChosen,
                Err(TryRecvError::Empty) => _ = ui.weak("Waiting for the desktop's dialog. You can still type a path."),
            }
        }
        if let Self::NothingChosen = self {
            ui.weak("No file was chosen. If no dialog came up, this desktop has none: type the path above.");
        }
        None
    }
}
