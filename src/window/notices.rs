//! What the window tells the user: a passing line in the status bar, or a report that stays.

use super::style;
use crate::files::Problem;
use crate::views::theme;
use egui::{Align2, RichText, Ui};
use std::time::{Duration, Instant};

/// How long a line stays in the status bar.
const LINE_LIFE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Notices {
    line: Option<(String, Instant)>,
    report: String,
    /// Why the view is not being drawn. It shows whenever no other report does.
    hold: Option<String>,
}

impl Notices {
    /// Says that something went well.
    pub fn say(&mut self, line: String) {
        self.line = Some((line, Instant::now() + LINE_LIFE));
    }

    /// Shows a warning until it is dismissed or replaced.
    pub fn warn(&mut self, message: String) {
        self.report(&[Problem::new(message).into_warning()]);
    }

    /// Shows `problems` in place of any earlier ones.
    pub fn report(&mut self, problems: &[Problem]) {
        self.report = problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n");
    }

    /// Shows why the view is left out, until the user asks to try again.
    pub fn hold(&mut self, problem: Problem) {
        (self.line, self.hold) = (None, Some(problem.to_string()));
    }

    /// Whether the view is to be left out.
    pub fn is_holding(&self) -> bool {
        self.hold.is_some()
    }

    /// The line for the status bar, while it lasts.
    pub fn line(&mut self, ui: &Ui) -> Option<RichText> {
        self.line.take_if(|(_, end)| *end <= Instant::now());
        let (line, end) = self.line.as_ref()?;
        ui.request_repaint_after(end.saturating_duration_since(Instant::now()));
        Some(RichText::new(line).color(style::colour(theme::ACCENT)))
    }

    /// Shows the report at the top of `area`.
    pub fn ui(&mut self, context: &egui::Context, area: egui::Rect) {
        let (text, answer) = match &self.hold {
            _ if !self.report.is_empty() => (self.report.clone(), "Dismiss"),
            Some(reason) => (reason.clone(), "Try again"),
            None => return,
        };
        let window = egui::Window::new("report").title_bar(false).resizable(false).constrain_to(area.shrink(12.0));
        window.anchor(Align2::CENTER_TOP, [0.0, 0.0]).default_width(area.width().min(720.0)).show(context, |ui| {
            let colour = if text.starts_with("error") { theme::ALARM } else { theme::ACCENT };
            egui::ScrollArea::vertical().max_height(area.height() / 3.0).show(ui, |ui| {
                ui.label(RichText::new(&text).monospace().color(style::colour(colour)));
            });
            if ui.button(answer).clicked() && std::mem::take(&mut self.report).is_empty() {
                self.hold = None;
            }
        });
    }
}
