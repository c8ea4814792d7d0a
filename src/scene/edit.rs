//! Edits to a scene. Each keeps the scene valid or is refused, and returns an [`Undo`] that reverses it.

use super::names::UniqueNames;
use super::validate::{SceneError, SceneErrorKind, validate_node};
use super::{MAX_NODES, Node, Scene, Shape, ShapeKind, is_valid_duration, next_revision};
use crate::geom::PolygonError;
use std::mem::replace;

/// Where in the tree to put a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreePosition {
    /// As the sibling just before a node.
    Before(usize),
    /// As the sibling just after a node.
    After(usize),
    /// As the last child of a node, or with `None` as the last root.
    Inside(Option<usize>),
}

/// The inverse of one or more edits. It stores only what they changed.
#[derive(Clone, Debug, Default)]
pub struct Undo(Vec<Change>);

impl Undo {
    /// Whether the edits changed nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends the inverse of a later edit.
    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Roughly how many bytes this undo record holds on the heap.
    pub fn heap_size(&self) -> usize {
        let node = |node: &Node| node.name.len() + size_of_val(&*node.keys);
        let bytes_of = |change: &Change| match change {
            Change::Node(_, old) => node(old),
            Change::Insert(_, nodes) => size_of_val(&**nodes) + nodes.iter().map(node).sum::<usize>(),
            // A shape keeps its corners twice: as they were given, and as a polygon.
            Change::Shape(_, shape) | Change::PushShape(shape) => {
                shape.rings().iter().map(|ring| 2 * size_of_val(&**ring)).sum()
            }
            Change::Remove(_) | Change::Move(..) | Change::PopShape | Change::Duration(_) => 0,
        };
        self.0.capacity() * size_of::<Change>() + self.0.iter().map(bytes_of).sum::<usize>()
    }
}

/// The index of a subtree's root in the node list, and that root's parent.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    index: usize,
    parent: Option<usize>,
}

/// One change, known to be valid.
#[derive(Clone, Debug)]
enum Change {
    Node(usize, Node),
    /// Inserts a subtree, whose parent indices are relative to its own root.
    Insert(Slot, Vec<Node>),
    Remove(usize),
    /// Moves a subtree. The slot refers to the list after the subtree has been cut out.
    Move(usize, Slot),
    Shape(usize, Shape),
    PushShape(Shape),
    PopShape,
    Duration(Option<f64>),
}

impl Scene {
    /// Changes any field of a node except its parent. Use [`Self::move_to`] for that.
    pub fn change(&mut self, node: usize, change: impl FnOnce(&mut Node)) -> Result<Undo, SceneError> {
        let (old, mut new) = (&self.nodes[node], self.nodes[node].clone());
        change(&mut new);
        new.parent = old.parent;
        validate_node(&new, node, self.shapes.len(), new.name == old.name || self.find(&new.name).is_none())?;
        new.normalise_keys();
        Ok(if new == *old { Undo::default() } else { self.commit(Change::Node(node, new)) })
    }

    /// Adds a node, with a number after its name if that is taken, and returns its index.
    pub fn add(&mut self, target: TreePosition, mut node: Node) -> Result<(usize, Undo), SceneError> {
        validate_node(&node, self.nodes.len(), self.shapes.len(), true)?;
        node.normalise_keys();
        self.insert(target, vec![node])
    }

    /// Adds a copy of a node's subtree as the node's next sibling, and returns the copy's index.
    pub fn duplicate(&mut self, node: usize) -> Result<(usize, Undo), SceneError> {
        self.insert(TreePosition::After(node), detached(self.nodes[self.subtree(node)].to_vec(), node))
    }

    /// Removes a node and its descendants.
    pub fn remove(&mut self, node: usize) -> Undo {
        self.commit(Change::Remove(node))
    }

    /// Whether `target` lies outside the subtree of `node`.
    pub fn can_move(&self, node: usize, target: TreePosition) -> bool {
        self.slot(target).parent.is_none_or(|parent| !self.subtree(node).contains(&parent))
    }

    /// Moves a node with its descendants, and returns its new index. The node keeps its local transform.
    pub fn move_to(&mut self, node: usize, target: TreePosition) -> Result<(usize, Undo), SceneError> {
        if !self.can_move(node, target) {
            return Err(SceneErrorKind::Cycle.at(node, &self.nodes[node].name));
        }
        let (slot, moved) = (self.slot(target), self.subtree(node));
        let index_after_cut = |index: usize| if index >= moved.end { index - moved.len() } else { index };
        let slot = Slot { index: index_after_cut(slot.index), parent: slot.parent.map(index_after_cut) };
        let is_unmoved = slot == self.slot(TreePosition::Before(node));
        Ok((slot.index, if is_unmoved { Undo::default() } else { self.commit(Change::Move(node, slot)) }))
    }

    /// The index of a shape with this geometry. If there is none, adds one under a unique name based on `name`.
    pub fn add_shape(&mut self, name: &str, form: ShapeKind) -> Result<(usize, Undo), PolygonError> {
        if let Some(index) = self.shapes.iter().position(|shape| *shape.form() == form) {
            return Ok((index, Undo::default()));
        }
        let name = UniqueNames::new(self.shapes.iter().map(Shape::name).chain(["square", "circle"])).claim(name);
        Ok((self.shapes.len(), self.commit(Change::PushShape(Shape::new(name, form)?))))
    }

