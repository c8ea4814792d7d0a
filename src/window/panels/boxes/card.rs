//! Overlays on the picture: the selected box's card, the hovered box's tooltip, and the cursor's coordinates.

use super::{cursor, format_count};
use crate::geom::Rect;
use crate::views::boxes::{Item, Layer, Refusal};
use crate::views::{BoxesView, Stage, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button, button_row, colour, toggle_button};
use egui::{Align2, Area, Frame, Id, Key, Order, RichText, TextEdit, Ui, vec2};
use glam::dvec2;

const WIDTH: f32 = 244.0;

/// The maximum number of parents or children listed.
const MAX_RELATIVES: usize = 16;

#[derive(Default)]
pub struct Card {
    /// The field that has keyboard focus, and its text.
    typing: Option<(Id, String)>,
}

impl Card {
    /// Shows the card and the tooltip. If a button was clicked, returns its equivalent shortcut key.
    pub fn ui(&mut self, ui: &Ui, stage: &mut Stage) -> Result<Option<Key>, Refusal> {
        let (picture, is_over_picture) = (view_rect(ui, stage), cursor(ui, stage).is_some());
        let view = view_of_mut::<BoxesView>(stage);
        let area =
            |name: &str, order: Order| Area::new(Id::unique(name)).order(order).constrain_to(picture).fade_in(false);
        let hovered = view.hovered.filter(|_| is_over_picture && view.hovered != view.selected && !view.is_dragging());
        if let Some((item, at)) = hovered.zip(ui.input(|input| input.pointer.hover_pos())) {
            let tooltip = area("box tip", Order::Tooltip).interactable(false).fixed_pos(at + vec2(16.0, 16.0));
            tooltip.show(ui.ctx(), |ui| {
                describe(
                    ui,
                    view,
                    item,
                    |ui, rect| {
                        for (axis, name) in ["x", "y"].into_iter().enumerate() {
                            labelled_row(ui, name, |ui| {
                                ui.label(format!(
                                    "{} to {}",
                                    format_exact(rect.min()[axis]),
                                    format_exact(rect.max()[axis])
                                ))
                            });
                        }
                    },
                    |_| {},
                )
            });
        }
        let Some(item) = view.selected else { return Ok(None) };
        let (mut bounds, mut key, is_isolated) = (None, None, view.isolated() == Some(item));
        let card =
            area("box card", Order::Middle).pivot(Align2::RIGHT_TOP).fixed_pos(picture.right_top() + vec2(-12.0, 40.0));
        let buttons = |ui: &mut Ui| {
            let delete = button("Delete").enabled(matches!(item, Item::Box(_)));
            let isolate = toggle_button("Isolate", is_isolated).tooltip("Show only this and what lies below it (I)");
            let focus = button("Focus").tooltip("Zoom to it (Z)");
            key = button_row(
                ui,
                [(focus, Key::Z), (isolate, Key::I), (delete.tooltip("Its children stay"), Key::Delete)],
            );
        };
        let followed = card
            .show(ui.ctx(), |ui| describe(ui, view, item, |ui, rect| bounds = self.fields(ui, item, rect), buttons));
        view.selected = followed.inner.or(view.selected);
        if let (Some([x0, y0, x1, y1]), Item::Box(number)) = (bounds, item) {
            view.resize(number, Rect::new(dvec2(x0, y0), dvec2(x1, y1)).ok_or(Refusal::Flat)?)?;
        }
        Ok(key)
    }

    /// Text fields for the box's four bounds. Returns all four once one has been edited.
    fn fields(&mut self, ui: &mut Ui, item: Item, rect: Rect) -> Option<[f64; 4]> {
        let (mut sides, mut is_typed) = ([rect.min().x, rect.min().y, rect.max().x, rect.max().y], false);
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            labelled_row(ui, name, |ui| {
                let size =
                    [(ui.available_width() - ui.spacing().item_spacing.x) / 2.0 - 1.0, ui.spacing().interact_size.y];
                for side in [axis, axis + 2] {
                    let id = Id::unique((item, side));
                    let mut text =
                        self.typing.take_if(|it| it.0 == id).map_or_else(|| format_exact(sides[side]), |it| it.1);
                    let field = TextEdit::singleline(&mut text).id(id).interactive(matches!(item, Item::Box(_)));
                    let field = ui.add_sized(size, field);
                    if field.has_focus() {
                        self.typing = Some((id, text));
                    } else if field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
                        (sides[side], is_typed) = (text.trim().parse().unwrap_or(f64::NAN), true);
                    }
                }
            });
        }
        is_typed.then_some(sides)
    }
}

