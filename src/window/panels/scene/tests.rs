//! Tests of the scene editor's panels, driven as a user would.

use crate::files::Source;
use crate::scene::{Ease, ShapeKind, Transform};
use crate::views::SceneView;
use crate::views::{Document, Editor};
use crate::window::gui::Gui;
use egui::{Event, Key, Modifiers, Pos2, Role, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::dvec2;

type Harness = egui_kittest::Harness<'static, Gui>;

const FAMILY: &str = r#"{"name": "a", "translate": [1, 2]}, {"name": "b", "parent": "a", "rotate": 90},
    {"name": "c", "parent": "a", "scale": [0.123456, 3]}, {"name": "d"}"#;

fn open(nodes: &str) -> Harness {
    let mut harness = Gui::harness("Scene");
    let source = Source::new("a.json", format!(r#"{{"duration": 2, "nodes": [{nodes}]}}"#));
    harness.state_mut().stage.view_mut::<SceneView>().unwrap().open(&source).unwrap();
    harness.run_steps(2);
    harness
}

fn editor(harness: &Harness) -> &Editor {
    &harness.state().stage.view::<SceneView>().unwrap().editor
}

/// The node names in order, each prefixed with one dot per ancestor.
fn tree(harness: &Harness) -> String {
    let scene = editor(harness).scene();
    let row = |node: usize| ".".repeat(scene.lineage(node).count() - 1) + &scene.nodes()[node].name;
    (0..scene.nodes().len()).map(row).collect::<Vec<_>>().join(" ")
}

fn click(harness: &mut Harness, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

/// A point on a node's row. `down` runs from 0 at the row's top to 1 at its bottom.
fn row(harness: &Harness, name: &str, down: f32) -> Pos2 {
    harness.get_by_role_and_label(Role::TreeItem, name).rect().lerp_inside([0.6, down])
}

fn drag(harness: &mut Harness, from: Pos2, to: Pos2) {
    harness.hover_at(from);
    harness.drag_at(from);
    [0.3, 0.6, 1.0].into_iter().for_each(|fraction| harness.hover_at(from.lerp(to, fraction)));
    harness.drop_at(to);
    harness.run_steps(3);
}

fn select(harness: &mut Harness, name: &str) {
    harness.get_by_role_and_label(Role::TreeItem, name).click();
    harness.run_steps(3);
}

fn press(harness: &mut Harness, modifiers: Modifiers, key: Key) {
    harness.key_press_modifiers(modifiers, key);
    harness.run_steps(3);
}

fn enter(harness: &mut Harness, text: &str) {
    harness.event(Event::Text(text.into()));
    press(harness, Modifiers::NONE, Key::Enter);
}

fn undo(harness: &mut Harness) {
    press(harness, Modifiers::COMMAND, Key::Z);
}

#[test]
fn buttons_build_a_chain_and_give_it_shapes() {
    let mut harness = open("");
    ["+ Translate", "+ Rotate", "+ Scale", "Square"].into_iter().for_each(|label| click(&mut harness, label));
    assert_eq!(editor(&harness).scene().shape_of(2).unwrap().name(), "square");
    assert!(harness.get_by_label("Square").accesskit_node().is_disabled());
    ["Duplicate", "+ Scale", "Polygon"].into_iter().for_each(|label| click(&mut harness, label));
    assert_eq!(tree(&harness), "translate .rotate ..scale ..scale 2 ...scale 3");
    assert_eq!(*editor(&harness).scene().shape_of(4).unwrap().form(), ShapeKind::Regular(6));
    select(&mut harness, "rotate");
    click(&mut harness, "Delete");
    assert_eq!(tree(&harness), "translate");
    (0..8).for_each(|_| undo(&mut harness));
    assert!(tree(&harness).is_empty() && !editor(&harness).edits().unsaved);
}

#[test]
fn only_the_spin_boxes_that_suit_the_node_are_enabled() {
    let mut harness = open(FAMILY);
    for (name, wanted) in [("a", "11000"), ("b", "00100"), ("c", "00011"), ("d", "00000")] {
        select(&mut harness, name);
        let boxes = ["Translate x", "Translate y", "Rotate", "Scale x", "Scale y"]
            .map(|label| harness.get_by_role_and_label(Role::SpinButton, label));
        assert_eq!(
            String::from_iter(boxes.map(|it| if it.accesskit_node().is_disabled() { '0' } else { '1' })),
            wanted
        );
    }
}

#[test]
fn a_spin_box_is_typed_in_or_dragged_as_one_step_and_the_matrices_follow() {
    let mut harness = open(FAMILY);
    select(&mut harness, "c");
    click(&mut harness, "Scale x");
    press(&mut harness, Modifiers::NONE, Key::Enter);
    assert!(!editor(&harness).edits().unsaved, "looking at a value does not round it");
    click(&mut harness, "Scale x");
    enter(&mut harness, "-4");
    let shown = |rows: [[i32; 3]; 3]| rows.map(|row| row.map(|cell| format!("{cell:>8}")).join(" ")).join("\n");
    harness.get_by_label(&shown([[-4, 0, 0], [0, 3, 0], [0, 0, 1]]));
    harness.get_by_label(&shown([[-4, 0, 1], [0, 3, 2], [0, 0, 1]]));
    let from = harness.get_by_label("Scale y").rect().center();
    drag(&mut harness, from, from - vec2(100.0, 0.0));
    assert!(editor(&harness).scene().transform(2).value().abs_diff_eq(dvec2(-4.0, 2.0), 0.02));
    undo(&mut harness);
    click(&mut harness, "Scale y");
    harness.event(Event::Text("7".into()));
    press(&mut harness, Modifiers::NONE, Key::Escape);
    assert_eq!(editor(&harness).scene().transform(2), Transform::Scale(dvec2(-4.0, 3.0)));
}

#[test]
fn the_colour_picker_changes_the_colour_only_when_it_is_used() {
    let mut harness = open(r##"{"name": "a", "shape": "square", "colour": "#f2b84b22"}"##);
    select(&mut harness, "a");
    let colour = |harness: &Harness| editor(harness).node().unwrap().colour.to_string();
    click(&mut harness, "Pick a colour");
    assert!(!editor(&harness).edits().unsaved);
    for (slider, to, wanted) in [
        ("Shade", [0.0, 0.0], "#ffffff22"),
        ("Hue", [0.0, 0.5], "#ffffff22"),
        ("Shade", [1.0, 0.0], "#ff000022"),
        ("Opacity", [1.0, 0.5], "#ff0000"),
    ] {
        let rect = harness.get_by_label(slider).rect();
        drag(&mut harness, rect.center(), rect.lerp_inside(to));
        assert_eq!(colour(&harness), wanted);
    }
    undo(&mut harness);
    assert_eq!(colour(&harness), "#ff000022");
    press(&mut harness, Modifiers::NONE, Key::Escape);
    click(&mut harness, "CSS colour");
    press(&mut harness, Modifiers::COMMAND, Key::A);
    enter(&mut harness, "tomato");
    assert_eq!(colour(&harness), "#ff6347");
}

#[test]
fn dragging_a_row_reorders_or_reparents_but_never_into_its_own_subtree() {
    for (name, onto, down, wanted) in [
        ("c", "b", 0.1, "a .c .b d"),
        ("b", "c", 0.9, "a .c .b d"),
        ("d", "b", 0.5, "a .b ..d .c"),
        ("d", "a", 0.9, "a .d .b .c"),
        ("b", "d", 3.0, "a .c d b"),
        ("a", "c", 0.5, "a .b .c d"),
        ("a", "c", 0.1, "a .b .c d"),
    ] {
        let mut harness = open(FAMILY);
        let (from, to) = (row(&harness, name, 0.5), row(&harness, onto, down));
        drag(&mut harness, from, to);
        assert_eq!(tree(&harness), wanted, "{name} onto {onto}");
        assert_eq!(editor(&harness).node().unwrap().name, name);
    }
}

#[test]
fn keys_walk_reorder_and_rename_and_a_taken_name_is_refused() {
    let mut harness = open(FAMILY);
    select(&mut harness, "a");
    press(&mut harness, Modifiers::NONE, Key::ArrowDown);
    press(&mut harness, Modifiers::ALT, Key::ArrowDown);
    press(&mut harness, Modifiers::NONE, Key::F2);
    enter(&mut harness, "arm");
    assert_eq!(tree(&harness), "a .c .arm d");
    click(&mut harness, "Rename");
    enter(&mut harness, "d");
    harness.get_by_label_contains("has the name of another node");
    click(&mut harness, "Rename");
    harness.event(Event::Text("dropped".into()));
    press(&mut harness, Modifiers::NONE, Key::Escape);
    assert!(tree(&harness) == "a .c .arm d" && editor(&harness).selected() == Some(2));
    click(&mut harness, "Rename");
    harness.event(Event::Text("leg".into()));
    select(&mut harness, "a");
    assert_eq!(tree(&harness), "a .c .leg d", "a click elsewhere keeps the name, for the node that it was typed for");
}

#[test]
fn the_timeline_scrubs_and_sets_moves_eases_and_deletes_keys() {
    let mut harness = open(FAMILY);
    let lane = harness.get_by_label("Timeline").rect().shrink(10.0);
    let at = |time: f32| pos2(lane.left() + lane.width() * time / 2.0, lane.bottom());
    let keys = |harness: &Harness| {
        Vec::from_iter(editor(harness).node().unwrap().keys.iter().map(|key| (key.time, key.value.x)))
    };
    select(&mut harness, "b");
    click(&mut harness, "Set key");
    drag(&mut harness, at(0.5), at(1.0));
    harness.get_by_role_and_label(Role::SpinButton, "Rotate").click();
    harness.run_steps(2);
    enter(&mut harness, "10");
    assert_eq!(keys(&harness), [(0.0, 90.0), (1.0, 10.0)]);
    drag(&mut harness, at(0.0), at(2.0));
    assert_eq!(keys(&harness), [(1.0, 10.0), (2.0, 90.0)]);
    undo(&mut harness);
    drag(&mut harness, at(0.0), at(0.0));
    click(&mut harness, "Ease");
    click(&mut harness, Ease::In.name());
    drag(&mut harness, at(0.5), at(0.5));
    assert_eq!(editor(&harness).scene().transform(1), Transform::Rotate(70.0));
    drag(&mut harness, at(1.0), at(1.0));
    click(&mut harness, "Delete key");
    assert_eq!(keys(&harness), [(0.0, 90.0)]);
    click(&mut harness, "Loop");
    assert_eq!(editor(&harness).scene().duration(), None);
}

#[test]
fn a_new_scene_asks_about_unsaved_work_and_opens_on_minus_five_to_five() {
    let mut harness = open(r#"{"name": "far", "translate": [90, 0], "shape": "square"}"#);
    click(&mut harness, "+ Rotate");
    click(&mut harness, "New");
    assert_eq!(tree(&harness), "far rotate");
    click(&mut harness, "Discard");
    let camera = harness.state().stage.shown_camera();
    assert!(tree(&harness).is_empty() && camera.visible().centre() == dvec2(0.0, 0.0));
    assert!(
        (camera.visible().size().min_element() - 10.0).abs() < 1e-9 && camera.offset_to_pixels(dvec2(0.0, 1.0)).y < 0.0
    );
}

#[test]
fn a_deep_node_is_scrolled_into_view_and_only_visible_rows_are_laid_out() {
    let links = (1..20_000).map(|link| format!(r#", {{"name": "{link}", "parent": "{}"}}"#, link - 1));
    let mut harness = open(&format!(r#"{{"name": "0"}}{}"#, String::from_iter(links)));
    harness.state_mut().stage.view_mut::<SceneView>().unwrap().editor.select(Some(15_000));
    harness.run_steps(3);
    assert!((0.0..900.0).contains(&row(&harness, "15000", 0.5).y));
    assert!(harness.get_all_by_role(Role::TreeItem).count() < 50);
}

#[test]
fn a_click_or_a_drag_within_one_frame_counts_on_the_timeline() {
    let mut harness = open(FAMILY);
    select(&mut harness, "b");
    let lane = harness.get_by_label("Timeline").rect().shrink(10.0);
    let at = |time: f32| pos2(lane.left() + lane.width() * time / 2.0, lane.bottom());
    let flick = |harness: &mut Harness, from: f32, to: f32| {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        for (pos, pressed) in [(at(from), true), (at(to), false)] {
            let events = [Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }];
            harness.input_mut().events.extend(events);
        }
        harness.step();
    };
    for tenths in 1..=16 {
        flick(&mut harness, tenths as f32 / 10.0, tenths as f32 / 10.0);
        assert_eq!(editor(&harness).scene().playhead(), f64::from(tenths) / 10.0);
    }
    press(&mut harness, Modifiers::NONE, Key::K);
    flick(&mut harness, 1.6, 0.5);
    assert_eq!(Vec::from_iter(editor(&harness).node().unwrap().keys.iter().map(|key| key.time)), [0.5]);
}
