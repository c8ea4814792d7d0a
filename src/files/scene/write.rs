use super::VERSION;
use crate::files::json::{List, Object, Style};
use crate::scene::{Ease, Key, Node, Scene, Shape, ShapeKind, Transform};
use glam::DVec2;
use serde::Serialize;
use std::io::{self, Write};

const STYLE: Style = Style { expands_root: true, expands: &["shapes", "nodes"], trims_zero: true };

/// Writes a scene, a shape or a node to a line, so that reading it gives the same to the last bit.
pub fn write_scene(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let shapes = Object(scene.shapes().iter().filter_map(|shape| Some((shape.name(), shape_json(shape)?))));
    let nodes = List(scene.nodes().iter().map(|node| node_json(node, scene)));
    STYLE.write(&SceneJson { version: VERSION, duration: scene.duration(), shapes, nodes }, out)
}

#[derive(Serialize)]
struct SceneJson<Shapes, Nodes> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
    shapes: Shapes,
    nodes: Nodes,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShapeJson<'a> {
    Regular {
        sides: usize,
    },
    Outline {
        outline: &'a [DVec2],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        holes: &'a [Vec<DVec2>],
    },
}

#[derive(Serialize)]
struct NodeJson<'a, Transform> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'a str>,
    #[serde(flatten)]
    transform: Transform,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<KeyJson>,
}

#[derive(Serialize)]
struct KeyJson {
    time: f64,
    value: ValueJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    ease: Option<&'static str>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum ValueJson {
    Angle(f64),
    Pair(DVec2),
}

/// `None` for a built-in shape.
fn shape_json(shape: &Shape) -> Option<ShapeJson<'_>> {
    match shape.form() {
        ShapeKind::Square | ShapeKind::Circle => None,
        ShapeKind::Regular(sides) => Some(ShapeJson::Regular { sides: *sides }),
        ShapeKind::Outline(rings) => Some(ShapeJson::Outline { outline: &rings[0], holes: &rings[1..] }),
    }
}

fn node_json<'a>(node: &'a Node, scene: &'a Scene) -> impl Serialize {
    let transform = Some(node.transform).filter(|&transform| transform != Transform::None);
    let key_json = |key: &Key| KeyJson {
        time: key.time,
        value: value_json(node.transform.with_value(key.value)),
        ease: (key.ease != Ease::Linear).then(|| key.ease.name()),
    };
    NodeJson {
        name: &node.name,
        parent: node.parent.map(|parent| &*scene.nodes()[parent].name),
        transform: Object(transform.map(|transform| (transform.name(), value_json(transform))).into_iter()),
        shape: node.shape.map(|shape| scene.shapes()[shape].name()),
        colour: (node.colour != Node::DEFAULT_COLOUR).then(|| node.colour.to_string()),
        keys: node.keys.iter().map(key_json).collect(),
    }
}

fn value_json(transform: Transform) -> ValueJson {
    match transform {
        Transform::Rotate(degrees) => ValueJson::Angle(degrees),
        _ => ValueJson::Pair(transform.value()),
    }
}
