//! Handles, limbs and the pen, driven by mouse events.

use super::with_nodes;
use carom::canvas::{Camera, Viewport, YAxis};
use carom::files::{Source, samples, scene::read_scene};
use carom::geom::Rect;
use carom::glam::{DVec2, dvec2, uvec2};
use carom::scene::Transform;
use carom::views::{Document, Editor, Pointer, SceneView, View};

/// The world length of a pixel.
const PIXEL: f64 = 0.01;

fn send(view: &mut SceneView, pointer: Pointer) {
    let world = Rect::around(DVec2::ZERO, DVec2::splat(500.0 * PIXEL));
    view.point(pointer, &Camera::fit(world, YAxis::Up, Viewport::whole(uvec2(1000, 1000))));
}

fn drag(view: &mut SceneView, path: &[DVec2]) {
    send(view, Pointer::Press(path[0]));
    path[1..].iter().for_each(|&at| send(view, Pointer::Drag(at)));
    send(view, Pointer::Release(path[path.len() - 1]));
}

fn click_each<const N: usize>(view: &mut SceneView, positions: [(f64, f64); N]) {
    positions.into_iter().for_each(|at| drag(view, &[at.into()]));
}

/// A selected square, node 3, under parents that shear and mirror it.
fn skewed(transform: &str) -> SceneView {
    let mut view = SceneView::new(with_nodes(&format!(
        r#"{{"name": "a", "translate": [1, -1]}}, {{"name": "b", "parent": "a", "scale": [-2, 0.8]}},
        {{"name": "c", "parent": "b", "rotate": 35, "shape": "circle"}}, {{"name": "d", "parent": "c", "shape": "square", {transform}}}"#
    )));
    view.editor.select(Some(3));
    view
}

