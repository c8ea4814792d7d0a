//! Keeping the views' recovery copies up to date, and offering those that an earlier run left.

use super::dialogs::{answer_buttons_with_close, dialog};
use super::{DocumentContext, Documents, PendingAction};
use super::{file::FileRole, loading::LoadPurpose};
use crate::views::{Show, Stage};
use crate::window::recovery::{Fingerprint, Origin, Recovery, RecoveryCopy};
use std::path::PathBuf;
use std::time::{Duration, Instant};

impl Documents {
    /// Starts writing recovery copies to `folder`, and offers those left there by processes that have exited.
    pub fn start_recovery(&mut self, folder: Option<PathBuf>, context: &egui::Context) {
        let context = context.clone();
        self.recovery_offers = folder.as_deref().map(RecoveryCopy::orphans).unwrap_or_default();
        self.recovery = Some(Recovery::start(folder, move || context.request_repaint()));
    }

    /// Updates the recovery copies. If an update was deferred, returns when to call this again.
    pub fn update_recovery(&mut self, stage: &mut Stage, now: Instant) -> Option<Instant> {
        let recovery = self.recovery.as_mut()?;
        let views = 0..stage.views().len();
        let update = |view: usize| {
            let (document, file) = (stage.document(view)?, self.files.get(&(view, FileRole::Content)));
            if document.edits().unsaved && !self.should_quit {
                return recovery.update_copy(
                    view,
                    document,
                    || Origin::new(file.map(|file| (&*file.path, file.loaded_fingerprint))),
                    now,
                );
            }
            recovery.remove(view);
            None
        };
        views.filter_map(update).min()
    }

    /// Writes the final copies before exit. Returns a message on whether the unsaved edits were kept, if there are any.
    pub fn finish_recovery(&mut self, stage: &mut Stage) -> Option<String> {
        self.recovery.as_mut()?.force_next_copy();
        self.update_recovery(stage, Instant::now());
        self.recovery.take()?.finish()
    }

    /// Notes that this frame may have changed the documents, and warns if their copies cannot be written.
    pub(super) fn note_frame(&mut self, cx: &mut DocumentContext<'_>) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.note_frame();
        if let Some(warning) = recovery.take_warning() {
            cx.notices.report(&[warning]);
            cx.egui.request_repaint();
        }
    }

    /// Offers the next recovery copy. If the user chooses "Later", the copy stays on disk for the next start.
    pub(super) fn offer_ui(&mut self, cx: &mut DocumentContext<'_>) {
        let Some(copy) = self.recovery_offers.pop() else { return };
        let mut views = 0..cx.stage.views().len();
        let has_format = |view: &usize| cx.stage.document(*view).is_some_and(|it| it.format().0 == copy.format());
        let Some(view) = views.find(has_format) else { return cx.egui.request_repaint() };
        let mut answer = None;
        let is_closed = dialog("offer", cx.egui, |ui| {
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
            answer = answer_buttons_with_close(ui, &["Restore", "Discard"], "Later");
            answer.is_some()
        });
        match answer {
            Some(0) => {
                self.recovery_offers.push(copy);
                self.confirm_unsaved(view, PendingAction::Restore, cx);
            }
            Some(_) => copy.delete(),
            None if is_closed => {}
            None => self.recovery_offers.push(copy),
        }
    }

    /// Starts loading the copy being offered.
    pub(super) fn load_offer(&mut self, view: usize, cx: &mut DocumentContext<'_>) {
        if let Some(copy) = self.recovery_offers.pop() {
            self.load_first(view, copy.content_path(), LoadPurpose::Restore(copy), cx);
        }
    }

    /// Completes a restore once `view` has loaded `copy`. Returns the file that the edits belong to, and its
    /// fingerprint when they began.
    pub(super) fn finish_restore(
        &mut self,
        view: usize,
        copy: RecoveryCopy,
        cx: &mut DocumentContext<'_>,
    ) -> Option<(PathBuf, Option<Fingerprint>)> {
        cx.stage.show(Show::One(view));
        cx.notices.set_status("Restored your edits. They are not saved yet.".into());
        let document = cx.stage.document(view)?;
        document.mark_unsaved();
        let file = copy.origin().path().map(|path| (path.to_owned(), copy.origin().fingerprint()));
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
