//! Keeping the views' recovery copies up to date, and offering those that an earlier run left.

use super::dialogs::{choose_or, dialog};
use super::{Desk, Next, Tools};
use super::{file::Role, loading::Purpose};
use crate::views::{Show, Stage};
use crate::window::recovery::{Origin, Recovery, RecoveryCopy, Stamp};
use std::path::PathBuf;
use std::time::{Duration, Instant};

impl Desk {
    /// Keeps recovery copies in `folder` from now on, and offers those there whose carom has ended.
    pub fn start_recovery(&mut self, folder: Option<PathBuf>, context: &egui::Context) {
        let context = context.clone();
        self.offers = folder.as_deref().map(RecoveryCopy::orphans).unwrap_or_default();
        self.recovery = Some(Recovery::start(folder, move || context.request_repaint()));
    }

    /// Brings the recovery copies up to date. If that must wait, returns when to call it again.
    pub fn update_recovery(&mut self, stage: &mut Stage, now: Instant) -> Option<Instant> {
        let recovery = self.recovery.as_mut()?;
        let views = 0..stage.views().len();
        let update = |view: usize| {
            let (document, file) = (stage.document(view)?, self.files.get(&(view, Role::Content)));
            if document.edits().unsaved && !self.may_quit {
                return recovery.keep(view, document, || Origin::new(file.map(|file| (&*file.path, file.held))), now);
            }
            recovery.remove(view);
            None
        };
        views.filter_map(update).min()
    }

    /// Writes the newest copies before carom ends. Returns what became of the unsaved edits, if there are any.
    pub fn finish_recovery(&mut self, stage: &mut Stage) -> Option<String> {
        self.recovery.as_mut()?.make_due();
        self.update_recovery(stage, Instant::now());
        self.recovery.take()?.finish()
    }

    /// Notes that this frame may have changed the documents, and warns if their copies cannot be written.
    pub(super) fn note_frame(&mut self, tools: &mut Tools<'_>) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.note_frame();
        if let Some(warning) = recovery.take_warning() {
            tools.notices.report(&[warning]);
            tools.context.request_repaint();
        }
    }

    /// Offers the next recovery copy. One that is put off stays on disk for the next start.
    pub(super) fn offer_ui(&mut self, tools: &mut Tools<'_>) {
        let Some(copy) = self.offers.pop() else { return };
        let mut views = 0..tools.stage.views().len();
        let has_format = |view: &usize| tools.stage.document(*view).is_some_and(|it| it.format().0 == copy.format());
        let Some(view) = views.find(has_format) else { return tools.context.request_repaint() };
        let mut answer = None;
        let has_ended = dialog("offer", tools.context, |ui| {
            ui.heading("Restore your edits?");
            let (noun, age) = (copy.format(), describe_age(copy.age()));
            match copy.origin().path() {
                Some(path) => {
                    ui.label(format!("carom ended with unsaved edits to this {noun}, from {age} ago:"));
                    ui.monospace(path.display().to_string())
                }
                None => {
                    ui.label(format!("carom ended with unsaved edits to a {noun} that had no file, from {age} ago."))
                }
            };
            answer = choose_or(ui, &["Restore", "Discard"], "Later");
            answer.is_some()
        });
        match answer {
            Some(0) => {
                self.offers.push(copy);
                self.guard(view, Next::Restore, tools);
            }
            Some(_) => copy.delete(),
            None if has_ended => {}
            None => self.offers.push(copy),
        }
    }

    /// Starts to read the copy that is on offer.
    pub(super) fn load_offer(&mut self, view: usize, tools: &mut Tools<'_>) {
        if let Some(copy) = self.offers.pop() {
            self.load_next(view, copy.content_path(), Purpose::Restore(copy), tools);
        }
    }

    /// Goes on from `copy`, which `view` has just taken in. Returns the file that its edits belong to, as they knew it.
    pub(super) fn resume(
        &mut self,
        view: usize,
        copy: RecoveryCopy,
        tools: &mut Tools<'_>,
    ) -> Option<(PathBuf, Option<Stamp>)> {
        tools.stage.show(Show::One(view));
        tools.notices.say("Restored your edits. They are not saved yet.".into());
        let document = tools.stage.document(view)?;
        document.mark_unsaved();
        let file = copy.origin().path().map(|path| (path.to_owned(), copy.origin().stamp()));
        self.recovery.as_mut()?.adopt(view, document, copy);
        file
    }
}

/// `age` in its largest whole unit, such as "3 hours".
fn describe_age(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (length, unit) = units.into_iter().find(|(length, _)| age.as_secs() >= *length).unwrap_or((1, "second"));
    let count = age.as_secs() / length;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
