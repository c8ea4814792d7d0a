//! The dialogs for opening and saving. They are drawn with egui, so they work on desktops with no native dialogs.

use super::{DocumentContext, Documents, NativeDialog, Prompt};
use crate::window::style;
use egui::{Key, TextEdit, Ui};
use std::path::{Path, PathBuf};

impl Documents {
    /// Shows at most one dialog. In order of priority: a prompt, a file being opened, an offer to restore edits.
    pub fn ui(&mut self, cx: &mut DocumentContext<'_>) {
        self.note_frame(cx);
        if let Some(prompt) = self.prompt.take()
            && !dialog("prompt", cx.egui, |ui| self.prompt_ui(ui, prompt.clone(), cx))
        {
            self.prompt = Some(prompt);
        } else {
            self.native_dialog = NativeDialog::Closed;
        }
        if self.prompt.is_none() {
            self.loading_ui(cx);
        }
        if self.prompt.is_none() && !self.is_loading() {
            self.offer_ui(cx);
        }
    }

    /// Shows `prompt`, and returns whether it was answered.
    fn prompt_ui(&mut self, ui: &mut Ui, prompt: Prompt, cx: &mut DocumentContext<'_>) -> bool {
        let (Prompt::Open(view) | Prompt::SaveAs(view, ..) | Prompt::Replace(view, ..) | Prompt::Unsaved(view, _)) =
            prompt;
        let Some(format @ (noun, _)) = cx.stage.document(view).map(|document| document.format()) else {
            return true;
        };
        match prompt {
            Prompt::Open(_) => {
                ui.heading(format!("Open a {noun}"));
                self.choose_path(ui, "Open", format).map(|path| self.open(view, path, cx)).is_some()
            }
            Prompt::SaveAs(_, reason, pending) => {
                ui.heading(format!("Save the {noun}"));
                reason.map(|reason| ui.colored_label(ui.visuals().error_fg_color, reason));
                self.choose_path(ui, "Save", format).map(|path| self.save_to(view, path, pending, cx)).is_some()
            }
            Prompt::Replace(_, path, pending) => {
                ui.heading("Replace the file?");
                ui.label(format!("{} holds something other than what was opened here.", path.display()));
                match answer_buttons(ui, &["Replace", "Choose another name"]) {
                    Some(0) => self.write(view, path, pending, cx),
                    Some(_) => self.prompt = Some(Prompt::SaveAs(view, None, pending)),
                    None => return false,
                }
                true
            }
            Prompt::Unsaved(_, pending) => {
                ui.heading("Save your edits?");
                ui.label(format!("The {noun} has edits that are not saved."));
                match answer_buttons(ui, &["Save", "Discard"]) {
                    Some(0) => self.save_then(view, Some(pending), cx),
                    Some(_) => self.run_pending(view, pending, cx),
                    None => return false,
                }
                true
            }
        }
    }

    /// A path field, with a button that opens the native dialog. Returns the path once it is confirmed.
    fn choose_path(&mut self, ui: &mut Ui, verb: &str, (noun, extensions): (&str, &[&str])) -> Option<PathBuf> {
        let example = format!("{noun}.{}", extensions[0]);
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        let field = ui.add(TextEdit::singleline(&mut self.typed_path).hint_text(&example).desired_width(f32::INFINITY));
        let entered = entered && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) && !entered {
            field.request_focus();
        }
        let picked = self.native_dialog.ui(ui);
        let typed_path = Path::new(self.typed_path.trim().trim_matches('"'));
        let in_home = typed_path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let typed_path = in_home.as_deref().unwrap_or(typed_path);
        match answer_buttons(ui, &[verb, "Browse…"]).or(entered.then_some(0)) {
            Some(0) => Some(typed_path.to_owned()).filter(|path| !path.as_os_str().is_empty()),
            Some(_) if !matches!(self.native_dialog, NativeDialog::Open(_)) && picked.is_none() => {
                let folder = typed_path.parent().map_or_else(|| ".".into(), |parent| Path::new(".").join(parent));
                let dialog = rfd::AsyncFileDialog::new().add_filter(noun, extensions).add_filter("any", &["*"]);
                let dialog = dialog.set_directory(std::path::absolute(folder).ok()?);
                self.native_dialog = match verb {
                    "Open" => NativeDialog::open(dialog.pick_file(), ui.ctx()),
                    _ => NativeDialog::open(dialog.set_file_name(example).save_file(), ui.ctx()),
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
    let is_closed = response.inner || response.should_close();
    if is_closed {
        context.request_repaint();
    }
    is_closed
}

/// A row of `answers`, and "Cancel", which closes the dialog. Returns the index of the answer that was clicked.
pub(super) fn answer_buttons(ui: &mut Ui, answers: &[&str]) -> Option<usize> {
    answer_buttons_with_close(ui, answers, "Cancel")
}

/// Like [`answer_buttons`], with a custom label for the button that closes the dialog.
pub(super) fn answer_buttons_with_close(ui: &mut Ui, answers: &[&str], close: &str) -> Option<usize> {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        let clicked = (0..).zip(answers).filter(|(_, answer)| ui.button(**answer).clicked()).last();
        if ui.button(close).clicked() {
            ui.close();
        }
        clicked.map(|(index, _)| index)
    });
    row.inner
}
