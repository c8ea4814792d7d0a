//! The scene editor's panels: the tree on the left, the inspector on the right and the timeline below.

mod colour_picker;
mod inspector;
#[cfg(test)]
mod tests;
mod timeline;
mod tree;

use super::Panel;
use crate::scene::Transform;
use crate::views::{Editor, SceneView, Stage};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button, button_row, section};
use egui::{DragValue, Frame, Key, Margin, Modifiers, Ui};
use glam::Vec2;

/// The inspector's width and the timeline's height, in points.
const EXTRA_SIZE: Vec2 = Vec2::new(236.0, 104.0);

/// The height of a button or a spin box, and of a row of them with its gap.
const CONTROL_HEIGHT: f32 = 24.0;
const BUTTON_ROW: f32 = CONTROL_HEIGHT + 6.0;

#[derive(Default)]
pub struct ScenePanel {
    tree: tree::Tree,
    timeline: timeline::Timeline,
    snap: bool,
    /// The widget that had keyboard focus in the last frame.
    focus: Option<egui::Id>,
    /// Whether a text field or menu had the keyboard when this frame began. If so, the key that closes it must not also
    /// reach the view.
    had_keyboard_capture: bool,
    has_keyboard_capture: bool,
}

impl ScenePanel {
    /// Commits a panel edit as one undo step when the mouse is released or the focus moves. Escape reverts the edit.
    fn end_undo_step(&mut self, ui: &Ui, view: &mut SceneView) {
        let focus = ui.memory(|memory| memory.focused());
        let (focus_changed, pointer) =
            (std::mem::replace(&mut self.focus, focus) != focus, ui.input(|it| it.pointer.clone()));
        let is_held = ui.ctx().text_edit_focused() || pointer.any_down() || pointer.any_released();
        if view.is_dragging() || !view.editor.is_open() {
            return;
        }
        if focus_changed && ui.input(|input| input.key_pressed(Key::Escape)) {
            view.editor.rewind();
        } else if pointer.primary_pressed() || !is_held || (focus_changed && !pointer.any_down()) {
            view.editor.commit();
        }
    }
}

