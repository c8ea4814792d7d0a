//! Opening, saving and reloading the views' files. Unsaved edits are never discarded without asking.

mod dialogs;
mod file;
mod loading;
mod native_dialog;
mod restore;
#[cfg(test)]
mod tests;
mod watcher;

use super::notices::Notices;
use super::recovery::{Fingerprint, Recovery, RecoveryCopy};
use crate::files::{Source, save};
use crate::views::{Show, Stage};
use file::{FileRole, OpenFile};
use loading::{LoadPurpose, PendingLoad};
use native_dialog::NativeDialog;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

/// The dialog that is waiting for the user's answer. Each variant starts with the index of its view.
#[derive(Clone, Debug, PartialEq)]
enum Prompt {
    /// Which file to open in a view.
    Open(usize),
    /// Where to save a view. Also holds why the last path was refused, and the action to run after saving.
    SaveAs(usize, Option<String>, Option<PendingAction>),
    /// Whether to replace a file whose content the view has not read.
    Replace(usize, PathBuf, Option<PendingAction>),
    /// Whether to save a view's edits before running the action.
    Unsaved(usize, PendingAction),
}

/// An action that would discard unsaved edits, and so waits until they are saved or discarded.
#[derive(Clone, Debug, PartialEq)]
enum PendingAction {
    New,
    Open(PathBuf),
    /// Restore the recovery copy being offered.
    Restore,
    /// Quit, after checking the views from this index on for unsaved edits.
    Quit(usize),
}

/// The views' open files, with their prompts and background loading.
#[derive(Default)]
pub struct Documents {
    pub should_quit: bool,
    /// Keyed by view index and role.
    files: BTreeMap<(usize, FileRole), OpenFile>,
    prompt: Option<Prompt>,
    /// The files being opened, in the order in which they will be applied.
    loads: VecDeque<PendingLoad>,
    recovery: Option<Recovery>,
    /// The recovery copies that earlier runs left. The last is offered first.
    recovery_offers: Vec<RecoveryCopy>,
    /// The text of the Open or Save dialog's path field.
    typed_path: String,
    native_dialog: NativeDialog,
}

/// The parts of the window that file operations need.
pub struct DocumentContext<'a> {
    pub stage: &'a mut Stage,
    pub notices: &'a mut Notices,
    pub egui: &'a egui::Context,
}

impl Documents {
    /// Records and watches the files that `view` already shows: its content first, then any attachment.
    pub fn track_files(
        &mut self,
        view: usize,
        paths: impl IntoIterator<Item = PathBuf>,
        stage: &mut Stage,
        context: &egui::Context,
    ) {
        let Some(document) = stage.document(view) else { return };
        for (role, path) in [FileRole::Content, FileRole::Attachment].into_iter().zip(paths) {
            let fingerprint = Fingerprint::of(&path);
            self.files.insert((view, role), OpenFile::new(path, fingerprint, role.parser(document), context));
        }
    }

    /// The file that `view` edits and saves.
    fn file(&self, view: usize) -> Option<&OpenFile> {
        self.files.get(&(view, FileRole::Content))
    }

    /// The name of the file that is open in `view`.
    pub fn file_name(&self, view: usize) -> Option<String> {
        self.file(view).map(OpenFile::name)
    }

    /// Whether a dialog is open, or about to open.
    pub fn has_dialog(&self) -> bool {
        self.prompt.is_some() || self.is_loading() || !self.recovery_offers.is_empty()
    }

    /// Asks which file to open in `view`.
    pub fn ask_open(&mut self, view: usize) {
        self.ask_path(view, Prompt::Open(view));
    }

    /// Asks where to save `view`.
    pub fn ask_save_as(&mut self, view: usize) {
        self.ask_path(view, Prompt::SaveAs(view, None, None));
    }

    /// Gives `view` a blank document with no file, if it supports that, after asking about unsaved edits.
    pub fn start_new(&mut self, view: usize, cx: &mut DocumentContext<'_>) {
        if cx.stage.document(view).is_some_and(|document| document.blank().is_some()) {
            self.confirm_unsaved(view, PendingAction::New, cx);
        }
    }