/// A card with the name, source line, `bounds`, parents and children of `item`, and a `footer`. Returns the parent or
/// child that was clicked.
fn describe(
    ui: &mut Ui,
    view: &BoxesView,
    item: Item,
    bounds: impl FnOnce(&mut Ui, Rect),
    footer: impl FnOnce(&mut Ui),
) -> Option<Item> {
    let (shown, number, mut clicked) = (view.shown(), view.shown().find(item)?, None);
    let map = shown.map();
    Frame::window(ui.style()).inner_margin(10).show(ui, |ui| {
        ui.set_width(WIDTH);
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (22.0, 3.0);
        let kind = if map.is_solid(number) { "solid" } else { "container" };
        let location = if let Item::Box(number) = item { view.line(number) } else { None };
        let location = location.map_or_else(String::new, |line| format!(" · line {line}"));
        ui.horizontal(|ui| {
            ui.label(RichText::new(item.to_string()).color(colour(theme::ACCENT)));
            ui.weak(format!("{kind} · depth {}{location}", map.depth(number)));
        });
        bounds(ui, shown.rect(number));
        let mut relatives = |ui: &mut Ui, name: &str, numbers: &mut dyn ExactSizeIterator<Item = usize>| {
            labelled_row(ui, name, |ui| {
                for relative in numbers.take(MAX_RELATIVES).map(|number| shown.item(number)) {
                    let text = if let Item::Box(number) = relative { number.to_string() } else { relative.to_string() };
                    let link = egui::Button::new(text).small();
                    clicked = ui.add(link).clicked().then_some(relative).or(clicked);
                }
                (numbers.len() > 0).then(|| ui.weak(format!("and {} more", format_count(numbers.len()))));
            });
        };
        match shown.parents(number).len() {
            0 => labelled_row(ui, "Parent", |ui| ui.label("none")),
            parents => relatives(ui, if parents > 1 { "Parents" } else { "Parent" }, &mut shown.parents(number)),
        }
        if !map.is_solid(number) {
            relatives(ui, "Children", &mut map.children(number));
        }
        if let Some(parent) = shown.outgrown_parent(number) {
            ui.colored_label(colour(theme::ALARM), format!("It sticks out of box {parent}."));
        }
        footer(ui);
    });
    clicked
}

/// A name, and beside it content that wraps.
fn labelled_row<T>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> T) {
    ui.horizontal_top(|ui| {
        ui.horizontal(|ui| {
            ui.set_width(50.0);
            ui.weak(name);
        });
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.horizontal_wrapped(content);
    });
}

/// The shortest text that parses back to exactly `value`.
fn format_exact(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

/// The view's rectangle in the window, in points.
fn view_rect(ui: &Ui, stage: &Stage) -> egui::Rect {
    let [min, max] =
        [stage.viewport.rect().min(), stage.viewport.rect().max()].map(|it| it.as_vec2().to_array().into());
    egui::Rect { min, max } / ui.pixels_per_point()
}

/// Shows the cursor's coordinates, to the precision of one pixel, and the heat map's cost there.
pub fn cursor_readout(ui: &Ui, stage: &mut Stage) {
    let Some(at) = cursor(ui, stage) else { return };
    let decimals = stage.shown_camera().scale().log10().ceil();
    let [x, y] = at.to_array().map(|value| match decimals {
        -12.0..=20.0 => format!("{value:.*}", decimals as usize),
        _ => format!("{value:.*e}", (value.abs().log10() + decimals).clamp(0.0, 16.0) as usize),
    });
    let (corner, view) = (view_rect(ui, stage).right_bottom() - vec2(12.0, 28.0), view_of::<BoxesView>(stage));
    let cost = view.heat().filter(|_| view.layers.has(Layer::Heat)).and_then(|heat| heat.cost_at(at));
    let cost = cost.map_or_else(String::new, |cost| format!("{cost:.0} box tests   "));
    let area = Area::new(Id::unique("cursor")).order(Order::Background).interactable(false).fade_in(false);
    area.pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ui.ctx(), |ui| {
        Frame::new().fill(colour(theme::SURFACE)).corner_radius(4).inner_margin(vec2(8.0, 4.0)).show(ui, |ui| {
            let text = RichText::new(format!("{cost}x {x}  y {y}")).monospace();
            ui.add(egui::Label::new(text).extend());
        });
    });
}
