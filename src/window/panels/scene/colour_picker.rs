//! The colour picker: a swatch that opens sliders for hue, shade and opacity, and a field for a CSS colour. egui's own
//! picker has no accessible names, so tests could not find its sliders.

use super::CONTROL_HEIGHT;
use crate::files::parse_colour;
use crate::geom::Colour;
use crate::window::{drags::drags, style::colour};
use egui::ecolor::{Hsva, HsvaGamma};
use egui::{Color32, Mesh, Popup, PopupCloseBehavior, Role, Sense, TextEdit, Ui, Vec2, vec2};

const SLIDER_WIDTH: f32 = 196.0;

/// The number of mesh cells along each axis of a slider's gradient.
const CELLS: u32 = 12;

/// Shows `old`, and returns the colour that the user has changed it to.
pub fn ui(ui: &mut Ui, old: Colour) -> Option<Colour> {
    let swatch = ui.add(egui::Button::new("").fill(colour(old)).min_size(vec2(48.0, CONTROL_HEIGHT)));
    let popup =
        Popup::menu(&swatch.accessible_name("Pick a colour")).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = popup.show(|ui| sliders(ui, old)).and_then(|shown| shown.inner);
    picked.or(field(ui, old)).filter(|&new| new != old)
}

fn field(ui: &mut Ui, old: Colour) -> Option<Colour> {
    let id = ui.make_persistent_id("colour text");
    let typed = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text: String = typed.unwrap_or_else(|| old.to_string());
    let response = ui.add(TextEdit::singleline(&mut text).id(id).margin(4)).accessible_name("CSS colour");
    let new = parse_colour(&text).filter(|_| response.changed());
    ui.data_mut(|data| data.insert_temp(id, text));
    new
}

fn sliders(ui: &mut Ui, old: Colour) -> Option<Colour> {
    let rgb = |hsv: HsvaGamma| {
        let [r, g, b] = Hsva::from(hsv).to_srgb();
        Colour::rgb(r, g, b)
    };
    // A grey has no hue, so the last HSV value is kept for as long as it still matches the colour.
    let (id, opaque) = (egui::Id::unique("pads"), old.with_alpha(255));
    let remembered = ui.data(|data| data.get_temp(id)).filter(|&hsv| rgb(hsv) == opaque);
    let old_hsv = remembered.unwrap_or_else(|| Hsva::from_srgb([old.r, old.g, old.b]).into());
    let shaded = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old_hsv };
    let faded = |at: Vec2| old.with_alpha((at.x * 255.0).round() as u8);
    let shade = gradient_slider(ui, "Shade", 140.0, vec2(old_hsv.s, 1.0 - old_hsv.v), |at| rgb(shaded(at)));
    let hue =
        gradient_slider(ui, "Hue", 16.0, vec2(old_hsv.h, 0.5), |at| rgb(HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 }));
    let opacity = gradient_slider(ui, "Opacity", 16.0, vec2(f32::from(old.a) / 255.0, 0.5), faded);
    let new = shade.map(shaded).or(hue.map(|at| HsvaGamma { h: at.x, ..old_hsv }));
    ui.data_mut(|data| data.insert_temp(id, new.unwrap_or(old_hsv)));
    new.map(|hsv| rgb(hsv).with_alpha(old.a)).or(opacity.map(faded))
}

/// A 2D gradient with a marker. Returns the position that it is dragged to. Both axes run from 0 to 1.
fn gradient_slider(
    ui: &mut Ui,
    name: &str,
    height: f32,
    marker: Vec2,
    colour_at: impl Fn(Vec2) -> Colour,
) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(vec2(SLIDER_WIDTH, height), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(Role::Slider, true, name));
    let (mut mesh, side) = (Mesh::default(), CELLS + 1);
    for index in 0..side * side {
        let at = vec2((index % side) as f32, (index / side) as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), colour(colour_at(at)));
        if at.min_elem() > 0.0 {
            mesh.add_triangle(index, index - 1, index - side);
            mesh.add_triangle(index - 1, index - side, index - side - 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(marker), 5.5, (1.0, Color32::BLACK));
    ui.painter().circle_stroke(rect.lerp_inside(marker), 4.0, (1.5, Color32::WHITE));
    ui.add_space(2.0);
    drags(&response).last().map(|drag| (rect.clamp(drag.to) - rect.min) / rect.size())
}
