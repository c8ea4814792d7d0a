//! Scrolling lists that lay out only their visible rows, and small tables.

use egui::{Align, Button, Layout, Response, RichText, ScrollArea, Ui, WidgetText};
use std::ops::Range;

pub const ROW_HEIGHT: f32 = 20.0;

/// A list's minimum height. In a shorter window, the whole panel scrolls.
const MIN_HEIGHT: f32 = 8.0 * ROW_HEIGHT;

/// A list of `count` rows that fills the panel. `rows` adds the visible ones. Scrolls to centre the row `reveal`.
pub fn list(ui: &mut Ui, name: &str, count: usize, reveal: Option<usize>, rows: impl FnOnce(&mut Ui, Range<usize>)) {
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.button_padding.y, spacing.interact_size.y) = (egui::Vec2::ZERO, 0.0, ROW_HEIGHT);
        let height = ui.available_height().max(MIN_HEIGHT);
        let mut area = ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(height);
        if let Some(row) = reveal {
            let offset = (row as f32 * ROW_HEIGHT - height / 2.0).min(count as f32 * ROW_HEIGHT - height);
            area = area.vertical_scroll_offset(offset.max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, count, rows);
    });
}

/// A row that can be clicked, with a remark at its right.
pub fn row(ui: &mut Ui, selected: bool, text: impl Into<WidgetText>, remark: impl Into<String>) -> Response {
    let button = Button::selectable(selected, text.into()).right_text(RichText::new(remark).weak());
    ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), ROW_HEIGHT)))
}

/// A row of a table: a name, and right-aligned cells of equal width.
pub fn cells<const N: usize>(ui: &mut Ui, name: &str, width: f32, cells: [RichText; N]) -> Response {
    let row = egui::Sides::new().height(16.0).show(
        ui,
        |ui| ui.weak(name),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for cell in cells.into_iter().rev() {
                ui.allocate_ui_with_layout(egui::vec2(width, 16.0), Layout::right_to_left(Align::Center), |ui| {
                    ui.set_min_width(width);
                    ui.label(cell);
                });
            }
        },
    );
    row.0
}
