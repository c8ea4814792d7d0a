use super::VERSION;
use crate::files::json::{JsonDocument, Value};
use crate::files::kind::{self, Format};
use crate::files::{Loaded, Problem, Source};
use crate::scene::{Ease, Key, MAX_NODES, MAX_SIDES, Node, Scene, Shape, ShapeKind, Transform};
use glam::DVec2;
use std::{borrow::Cow, collections::HashMap};

type Indices<'a> = HashMap<Cow<'a, str>, usize>;

/// A regular polygon of any number of sides takes only a few bytes to write, so the total needs its own limit.
const MAX_TOTAL_SIDES: usize = 10_000_000;

/// Reads a scene.
pub fn read_scene(source: &Source) -> Result<Loaded<Scene>, Problem> {
    read(source).map_err(|problem| kind::mismatch(source, Format::Scene).unwrap_or(problem))
}

fn read(source: &Source) -> Result<Loaded<Scene>, Problem> {
    let document = JsonDocument::new(source);
    let root = document.root()?;
    let [version, duration, shapes, nodes] = root.fields(["version", "duration", "shapes", "nodes"])?;
    if let Some(version) = version
        && version.number()? != f64::from(VERSION)
    {
        return Err(version.must_be("1").with_help("a scene of a later version needs a later carom"));
    }
    let duration = duration.map(seconds).transpose()?;
    let (shapes, shape_indices) = read_shapes(shapes)?;
    let list = nodes.ok_or_else(|| {
        let help = r#"add "nodes": [{"name": "box", "shape": "square"}]"#;
        root.lacks("nodes", "a scene needs a list of \"nodes\"", help)
    })?;
    let values = list.list_up_to(MAX_NODES)?;
    let nodes = read_nodes(&values, &shape_indices)?;
    let scene = Scene::new(nodes, shapes, duration).map_err(|error| values[error.index].error(error.to_string()))?;
    Ok(Loaded { value: scene, warnings: document.take_warnings() })
}

fn read_shapes(value: Option<Value<'_>>) -> Result<(Vec<Shape>, Indices<'_>), Problem> {
    let mut shapes = vec![Shape::square(), Shape::circle()];
    let mut indices = Indices::from([("square".into(), 0), ("circle".into(), 1)]);
    let mut sides = 0;
    for (key, shape) in value.map(|value| value.entries()).transpose()?.into_iter().flatten() {
        let name = key.string()?;
        let made = shapes.push_mut(read_shape(shape, &name)?);
        if let ShapeKind::Regular(count) = made.form() {
            sides += count;
        }
        if sides > MAX_TOTAL_SIDES {
            let problem = shape.error("the shapes have more \"sides\" than the limit of 10 million in all");
            return Err(problem.with_help("let nodes share a shape, or use \"circle\""));
        }
        if indices.insert(name.clone(), shapes.len() - 1).is_some() {
            let help = "give it another name; \"square\" and \"circle\" are built in";
            return Err(key.error(format!("there is already a shape \"{name}\"")).with_help(help));
        }
    }
    Ok((shapes, indices))
}

fn read_shape(value: Value<'_>, name: &str) -> Result<Shape, Problem> {
    let ring = |ring: Value<'_>| ring.list()?.into_iter().map(pair).collect::<Result<Vec<_>, _>>();
    let form = match value.fields(["sides", "outline", "holes"])? {
        [Some(sides), None, None] => match sides.number()? {
            count if count.fract() == 0.0 && (3..=MAX_SIDES).contains(&(count as usize)) => {
                ShapeKind::Regular(count as usize)
            }
            _ => return Err(sides.must_be("a whole number from 3 to 100000")),
        },
        [None, Some(outline), holes] => {
            let holes = holes.map(|holes| holes.list()).transpose()?.unwrap_or_default();
            ShapeKind::Outline([outline].into_iter().chain(holes).map(ring).collect::<Result<_, _>>()?)
        }
        _ => {
            return Err(
                value.error(format!("shape \"{name}\" needs either \"sides\", or an \"outline\" and any \"holes\""))
            );
        }
    };
    Shape::new(name, form).map_err(|cause| value.error(format!("shape \"{name}\" cannot be filled: {cause}")))
}