#[test]
fn an_arrow_moves_along_the_parents_axis_and_a_drag_is_one_step() {
    let mut view = skewed(r#""translate": [0.5, 0.25]"#);
    let (before, axis) = (view.scene().clone(), view.scene().world(2).y_axis);
    let knob = view.scene().world(3).translation + axis.normalize() * 44.0 * PIXEL;
    drag(&mut view, &[knob, knob + axis, knob + 1.5 * axis + axis.perp()]);
    assert_eq!(view.scene().transform(3), Transform::Translate(dvec2(0.5, 1.75)));
    view.undo();
    assert!(*view.scene() == before && !view.edits().can_undo);
}

#[test]
fn the_middle_handle_follows_the_mouse_or_snaps() {
    for snap in [false, true] {
        let mut view = skewed(r#""translate": [0, 0]"#);
        let (to_world, offset) = (view.scene().world(3), dvec2(0.73, -1.21));
        let knob = to_world.translation
            + (to_world.x_axis.normalize() + to_world.y_axis.normalize()).normalize() * 33.0 * PIXEL;
        view.snap = snap;
        drag(&mut view, &[knob, knob + to_world.transform_vector2(offset)]);
        assert_eq!(view.scene().transform(3).value(), if snap { dvec2(0.7, -1.2) } else { offset });
    }
}

#[test]
fn the_ring_rotates_in_the_parents_space_and_counts_full_turns() {
    for (snap, expected) in [(false, 410.0), (true, 405.0)] {
        let mut view = skewed(r#""rotate": 10"#);
        let to_world = view.scene().world(2);
        let on_ring = |degrees: f64| {
            to_world.translation
                + to_world.transform_vector2(DVec2::from_angle(degrees.to_radians())).normalize() * 62.0 * PIXEL
        };
        view.snap = snap;
        drag(&mut view, &[50.0, 150.0, 250.0, 350.0, 450.0].map(on_ring));
        assert_eq!(view.scene().transform(3), Transform::Rotate(expected));
    }
}

#[test]
fn a_square_scales_its_axis_through_zero_and_back_from_it() {
    for (start, ratio, expected) in [(2.0, 1.5, 3.0), (2.0, -0.5, -1.0), (0.0, 2.0, 1.0)] {
        let mut view = skewed(&format!(r#""scale": [{start}, 0.3]"#));
        let to_world = view.scene().world(2);
        drag(
            &mut view,
            &[1.0, ratio].map(|ratio| to_world.translation + to_world.x_axis.normalize() * 84.0 * PIXEL * ratio),
        );
        assert_eq!(view.scene().transform(3), Transform::Scale(dvec2(expected, 0.3)));
    }
}

#[test]
fn a_dragged_hand_follows_the_mouse_and_keys_its_arm_and_a_cancelled_drag_leaves_nothing() {
    let mut view = SceneView::new(super::read(samples::puppet().text()).unwrap());
    view.editor.seek(0.3);
    let [hand, elbow, coat] = ["left hand", "left elbow", "coat"].map(|name| view.scene().find(name).unwrap());
    let (before, from, to) = (view.scene().clone(), view.scene().world(hand).translation, dvec2(-2.0, -0.8));
    [Pointer::Press(from), Pointer::Drag(to), Pointer::Cancel].into_iter().for_each(|it| send(&mut view, it));
    assert!(*view.scene() == before && !view.edits().unsaved && view.editor.selected() == Some(hand));
    drag(&mut view, &[from, from.midpoint(to), to]);
    assert!(view.scene().world(hand).translation.distance(to) < PIXEL / 10.0);
    assert!(view.scene().nodes()[elbow].key_at(0.3).is_some() && view.scene().world(coat) == before.world(coat));
    view.undo();
    assert!(*view.scene() == before);
}

#[test]
fn the_pen_draws_an_outline_and_a_hole_and_edits_their_corners() {
    let mut view = SceneView::new(with_nodes(r#"{"name": "a", "scale": [2, -1]}"#));
    let area = |view: &SceneView| view.scene().shape_of(0).unwrap().polygon().unwrap().area() * 2.0;
    view.editor.select(Some(0));
    view.toggle_pen();
    click_each(&mut view, [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0), (0.02, 0.0)]);
    assert_eq!(area(&view), 16.0);
    click_each(&mut view, [(1.0, 1.0), (2.0, 1.0), (1.0, 2.0), (1.0, 1.0)]);
    assert_eq!(area(&view), 15.5);
    drag(&mut view, &[dvec2(2.0, 4.0), dvec2(2.0, 3.5), dvec2(2.0, 3.0)]);
    assert_eq!(area(&view), 13.5);
    drag(&mut view, &[dvec2(2.0, 3.0), dvec2(2.0, 5.0)]);
    assert_eq!(area(&view), 17.5);
    view.delete();
    assert_eq!(area(&view), 15.5);
    click_each(&mut view, [(-1.0, -1.0), (-2.0, -1.0), (-1.0, -2.0), (-1.0, -1.0)]);
    assert_eq!(view.editor.node().map(|node| (node.parent, node.shape)), Some((Some(0), Some(3))));
    (0..6).for_each(|_| view.undo());
    assert!(view.scene().shapes().len() == 2 && !view.edits().unsaved);
}

#[test]
fn the_pen_leaves_the_built_in_square_to_its_other_users() {
    let mut view = SceneView::new(with_nodes(r#"{"name": "a", "shape": "square"}, {"name": "b", "shape": "square"}"#));
    view.editor.select(Some(1));
    view.toggle_pen();
    drag(&mut view, &[dvec2(0.5, 0.5), dvec2(1.5, 0.5)]);
    assert_eq!([0, 1].map(|node| view.scene().shape_of(node).unwrap().polygon().unwrap().area()), [1.0, 1.5]);
}

#[test]
fn a_save_keeps_the_outline_that_the_pen_has_begun() {
    let (mut view, mut text) = (SceneView::new(with_nodes("")), Vec::new());
    view.toggle_pen();
    click_each(&mut view, [(0.0, 0.0), (4.0, 0.0), (0.0, 3.0)]);
    view.write(&mut text).unwrap();
    view.mark_saved();
    let saved = read_scene(&Source::new("saved.json", String::from_utf8(text).unwrap())).unwrap().value;
    assert_eq!(Vec::from_iter(saved.drawn().map(|(_, bounds)| bounds.size())), [dvec2(4.0, 3.0)]);
    assert!(saved == *view.scene() && !view.edits().unsaved);
}

/// An arm of two joints with its hand, node 4, at 2, 2.
fn arm(shoulder: &str) -> SceneView {
    let mut view = SceneView::new(with_nodes(&format!(
        r#"{{"name": "shoulder", "rotate": 0 {shoulder}}}, {{"name": "upper", "parent": "shoulder", "translate": [2, 0]}},
        {{"name": "elbow", "parent": "upper", "rotate": 90}}, {{"name": "lower", "parent": "elbow", "translate": [2, 0]}},
        {{"name": "hand", "parent": "lower", "shape": "circle"}}"#
    )));
    view.editor.select(Some(4));
    view
}

#[track_caller]
fn assert_hand(view: &mut SceneView, positions: &[(f64, DVec2)]) {
    for &(time, position) in positions {
        view.editor.seek(time);
        assert!(view.scene().world(4).translation.distance(position) < PIXEL / 10.0, "at {time}");
    }
}

#[test]
fn keying_a_hand_then_dragging_it_later_records_the_motion() {
    let (mut view, from, to) = (arm(""), dvec2(2.0, 2.0), dvec2(-1.0, 3.0));
    view.editor.step(Editor::set_key);
    view.editor.seek(1.0);
    drag(&mut view, &[from, to]);
    view.editor.step(Editor::set_key);
    assert_hand(&mut view, &[(0.0, from), (1.0, to)]);
    view.editor.seek(0.5);
    let middle = view.scene().world(4).translation;
    assert!(middle.distance(from) > 1.0 && middle.distance(to) > 1.0);
}

#[test]
fn a_joint_without_keys_holds_the_poses_that_the_rest_of_its_limb_has_keyed() {
    let mut view = arm(r#", "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 90}, {"time": 2, "value": 180}]"#);
    view.editor.seek(1.0);
    drag(&mut view, &[dvec2(-2.0, 2.0), dvec2(0.0, 3.5)]);
    assert_hand(&mut view, &[(0.0, dvec2(2.0, 2.0)), (1.0, dvec2(0.0, 3.5)), (2.0, dvec2(-2.0, -2.0))]);
}

#[test]
fn a_new_node_gets_no_keys_and_nor_does_any_when_poses_are_not_kept() {
    let mut view = arm(r#", "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 90}]"#);
    view.editor.seek(0.5);
    view.editor.step(|editor| editor.add("ring", Transform::Translate(DVec2::ZERO)));
    view.editor.step(|editor| editor.set_value(5, DVec2::X));
    view.editor.keeps_poses = false;
    view.editor.step(|editor| editor.set_value(3, dvec2(3.0, 0.0)));
    assert!(view.scene().nodes()[1..].iter().all(|node| node.keys.is_empty()));
    assert_hand(&mut view, &[(0.0, dvec2(2.0, 3.0))]);
    view.editor.keeps_poses = true;
    assert!(view.editor.sets_key(5));
}
