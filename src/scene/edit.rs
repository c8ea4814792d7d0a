//! Edits. Each one keeps the scene valid or is refused, and returns what takes it back.

use super::check::{Fault, SceneError, check_node};
use super::names::Names;
use super::{Form, MAX_NODES, Node, Scene, Shape, is_period, next_revision};
use crate::geom::PolygonError;
use std::mem::replace;

/// Where in the tree to put a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// As the sibling just before a node.
    Before(usize),
    /// As the sibling just after a node.
    After(usize),
    /// As the last child of a node, or with `None` as the last root.
    Inside(Option<usize>),
}

/// What takes back some edits. It holds only what they changed.
#[derive(Clone, Debug, Default)]
pub struct Undo(Vec<Change>);

impl Undo {
    /// Whether the edits changed nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds what takes back a later edit.
    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// About how many bytes it holds on the heap.
    pub fn heap_size(&self) -> usize {
        let node = |node: &Node| node.name.len() + size_of_val(&*node.keys);
        let held = |change: &Change| match change {
            Change::Node(_, old) => node(old),
            Change::Insert(_, nodes) => size_of_val(&**nodes) + nodes.iter().map(node).sum::<usize>(),
            // A shape keeps its corners twice: as they were given, and as a polygon.
            Change::Shape(_, shape) | Change::PushShape(shape) => {
                shape.rings().iter().map(|ring| 2 * size_of_val(&**ring)).sum()
            }
            Change::Remove(_) | Change::Move(..) | Change::PopShape | Change::Duration(_) => 0,
        };
        self.0.capacity() * size_of::<Change>() + self.0.iter().map(held).sum::<usize>()
    }
}

/// A place in the list, and the parent that a subtree has there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    index: usize,
    parent: Option<usize>,
}

/// One change, known to be valid.
#[derive(Clone, Debug)]
enum Change {
    Node(usize, Node),
    /// Puts in a subtree, whose parents count from its own root.
    Insert(Slot, Vec<Node>),
    Remove(usize),
    /// Moves a subtree to a slot of the list that is left without it.
    Move(usize, Slot),
    Shape(usize, Shape),
    PushShape(Shape),
    PopShape,
    Duration(Option<f64>),
}

impl Scene {
    /// Changes a node in anything but its parent, which [`Self::move_to`] does.
    pub fn change(&mut self, node: usize, change: impl FnOnce(&mut Node)) -> Result<Undo, SceneError> {
        let (old, mut new) = (&self.nodes[node], self.nodes[node].clone());
        change(&mut new);
        new.parent = old.parent;
        check_node(&new, node, self.shapes.len(), new.name == old.name || self.find(&new.name).is_none())?;
        new.tidy_keys();
        Ok(if new == *old { Undo::default() } else { self.commit(Change::Node(node, new)) })
    }

    /// Adds a node, with a number after its name if that is taken, and returns its index.
    pub fn add(&mut self, place: Place, mut node: Node) -> Result<(usize, Undo), SceneError> {
        check_node(&node, self.nodes.len(), self.shapes.len(), true)?;
        node.tidy_keys();
        self.insert(place, vec![node])
    }

    /// Adds a copy of a node and all below it as its next sibling, and returns the copy's index.
    pub fn duplicate(&mut self, node: usize) -> Result<(usize, Undo), SceneError> {
        self.insert(Place::After(node), detached(self.nodes[self.subtree(node)].to_vec(), node))
    }

    /// Removes a node and all below it.
    pub fn remove(&mut self, node: usize) -> Undo {
        self.commit(Change::Remove(node))
    }

    /// Whether `place` lies outside the subtree of `node`.
    pub fn can_move(&self, node: usize, place: Place) -> bool {
        self.slot(place).parent.is_none_or(|parent| !self.subtree(node).contains(&parent))
    }

    /// Moves a node and all below it, and returns its new index. It keeps its own transform.
    pub fn move_to(&mut self, node: usize, place: Place) -> Result<(usize, Undo), SceneError> {
        if !self.can_move(node, place) {
            return Err(Fault::Loop.of(node, &self.nodes[node].name));
        }
        let (slot, moved) = (self.slot(place), self.subtree(node));
        let without = |index: usize| if index >= moved.end { index - moved.len() } else { index };
        let slot = Slot { index: without(slot.index), parent: slot.parent.map(without) };
        let stays = slot == self.slot(Place::Before(node));
        Ok((slot.index, if stays { Undo::default() } else { self.commit(Change::Move(node, slot)) }))
    }

