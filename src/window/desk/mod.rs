//! Opening, saving and reloading the views' files, without ever losing work unasked.

mod browser;
mod dialogs;
mod file;
mod loading;
mod restore;
#[cfg(test)]
mod tests;
mod watch;

use super::notices::Notices;
use super::recovery::{Recovery, RecoveryCopy, Stamp};
use crate::files::{Source, save};
use crate::views::{Show, Stage};
use browser::Browser;
use file::{OpenFile, Role};
use loading::{Load, Purpose};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

/// What the user is being asked.
#[derive(Clone, Debug, PartialEq)]
enum Question {
    /// Which file to open in a view.
    Open(usize),
    /// Where to save a view, why not where it came from, and what to do once it is saved.
    SaveAs(usize, Option<String>, Option<Next>),
    /// Whether to replace a file whose content the view has not read.
    Replace(usize, PathBuf, Option<Next>),
    /// Whether to save a view's edits before going on.
    Unsaved(usize, Next),
}

/// Something that would discard unsaved edits.
#[derive(Clone, Debug, PartialEq)]
enum Next {
    New,
    Open(PathBuf),
    /// Restore the recovery copy that is on offer.
    Restore,
    /// Quit, once the views from this one on have been asked about.
    Quit(usize),
}

/// The views' open files, and the questions and background work that go with them.
#[derive(Default)]
pub struct Desk {
    pub may_quit: bool,
    /// By the index of their view.
    files: BTreeMap<(usize, Role), OpenFile>,
    question: Option<Question>,
    /// The files that are being opened, in the order in which they will be taken in.
    loads: VecDeque<Load>,
    recovery: Option<Recovery>,
    /// The recovery copies that earlier runs left. The last is offered first.
    offers: Vec<RecoveryCopy>,
    /// The path being typed.
    typed: String,
    browser: Browser,
}

/// What the desk works on.
pub struct Tools<'a> {
    pub stage: &'a mut Stage,
    pub notices: &'a mut Notices,
    pub context: &'a egui::Context,
}

impl Desk {
    /// Notes that `view` holds the first of `paths`, with the second as its attachment.
    pub fn adopt(
        &mut self,
        view: usize,
        paths: impl IntoIterator<Item = PathBuf>,
        stage: &mut Stage,
        context: &egui::Context,
    ) {
        let Some(document) = stage.document(view) else { return };
        for (role, path) in [Role::Content, Role::Attachment].into_iter().zip(paths) {
            let stamp = Stamp::of(&path);
            self.files.insert((view, role), OpenFile::new(path, stamp, role.parser(document), context));
        }
    }

    /// The file that `view` edits and saves.
    fn file(&self, view: usize) -> Option<&OpenFile> {
        self.files.get(&(view, Role::Content))
    }

    /// The name of the file that `view` holds.
    pub fn name(&self, view: usize) -> Option<String> {
        self.file(view).map(OpenFile::name)
    }

    /// Whether a dialog is up.
    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.is_loading() || !self.offers.is_empty()
    }

    /// Asks which file to open in `view`.
    pub fn ask_open(&mut self, view: usize) {
        self.ask_path(view, Question::Open(view));
    }

    /// Asks where to save `view`.
    pub fn ask_save_as(&mut self, view: usize) {
        self.ask_path(view, Question::SaveAs(view, None, None));
    }

    /// Starts `view` afresh with no file, if it can be, after asking about unsaved edits.
    pub fn start_new(&mut self, view: usize, tools: &mut Tools<'_>) {
        if tools.stage.document(view).is_some_and(|document| document.blank().is_some()) {
            self.guard(view, Next::New, tools);
        }
    }

    /// Saves `view` where it came from, or asks where.
    pub fn save(&mut self, view: usize, tools: &mut Tools<'_>) {
        self.save_then(view, None, tools);
    }

    /// Allows quitting, after asking about each view's unsaved edits.
    pub fn quit(&mut self, tools: &mut Tools<'_>) {
        self.guard(0, Next::Quit(1), tools);
    }

    fn ask_path(&mut self, view: usize, question: Question) {
        self.typed = self.file(view).map_or_else(String::new, |file| file.path.display().to_string());
        self.question = Some(question);
    }

    fn guard(&mut self, view: usize, next: Next, tools: &mut Tools<'_>) {
        if tools.stage.has_unsaved(view) {
            tools.stage.show(Show::One(view));
            self.question = Some(Question::Unsaved(view, next));
        } else {
            self.proceed(view, next, tools);
        }
    }

    fn proceed(&mut self, view: usize, next: Next, tools: &mut Tools<'_>) {
        match next {
            Next::New => {
                if let Some(Ok(_)) = tools.stage.document(view).and_then(|it| Some(it.open(&it.blank()?))) {
                    tools.notices.report(&[]);
                    tools.stage.fit(None);
                    self.files.remove(&(view, Role::Content));
                }
            }
            Next::Open(path) => self.load_next(view, path, Purpose::Replace, tools),
            Next::Restore => self.load_offer(view, tools),
            Next::Quit(view) if view < tools.stage.views().len() => self.guard(view, Next::Quit(view + 1), tools),
            Next::Quit(_) => self.may_quit = true,
        }
    }

    fn save_then(&mut self, view: usize, next: Option<Next>, tools: &mut Tools<'_>) {
        match self.file(view) {
            Some(file) => self.save_to(view, file.path.clone(), next, tools),
            None => self.ask_path(view, Question::SaveAs(view, None, next)),
        }
    }

    /// Saves at `path`, unless that would lose something that is there.
    fn save_to(&mut self, view: usize, path: PathBuf, next: Option<Next>, tools: &mut Tools<'_>) {
        let Some(document) = tools.stage.document(view) else { return };
        let refusal = match path.exists().then(|| Source::read(&path)) {
            None => None,
            Some(Err(problem)) => Some(problem.message().to_owned()),
            Some(Ok(existing)) => document.would_drop(&existing).map(|what| {
                format!("{} has {what}, which saving over it would drop. Choose another name.", path.display())
            }),
        };
        if refusal.is_some() {
            self.typed = path.display().to_string();
            self.question = Some(Question::SaveAs(view, refusal, next));
        } else if path.exists() && !self.file(view).is_some_and(|file| file.is_held_at(&path)) {
            self.question = Some(Question::Replace(view, path, next));
        } else {
            self.write(view, path, next, tools);
        }
    }

    fn write(&mut self, view: usize, path: PathBuf, next: Option<Next>, tools: &mut Tools<'_>) {
        let Some(document) = tools.stage.document(view) else { return };
        if let Err(problem) = save(&path, |out| document.write(out)) {
            self.typed = path.display().to_string();
            self.question = Some(Question::SaveAs(view, Some(problem.message().to_owned()), next));
            return;
        }
        document.mark_saved();
        tools.notices.report(&[]);
        tools.notices.say(format!("Saved {}", path.display()));
        self.adopt(view, [path], tools.stage, tools.context);
        if let Some(next) = next {
            self.proceed(view, next, tools);
        }
    }
}

/// The first of `STEM-1.ENDING`, `STEM-2.ENDING` and so on that does not exist.
pub fn free_name(stem: &Path, ending: &str) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number}.{ending}"));
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|path| !path.exists()).expect("the numbers do not end")
}