impl Panel for ScenePanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        super::hold_camera(stage);
        self.end_undo_step(ui, view_of_mut::<SceneView>(stage));
        let editor = &mut view_of_mut::<SceneView>(stage).editor;
        section(ui, if editor.selected().is_some() { "Add a child" } else { "Add a root" });
        let add_buttons = [0, 1, 2].map(|kind| (button(["+ Translate", "+ Rotate", "+ Scale"][kind]), kind));
        if let Some(transform) = button_row(ui, add_buttons).map(|kind| Transform::NEUTRAL[kind]) {
            editor.step(|editor| editor.add(transform.name(), transform));
        }
        section(ui, &format!("Nodes: {}", editor.scene().nodes().len()));
        self.tree.ui(ui, editor, (ui.available_height() - BUTTON_ROW - 2.0).max(3.0 * BUTTON_ROW));
        let actions = [("Rename", "F2"), ("Duplicate", "Ctrl+D"), ("Delete", "Delete")];
        match button_row(
            ui,
            actions.map(|(name, key)| (button(name).enabled(editor.node().is_some()).tooltip(key), name)),
        ) {
            Some("Rename") => self.tree.rename(editor),
            Some("Duplicate") => editor.step(Editor::duplicate),
            Some(_) => editor.step(Editor::remove),
            None => {}
        }
    }

    fn extra_size(&self) -> Vec2 {
        EXTRA_SIZE
    }

    fn extra_panels(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let frame = Frame::new();
        let right = egui::Panel::right("inspector").exact_size(EXTRA_SIZE.x).resizable(false);
        right.frame(frame.inner_margin(14)).show(ui, |ui| {
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| inspector::ui(ui, view_of_mut::<SceneView>(stage), &mut self.snap));
        });
        let below = egui::Panel::bottom("timeline").exact_size(EXTRA_SIZE.y).resizable(false);
        let (mut paused, view) = (stage.paused, view_of_mut::<SceneView>(stage));
        let below = below.frame(frame.inner_margin(Margin::symmetric(14, 8)));
        below.show(ui, |ui| self.timeline.ui(ui, &mut view.editor, &mut paused));

        let typing = ui.ctx().text_edit_focused();
        view.snap = self.snap != ui.input(|input| input.modifiers.command);
        let must_pause = view.scene().is_moving() && (view.editor.is_open() || view.is_drafting());
        stage.paused = paused || must_pause;
        self.had_keyboard_capture =
            std::mem::replace(&mut self.has_keyboard_capture, typing || egui::Popup::is_any_open(ui.ctx()));
    }

    fn handle_input(&mut self, ui: &Ui, stage: &mut Stage) {
        let pressed =
            |modifiers, key| !self.had_keyboard_capture && ui.input_mut(|input| input.consume_key(modifiers, key));
        let (view, plain) = (view_of_mut::<SceneView>(stage), |key| pressed(Modifiers::NONE, key));
        // Escape is not consumed, because `Mouse` also needs it to cancel a drag.
        if !self.had_keyboard_capture && ui.input(|input| input.key_pressed(Key::Escape)) {
            view.back_out();
        }
        if ui.input(|input| input.pointer.primary_down()) {
            return;
        }
        if plain(Key::Delete) || plain(Key::Backspace) {
            if self.timeline.is_hovered { view.editor.step(Editor::remove_key) } else { view.delete() }
        }
        if plain(Key::P) {
            view.toggle_pen();
        }
        if plain(Key::Enter) {
            view.close_outline();
        }
        if plain(Key::K) {
            view.editor.step(Editor::set_key);
        }
        if pressed(Modifiers::COMMAND, Key::D) {
            view.editor.step(Editor::duplicate);
        }
        self.tree.handle_keys(&mut view.editor, pressed);
    }

    fn key_help(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click a shape", "Select it"),
            ("Drag a shape", "Pose its limb, or move it"),
            ("Drag a handle", "Move, turn or scale"),
            ("Ctrl, while dragging", "Snap, or do not"),
            ("Drag in the tree", "Reorder, or change the parent"),
            ("Arrows", "Walk the tree"),
            ("Alt+Up, Alt+Down", "Reorder among siblings"),
            ("F2 or double click", "Rename"),
            ("Ctrl+D", "Duplicate"),
            ("Delete", "The node, pen corner or key"),
            ("K", "Set a key"),
            ("P", "Take up the pen, or put it down"),
            ("Enter", "Close the pen's outline"),
            ("Escape", "Cancel, or deselect"),
        ]
    }

    fn hint(&self, stage: &Stage) -> String {
        let view = view_of::<SceneView>(stage);
        let hint = match view.editor.node() {
            _ if view.is_drafting() => "Click to add corners. The first corner or Enter closes the outline.",
            Some(node) if view.has_pen() && node.shape.is_some() => {
                "Drag a corner, or click a side to add one. Draw inside for a hole, outside for a new shape."
            }
            _ if view.has_pen() => "Click to begin an outline.",
            _ if view.scene().nodes().is_empty() => "Add a node and give it a shape, or draw one with the pen.",
            Some(_) if view.editor.selected().is_some_and(|node| view.editor.sets_key(node)) => {
                "This node is animated, so changing it sets a key at the playhead."
            }
            Some(_) => "Arrows move, the ring turns and squares scale. Hold Ctrl to snap.",
            None => "Click a shape to select it. Drag a hand or a foot, and its limb follows.",
        };
        hint.into()
    }
}

/// A spin box `width` wide. Returns the new value, if the user has given one.
fn spin_box(
    ui: &mut Ui,
    name: &str,
    width: f32,
    old: f64,
    build: impl FnOnce(DragValue<'_>) -> DragValue<'_>,
) -> Option<f64> {
    let mut value = old;
    let spinner =
        DragValue::new(&mut value).custom_formatter(|value, _| format_short(value)).clamp_existing_to_range(false);
    ui.add_sized([width, CONTROL_HEIGHT], build(spinner)).accessible_name(name);
    // egui re-parses the text when the box loses focus, which must not round a value that the user did not edit.
    (value.is_finite() && value != old && Ok(value) != format_short(old).parse()).then_some(value)
}

/// Formats a number in about eight characters at most.
fn format_short(value: f64) -> String {
    match value.abs() {
        0.0 | 1e-3..1e5 => egui::emath::format_with_decimals_in_range((value * 1e3).round() / 1e3 + 0.0, 0..=3),
        _ => format!("{value:.1e}"),
    }
}
