//! Taking in files that other threads have read: those that the user opens, and those that change on disk.

use super::dialogs::{choose, dialog};
use super::file::{OpenFile, Role};
use super::watch::Reading;
use super::{Desk, Next, Tools};
use crate::files::Loaded;
use crate::views::{Content, background::BackgroundTask};
use crate::window::recovery::RecoveryCopy;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long the first frame waits for a file, so that a small one opens with no dialog. Later frames are this far apart.
const POLL: Duration = Duration::from_millis(50);

/// A file that the user opened, and what it turned out to be.
type Opened = Reading<(Role, Loaded<Content>)>;

/// Why a file is being read.
pub enum Purpose {
    /// The user chose it, and has not been asked about unsaved edits.
    Open,
    /// The user chose it, and has saved their edits or let them go.
    Replace,
    /// It is this recovery copy.
    Restore(RecoveryCopy),
}

/// A file that is being opened. A dialog covers the window meanwhile, so no edit can come between.
pub struct Load {
    view: usize,
    path: PathBuf,
    purpose: Purpose,
    task: Option<BackgroundTask<Opened>>,
    patience: Duration,
}

impl Load {
    fn start(view: usize, path: PathBuf, purpose: Purpose, tools: &mut Tools<'_>) -> Option<Self> {
        let document = tools.stage.document(view)?;
        let (content, attachment) = (document.parser(), document.attachment_parser());
        let may_attach = matches!(purpose, Purpose::Open);
        let task = Reading::start(path.clone(), move |source| match may_attach.then(|| attachment(source)).flatten() {
            Some(loaded) => Ok((Role::Attachment, loaded?)),
            None => Ok((Role::Content, content(source)?)),
        });
        Some(Self { view, path, purpose, task: Some(task), patience: POLL })
    }
}

impl Desk {
    /// Opens `path` in `view`, after asking about unsaved edits.
    pub fn open(&mut self, view: usize, path: PathBuf, tools: &mut Tools<'_>) {
        self.loads.extend(Load::start(view, path, Purpose::Open, tools));
    }

    /// Opens a file that was dropped on the window, in the view that shows.
    pub fn open_dropped(&mut self, path: PathBuf, tools: &mut Tools<'_>) {
        match tools.stage.shown_index().filter(|&view| tools.stage.document(view).is_some()) {
            Some(view) => self.open(view, path, tools),
            None => tools.notices.warn(format!("{} opens no files", tools.stage.name_of(tools.stage.shown()))),
        }
    }

    /// Whether a file is being opened.
    pub fn is_loading(&self) -> bool {
        !self.loads.is_empty()
    }

    /// Reads `path`, to be taken in before any file that is waiting.
    pub(super) fn load_next(&mut self, view: usize, path: PathBuf, purpose: Purpose, tools: &mut Tools<'_>) {
        if let Some(load) = Load::start(view, path, purpose, tools) {
            self.loads.push_front(load);
        }
    }

    /// Takes in the next file that is being opened, or shows a dialog until it is read.
    pub(super) fn loading_ui(&mut self, tools: &mut Tools<'_>) {
        let Some(mut load) = self.loads.pop_front() else { return };
        if let Some(reading) = BackgroundTask::finish(&mut load.task, std::mem::take(&mut load.patience)) {
            self.finish(load, reading, tools);
            return tools.context.request_repaint();
        }
        let is_cancelled = dialog("loading", tools.context, |ui| {
            ui.heading("Opening…");
            ui.label(load.path.display().to_string());
            choose(ui, &[]).is_some()
        });
        if !is_cancelled {
            self.loads.push_front(load);
            tools.context.request_repaint_after(POLL);
        }
    }

    fn finish(&mut self, load: Load, reading: Opened, tools: &mut Tools<'_>) {
        let Load { view, path, purpose, .. } = load;
        let (role, loaded) = match reading.outcome {
            Ok(parsed) => parsed,
            Err(problem) => return tools.notices.report(&[problem]),
        };
        if matches!((&purpose, role), (Purpose::Open, Role::Content)) && tools.stage.has_unsaved(view) {
            // It is read again after the question, whose answer may be to save over it.
            return self.guard(view, Next::Open(path), tools);
        }
        install(view, loaded, "Opened", &path, tools);
        let file = match purpose {
            Purpose::Restore(copy) => self.resume(view, copy, tools),
            _ => Some((path, reading.stamp)),
        };
        let Some(parse) = tools.stage.document(view).map(|document| role.parser(document)) else { return };
        match file {
            Some((path, stamp)) => self.files.insert((view, role), OpenFile::new(path, stamp, parse, tools.context)),
            None => self.files.remove(&(view, role)),
        };
        if role == Role::Content {
            tools.stage.fit(None);
        }
    }

    /// Takes in each file that has changed on disk, unless that would replace unsaved edits. The cameras stay.
    pub fn reload(&mut self, tools: &mut Tools<'_>) {
        // A drag may not count as an edit until it ends.
        if tools.context.input(|input| input.pointer.primary_down()) {
            return;
        }
        // In order, so that a map is taken in before its shots.
        for (&(view, role), file) in &mut self.files {
            let Some(Reading { stamp, outcome }) = file.watch.take() else { continue };
            match outcome {
                _ if role == Role::Content && tools.stage.has_unsaved(view) => tools.notices.warn(format!(
                    "{} has changed on disk. Your unsaved edits are kept; open it again to drop them.",
                    file.name()
                )),
                Ok(loaded) => {
                    tools.stage.hold_camera(view);
                    install(view, loaded, "Reloaded", &file.path, tools);
                    file.held = stamp;
                }
                Err(problem) => tools.notices.report(&[problem]),
            }
            tools.context.request_repaint();
        }
    }
}

/// Puts `loaded` in `view`, and tells the user what was `done` with `path`.
fn install(view: usize, loaded: Loaded<Content>, done: &str, path: &Path, tools: &mut Tools<'_>) {
    if let Some(document) = tools.stage.document(view) {
        document.install(loaded.value);
        tools.notices.report(&loaded.warnings);
        tools.notices.say(format!("{done} {}", path.display()));
    }
}
