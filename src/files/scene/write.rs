use super::VERSION;
use crate::scene::{Ease, Form, Node, Scene, Transform};
use glam::DVec2;
use serde_json::json;
use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

/// Writes a scene, a shape or a node to a line, so that reading it gives the same to the last bit.
pub fn write_scene(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{\n  \"version\": {VERSION},")?;
    if let Some(duration) = scene.duration() {
        writeln!(out, "  \"duration\": {},", number(duration))?;
    }
    let shapes = scene.shapes().iter().filter_map(|shape| {
        let form = match shape.form() {
            Form::Square | Form::Circle => return None,
            Form::Regular(sides) => format!(r#""sides": {sides}"#),
            Form::Outline(rings) if rings.len() == 1 => format!(r#""outline": {}"#, ring(&rings[0])),
            Form::Outline(rings) => {
                let holes = joined(rings[1..].iter().map(|hole| ring(hole)), ", ");
                format!(r#""outline": {}, "holes": [{holes}]"#, ring(&rings[0]))
            }
        };
        Some(format!("\n    {}: {{{form}}}", json!(shape.name())))
    });
    let nodes = scene.nodes().iter().map(|node| fmt::from_fn(move |f| write_node(node, scene, f)));
    writeln!(out, "  \"shapes\": {{{}\n  }},\n  \"nodes\": [{}\n  ]\n}}", joined(shapes, ","), joined(nodes, ","))
}

fn write_node(node: &Node, scene: &Scene, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "\n    {{\"name\": {}", json!(node.name))?;
    if let Some(parent) = node.parent {
        write!(f, r#", "parent": {}"#, json!(scene.nodes()[parent].name))?;
    }
    if node.transform != Transform::None {
        write!(f, r#", "{}": {}"#, node.transform.name(), value(node.transform))?;
    }
    if let Some(shape) = node.shape {
        write!(f, r#", "shape": {}"#, json!(scene.shapes()[shape].name()))?;
    }
    if node.colour != Node::DEFAULT_COLOUR {
        write!(f, r#", "colour": "{}""#, node.colour)?;
    }
    let keys = node.keys.iter().map(|key| {
        fmt::from_fn(|f| {
            write!(f, r#"{{"time": {}, "value": {}"#, number(key.time), value(node.transform.with_value(key.value)))?;
            if key.ease == Ease::Linear { write!(f, "}}") } else { write!(f, r#", "ease": "{}"}}"#, key.ease.name()) }
        })
    });
    if node.keys.is_empty() { write!(f, "}}") } else { write!(f, r#", "keys": [{}]}}"#, joined(keys, ", ")) }
}

fn value(transform: Transform) -> impl Display {
    fmt::from_fn(move |f| match transform {
        Transform::Rotate(degrees) => number(degrees).fmt(f),
        _ => pair(transform.value()).fmt(f),
    })
}

fn ring(points: &[DVec2]) -> impl Display {
    fmt::from_fn(move |f| write!(f, "[{}]", joined(points.iter().map(|&point| pair(point)), ", ")))
}

fn pair(DVec2 { x, y }: DVec2) -> impl Display {
    fmt::from_fn(move |f| write!(f, "[{}, {}]", number(x), number(y)))
}

/// The shortest text that reads back as `number`.
fn number(number: f64) -> impl Display {
    fmt::from_fn(move |f| f.write_str(zmij::Buffer::new().format_finite(number + 0.0).trim_end_matches(".0")))
}

fn joined(items: impl Iterator<Item = impl Display> + Clone, comma: &str) -> impl Display {
    fmt::from_fn(move |f| {
        items
            .clone()
            .enumerate()
            .try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { comma }))
    })
}
