//! Checks that a list of nodes forms a valid tree, and sorts it depth first.

use super::{MAX_NODES, Node, Shape, ShapeKind, Transform};
use std::collections::HashSet;

/// Why a list of nodes is not a valid [`Scene`](super::Scene), or why an edit is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} \"{name}\" {kind}", if *kind == SceneErrorKind::DuplicateShapeName { "shape" } else { "node" })]
#[non_exhaustive]
pub struct SceneError {
    /// The index of the node or shape that is invalid.
    pub index: usize,
    /// The name of that node or shape.
    pub name: String,
    /// What is wrong.
    pub kind: SceneErrorKind,
}

/// What can be wrong with a node or a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum SceneErrorKind {
    #[error("has the name of another node")]
    DuplicateNodeName,
    #[error("has the name of another shape")]
    DuplicateShapeName,
    #[error("has a parent that does not exist")]
    MissingParent,
    #[error("has a shape that does not exist")]
    MissingShape,
    #[error("cannot be its own ancestor")]
    Cycle,
    #[error("has keys, but no \"translate\", \"rotate\" or \"scale\" for them to change")]
    KeysWithoutTransform,
    #[error("has a key before time 0")]
    NegativeKeyTime,
    #[error("has a number that is not finite")]
    NotFinite,
    #[error("is past the limit of 1 million nodes")]
    TooManyNodes,
}

impl SceneErrorKind {
    pub(super) fn at(self, index: usize, name: &str) -> SceneError {
        SceneError { index, name: name.to_owned(), kind: self }
    }
}

/// Checks everything about the node at `index` except its parent.
pub(super) fn validate_node(
    node: &Node,
    index: usize,
    shape_count: usize,
    name_is_free: bool,
) -> Result<(), SceneError> {
    let keys_are_finite = node.keys.iter().all(|key| key.time.is_finite() && key.value.is_finite());
    let checks = [
        (index >= MAX_NODES, SceneErrorKind::TooManyNodes),
        (!name_is_free, SceneErrorKind::DuplicateNodeName),
        (node.shape.is_some_and(|shape| shape >= shape_count), SceneErrorKind::MissingShape),
        (!node.keys.is_empty() && node.transform == Transform::None, SceneErrorKind::KeysWithoutTransform),
        (!(keys_are_finite && node.transform.value().is_finite()), SceneErrorKind::NotFinite),
        (node.keys.iter().any(|key| key.time < 0.0), SceneErrorKind::NegativeKeyTime),
    ];
    checks.into_iter().find(|(failed, _)| *failed).map_or(Ok(()), |(_, kind)| Err(kind.at(index, &node.name)))
}

/// Checks all nodes and shapes, and returns the nodes depth first, with siblings in the order given.
pub(super) fn validate_and_sort(mut nodes: Vec<Node>, shapes: &[Shape]) -> Result<Vec<Node>, SceneError> {
    let mut names = HashSet::from(["square", "circle"]);
    let is_custom = |shape: &Shape| !matches!(shape.form(), ShapeKind::Square | ShapeKind::Circle);
    if let Some(index) = shapes.iter().position(|shape| is_custom(shape) && !names.insert(shape.name())) {
        return Err(SceneErrorKind::DuplicateShapeName.at(index, shapes[index].name()));
    }
    let mut names = HashSet::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        validate_node(node, index, shapes.len(), names.insert(&node.name))?;
        if node.parent.is_some_and(|parent| parent >= nodes.len()) {
            return Err(SceneErrorKind::MissingParent.at(index, &node.name));
        }
    }
    let order = depth_first(&nodes).map_err(|index| SceneErrorKind::Cycle.at(index, &nodes[index].name))?;
    let mut new_indices = vec![0; nodes.len()];
    order.iter().enumerate().for_each(|(new_index, &index)| new_indices[index] = new_index);
    let take = |index: usize| {
        let mut node = std::mem::replace(&mut nodes[index], Node::new(""));
        node.parent = node.parent.map(|parent| new_indices[parent]);
        node.normalise_keys();
        node
    };
    Ok(order.into_iter().map(take).collect())
}

/// The nodes' indices in depth-first order. The error is the index of a node in a cycle.
fn depth_first(nodes: &[Node]) -> Result<Vec<usize>, usize> {
    // The roots are treated as the children of a dummy node, one past the last.
    let (mut first_child, mut next_sibling) = (vec![None; nodes.len() + 1], vec![None; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().rev() {
        next_sibling[index] = first_child[node.parent.unwrap_or(nodes.len())].replace(index);
    }
    let (mut order, mut reached) = (Vec::with_capacity(nodes.len()), vec![false; nodes.len()]);
    let mut pending = Vec::from_iter(first_child[nodes.len()]);
    while let Some(index) = pending.pop() {
        order.push(index);
        reached[index] = true;
        pending.extend(next_sibling[index].into_iter().chain(first_child[index]));
    }
    // A node that no root reaches is in a cycle or below one. Following `nodes.len()` parent links ends inside the
    // cycle.
    let unreachable = reached.iter().position(|&reached| !reached);
    std::iter::successors(unreachable, |&index| nodes[index].parent).nth(nodes.len()).map_or(Ok(order), Err)
}
