//! Opening, saving and reloading the views' files, without ever losing work unasked.

mod browser;
mod dialogs;
mod file;
#[cfg(test)]
mod tests;

use super::notices::Notices;
use crate::files::{Problem, Source, save};
use crate::views::{Show, Stage};
use browser::Browser;
use file::OpenFile;
use std::path::{Path, PathBuf};

/// What the user is being asked.
#[derive(Clone, Debug, PartialEq)]
enum Question {
    /// Which file to open in a view.
    Open(Show),
    /// Where to save a view, why not where it came from, and what to do once it is saved.
    SaveAs(Show, Option<String>, Option<Next>),
    /// Whether to replace a file whose content the view has not read.
    Replace(Show, PathBuf, Option<Next>),
    /// Whether to save a view's edits before going on.
    Unsaved(Show, Next),
}

/// Something that would discard unsaved edits.
#[derive(Clone, Debug, PartialEq)]
enum Next {
    New,
    Open(PathBuf),
    /// Quit, once the views from this one on have been asked about.
    Quit(usize),
}

/// The files that are open, one for each view at most.
#[derive(Default)]
pub struct Desk {
    pub may_quit: bool,
    files: [Option<OpenFile>; Show::ALL.len()],
    /// The files that go with those, as shots do with a map.
    attachments: [Option<OpenFile>; Show::ALL.len()],
    question: Option<Question>,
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
    /// Notes that `view` holds the file at `path`.
    pub fn adopt(&mut self, view: Show, path: PathBuf, context: &egui::Context) {
        self.files[view as usize] = Some(OpenFile::new(path, context));
    }

    /// Notes that `view` has taken in the file at `path` beside its own.
    pub fn adopt_attachment(&mut self, view: Show, path: PathBuf, context: &egui::Context) {
        self.attachments[view as usize] = Some(OpenFile::new(path, context));
    }

    /// The name of the file that `view` holds.
    pub fn name(&self, view: Show) -> Option<String> {
        self.files[view as usize].as_ref().map(OpenFile::name)
    }

    /// Whether a dialog is up.
    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Asks which file to open in `view`.
    pub fn ask_open(&mut self, view: Show) {
        self.ask_path(view, Question::Open(view));
    }

    /// Asks where to save `view`.
    pub fn ask_save_as(&mut self, view: Show) {
        self.ask_path(view, Question::SaveAs(view, None, None));
    }

    /// Opens `path` in `view`, after asking about unsaved edits.
    pub fn open(&mut self, view: Show, path: PathBuf, tools: &mut Tools<'_>) {
        let source = match Source::read(&path) {
            Ok(source) => source,
            Err(problem) => return tools.notices.report(&[problem]),
        };
        if let Some(outcome) = tools.stage.document(view).and_then(|document| document.attach(&source)) {
            if tell(outcome, &path, "Opened", tools.notices) {
                self.adopt_attachment(view, path, tools.context);
            }
        } else if tools.stage.has_unsaved(view) {
            // It is read again after the question, whose answer may be to save over it.
            self.guard(view, Next::Open(path), tools);
        } else {
            self.replace_with(view, Ok(source), path, tools);
        }
    }

    /// Starts `view` afresh with no file, if it can be, after asking about unsaved edits.
    pub fn start_new(&mut self, view: Show, tools: &mut Tools<'_>) {
        if tools.stage.document(view).is_some_and(|document| document.blank().is_some()) {
            self.guard(view, Next::New, tools);
        }
    }

    /// Saves `view` where it came from, or asks where.
    pub fn save(&mut self, view: Show, tools: &mut Tools<'_>) {
        self.save_then(view, None, tools);
    }

    /// Allows quitting, after asking about each view's unsaved edits.
    pub fn quit(&mut self, tools: &mut Tools<'_>) {
        self.guard(Show::ALL[0], Next::Quit(1), tools);
    }

    /// Writes unsaved edits to new files, unless the user has let them go. Returns what became of them, if there
    /// were any.
    pub fn rescue(&self, stage: &mut Stage) -> Option<String> {
        let mut news = Vec::new();
        for view in Show::ALL.into_iter().filter(|_| !self.may_quit) {
            let Some(document) = stage.document(view).filter(|document| document.edits().unsaved) else { continue };
            let (noun, endings) = document.format();
            let folders = [PathBuf::new(), std::env::temp_dir()];
            let paths = folders.map(|folder| free_name(&folder.join(format!("carom-unsaved-{noun}")), endings[0]));
            news.push(match paths.iter().find(|path| save(path, |out| document.write(out)).is_ok()) {
                Some(path) => format!("The {noun} with your unsaved edits is in {}", path.display()),
                None => format!("The {noun}'s unsaved edits could not be written anywhere"),
            });
        }
        Some(news.join("\n")).filter(|news| !news.is_empty())
    }

