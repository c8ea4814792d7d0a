//! The BVH debugger's panel: five pages, and a card over the picture for the selected box.

mod card;
mod check;
mod cost;
mod layers;
mod list;
mod probe;
#[cfg(test)]
mod tests;
mod tree;

use super::Panel;
use crate::geom::Rect;
use crate::views::boxes::{Item, Layer, Refusal, Tool};
use crate::views::{BoxesView, Document, Edits, Stage, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::{mouse::to_pixels, style::colour};
use egui::{Button, Key, Modifiers, RichText, Ui};
use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Page {
    #[default]
    Check,
    Layers,
    Tree,
    Probe,
    Cost,
}

#[derive(Default)]
pub struct BoxesPanel {
    page: Page,
    check: check::CheckPage,
    tree: tree::TreePage,
    card: card::Card,
    /// The selection and the heat map's state in the last frame, to detect changes.
    selected: Option<Item>,
    has_heat: bool,
    /// A message on the result of the last edit, shown until the next click, key press, undo or redo.
    outcome: Option<String>,
    edits: Edits,
}

impl BoxesPanel {
    fn switch_page(&mut self, page: Page, view: &mut BoxesView) {
        self.page = page;
        if page != Page::Probe {
            view.probe(None);
        }
        if (page == Page::Probe) != is_probing(view) {
            view.tool = if page == Page::Probe { Tool::Ray } else { Tool::Select };
        }
    }

    fn tabs(&mut self, ui: &mut Ui, view: &mut BoxesView) {
        const PAGES: [Page; 5] = [Page::Check, Page::Layers, Page::Tree, Page::Probe, Page::Cost];
        ui.add_space(8.0);
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let size = [ui.available_width() / PAGES.len() as f32, 26.0];
            PAGES.map(|page| {
                let tint = if page == self.page { theme::ACCENT } else { theme::MUTED };
                ui.add_sized(size, Button::new(RichText::new(format!("{page:?}")).color(colour(tint))).frame(false))
            })
        });
        for (page, tab) in PAGES.into_iter().zip(row.inner) {
            let (width, tint) = if page == self.page { (2.0, theme::ACCENT) } else { (1.0, theme::BORDER) };
            ui.painter().hline(tab.rect.x_range(), tab.rect.bottom(), (width, colour(tint)));
            if tab.clicked() {
                self.switch_page(page, view);
            }
        }
    }

    /// Updates the page to match changes made in the picture, by a key or on the command line.
    fn sync_with_view(&mut self, ui: &Ui, stage: &mut Stage) {
        let is_over_picture = cursor(ui, stage).is_some();
        let view = view_of_mut::<BoxesView>(stage);
        if !is_over_picture {
            view.point_away();
        }
        if is_probing(view) != (self.page == Page::Probe) {
            self.page = if is_probing(view) { Page::Probe } else { Page::Check };
        }
        if !std::mem::replace(&mut self.has_heat, view.layers.has(Layer::Heat))
            && self.has_heat
            && self.page == Page::Check
        {
            self.page = Page::Cost;
        }
        if std::mem::replace(&mut self.selected, view.selected) != view.selected && view.selected.is_some() {
            self.tree.reveal = view.selected;
            if is_over_picture && self.page != Page::Probe {
                self.page = Page::Tree;
            }
        }
        if self.edits != view.edits() || ui.input(|input| input.pointer.any_pressed()) {
            self.outcome = None;
        }
        self.show_if_refused(view.take_refusal().map_or(Ok(()), Err));
    }

    fn show_if_refused(&mut self, outcome: Result<(), Refusal>) {
        if let Err(refusal) = outcome {
            self.outcome = Some(refusal.to_string());
        }
    }

    fn handle_key(&mut self, key: Key, stage: &mut Stage) {
        let view = view_of_mut::<BoxesView>(stage);
        let (visit, outcome) = (view.traversal().map_or(0, |(_, visit)| visit), self.outcome.take());
        match (key, view.selected) {
            (Key::H, _) => *view.layers.switch(Layer::Heat) ^= true,
            (Key::T, _) => view.tool = Tool::Ray,
            (Key::Q, _) => view.tool = Tool::Query,
            (Key::A, _) => {
                self.switch_page(Page::Tree, view);
                view.tool = Tool::Add;
            }
            (Key::ArrowLeft, _) => view.step_to(visit.saturating_sub(1)),
            (Key::ArrowRight, _) => view.step_to(visit + 1),
            (Key::Escape, _) if view.is_dragging() => {}
            (Key::Escape, _) if view.tool != Tool::Select => {
                view.probe(None);
                view.tool = Tool::Select;
            }
            (Key::Escape, None) => view.isolate(None),
            (Key::Escape, _) => view.selected = None,
            (Key::I, item) => view.isolate(item.filter(|_| item != view.isolated())),
            (Key::Z, Some(item)) => jump_to(stage, item),
            (Key::P, Some(item)) => {
                let parent = view.shown().find(item).and_then(|number| view.shown().parents(number).next());
                view.selected = parent.map(|parent| view.shown().item(parent)).or(view.selected);
            }
            (Key::Delete, Some(Item::Box(number))) => self.show_if_refused(view.delete(number)),
            _ => self.outcome = outcome,
        }
    }
}