fn read_nodes(values: &[Value<'_>], shapes: &Indices<'_>) -> Result<Vec<Node>, Problem> {
    let (mut nodes, parents): (Vec<Node>, Vec<_>) =
        values.iter().map(|&value| read_node(value, shapes)).collect::<Result<_, _>>()?;
    // With duplicate names the first node wins, so that the error reports the duplicate and not a cycle.
    let indices: Indices<'_> =
        nodes.iter().enumerate().rev().map(|(index, node)| (node.name.as_str().into(), index)).collect();
    let find = |(node, parent): (&Node, Option<Value<'_>>)| {
        parent.map(|it| look_up(it, "parent", &node.name, &indices)).transpose()
    };
    let parents: Vec<_> = nodes.iter().zip(parents).map(find).collect::<Result<_, _>>()?;
    nodes.iter_mut().zip(parents).for_each(|(node, parent)| node.parent = parent);
    Ok(nodes)
}

/// A node, and the name of its parent.
fn read_node<'a>(value: Value<'a>, shapes: &Indices<'_>) -> Result<(Node, Option<Value<'a>>), Problem> {
    let [name, parent, translate, rotate, scale, keys, shape, colour] =
        value.fields(["name", "parent", "translate", "rotate", "scale", "keys", "shape", "colour"])?;
    let name = name.ok_or_else(|| value.error("a node needs a \"name\""))?.string()?;
    let (kind, given) = match (translate, rotate, scale) {
        (None, None, None) => (Transform::None, None),
        (given, None, None) => (Transform::Translate(DVec2::ZERO), given),
        (None, given, None) => (Transform::Rotate(0.0), given),
        (None, None, given) => (Transform::Scale(DVec2::ONE), given),
        _ => {
            let problem =
                value.error(format!("node \"{name}\" has more than one of \"translate\", \"rotate\" and \"scale\""));
            return Err(problem.with_help("give each to a node of its own, one the child of the other"));
        }
    };
    let keys = keys.map(|keys| keys.list()).transpose()?.unwrap_or_default();
    let node = Node {
        transform: kind.with_value(given.map(|given| read_value(given, kind)).transpose()?.unwrap_or_default()),
        keys: keys.into_iter().map(|key| read_key(key, kind)).collect::<Result<_, _>>()?,
        shape: shape.map(|shape| look_up(shape, "shape", &name, shapes)).transpose()?,
        colour: colour.map_or(Ok(Node::DEFAULT_COLOUR), |colour| colour.colour())?,
        ..Node::new(name)
    };
    Ok((node, parent))
}

/// The index of the parent or shape that `value` names.
fn look_up(value: Value<'_>, what: &str, node: &str, indices: &Indices<'_>) -> Result<usize, Problem> {
    let name = value.string()?;
    indices.get(&name).copied().ok_or_else(|| {
        let problem = value.error(format!("node \"{node}\" has the {what} \"{name}\", which does not exist"));
        let help = match what {
            "shape" => "use \"square\", \"circle\" or a name from \"shapes\"",
            _ => "give another node's name, or leave it out for a root",
        };
        problem.with_help(help).with_suggestion(&name, indices.keys().map(AsRef::as_ref))
    })
}

fn read_key(key: Value<'_>, kind: Transform) -> Result<Key, Problem> {
    let [Some(time), Some(value), ease] = key.fields(["time", "value", "ease"])? else {
        return Err(key.error("a key needs a \"time\" and a \"value\""));
    };
    let read_ease = |ease: Value<'_>| {
        let name = ease.string()?.to_lowercase().replace(['_', ' '], "-");
        let found = Ease::ALL.into_iter().find(|ease| ease.name() == name.trim_start_matches("ease-"));
        found.ok_or_else(|| ease.must_be(&format!("one of {}", Ease::ALL.map(Ease::name).join(", "))))
    };
    Ok(Key { time: seconds(time)?, value: read_value(value, kind)?, ease: ease.map_or(Ok(Ease::Linear), read_ease)? })
}

/// A value for a transform of `kind`. One number is an angle, or scales both axes alike.
fn read_value(value: Value<'_>, kind: Transform) -> Result<DVec2, Problem> {
    match kind {
        Transform::Rotate(_) => Ok(DVec2::new(value.number()?, 0.0)),
        Transform::Scale(_) | Transform::None if !value.is_list() => value.number().map(DVec2::splat),
        _ => pair(value),
    }
}

fn pair(value: Value<'_>) -> Result<DVec2, Problem> {
    match value.list().as_deref() {
        Ok([x, y]) => Ok(DVec2::new(x.number()?, y.number()?)),
        _ => Err(value.must_be("two numbers, such as [1, 2]")),
    }
}

fn seconds(value: Value<'_>) -> Result<f64, Problem> {
    Some(value.number()?).filter(|&seconds| seconds >= 0.0).ok_or_else(|| value.must_be("0 or more seconds"))
}
