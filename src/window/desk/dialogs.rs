//! The desk's questions. They are drawn in the window, so they work where the desktop has no dialogs.

use super::{Browser, Desk, Question, Tools};
use crate::window::style;
use egui::{Key, TextEdit, Ui};
use std::path::{Path, PathBuf};

impl Desk {
    /// Shows the first that there is of a question, a file that is being opened and an offer to restore edits.
    pub fn ui(&mut self, tools: &mut Tools<'_>) {
        self.note_frame(tools);
        if let Some(question) = self.question.take()
            && !dialog("desk", tools.context, |ui| self.ask(ui, question.clone(), tools))
        {
            self.question = Some(question);
        } else {
            self.browser = Browser::Unused;
        }
        if self.question.is_none() {
            self.loading_ui(tools);
        }
        if self.question.is_none() && !self.is_loading() {
            self.offer_ui(tools);
        }
    }

    /// Returns whether the question was answered.
    fn ask(&mut self, ui: &mut Ui, question: Question, tools: &mut Tools<'_>) -> bool {
        let (Question::Open(view)
        | Question::SaveAs(view, ..)
        | Question::Replace(view, ..)
        | Question::Unsaved(view, _)) = question;
        let Some(format @ (noun, _)) = tools.stage.document(view).map(|document| document.format()) else {
            return true;
        };
        match question {
            Question::Open(_) => {
                ui.heading(format!("Open a {noun}"));
                self.choose_path(ui, "Open", format).map(|path| self.open(view, path, tools)).is_some()
            }
            Question::SaveAs(_, reason, next) => {
                ui.heading(format!("Save the {noun}"));
                reason.map(|reason| ui.colored_label(ui.visuals().error_fg_color, reason));
                self.choose_path(ui, "Save", format).map(|path| self.save_to(view, path, next, tools)).is_some()
            }
            Question::Replace(_, path, next) => {
                ui.heading("Replace the file?");
                ui.label(format!("{} holds something other than what was opened here.", path.display()));
                match choose(ui, &["Replace", "Choose another name"]) {
                    Some(0) => self.write(view, path, next, tools),
                    Some(_) => self.question = Some(Question::SaveAs(view, None, next)),
                    None => return false,
                }
                true
            }
            Question::Unsaved(_, next) => {
                ui.heading("Save your edits?");
                ui.label(format!("The {noun} has edits that are not saved."));
                match choose(ui, &["Save", "Discard"]) {
                    Some(0) => self.save_then(view, Some(next), tools),
                    Some(_) => self.proceed(view, next, tools),
                    None => return false,
                }
                true
            }
        }
    }

    /// A field for a path, with the desktop's own dialog behind a button.
    fn choose_path(&mut self, ui: &mut Ui, verb: &str, (noun, endings): (&str, &[&str])) -> Option<PathBuf> {
        let example = format!("{noun}.{}", endings[0]);
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        let field = ui.add(TextEdit::singleline(&mut self.typed).hint_text(&example).desired_width(f32::INFINITY));
        let entered = entered && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) && !entered {
            field.request_focus();
        }
        let picked = self.browser.ui(ui);
        let typed = Path::new(self.typed.trim().trim_matches('"'));
        let in_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let typed = in_home.as_deref().unwrap_or(typed);
        match choose(ui, &[verb, "Browse…"]).or(entered.then_some(0)) {
            Some(0) => Some(typed.to_owned()).filter(|path| !path.as_os_str().is_empty()),
            Some(_) if !matches!(self.browser, Browser::Open(_)) && picked.is_none() => {
                let folder = typed.parent().map_or_else(|| ".".into(), |parent| Path::new(".").join(parent));
                let dialog = rfd::AsyncFileDialog::new().add_filter(noun, endings).add_filter("any", &["*"]);
                let dialog = dialog.set_directory(std::path::absolute(folder).ok()?);
                self.browser = match verb {
                    "Open" => Browser::open(dialog.pick_file(), ui.ctx()),
                    _ => Browser::open(dialog.set_file_name(example).save_file(), ui.ctx()),
                };
                None
            }
            _ => picked,
        }
    }
}

/// Shows a dialog whose `content` returns whether it is done. Returns whether it is done or was closed.
pub(super) fn dialog(name: &str, context: &egui::Context, content: impl FnOnce(&mut Ui) -> bool) -> bool {
    let response = style::modal(name, context, |ui| {
        ui.set_width(420.0);
        content(ui)
    });
    let has_ended = response.inner || response.should_close();
    if has_ended {
        context.request_repaint();
    }
    has_ended
}

/// A row of buttons and "Cancel", which closes the dialog. Returns the place of the one that was clicked.
pub(super) fn choose(ui: &mut Ui, answers: &[&str]) -> Option<usize> {
    choose_or(ui, answers, "Cancel")
}

/// As [`choose`], with another name for the button that closes the dialog.
pub(super) fn choose_or(ui: &mut Ui, answers: &[&str], close: &str) -> Option<usize> {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        let clicked = (0..).zip(answers).filter(|(_, answer)| ui.button(**answer).clicked()).last();
        if ui.button(close).clicked() {
            ui.close();
        }
        clicked.map(|(place, _)| place)
    });
    row.inner
}
