//! A tree of 3x3 transforms, with shapes and keyframes. y runs up.
//!
//! Nodes lie in one list and are walked without recursion, so a tree may have any depth.
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::scene::{Node, Scene, Transform};
//!
//! let shoulder = Node { transform: Transform::Rotate(90.0), ..Node::new("shoulder") };
//! let hand = Node { parent: Some(0), transform: Transform::Translate(dvec2(2.0, 0.0)), ..Node::new("hand") };
//! let scene = Scene::new(vec![shoulder, hand], Vec::new(), None)?;
//! assert_eq!(scene.world_matrix(1).transform_point2(dvec2(0.0, 0.0)), dvec2(0.0, 2.0));
//! # Ok::<(), carom::scene::SceneError>(())
//! ```

mod key;
mod node;

pub use key::{Ease, Key};
pub use node::{Node, Shape, Transform};

use crate::geom::Rect;
use glam::{DAffine2, DMat3};
use std::collections::HashSet;

/// The most nodes in a scene.
pub const MAX_NODES: usize = 1_000_000;

/// Why some nodes make no [`Scene`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("node \"{name}\" {fault}")]
pub struct SceneError {
    /// The node's index.
    pub node: usize,
    /// The node's name.
    pub name: String,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What can be wrong with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("has the name of an earlier node")]
    RepeatedName,
    #[error("has a parent that does not exist")]
    MissingParent,
    #[error("has a shape that does not exist")]
    MissingShape,
    #[error("is its own ancestor")]
    Loop,
    #[error("has keys, but no \"translate\", \"rotate\" or \"scale\" for them to change")]
    KeysWithoutTransform,
    #[error("has a number that is not finite")]
    NotFinite,
    #[error("is past the limit of 1 million nodes")]
    TooMany,
}

/// A valid tree of nodes, posed at one time.
#[derive(Clone, Debug)]
pub struct Scene {
    nodes: Vec<Node>,
    shapes: Vec<Shape>,
    duration: Option<f64>,
    /// Depth first: a parent before its children, siblings in list order.
    order: Vec<usize>,
    /// The part of `order` that has keys, or lies below a node that has.
    animated: Vec<usize>,
    last_key: f64,
    time: f64,
    world: Vec<DAffine2>,
}

impl Scene {
    /// The scene at time 0. A parent may stand anywhere in the list. The animation repeats every
    /// `duration` seconds, if that is given and above 0.
    pub fn new(mut nodes: Vec<Node>, shapes: Vec<Shape>, duration: Option<f64>) -> Result<Self, SceneError> {
        let order = check(&nodes, shapes.len()).and_then(|()| depth_first(&nodes));
        let order = order.map_err(|(node, fault)| SceneError { node, name: nodes[node].name.clone(), fault })?;
        let mut moves = vec![false; nodes.len()];
        for &index in &order {
            let node = &mut nodes[index];
            node.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
            moves[index] = !node.keys.is_empty() || node.parent.is_some_and(|parent| moves[parent]);
        }
        let mut world = vec![DAffine2::IDENTITY; nodes.len()];
        pose(&nodes, &order, 0.0, &mut world);
        Ok(Self {
            animated: order.iter().copied().filter(|&index| moves[index]).collect(),
            last_key: nodes.iter().filter_map(|node| node.keys.last()).map(|key| key.time).fold(0.0, f64::max),
            duration: duration.filter(|&seconds| seconds > 0.0),
            time: 0.0,
            nodes,
            shapes,
            order,
            world,
        })
    }

    /// The nodes, in the order given.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The shapes that nodes refer to.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The nodes' indices in the order of drawing: depth first, a parent before its children.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The seconds after which the animation repeats.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// The time that it is posed at.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether a later time could change the pose.
    pub fn is_moving(&self) -> bool {
        self.last_key > if self.duration.is_some() { 0.0 } else { self.time }
    }

    /// Poses it at `time`. Only what lies at or below a node with keys is worked out again.
    pub fn set_time(&mut self, time: f64) {
        self.time = time;
        let within = self.duration.map_or(time, |duration| time.rem_euclid(duration));
        pose(&self.nodes, &self.animated, within, &mut self.world);
    }

    /// A node's parent's world matrix times its own.
    pub fn world_matrix(&self, node: usize) -> DMat3 {
        self.world[node].into()
    }

    /// The nodes that have a shape, in the order of drawing, each with its shape and world matrix.
    pub fn drawn(&self) -> impl Iterator<Item = (&Node, &Shape, &DAffine2)> {
        self.order.iter().filter_map(|&index| {
            let node = &self.nodes[index];
            Some((node, &self.shapes[node.shape?], &self.world[index]))
        })
    }

    /// A rectangle that holds all that it draws.
    pub fn bounds(&self) -> Option<Rect> {
        self.drawn().map(|(_, shape, matrix)| shape.bounds_under(matrix)).reduce(|a, b| a.union(&b))
    }
}

/// Works out the world matrices of the nodes in `order`, in which parents come first.
fn pose(nodes: &[Node], order: &[usize], time: f64, world: &mut [DAffine2]) {
    for &index in order {
        let local = nodes[index].transform_at(time).matrix();
        world[index] = nodes[index].parent.map_or(local, |parent| world[parent] * local);
    }
}

fn check(nodes: &[Node], shapes: usize) -> Result<(), (usize, Fault)> {
    let mut names = HashSet::new();
    nodes.iter().enumerate().try_for_each(|(index, node)| {
        let keys_are_finite = node.keys.iter().all(|key| key.time.is_finite() && key.value.is_finite());
        let faults = [
            (index >= MAX_NODES, Fault::TooMany),
            (!names.insert(&node.name), Fault::RepeatedName),
            (node.parent.is_some_and(|parent| parent >= nodes.len()), Fault::MissingParent),
            (node.shape.is_some_and(|shape| shape >= shapes), Fault::MissingShape),
            (!node.keys.is_empty() && node.transform == Transform::None, Fault::KeysWithoutTransform),
            (!(keys_are_finite && node.transform.matrix().is_finite()), Fault::NotFinite),
        ];
        faults.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, fault)| Err((index, fault)))
    })
}

fn depth_first(nodes: &[Node]) -> Result<Vec<usize>, (usize, Fault)> {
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
    let in_loop = std::iter::successors(stray, |&index| nodes[index].parent).nth(nodes.len());
    in_loop.map_or(Ok(order), |index| Err((index, Fault::Loop)))
}
