//! The egui theme, and the few widgets that all panels share.

use crate::geom::Colour;
use crate::views::theme;
use egui::{Color32, FontId, RichText, Stroke, TextStyle, Ui};
use glam::{Vec2, vec2};

/// The panel's width and the status bar's height, in points: what the window adds to the view.
pub const CHROME_SIZE: Vec2 = vec2(288.0, 28.0);

/// The smallest size that the window opens at.
pub const MIN_WINDOW_SIZE: Vec2 = vec2(480.0, 320.0);

pub fn colour(Colour { r, g, b, a }: Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(7.0, 4.0);
        style.spacing.slider_width = 118.0;
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(22.0));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));

        let (visuals, lightened) = (&mut style.visuals, |fraction| colour(theme::SURFACE.mix(theme::MUTED, fraction)));
        (visuals.panel_fill, visuals.window_fill) = (lightened(0.0), lightened(0.0));
        visuals.window_stroke = Stroke::new(1.0, colour(theme::BORDER));
        visuals.extreme_bg_color = colour(theme::BACKGROUND);
        visuals.weak_text_color = Some(colour(theme::MUTED));
        visuals.error_fg_color = colour(theme::ALARM);
        visuals.selection.bg_fill = colour(theme::SURFACE.mix(theme::ACCENT, 0.28));
        visuals.selection.stroke.color = colour(theme::ACCENT.mix(Colour::WHITE, 0.3));
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = colour(theme::BORDER);
        widgets.noninteractive.fg_stroke.color = colour(theme::TEXT);
        for (widget, fraction) in
            [(&mut widgets.inactive, 0.16), (&mut widgets.hovered, 0.3), (&mut widgets.active, 0.4)]
        {
            (widget.bg_fill, widget.weak_bg_fill) = (lightened(fraction), lightened(fraction));
            widget.fg_stroke.color = colour(theme::TEXT);
            widget.corner_radius = 4.into();
        }
    });
}

/// A section heading.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.0).color(colour(theme::MUTED)));
}

/// A name on the left and its value on the right.
pub fn labelled_value(ui: &mut Ui, name: &str, value: impl std::fmt::Display) {
    egui::Sides::new().height(14.0).show(ui, |ui| ui.weak(name), |ui| ui.label(value.to_string()));
}

/// A centred dialog that blocks mouse input to the rest of the window.
pub fn modal<T>(name: &str, context: &egui::Context, content: impl FnOnce(&mut Ui) -> T) -> egui::ModalResponse<T> {
    let frame = egui::Frame::window(&context.global_style()).inner_margin(20);
    egui::Modal::new(egui::Id::unique(name)).frame(frame).show(context, content)
}

/// One button of a [`button_row`].
pub struct Button<'a> {
    text: &'a str,
    selected: bool,
    enabled: bool,
    tooltip: String,
}

pub fn button(text: &str) -> Button<'_> {
    toggle_button(text, false)
}

/// A button that is highlighted while `selected`.
pub fn toggle_button(text: &str, selected: bool) -> Button<'_> {
    Button { text, selected, enabled: true, tooltip: String::new() }
}

impl Button<'_> {
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Sets the text shown on hover.
    pub fn tooltip(self, tooltip: impl Into<String>) -> Self {
        Self { tooltip: tooltip.into(), ..self }
    }
}

/// A row of equally wide buttons across the panel. Returns the value of the one that was clicked.
pub fn button_row<'a, T>(
    ui: &mut Ui,
    buttons: impl IntoIterator<Item = (Button<'a>, T), IntoIter: ExactSizeIterator>,
) -> Option<T> {
    let buttons = buttons.into_iter();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 1.0;
        let size = [(ui.available_width() + 3.0) / buttons.len() as f32 - 3.0, 24.0];
        let is_clicked = |(Button { text, selected, enabled, tooltip }, _): &(Button<'_>, T)| {
            let response = ui
                .add_enabled_ui(*enabled, |ui| ui.add_sized(size, egui::Button::new(*text).selected(*selected)))
                .inner;
            if tooltip.is_empty() { response } else { response.on_hover_text(tooltip) }.clicked()
        };
        buttons.filter(is_clicked).last().map(|(_, value)| value)
    });
    row.inner
}

/// A small non-interactive plot with no axes.
pub fn plot(name: &str, height: f32) -> egui_plot::Plot<'static> {
    let plot = egui_plot::Plot::new(name).height(height).include_y(0.0).show_axes(false).show_grid(false);
    plot.sense(egui::Sense::empty()).allow_zoom(false).allow_scroll(false).show_x(false).show_y(false)
}

/// Paints the triangle that expands and collapses a row of a tree.
pub fn paint_disclosure_arrow(painter: &egui::Painter, centre: egui::Pos2, is_open: bool, size: f32, fill: Color32) {
    let tip = if is_open { egui::Vec2::DOWN } else { egui::Vec2::RIGHT } * size;
    let corners = [tip, -0.8 * tip - 1.1 * tip.rot90(), -0.8 * tip + 1.1 * tip.rot90()].map(|corner| centre + corner);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, Stroke::NONE));
}
