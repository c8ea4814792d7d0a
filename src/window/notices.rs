//! Messages to the user: a temporary one in the status bar, or a report of problems that stays until dismissed.

use super::style;
use crate::files::Problem;
use crate::views::theme;
use egui::{Align2, RichText, Ui};
use std::time::{Duration, Instant};

/// How long a message stays in the status bar.
const STATUS_DURATION: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Notices {
    /// The status bar's message, and when it expires.
    status: Option<(String, Instant)>,
    report: String,
    /// Why drawing of the view is suspended. Shown whenever `report` is empty.
    suspend_reason: Option<String>,
}

impl Notices {
    /// Shows a temporary message in the status bar.
    pub fn set_status(&mut self, status: String) {
        self.status = Some((status, Instant::now() + STATUS_DURATION));
    }

    /// Shows a warning until it is dismissed or replaced.
    pub fn warn(&mut self, message: String) {
        self.report(&[Problem::new(message).into_warning()]);
    }

    /// Shows `problems` in place of any earlier ones.
    pub fn report(&mut self, problems: &[Problem]) {
        self.report = problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n");
    }

    /// Suspends drawing of the view and shows `problem`, until the user clicks "Try again".
    pub fn suspend_drawing(&mut self, problem: Problem) {
        (self.status, self.suspend_reason) = (None, Some(problem.to_string()));
    }

    /// Whether the view must not be drawn.
    pub fn is_drawing_suspended(&self) -> bool {
        self.suspend_reason.is_some()
    }

    /// The status bar's message, unless it has expired.
    pub fn status(&mut self, ui: &Ui) -> Option<RichText> {
        self.status.take_if(|(_, expiry)| *expiry <= Instant::now());
        let (status, expiry) = self.status.as_ref()?;
        ui.request_repaint_after(expiry.saturating_duration_since(Instant::now()));
        Some(RichText::new(status).color(style::colour(theme::ACCENT)))
    }

    /// Shows the report at the top of `area`.
    pub fn ui(&mut self, context: &egui::Context, area: egui::Rect) {
        let (text, button_label) = match &self.suspend_reason {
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
            if ui.button(button_label).clicked() && std::mem::take(&mut self.report).is_empty() {
                self.suspend_reason = None;
            }
        });
    }
}
