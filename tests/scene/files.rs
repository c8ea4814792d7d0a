//! Reading and writing scene files.

use super::{random_scene, read, with_nodes, written};
use carom::canvas::Canvas;
use carom::files::Source;
use carom::glam::DVec2;
use carom::scene::{Node, Scene, Shape, Transform};
use carom::views::{Document, SceneView, Stage};
use rand::SeedableRng;

#[test]
fn a_saved_scene_reads_back_the_same() {
    let awkward = r#"{"shapes": {"a \"b\"": {"sides": 7}, "unused": {"outline": [[0,0],[0,9],[9,0],[0,0]], "holes": [[[1,1],[2,1],[1,2]]]}},
        "nodes": [{"name": "é\\\n\", \"x", "translate": [1e300, -1e-300], "shape": "a \"b\""}, {"name": "", "rotate": 100}]}"#;
    let texts =
        [awkward, include_str!("../../scenes/puppet.json"), include_str!("../../scenes/tree.json"), r#"{"nodes": []}"#];
    let random = random_scene(&mut rand_pcg::Pcg64::seed_from_u64(1), 200);
    for scene in texts.map(|text| read(text).unwrap()).into_iter().chain([random]) {
        assert_eq!(read(&written(&scene)).unwrap(), scene);
    }
}

#[test]
fn saving_knows_what_it_would_drop() {
    let view = SceneView::new(with_nodes(""));
    let drops = |text: &str| view.would_drop(&Source::new("old.json", text)).is_some();
    assert!(drops(r#"{"nodes": [{"name": "a", "note": "mine"}]}"#) && drops("// mine\n{}"));
    assert!(!drops(r#"{"Nodes": [{"name": "a", "color": "red"}]}"#) && !drops(""));
}

#[test]
fn a_chain_200_000_deep_loads_draws_is_edited_and_saves() {
    let link = |index: usize| Node {
        parent: index.checked_sub(1),
        transform: Transform::Translate(DVec2::X),
        shape: Some(0),
        ..Node::new(index.to_string())
    };
    let text = written(&Scene::new((0..200_000).map(link).collect(), vec![Shape::square()], None).unwrap());
    let mut stage = Stage::of(SceneView::new(read(&text).unwrap()));
    let mut canvas = Canvas::new(stage.viewport.size, stage.background);
    stage.set_grid(false);
    stage.paint(&mut canvas, stage.viewport.size, true);
    assert!(canvas.list().instances() > 0 && canvas.list().immediate_instances() == 0);
    let editor = &mut stage.view_mut::<SceneView>().unwrap().editor;
    editor.select(Some(1));
    editor.step(|editor| editor.duplicate());
    assert_eq!(editor.scene().world(399_998).translation.x, 200_000.0);
    editor.undo();
    assert!(written(editor.scene()) == text);
}

#[test]
fn a_bad_node_is_named_with_its_line() {
    for (node, words) in [
        (r#"{"name": "arm", "parent": "torsp"}"#, "did you mean \"torso\""),
        (r#"{"name": "arm", "shape": "blob"}"#, "node \"arm\" has the shape \"blob\""),
        (r#"{"name": "torso", "parent": "torso"}"#, "node \"torso\" has the name of another node"),
        (r#"{"name": "arm", "parent": "arm"}"#, "node \"arm\" cannot be its own ancestor"),
        (r#"{"name": "arm", "rotate": 1, "scale": [1, 1]}"#, "node \"arm\" has more than one"),
        (r#"{"name": "arm", "keys": [{"time": 0, "value": 1}]}"#, "node \"arm\" has keys"),
        (r#"{"name": "arm", "translate": [1]}"#, "\"translate\" must be two numbers"),
        (r#"{"name": "arm", "colour": "sunny"}"#, "\"colour\" must be a CSS colour"),
        (r#"{"rotate": 1}"#, "needs a \"name\""),
    ] {
        let problem = read(&format!("{{\"nodes\": [\n{{\"name\": \"torso\"}},\n{node}]}}")).unwrap_err();
        assert!(problem.line() == Some(3) && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn a_shape_with_nothing_to_fill_is_named() {
    for shape in [r#"{"outline": [[0,0],[1,1],[2,2]], "holes": [[[0,0],[1,0],[0,1]]]}"#, r#"{"outline": []}"#] {
        let problem = read(&format!(r#"{{"shapes": {{"blob": {shape}}}, "nodes": []}}"#)).unwrap_err();
        assert!(problem.message().starts_with("shape \"blob\" cannot be filled"), "{problem}");
    }
}
