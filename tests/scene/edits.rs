//! Edits and undo, against a model that knows only names.

use super::{assert_posed, random_node, random_point, random_scene, read, with_nodes, written};
use carom::glam::{DVec2, dvec2};
use carom::scene::{Ease, Node, Scene, SceneErrorKind, ShapeKind, TreePosition};
use carom::views::Editor;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// Each node's name and its parent's.
fn names_and_parents(scene: &Scene) -> Vec<(String, Option<String>)> {
    let name = |node: usize| scene.nodes()[node].name.clone();
    scene.nodes().iter().map(|node| (node.name.clone(), node.parent.map(name))).collect()
}

fn random_insertion_point(random: &mut Pcg64, scene: &Scene) -> TreePosition {
    let node = random.random_range(0..scene.nodes().len());
    [
        TreePosition::Before(node),
        TreePosition::After(node),
        TreePosition::Inside(Some(node)),
        TreePosition::Inside(None),
    ][random.random_range(0..4)]
}

#[test]
fn a_move_does_what_moving_the_nodes_line_in_the_file_would() {
    let (random, mut refused) = (&mut Pcg64::seed_from_u64(6), 0);
    let mut scene = random_scene(random, 12);
    for _ in 0..1000 {
        let (node, target, mut lines) =
            (random.random_range(0..12), random_insertion_point(random, &scene), names_and_parents(&scene));
        let (at, parent) = match target {
            TreePosition::Before(other) => (other, lines[other].1.clone()),
            TreePosition::After(other) => (other + 1, lines[other].1.clone()),
            TreePosition::Inside(parent) => (12, parent.map(|parent| lines[parent].0.clone())),
        };
        let name = lines[node].0.clone();
        lines.insert(at, (name.clone(), parent));
        lines.remove(node + usize::from(at <= node));
        let nodes = lines.iter().map(|(name, parent)| serde_json::json!({"name": name, "parent": parent}));
        match (read(&serde_json::json!({"nodes": Vec::from_iter(nodes)}).to_string()), scene.move_to(node, target)) {
            (Ok(expected), Ok((index, _))) => {
                assert!(names_and_parents(&scene) == names_and_parents(&expected) && scene.find(&name) == Some(index))
            }
            (Err(_), Err(error)) => refused += usize::from(error.kind == SceneErrorKind::Cycle),
            other => panic!("{other:?}"),
        }
        assert_posed(&scene);
    }
    assert!(refused > 50);
}

#[test]
fn every_edit_keeps_the_scene_valid_and_is_undone_and_redone_exactly() {
    let random = &mut Pcg64::seed_from_u64(7);
    let mut editor = Editor::new(random_scene(random, 40));
    let mut states = vec![editor.scene().clone()];
    for round in 0..600 {
        editor.select(Some(random.random_range(0..editor.scene().nodes().len())));
        let (node, point) = (editor.selected().unwrap(), random_point(random, 1.0));
        editor.seek(editor.node().unwrap().keys.first().map_or(random.random_range(0.0..2.0), |key| key.time));
        let (target, is_small) =
            (random_insertion_point(random, editor.scene()), editor.scene().subtree(node).len() < 6);
        let other: Node = random_node(random, format!("other {round}"));
        editor.step(|editor| match round % 13 {
            0 => editor.add("n", other.transform),
            1 if is_small => editor.duplicate(),
            2 if is_small => editor.remove(),
            3 => editor.change(|node| *node = other),
            4 => editor.set_value(node, point),
            5 => editor.set_key(),
            6 => editor.move_key(point.x.abs()),
            7 => editor.remove_key(),
            8 => editor.set_ease(Ease::Out),
            9 => editor.set_form(ShapeKind::Regular(3 + round % 5)),
            10 => editor.reshape(vec![vec![point, dvec2(2.0, 0.0), dvec2(2.0, 2.0)]]),
            11 => editor.set_duration((point.x > 0.0).then_some(point.x)),
            _ => editor.move_to(target),
        });
        editor.seek(random.random_range(0.0..2.0));
        assert_posed(editor.scene());
        if states.last() != Some(editor.scene()) {
            assert_eq!(&read(&written(editor.scene())).unwrap(), editor.scene());
            states.push(editor.scene().clone());
        }
    }
    assert!(states.len() > 400);
    for state in states.iter().rev().skip(1) {
        editor.undo();
        assert!(editor.scene() == state);
        assert_posed(editor.scene());
    }
    assert!(!editor.edits().unsaved && !editor.edits().can_undo);
    for state in &states[1..] {
        editor.redo();
        assert!(editor.scene() == state);
    }
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let scene = with_nodes(r#"{"name": "a", "rotate": 1}, {"name": "b", "parent": "a"}"#);
    let edits: [(fn(&mut Editor), _); 4] = [
        (|editor| editor.change(|node| node.name = "b".into()), "the name of another node"),
        (|editor| editor.move_to(TreePosition::Inside(Some(1))), "its own ancestor"),
        (|editor| editor.set_value(0, DVec2::NAN), "not finite"),
        (|editor| editor.reshape(vec![vec![DVec2::X, DVec2::Y]]), "three points"),
    ];
    for (edit, words) in edits {
        let mut editor = Editor::new(scene.clone());
        editor.select(Some(0));
        editor.step(edit);
        assert!(editor.refusal().unwrap().contains(words) && *editor.scene() == scene && !editor.edits().unsaved);
    }
}

#[test]
fn copies_get_the_next_free_names() {
    let mut scene =
        with_nodes(r#"{"name": "arm"}, {"name": "arm 2", "parent": "arm"}, {"name": "hand", "parent": "arm 2"}"#);
    scene.duplicate(0).unwrap();
    let copy = [("arm 3", None), ("arm 4", Some("arm 3")), ("hand 2", Some("arm 4"))];
    assert_eq!(names_and_parents(&scene)[3..], copy.map(|(name, parent)| (name.into(), parent.map(Into::into))));
}