    /// The index of a shape of this form, which is added under a name like `name` if there is none.
    pub fn add_shape(&mut self, name: &str, form: Form) -> Result<(usize, Undo), PolygonError> {
        if let Some(index) = self.shapes.iter().position(|shape| *shape.form() == form) {
            return Ok((index, Undo::default()));
        }
        let name = Names::new(self.shapes.iter().map(Shape::name).chain(["square", "circle"])).claim(name);
        Ok((self.shapes.len(), self.commit(Change::PushShape(Shape::new(name, form)?))))
    }

    /// Gives a node another outline. An outline changes for all who share it; any other form is left to them.
    pub fn reshape(&mut self, node: usize, rings: Vec<Vec<glam::DVec2>>) -> Result<Undo, PolygonError> {
        let form = Form::Outline(rings);
        if let Some(index) = self.nodes[node].shape
            && let old @ Form::Outline(_) = self.shapes[index].form()
        {
            let new = (*old != form).then(|| Shape::new(self.shapes[index].name(), form)).transpose()?;
            return Ok(new.map_or_else(Undo::default, |new| self.commit(Change::Shape(index, new))));
        }
        let (shape, mut undo) = self.add_shape("outline", form)?;
        undo.extend(self.commit(Change::Node(node, Node { shape: Some(shape), ..self.nodes[node].clone() })));
        Ok(undo)
    }

    /// Makes the animation repeat every so many seconds, or with `None` play once.
    pub fn set_duration(&mut self, duration: Option<f64>) -> Undo {
        let duration = duration.filter(is_period);
        if duration == self.duration { Undo::default() } else { self.commit(Change::Duration(duration)) }
    }

    /// Takes back the latest edits, and returns what would make them again.
    ///
    /// # Panics
    /// It may, if `undo` is not from this scene's latest edits.
    pub fn revert(&mut self, undo: Undo) -> Undo {
        Undo(undo.0.into_iter().rev().map(|change| self.apply(change)).collect())
    }

    fn slot(&self, place: Place) -> Slot {
        match place {
            Place::Before(node) => Slot { index: node, parent: self.nodes[node].parent },
            Place::After(node) => Slot { index: self.subtree(node).end, parent: self.nodes[node].parent },
            Place::Inside(parent) => {
                Slot { index: parent.map_or(self.nodes.len(), |node| self.subtree(node).end), parent }
            }
        }
    }

    fn insert(&mut self, place: Place, mut nodes: Vec<Node>) -> Result<(usize, Undo), SceneError> {
        let slot = self.slot(place);
        if self.nodes.len() + nodes.len() > MAX_NODES {
            return Err(Fault::TooMany.of(slot.index, &nodes[0].name));
        }
        let mut names = Names::new(self.nodes.iter().map(|node| node.name.as_str()));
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
                self.pose.replaced(&self.nodes, index, &old, self.playhead);
                Change::Node(index, old)
            }
            Change::Insert(slot, nodes) => {
                self.paste(slot, nodes);
                Change::Remove(slot.index)
            }
            Change::Remove(node) => Change::Insert(self.slot(Place::Before(node)), self.cut(node)),
            Change::Move(node, to) => {
                let (from, nodes) = (self.slot(Place::Before(node)), self.cut(node));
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
        let gone = self.subtree(node);
        let nodes = detached(self.nodes.drain(gone.clone()).collect(), node);
        parents_from(&mut self.nodes[node..], node).for_each(|parent| *parent -= gone.len());
        self.pose.spliced(&self.nodes, gone, 0, self.playhead);
        nodes
    }

    fn paste(&mut self, Slot { index, parent }: Slot, mut nodes: Vec<Node>) {
        let count = nodes.len();
        parents_from(&mut self.nodes[index..], index).for_each(|parent| *parent += count);
        parents_from(&mut nodes, 0).for_each(|parent| *parent += index);
        nodes[0].parent = parent;
        self.nodes.splice(index..index, nodes);
        self.pose.spliced(&self.nodes, index..index, count, self.playhead);
    }
}

/// A subtree that stood at `root`, with its parents counted from there.
fn detached(mut nodes: Vec<Node>, root: usize) -> Vec<Node> {
    nodes[0].parent = None;
    parents_from(&mut nodes, root).for_each(|parent| *parent -= root);
    nodes
}

/// Those parents of `nodes` that are `first` or later.
fn parents_from(nodes: &mut [Node], first: usize) -> impl Iterator<Item = &mut usize> {
    nodes.iter_mut().filter_map(|node| node.parent.as_mut()).filter(move |parent| **parent >= first)
}
