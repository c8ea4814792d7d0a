//! The inspector, which shows and edits the selected node's transform, shape and colour, and shows its matrices.

use super::{CONTROL_HEIGHT, colour_picker, format_short, spin_box};
use crate::scene::{MAX_SIDES, Node, ShapeKind, Transform};
use crate::views::{Editor, SceneView, theme};
use crate::window::style::{self, button, button_row, section, toggle_button};
use egui::{Align, ComboBox, Label, Layout, RichText, Ui};
use glam::{DAffine2, DMat3};

/// The width of the names beside the controls.
const NAME_WIDTH: f32 = 58.0;

pub fn ui(ui: &mut Ui, view: &mut SceneView, snap: &mut bool) {
    let title = view.editor.node().map_or(RichText::new("Nothing selected").weak(), |node| RichText::new(&node.name));
    ui.add(Label::new(title.size(16.0)).truncate());
    // Scope the widget ids to the node, so that half-typed text is never applied to another node.
    ui.push_id(view.editor.selected(), |ui| {
        section(ui, "Transform");
        transform(ui, &mut view.editor);
        ui.checkbox(snap, "Snap while dragging");
        ui.checkbox(&mut view.editor.keeps_poses, "Keep keyed poses")
            .on_hover_text("Turn this off to change a node without keys for all time, such as the length of an arm");
        section(ui, "Shape");
        shape_buttons(ui, view);
        ui.add_enabled_ui(view.editor.selected().is_some(), |ui| shape(ui, &mut view.editor));
    });
    if let Some(refusal) = view.editor.refusal() {
        ui.colored_label(ui.visuals().error_fg_color, format!("Not done: {refusal}."));
    }
    if let Some(node) = view.editor.selected() {
        matrix(ui, "Local matrix", view.scene().local(node));
        matrix(ui, "World matrix", view.scene().world(node));
    }
}

/// A name, and controls that fill the rest of its row.
fn row(ui: &mut Ui, name: &str, enabled: bool, controls: impl FnOnce(&mut Ui)) {
    ui.add_enabled_ui(enabled, |ui| {
        ui.spacing_mut().interact_size.y = CONTROL_HEIGHT;
        ui.horizontal(|ui| {
            ui.allocate_ui_with_layout(
                [NAME_WIDTH, CONTROL_HEIGHT].into(),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(NAME_WIDTH);
                    ui.weak(name);
                },
            );
            controls(ui);
        })
    });
}

fn transform(ui: &mut Ui, editor: &mut Editor) {
    let rows: [(_, &[_], _); 3] = [
        ("Translate", &[("x ", ""), ("y ", "")], 0.01),
        ("Rotate", &[("", "°")], 0.5),
        ("Scale", &[("x ", ""), ("y ", "")], 0.01),
    ];
    for ((name, boxes, speed), neutral) in rows.into_iter().zip(Transform::NEUTRAL) {
        let node = editor.selected().filter(|&node| editor.scene().transform(node).kind() == neutral.kind());
        row(ui, name, node.is_some(), |ui| {
            let width = (ui.available_width() + 6.0) / boxes.len() as f32 - 6.0;
            for (axis, &(prefix, suffix)) in boxes.iter().enumerate() {
                let mut value = node.map_or(neutral, |node| editor.scene().transform(node)).value();
                let label = format!("{name} {prefix}");
                let new =
                    spin_box(ui, label.trim(), width, value[axis], |it| it.speed(speed).prefix(prefix).suffix(suffix));
                if let (Some(node), Some(new)) = (node, new) {
                    value[axis] = new;
                    editor.set_value(node, value);
                }
            }
        });
    }
}

fn shape_buttons(ui: &mut Ui, view: &mut SceneView) {
    let has_no_shape = view.editor.node().is_some_and(|node| node.shape.is_none());
    let shape_button = |name, form| (button(name).enabled(has_no_shape), Some(form));
    let pen = (toggle_button("Pen", view.has_pen()).tooltip("Draw or edit an outline (P)"), None);
    let buttons = [
        shape_button("Square", ShapeKind::Square),
        shape_button("Circle", ShapeKind::Circle),
        shape_button("Polygon", ShapeKind::Regular(6)),
        pen,
    ];
    match button_row(ui, buttons) {
        Some(Some(form)) => view.editor.step(|editor| editor.set_form(form)),
        Some(None) => view.toggle_pen(),
        None => {}
    }
}

fn shape(ui: &mut Ui, editor: &mut Editor) {
    let (old, colour) = editor.node().map_or((None, Node::DEFAULT_COLOUR), |node| (node.shape, node.colour));
    row(ui, "Draws", true, |ui| {
        let (shapes, mut new) = (editor.scene().shapes(), old);
        let name = |shape: Option<usize>| shape.map_or("nothing", |shape| shapes[shape].name());
        let menu = ComboBox::from_id_salt("shape").width(ui.available_width()).truncate();
        menu.selected_text(name(old))
            .show_ui(ui, |ui| {
                for shape in [None].into_iter().chain((0..shapes.len()).map(Some)) {
                    ui.selectable_value(&mut new, shape, name(shape));
                }
            })
            .response
            .accessible_name("Shape");
        if new != old {
            editor.step(|editor| editor.change(|node| node.shape = new));
        }
    });
    if let Some(&ShapeKind::Regular(sides)) = old.map(|shape| editor.scene().shapes()[shape].form()) {
        row(ui, "Sides", true, |ui| {
            if let Some(sides) =
                spin_box(ui, "Sides", ui.available_width(), sides as f64, |it| it.speed(0.1).range(3..=MAX_SIDES))
            {
                // Revert first, or each side count passed during the drag would be left behind as an unused shape.
                editor.rewind();
                editor.set_form(ShapeKind::Regular(sides.round() as usize));
            }
        });
    }
    row(ui, "Colour", true, |ui| {
        if let Some(new) = colour_picker::ui(ui, colour) {
            editor.change(|node| node.colour = new);
        }
    });
}

fn matrix(ui: &mut Ui, title: &str, matrix: DAffine2) {
    section(ui, title);
    let frame = egui::Frame::new().fill(style::colour(theme::BACKGROUND)).corner_radius(4).inner_margin(8);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        // Rotations that cancel leave rounding noise. Entries that are tiny relative to the others are shown as zero.
        let epsilon = 1e-12 * matrix.matrix2.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max).min(1.0);
        let cell = |value: f64| format!("{:>8}", format_short(if value.abs() < epsilon { 0.0 } else { value }));
        let rows = [0, 1, 2].map(|row| DMat3::from(matrix).row(row).to_array().map(cell).join(" "));
        ui.add(Label::new(RichText::new(rows.join("\n")).monospace().size(11.5).line_height(Some(17.0))).extend());
    });
}
