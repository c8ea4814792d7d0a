//! Applies files that background threads have read: those that the user opens, and those that change on disk.

use super::dialogs::{answer_buttons, dialog};
use super::file::{FileRole, OpenFile};
use super::watcher::FileRead;
use super::{DocumentContext, Documents, PendingAction};
use crate::files::Loaded;
use crate::views::{Content, background_task::BackgroundTask};
use crate::window::recovery::RecoveryCopy;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The polling interval while a file loads. The first frame also blocks this long, so a small file opens with no
/// dialog.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The result of reading a file that the user opened: its detected role and its content.
type OpenResult = FileRead<(FileRole, Loaded<Content>)>;

/// Why a file is being read.
pub enum LoadPurpose {
    /// The user chose the file, and has not yet been asked about unsaved edits.
    Open,
    /// The user chose the file, and has already saved or discarded any edits.
    Replace,
    /// The file is the content of this recovery copy.
    Restore(RecoveryCopy),
}

/// A file being opened. A modal dialog covers the window meanwhile, so the document cannot be edited.
pub struct PendingLoad {
    view: usize,
    path: PathBuf,
    purpose: LoadPurpose,
    task: Option<BackgroundTask<OpenResult>>,
    timeout: Duration,
}

impl PendingLoad {
    fn start(view: usize, path: PathBuf, purpose: LoadPurpose, cx: &mut DocumentContext<'_>) -> Option<Self> {
        let document = cx.stage.document(view)?;
        let (content, attachment) = (document.parser(), document.attachment_parser());
        let may_attach = matches!(purpose, LoadPurpose::Open);
        let task =
            FileRead::start(path.clone(), move |source| match may_attach.then(|| attachment(source)).flatten() {
                Some(loaded) => Ok((FileRole::Attachment, loaded?)),
                None => Ok((FileRole::Content, content(source)?)),
            });
        Some(Self { view, path, purpose, task: Some(task), timeout: POLL_INTERVAL })
    }
}

impl Documents {
    /// Opens `path` in `view`, after asking about unsaved edits.
    pub fn open(&mut self, view: usize, path: PathBuf, cx: &mut DocumentContext<'_>) {
        self.loads.extend(PendingLoad::start(view, path, LoadPurpose::Open, cx));
    }

    /// Opens a file that was dropped on the window, in the shown view.
    pub fn open_dropped(&mut self, path: PathBuf, cx: &mut DocumentContext<'_>) {
        match cx.stage.shown_index().filter(|&view| cx.stage.document(view).is_some()) {
            Some(view) => self.open(view, path, cx),
            None => cx.notices.warn(format!("{} opens no files", cx.stage.name_of(cx.stage.shown()))),
        }
    }

    /// Whether a file is being opened.
    pub fn is_loading(&self) -> bool {
        !self.loads.is_empty()
    }

    /// Starts loading `path`, at the front of the queue.
    pub(super) fn load_first(
        &mut self,
        view: usize,
        path: PathBuf,
        purpose: LoadPurpose,
        cx: &mut DocumentContext<'_>,
    ) {
        if let Some(load) = PendingLoad::start(view, path, purpose, cx) {
            self.loads.push_front(load);
        }
    }

    /// Applies the first file in the queue if it has been read, and otherwise shows a dialog.
    pub(super) fn loading_ui(&mut self, cx: &mut DocumentContext<'_>) {
        let Some(mut load) = self.loads.pop_front() else { return };
        if let Some(read) = BackgroundTask::finish(&mut load.task, std::mem::take(&mut load.timeout)) {
            self.finish_load(load, read, cx);
            return cx.egui.request_repaint();
        }
        let is_cancelled = dialog("loading", cx.egui, |ui| {
            ui.heading("Opening…");
            ui.label(load.path.display().to_string());
            answer_buttons(ui, &[]).is_some()
        });
        if !is_cancelled {
            self.loads.push_front(load);
            cx.egui.request_repaint_after(POLL_INTERVAL);
        }
    }

    fn finish_load(&mut self, load: PendingLoad, read: OpenResult, cx: &mut DocumentContext<'_>) {
        let PendingLoad { view, path, purpose, .. } = load;
        let (role, loaded) = match read.outcome {
            Ok(parsed) => parsed,
            Err(problem) => return cx.notices.report(&[problem]),
        };
        if matches!((&purpose, role), (LoadPurpose::Open, FileRole::Content)) && cx.stage.has_unsaved(view) {
            // The file is read again after the prompt, because the user may choose to save over it.
            return self.confirm_unsaved(view, PendingAction::Open(path), cx);
        }
        install(view, loaded, "Opened", &path, cx);
        let file = match purpose {
            LoadPurpose::Restore(copy) => self.finish_restore(view, copy, cx),
            _ => Some((path, read.fingerprint)),
        };
        let Some(parse) = cx.stage.document(view).map(|document| role.parser(document)) else { return };
        match file {
            Some((path, fingerprint)) => {
                self.files.insert((view, role), OpenFile::new(path, fingerprint, parse, cx.egui))
            }
            None => self.files.remove(&(view, role)),
        };
        if role == FileRole::Content {
            cx.stage.fit(None);
        }
    }

    /// Reloads each file that has changed on disk, unless that would replace unsaved edits. Cameras do not move.
    pub fn reload(&mut self, cx: &mut DocumentContext<'_>) {
        // A drag may not count as an edit until it ends.
        if cx.egui.input(|input| input.pointer.primary_down()) {
            return;
        }
        // The keys are sorted, so a map is reloaded before its shots.
        for (&(view, role), file) in &mut self.files {
            let Some(FileRead { fingerprint, outcome }) = file.watcher.take() else { continue };
            match outcome {
                _ if role == FileRole::Content && cx.stage.has_unsaved(view) => cx.notices.warn(format!(
                    "{} has changed on disk. Your unsaved edits are kept; open it again to drop them.",
                    file.name()
                )),
                Ok(loaded) => {
                    cx.stage.hold_camera(view);
                    install(view, loaded, "Reloaded", &file.path, cx);
                    file.loaded_fingerprint = fingerprint;
                }
                Err(problem) => cx.notices.report(&[problem]),
            }
            cx.egui.request_repaint();
        }
    }
}

/// Puts `loaded` in `view`, and shows `verb` and `path` in the status bar.
fn install(view: usize, loaded: Loaded<Content>, verb: &str, path: &Path, cx: &mut DocumentContext<'_>) {
    if let Some(document) = cx.stage.document(view) {
        document.install(loaded.value);
        cx.notices.report(&loaded.warnings);
        cx.notices.set_status(format!("{verb} {}", path.display()));
    }
}