impl Panel for BoxesPanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        super::hold_camera(stage);
        sync_bvh_toggle(stage);
        self.sync_with_view(ui, stage);
        self.tabs(ui, view_of_mut::<BoxesView>(stage));
        match self.page {
            Page::Check => self.outcome = self.check.ui(ui, stage).or(self.outcome.take()),
            Page::Layers => layers::ui(ui, stage),
            Page::Tree => self.tree.ui(ui, stage),
            Page::Probe => probe::ui(ui, view_of_mut::<BoxesView>(stage)),
            Page::Cost => cost::ui(ui, stage),
        }
        self.edits = view_of::<BoxesView>(stage).edits();
    }

    fn extra_panels(&mut self, ui: &mut Ui, stage: &mut Stage) {
        card::cursor_readout(ui, stage);
        match self.card.ui(ui, stage) {
            Ok(Some(key)) => self.handle_key(key, stage),
            outcome => self.show_if_refused(outcome.map(drop)),
        }
    }

    fn handle_input(&mut self, ui: &Ui, stage: &mut Stage) {
        let plain = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed: true, modifiers: Modifiers::NONE, .. } => Some(key),
            _ => None,
        };
        for key in ui.input(|input| input.events.iter().filter_map(plain).collect::<Vec<_>>()) {
            self.handle_key(key, stage);
        }
    }

    fn key_help(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click", "Select a box"),
            ("Drag", "Move the selected box, or resize it by a handle"),
            ("Z", "Zoom to the selected box"),
            ("I", "Isolate it, or show all again"),
            ("P", "Select its parent"),
            ("Delete", "Delete it"),
            ("A", "Add a solid, by dragging"),
            ("T", "Trace a ray, by dragging"),
            ("Q", "Query a box, by dragging"),
            ("Left, Right", "Step through the traversal"),
            ("H", "Show or hide the heat map"),
            ("B", "Switch between the file's hierarchy and carom's"),
            ("Escape", "Put down the tool, the selection or the isolation"),
        ]
    }

    fn hint(&self, stage: &Stage) -> String {
        let view = view_of::<BoxesView>(stage);
        let hint = match (view.tool, view.selected) {
            (Tool::Ray, _) => "Drag to aim a ray. The left and right arrows step through its traversal.",
            (Tool::Query, _) => "Drag to span a box. The left and right arrows step through its traversal.",
            (Tool::Add, _) => "Drag to draw a solid. It joins the smallest container that holds it.",
            (_, Some(Item::Box(_))) => "Drag the box to move it, or a handle to resize it. Z zooms to it.",
            _ if view.isolated().is_some() => "One subtree is shown alone. Escape shows everything again.",
            _ => "Click a box to inspect it. B switches hierarchy. The wheel zooms, and Shift+drag pans.",
        };
        self.outcome.clone().unwrap_or_else(|| hint.into())
    }
}

/// Shows carom's hierarchy while the stage's BVH toggle is on, and otherwise the file's.
fn sync_bvh_toggle(stage: &mut Stage) {
    let is_on = stage.bvh;
    view_of_mut::<BoxesView>(stage).show_built(is_on);
}

fn is_probing(view: &BoxesView) -> bool {
    matches!(view.tool, Tool::Ray | Tool::Query)
}

/// The mouse's world position, while it is over the picture.
fn cursor(ui: &Ui, stage: &Stage) -> Option<DVec2> {
    let at = ui.input(|input| input.pointer.hover_pos())?;
    let pixel = to_pixels(ui, at);
    let is_uncovered = ui.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background);
    (is_uncovered && stage.viewport.rect().contains_point(pixel)).then(|| stage.shown_camera().to_world(pixel))
}

/// Selects `item` and zooms to it, in whichever hierarchy has it.
fn jump_to(stage: &mut Stage, item: Item) {
    stage.bvh ^= view_of::<BoxesView>(stage).shown().find(item).is_none();
    sync_bvh_toggle(stage);
    let view = view_of_mut::<BoxesView>(stage);
    if let Some(rect) = view.shown().find(item).map(|number| view.shown().rect(number)) {
        view.selected = Some(item);
        zoom_to(stage, rect);
    }
}

/// Zooms to `rect`, with a margin for context.
fn zoom_to(stage: &mut Stage, rect: Rect) {
    stage.fit(Some(rect.grown(0.4 * rect.size().max_element())));
}

/// Formats an integer with thousands separators.
fn format_count(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