    /// Saves `view` to its file, or asks for a path if it has none.
    pub fn save(&mut self, view: usize, cx: &mut DocumentContext<'_>) {
        self.save_then(view, None, cx);
    }

    /// Sets `should_quit`, after asking about each view's unsaved edits.
    pub fn quit(&mut self, cx: &mut DocumentContext<'_>) {
        self.confirm_unsaved(0, PendingAction::Quit(1), cx);
    }

    fn ask_path(&mut self, view: usize, prompt: Prompt) {
        self.typed_path = self.file(view).map_or_else(String::new, |file| file.path.display().to_string());
        self.prompt = Some(prompt);
    }

    /// Runs `pending`, first asking whether to save if `view` has unsaved edits.
    fn confirm_unsaved(&mut self, view: usize, pending: PendingAction, cx: &mut DocumentContext<'_>) {
        if cx.stage.has_unsaved(view) {
            cx.stage.show(Show::One(view));
            self.prompt = Some(Prompt::Unsaved(view, pending));
        } else {
            self.run_pending(view, pending, cx);
        }
    }

    fn run_pending(&mut self, view: usize, pending: PendingAction, cx: &mut DocumentContext<'_>) {
        match pending {
            PendingAction::New => {
                if let Some(Ok(_)) = cx.stage.document(view).and_then(|it| Some(it.open(&it.blank()?))) {
                    cx.notices.report(&[]);
                    cx.stage.fit(None);
                    self.files.remove(&(view, FileRole::Content));
                }
            }
            PendingAction::Open(path) => self.load_first(view, path, LoadPurpose::Replace, cx),
            PendingAction::Restore => self.load_offer(view, cx),
            PendingAction::Quit(view) if view < cx.stage.views().len() => {
                self.confirm_unsaved(view, PendingAction::Quit(view + 1), cx)
            }
            PendingAction::Quit(_) => self.should_quit = true,
        }
    }

    fn save_then(&mut self, view: usize, pending: Option<PendingAction>, cx: &mut DocumentContext<'_>) {
        match self.file(view) {
            Some(file) => self.save_to(view, file.path.clone(), pending, cx),
            None => self.ask_path(view, Prompt::SaveAs(view, None, pending)),
        }
    }

    /// Saves to `path`, or prompts first if that would lose data in an existing file.
    fn save_to(&mut self, view: usize, path: PathBuf, pending: Option<PendingAction>, cx: &mut DocumentContext<'_>) {
        let Some(document) = cx.stage.document(view) else { return };
        let refusal = match path.exists().then(|| Source::read(&path)) {
            None => None,
            Some(Err(problem)) => Some(problem.message().to_owned()),
            Some(Ok(existing)) => document.would_drop(&existing).map(|what| {
                format!("{} has {what}, which saving over it would drop. Choose another name.", path.display())
            }),
        };
        if refusal.is_some() {
            self.typed_path = path.display().to_string();
            self.prompt = Some(Prompt::SaveAs(view, refusal, pending));
        } else if path.exists() && !self.file(view).is_some_and(|file| file.is_unchanged_at(&path)) {
            self.prompt = Some(Prompt::Replace(view, path, pending));
        } else {
            self.write(view, path, pending, cx);
        }
    }

    fn write(&mut self, view: usize, path: PathBuf, pending: Option<PendingAction>, cx: &mut DocumentContext<'_>) {
        let Some(document) = cx.stage.document(view) else { return };
        if let Err(problem) = save(&path, |out| document.write(out)) {
            self.typed_path = path.display().to_string();
            self.prompt = Some(Prompt::SaveAs(view, Some(problem.message().to_owned()), pending));
            return;
        }
        document.mark_saved();
        cx.notices.report(&[]);
        cx.notices.set_status(format!("Saved {}", path.display()));
        self.track_files(view, [path], cx.stage, cx.egui);
        if let Some(pending) = pending {
            self.run_pending(view, pending, cx);
        }
    }
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION` and so on that does not exist.
pub fn unused_path(stem: &Path, extension: &str) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number}.{extension}"));
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|path| !path.exists()).expect("the numbers do not end")
}
