//! What makes a list of nodes a tree, and the order that it is kept in.

use super::{Form, MAX_NODES, Node, Shape, Transform};
use std::collections::HashSet;

/// Why some nodes make no [`Scene`](super::Scene), or why an edit is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} \"{name}\" {fault}", if *fault == Fault::RepeatedShape { "shape" } else { "node" })]
#[non_exhaustive]
pub struct SceneError {
    /// The index of the node, or of the repeated shape.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What can be wrong with a node or a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum Fault {
    #[error("has the name of another node")]
    RepeatedName,
    #[error("has the name of another shape")]
    RepeatedShape,
    #[error("has a parent that does not exist")]
    MissingParent,
    #[error("has a shape that does not exist")]
    MissingShape,
    #[error("cannot be its own ancestor")]
    Loop,
    #[error("has keys, but no \"translate\", \"rotate\" or \"scale\" for them to change")]
    KeysWithoutTransform,
    #[error("has a key before time 0")]
    EarlyKey,
    #[error("has a number that is not finite")]
    NotFinite,
    #[error("is past the limit of 1 million nodes")]
    TooMany,
}

impl Fault {
    pub(super) fn of(self, index: usize, name: &str) -> SceneError {
        SceneError { index, name: name.to_owned(), fault: self }
    }
}

/// Checks the node at `index` of a scene with so many `shapes`, in all but its parent.
pub(super) fn check_node(node: &Node, index: usize, shapes: usize, name_is_free: bool) -> Result<(), SceneError> {
    let keys_are_finite = node.keys.iter().all(|key| key.time.is_finite() && key.value.is_finite());
    let faults = [
        (index >= MAX_NODES, Fault::TooMany),
        (!name_is_free, Fault::RepeatedName),
        (node.shape.is_some_and(|shape| shape >= shapes), Fault::MissingShape),
        (!node.keys.is_empty() && node.transform == Transform::None, Fault::KeysWithoutTransform),
        (!(keys_are_finite && node.transform.value().is_finite()), Fault::NotFinite),
        (node.keys.iter().any(|key| key.time < 0.0), Fault::EarlyKey),
    ];
    faults.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, fault)| Err(fault.of(index, &node.name)))
}

/// Checks everything, and returns the nodes depth first, with siblings in the order given.
pub(super) fn arrange(mut nodes: Vec<Node>, shapes: &[Shape]) -> Result<Vec<Node>, SceneError> {
    let mut names = HashSet::from(["square", "circle"]);
    let is_own = |shape: &Shape| !matches!(shape.form(), Form::Square | Form::Circle);
    if let Some(index) = shapes.iter().position(|shape| is_own(shape) && !names.insert(shape.name())) {
        return Err(Fault::RepeatedShape.of(index, shapes[index].name()));
    }
    let mut names = HashSet::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        check_node(node, index, shapes.len(), names.insert(&node.name))?;
        if node.parent.is_some_and(|parent| parent >= nodes.len()) {
            return Err(Fault::MissingParent.of(index, &node.name));
        }
    }
    let order = depth_first(&nodes).map_err(|index| Fault::Loop.of(index, &nodes[index].name))?;
    let mut places = vec![0; nodes.len()];
    order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    let take = |index: usize| {
        let mut node = std::mem::replace(&mut nodes[index], Node::new(""));
        node.parent = node.parent.map(|parent| places[parent]);
        node.tidy_keys();
        node
    };
    Ok(order.into_iter().map(take).collect())
}

/// The indices depth first, or else one that is in a loop.
fn depth_first(nodes: &[Node]) -> Result<Vec<usize>, usize> {
    // The roots are the children of a slot past the last node.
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
    // A node that no root reaches is in a loop or hangs from one, and enough steps up end in it.
    let stray = reached.iter().position(|&reached| !reached);
    std::iter::successors(stray, |&index| nodes[index].parent).nth(nodes.len()).map_or(Ok(order), Err)
}
