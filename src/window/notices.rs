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

    /// The line for the status bar, while it lasts.
    pub fn line(&mut self, ui: &Ui) -> Option<RichText> {
        self.line.take_if(|(_, end)| *end <= Instant::now());
        let (line, end) = self.line.as_ref()?;
        ui.request_repaint_after(end.saturating_duration_since(Instant::now()));
        Some(RichText::new(line).color(style::colour(theme::ACCENT)))
    }

    /// Shows the report at the top of `area`.
    pub fn ui(&mut self, context: &egui::Context, area: egui::Rect) {
        if self.report.is_empty() {
            return;
        }
        let window = egui::Window::new("report").title_bar(false).resizable(false).constrain_to(area.shrink(12.0));
        window.anchor(Align2::CENTER_TOP, [0.0, 0.0]).default_width(area.width().min(720.0)).show(context, |ui| {
            let colour = if self.report.starts_with("error") { theme::ALARM } else { theme::ACCENT };
            egui::ScrollArea::vertical().max_height(area.height() / 3.0).show(ui, |ui| {
                ui.label(RichText::new(&self.report).monospace().color(style::colour(colour)));
            });
            if ui.button("Dismiss").clicked() {
                self.report.clear();
            }
        });
    }
}