    /// Sets a node's outline. An existing outline changes for every node that shares it. A square, circle or regular
    /// polygon is replaced on this node only.
    pub fn reshape(&mut self, node: usize, rings: Vec<Vec<glam::DVec2>>) -> Result<Undo, PolygonError> {
        let form = ShapeKind::Outline(rings);
        if let Some(index) = self.nodes[node].shape
            && let old @ ShapeKind::Outline(_) = self.shapes[index].form()
        {
            let new = (*old != form).then(|| Shape::new(self.shapes[index].name(), form)).transpose()?;
            return Ok(new.map_or_else(Undo::default, |new| self.commit(Change::Shape(index, new))));
        }
        let (shape, mut undo) = self.add_shape("outline", form)?;
        undo.extend(self.commit(Change::Node(node, Node { shape: Some(shape), ..self.nodes[node].clone() })));
        Ok(undo)
    }

    /// Makes the animation repeat every `duration` seconds, or with `None` play once.
    pub fn set_duration(&mut self, duration: Option<f64>) -> Undo {
        let duration = duration.filter(is_valid_duration);
        if duration == self.duration { Undo::default() } else { self.commit(Change::Duration(duration)) }
    }

    /// Undoes the latest edits, and returns the record that redoes them.
    ///
    /// # Panics
    /// May panic if `undo` is not from this scene's latest edits.
    pub fn revert(&mut self, undo: Undo) -> Undo {
        Undo(undo.0.into_iter().rev().map(|change| self.apply(change)).collect())
    }

    fn slot(&self, target: TreePosition) -> Slot {
        match target {
            TreePosition::Before(node) => Slot { index: node, parent: self.nodes[node].parent },
            TreePosition::After(node) => Slot { index: self.subtree(node).end, parent: self.nodes[node].parent },
            TreePosition::Inside(parent) => {
                Slot { index: parent.map_or(self.nodes.len(), |node| self.subtree(node).end), parent }
            }
        }
    }

    fn insert(&mut self, target: TreePosition, mut nodes: Vec<Node>) -> Result<(usize, Undo), SceneError> {
        let slot = self.slot(target);
        if self.nodes.len() + nodes.len() > MAX_NODES {
            return Err(SceneErrorKind::TooManyNodes.at(slot.index, &nodes[0].name));
        }
        let mut names = UniqueNames::new(self.nodes.iter().map(|node| node.name.as_str()));
        nodes.iter_mut().for_each(|node| node.name = names.claim(&node.name));
        Ok((slot.index, self.commit(Change::Insert(slot, nodes))))
    }

    fn commit(&mut self, change: Change) -> Undo {
        Undo(vec![self.apply(change)])
    }

    /// Makes a change, and returns its inverse.
    fn apply(&mut self, change: Change) -> Change {
        self.revision = next_revision();
        match change {
            Change::Node(index, node) => {
                let old = replace(&mut self.nodes[index], node);
                self.pose.on_replace(&self.nodes, index, &old, self.playhead);
                Change::Node(index, old)
            }
            Change::Insert(slot, nodes) => {
                self.paste(slot, nodes);
                Change::Remove(slot.index)
            }
            Change::Remove(node) => Change::Insert(self.slot(TreePosition::Before(node)), self.cut(node)),
            Change::Move(node, to) => {
                let (from, nodes) = (self.slot(TreePosition::Before(node)), self.cut(node));
                self.paste(to, nodes);
                Change::Move(to.index, from)
            }
            Change::Shape(index, shape) => Change::Shape(index, replace(&mut self.shapes[index], shape)),
            Change::PushShape(shape) => {
                self.shapes.push(shape);
                Change::PopShape
            }
            Change::PopShape => Change::PushShape(self.shapes.pop().expect("it undoes a push")),
            Change::Duration(duration) => {
                self.time = self.playhead;
                Change::Duration(replace(&mut self.duration, duration))
            }
        }
    }

    fn cut(&mut self, node: usize) -> Vec<Node> {
        let removed = self.subtree(node);
        let nodes = detached(self.nodes.drain(removed.clone()).collect(), node);
        parents_from(&mut self.nodes[node..], node).for_each(|parent| *parent -= removed.len());
        self.pose.on_splice(&self.nodes, removed, 0, self.playhead);
        nodes
    }

    fn paste(&mut self, Slot { index, parent }: Slot, mut nodes: Vec<Node>) {
        let count = nodes.len();
        parents_from(&mut self.nodes[index..], index).for_each(|parent| *parent += count);
        parents_from(&mut nodes, 0).for_each(|parent| *parent += index);
        nodes[0].parent = parent;
        self.nodes.splice(index..index, nodes);
        self.pose.on_splice(&self.nodes, index..index, count, self.playhead);
    }
}

/// Makes the parent indices of a subtree relative to its root, which was at index `root`.
fn detached(mut nodes: Vec<Node>, root: usize) -> Vec<Node> {
    nodes[0].parent = None;
    parents_from(&mut nodes, root).for_each(|parent| *parent -= root);
    nodes
}

/// The parent indices in `nodes` that are at least `first`.
fn parents_from(nodes: &mut [Node], first: usize) -> impl Iterator<Item = &mut usize> {
    nodes.iter_mut().filter_map(|node| node.parent.as_mut()).filter(move |parent| **parent >= first)
}