    /// Reads again each file that has changed, unless its view has unsaved edits. The cameras stay.
    pub fn reload(&mut self, Tools { stage, notices, .. }: &mut Tools<'_>) {
        for (view, file) in changed(&mut self.files) {
            if stage.has_unsaved(view) {
                notices.warn(format!(
                    "{} has changed on disk. Your unsaved edits are kept; open it again to drop them.",
                    file.name()
                ));
            } else {
                stage.hold_camera(view);
                if tell(load(view, Source::read(&file.path), stage), &file.path, "Reloaded", notices) {
                    file.mark_reloaded();
                }
            }
        }
        for (view, file) in changed(&mut self.attachments) {
            stage.hold_camera(view);
            let other_kind = || Err(Problem::new(format!("{} is no longer a file of the same kind", file.name())));
            let attach = |source| stage.document(view).and_then(|it| it.attach(&source)).unwrap_or_else(other_kind);
            tell(Source::read(&file.path).and_then(attach), &file.path, "Reloaded", notices);
        }
    }

    fn replace_with(&mut self, view: Show, source: Result<Source, Problem>, path: PathBuf, tools: &mut Tools<'_>) {
        if tell(load(view, source, tools.stage), &path, "Opened", tools.notices) {
            tools.stage.fit(None);
            self.adopt(view, path, tools.context);
        }
    }

    fn ask_path(&mut self, view: Show, question: Question) {
        self.typed =
            self.files[view as usize].as_ref().map_or_else(String::new, |file| file.path.display().to_string());
        self.question = Some(question);
    }

    fn guard(&mut self, view: Show, next: Next, tools: &mut Tools<'_>) {
        if tools.stage.has_unsaved(view) {
            tools.stage.show(view);
            self.question = Some(Question::Unsaved(view, next));
        } else {
            self.proceed(view, next, tools);
        }
    }

    fn proceed(&mut self, view: Show, next: Next, tools: &mut Tools<'_>) {
        match next {
            Next::New => {
                if let Some(Ok(_)) = tools.stage.document(view).and_then(|it| Some(it.open(&it.blank()?))) {
                    tools.notices.report(&[]);
                    tools.stage.fit(None);
                    self.files[view as usize] = None;
                }
            }
            Next::Open(path) => self.replace_with(view, Source::read(&path), path, tools),
            Next::Quit(index) => match Show::ALL.get(index) {
                Some(&view) => self.guard(view, Next::Quit(index + 1), tools),
                None => self.may_quit = true,
            },
        }
    }

    fn save_then(&mut self, view: Show, next: Option<Next>, tools: &mut Tools<'_>) {
        match &self.files[view as usize] {
            Some(file) => self.save_to(view, file.path.clone(), next, tools),
            None => self.ask_path(view, Question::SaveAs(view, None, next)),
        }
    }

    /// Saves at `path`, unless that would lose something that is there.
    fn save_to(&mut self, view: Show, path: PathBuf, next: Option<Next>, tools: &mut Tools<'_>) {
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
        } else if path.exists() && !self.files[view as usize].as_ref().is_some_and(|file| file.is_held_at(&path)) {
            self.question = Some(Question::Replace(view, path, next));
        } else {
            self.write(view, path, next, tools);
        }
    }

    fn write(&mut self, view: Show, path: PathBuf, next: Option<Next>, tools: &mut Tools<'_>) {
        let Some(document) = tools.stage.document(view) else { return };
        if let Err(problem) = save(&path, |out| document.write(out)) {
            self.typed = path.display().to_string();
            self.question = Some(Question::SaveAs(view, Some(problem.message().to_owned()), next));
            return;
        }
        document.mark_saved();
        tools.notices.report(&[]);
        tools.notices.say(format!("Saved {}", path.display()));
        self.adopt(view, path, tools.context);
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

/// Those of the views' `files` that have changed since this was last asked.
fn changed(files: &mut [Option<OpenFile>]) -> impl Iterator<Item = (Show, &mut OpenFile)> {
    let open = Show::ALL.into_iter().zip(files).filter_map(|(view, file)| Some((view, file.as_mut()?)));
    open.filter_map(|(view, file)| file.take_change().then_some((view, file)))
}

/// Puts `source` in `view`, and returns the warnings.
fn load(view: Show, source: Result<Source, Problem>, stage: &mut Stage) -> Result<Vec<Problem>, Problem> {
    stage.document(view).ok_or_else(|| Problem::new(format!("{} opens no files", view.name())))?.open(&source?)
}

/// Tells the user how reading `path` went, and returns whether it did.
fn tell(outcome: Result<Vec<Problem>, Problem>, path: &Path, done: &str, notices: &mut Notices) -> bool {
    match &outcome {
        Ok(warnings) => {
            notices.report(warnings);
            notices.say(format!("{done} {}", path.display()));
        }
        Err(problem) => notices.report(std::slice::from_ref(problem)),
    }
    outcome.is_ok()
}
