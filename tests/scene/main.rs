//! The scene graph and its files.
#![cfg(feature = "files")]

use carom::files::{Problem, Source, scene::read_scene};
use carom::glam::{DMat3, DVec2, dvec2};
use carom::scene::{Node, Scene, Transform};
use rand::{RngExt, SeedableRng, seq::SliceRandom};

fn read(text: &str) -> Result<Scene, Problem> {
    read_scene(&Source::new("scene.json", text)).map(|loaded| loaded.value)
}

#[test]
fn world_matrices_are_the_product_of_all_ancestors_wherever_they_stand() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(3);
    let mut places: Vec<usize> = (0..300).collect();
    places.shuffle(&mut random);
    let (mut nodes, mut locals) = (vec![Node::new(""); 300], vec![DMat3::IDENTITY; 300]);
    for (rank, &place) in places.iter().enumerate() {
        let value = dvec2(random.random_range(-2.0..2.0), random.random_range(-2.0..2.0));
        let (transform, local) = match rank % 3 {
            0 => (Transform::Translate(value), DMat3::from_translation(value)),
            1 => (Transform::Rotate(value.x * 200.0), DMat3::from_angle((value.x * 200.0).to_radians())),
            _ => (Transform::Scale(value), DMat3::from_scale(value)),
        };
        let parent = (rank > 2).then(|| places[random.random_range(0..rank)]);
        (nodes[place], locals[place]) = (Node { parent, transform, ..Node::new(place.to_string()) }, local);
    }
    let scene = Scene::new(nodes.clone(), Vec::new(), None).unwrap();
    for index in 0..300 {
        let ancestors = std::iter::successors(Some(index), |&index| nodes[index].parent);
        let product = ancestors.fold(DMat3::IDENTITY, |product, index| locals[index] * product);
        assert!(scene.world_matrix(index).abs_diff_eq(product, 1e-11), "node {index}");
    }
}

#[test]
fn drawing_is_depth_first_with_siblings_in_list_order() {
    let nodes = r#"[{"name": "b1", "parent": "b"}, {"name": "a"}, {"name": "b", "parent": "a"}, {"name": "z"}, {"name": "c", "parent": "a"}]"#;
    assert_eq!(read(&format!(r#"{{"nodes": {nodes}}}"#)).unwrap().order(), [1, 2, 0, 4, 3]);
}

#[test]
fn keys_interpolate_hold_their_ends_and_repeat() {
    let keys =
        r#"[{"time": 3, "value": [0, 0]}, {"time": 1, "value": [2, 0]}, {"time": 2, "value": [4, 8], "ease": "in"}]"#;
    let nodes = format!(r#"[{{"name": "a", "translate": [9, 9], "keys": {keys}}}, {{"name": "b", "parent": "a"}}]"#);
    let mut scene = read(&format!(r#"{{"duration": 4, "nodes": {nodes}}}"#)).unwrap();
    for (time, x, y) in [(0.0, 2.0, 0.0), (1.25, 2.5, 2.0), (2.5, 3.0, 6.0), (3.5, 0.0, 0.0), (9.25, 2.5, 2.0)] {
        scene.set_time(time);
        assert_eq!(scene.world_matrix(1).transform_point2(DVec2::ZERO), dvec2(x, y), "at {time}");
    }
}

#[test]
fn a_very_deep_chain_needs_no_stack() {
    let link = |index: usize| Node {
        parent: index.checked_sub(1),
        transform: Transform::Translate(DVec2::X),
        ..Node::new(index.to_string())
    };
    let scene = Scene::new((0..200_000).map(link).collect(), Vec::new(), None).unwrap();
    assert_eq!(scene.world_matrix(199_999).z_axis.x, 200_000.0);
}

#[test]
fn a_bad_node_is_named_with_its_line() {
    for (node, words) in [
        (r#"{"name": "arm", "parent": "torsp"}"#, "did you mean \"torso\""),
        (r#"{"name": "arm", "shape": "blob"}"#, "node \"arm\" has the shape \"blob\""),
        (r#"{"name": "torso", "parent": "torso"}"#, "node \"torso\" has the name of an earlier node"),
        (r#"{"name": "arm", "parent": "arm"}"#, "node \"arm\" is its own ancestor"),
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

#[cfg(all(feature = "cli", feature = "window"))]
#[test]
fn matrices_print_by_rows_at_the_given_time() {
    let folder = tempfile::tempdir().unwrap();
    let keys = r#"[{"time": 0, "value": 0}, {"time": 1, "value": 180}]"#;
    let nodes = format!(
        r#"{{"name": "torso", "translate": [0, 1]}}, {{"name": "\"arm\"", "parent": "torso", "rotate": 0, "keys": {keys}}}"#
    );
    std::fs::write(folder.path().join("a.json"), format!(r#"{{"nodes": [{nodes}]}}"#)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_carom"));
    let output = command.args(["scene", "a.json", "--matrices", "--at", "0.5"]).current_dir(&folder).output().unwrap();
    let matrices: std::collections::BTreeMap<String, [[f64; 3]; 3]> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(matrices["torso"], [[1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]);
    assert_eq!(matrices["\"arm\""], [[0.0, -1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]);
}
