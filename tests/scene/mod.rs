//! The scene graph, its files and its editor, with no window.

mod drawing;
mod edits;
mod files;
mod mouse;
mod pose;

use carom::files::scene::{read_scene, write_scene};
use carom::files::{Problem, Source};
use carom::geom::Colour;
use carom::glam::{DMat3, DVec2, dvec2};
use carom::scene::{Ease, Key, Node, Scene, Shape, ShapeKind, Transform};
use rand::RngExt;
use rand_pcg::Pcg64;

fn read(text: &str) -> Result<Scene, Problem> {
    read_scene(&Source::new("scene.json", text)).map(|loaded| loaded.value)
}

fn with_nodes(nodes: &str) -> Scene {
    read(&format!(r#"{{"nodes": [{nodes}]}}"#)).unwrap()
}

fn written(scene: &Scene) -> String {
    let mut bytes = Vec::new();
    write_scene(scene, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn random_point(random: &mut Pcg64, limit: f64) -> DVec2 {
    dvec2(random.random_range(-limit..limit), random.random_range(-limit..limit))
}

/// A root of any kind, shape and colour. One in three has keys.
fn random_node(random: &mut Pcg64, name: String) -> Node {
    let kind = random.random_range(0..3);
    let value = |random: &mut Pcg64| random_point(random, [3.0, 400.0, 1.6][kind]);
    let keys = (0..[0, 0, 3][random.random_range(0..3)]).map(|_| Key {
        time: random.random_range(0.0..2.0),
        value: value(random),
        ease: Ease::ALL[random.random_range(0..5)],
    });
    Node {
        keys: keys.collect(),
        transform: Transform::NEUTRAL[kind].with_value(value(random)),
        shape: Some(random.random_range(0..4)).filter(|&shape| shape < 3),
        colour: Colour::hex(random.random()).with_alpha(random.random_range(100..=255)),
        ..Node::new(name)
    }
}

fn random_scene(random: &mut Pcg64, count: usize) -> Scene {
    let node = |index: usize| Node {
        parent: (index > 2).then(|| random.random_range(0..index)),
        ..random_node(random, format!("n {index}"))
    };
    let flag = [(0.0, 0.0), (1.0, 0.0), (0.4, 0.5), (1.0, 1.0), (0.0, 1.0)].map(DVec2::from);
    let shapes =
        vec![Shape::square(), Shape::circle(), Shape::new("flag", ShapeKind::Outline(vec![flag.into()])).unwrap()];
    Scene::new((0..count).map(node).collect(), shapes, Some(2.0)).unwrap()
}

/// Checks each world matrix against the product of plain 3x3 matrices, from the node up.
#[track_caller]
fn assert_posed(scene: &Scene) {
    let local = |node: &Node| match node.transform_at(scene.playhead()) {
        Transform::None => DMat3::IDENTITY,
        Transform::Translate(offset) => DMat3::from_translation(offset),
        Transform::Rotate(degrees) => DMat3::from_angle(degrees.to_radians()),
        Transform::Scale(factors) => DMat3::from_scale(factors),
        other => unreachable!("{other:?}"),
    };
    for (index, node) in scene.nodes().iter().enumerate() {
        let lineage = std::iter::successors(Some(node), |node| node.parent.map(|parent| &scene.nodes()[parent]));
        let product = lineage.fold(DMat3::IDENTITY, |product, node| local(node) * product);
        assert!(DMat3::from(scene.world(index)).abs_diff_eq(product, 1e-10), "{}", node.name);
    }
}
