//! A tree of 3x3 transforms, with shapes and keyframes. y runs up.
//!
//! Nodes are stored in one list, depth first. So the list is in drawing order, a subtree is a contiguous range of it,
//! and nothing recurses: a tree may have any depth.
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::scene::{Node, Scene, Transform};
//!
//! let shoulder = Node { transform: Transform::Rotate(90.0), ..Node::new("shoulder") };
//! let hand = Node { parent: Some(0), transform: Transform::Translate(dvec2(2.0, 0.0)), ..Node::new("hand") };
//! let mut scene = Scene::new(vec![shoulder, hand], Vec::new(), None)?;
//! assert_eq!(scene.world(1).translation, dvec2(0.0, 2.0));
//!
//! let undo = scene.change(0, |shoulder| shoulder.transform = Transform::Rotate(180.0))?;
//! assert_eq!(scene.world(1).translation, dvec2(-2.0, 0.0));
//! scene.revert(undo);
//! assert_eq!(scene.world(1).translation, dvec2(0.0, 2.0));
//! # Ok::<(), carom::scene::SceneError>(())
//! ```

mod edit;
mod key;
mod key_recording;
mod limb;
mod names;
mod node;
mod paint;
mod pick;
mod pose;
mod shape;
mod validate;

pub use edit::{TreePosition, Undo};
pub use key::{Ease, Key};
pub use limb::Limb;
pub use node::{Node, Transform};
pub use paint::Painter;
pub use pick::Picker;
pub use shape::{MAX_SIDES, Shape, ShapeKind};
pub use validate::{SceneError, SceneErrorKind};

use crate::geom::Rect;
use glam::DAffine2;
use std::iter::successors;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// The most nodes in a scene.
pub const MAX_NODES: usize = 1_000_000;

/// The relative error that a time may have from being summed, scaled and wrapped.
const TIME_TOLERANCE: f64 = 1e-12;

/// A valid tree of nodes, posed at one time. Methods that take a node's index panic if there is no such node.
#[derive(Clone, Debug)]
pub struct Scene {
    nodes: Vec<Node>,
    shapes: Vec<Shape>,
    duration: Option<f64>,
    time: f64,
    playhead: f64,
    pose: pose::Pose,
    revision: u64,
}

impl Scene {
    /// The scene at time 0. A parent may come anywhere in `nodes`, which is sorted depth first. The animation repeats
    /// every `duration` seconds, if that is given and above 0.
    pub fn new(nodes: Vec<Node>, shapes: Vec<Shape>, duration: Option<f64>) -> Result<Self, SceneError> {
        let (nodes, mut pose) = (validate::validate_and_sort(nodes, &shapes)?, pose::Pose::default());
        pose.on_splice(&nodes, 0..0, nodes.len(), 0.0);
        let duration = duration.filter(is_valid_duration);
        Ok(Self { nodes, shapes, duration, time: 0.0, playhead: 0.0, pose, revision: next_revision() })
    }

    /// The nodes in the order of drawing: depth first, a parent before its children.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The shapes that nodes refer to.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The index of the node called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The shape that a node draws.
    #[inline]
    pub fn shape_of(&self, node: usize) -> Option<&Shape> {
        self.nodes[node].shape.map(|shape| &self.shapes[shape])
    }

    /// The index range of a node and its descendants.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.pose.ends[node] as usize
    }

    /// The children of a node, or with `None` the roots.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let descendants = parent.map_or(0..self.nodes.len(), |node| node + 1..self.subtree(node).end);
        let within = move |node: usize| (node < descendants.end).then_some(node);
        successors(within(descendants.start), move |&child| within(self.subtree(child).end))
    }

    /// A node, its parent, and so on up to its root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// A number that changes with every edit. Scenes that differ never have the same revision.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The seconds after which the animation repeats.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// The time of the latest key, or 0.
    pub fn last_key(&self) -> f64 {
        self.pose.last_key
    }

    /// The seconds since the start, all repeats counted.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The time within the current repeat of the animation, at which the keys are evaluated.
    pub fn playhead(&self) -> f64 {
        self.playhead
    }

    /// Whether a later time could change the pose.
    pub fn is_moving(&self) -> bool {
        self.last_key() > if self.duration.is_some() { 0.0 } else { self.time }
    }

    /// Poses the scene at `time`. Only the subtrees of nodes with keys are recomputed.
    pub fn set_time(&mut self, time: f64) {
        // In f64, 0.5 % 0.4 is just under 0.1. A step key that rounding has left barely ahead must count as reached.
        let tolerance = TIME_TOLERANCE * time.abs();
        let wrap =
            |duration: f64| Some(time.rem_euclid(duration)).filter(|it| duration - it > tolerance).unwrap_or(0.0);
        let playhead = self.duration.map_or(time, wrap);
        self.seek(self.pose.jump_within(playhead, tolerance).unwrap_or(playhead));
        self.time = time;
    }

    /// Poses the scene at `playhead` without wrapping, so that a key at the very end can be reached.
    pub fn seek(&mut self, playhead: f64) {
        self.time = playhead;
        if std::mem::replace(&mut self.playhead, playhead) != playhead {
            self.pose.seek(&self.nodes, playhead);
        }
    }

    /// How many world matrices the scene has computed so far. This measures the cost of playback and edits.
    pub fn matrix_updates(&self) -> u64 {
        self.pose.matrix_updates
    }

    /// A node's transform at the playhead.
    pub fn transform(&self, node: usize) -> Transform {
        self.nodes[node].transform_at(self.playhead)
    }

    /// A node's local matrix at the playhead. As a 3x3 matrix its bottom row is 0, 0, 1.
    pub fn local(&self, node: usize) -> DAffine2 {
        self.transform(node).matrix()
    }

    /// A node's world matrix: its parent's world matrix times its local matrix.
    #[inline]
    pub fn world(&self, node: usize) -> DAffine2 {
        self.pose.world[node]
    }

    /// The world matrix of a node's parent, which gives the space in which the node's transform acts.
    pub fn parent_world(&self, node: usize) -> DAffine2 {
        self.nodes[node].parent.map_or(DAffine2::IDENTITY, |parent| self.world(parent))
    }

    /// The nodes that have a shape, in the order of drawing, each with its world bounding box.
    pub fn drawn(&self) -> impl Iterator<Item = (usize, Rect)> {
        (0..self.nodes.len()).filter_map(|node| Some((node, self.shape_of(node)?.bounds_under(&self.pose.world[node]))))
    }

    /// The bounding box of all that the scene draws.
    pub fn bounds(&self) -> Option<Rect> {
        Rect::enclosing(self.drawn().map(|(_, bounds)| bounds))
    }
}

/// Two scenes are equal if their content is, whatever their times.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes && self.shapes == other.shapes && self.duration == other.duration
    }
}

/// The inverse of `matrix`, unless it is singular.
pub fn inverse(matrix: DAffine2) -> Option<DAffine2> {
    // After a scale of zero between two rotations, rounding leaves a determinant that is not quite 0.
    let [a, b, c, d] = matrix.matrix2.to_cols_array();
    let has_area = (a * d - b * c).abs() > 1e-14 * ((a * d).abs() + (b * c).abs());
    has_area.then(|| matrix.inverse()).filter(DAffine2::is_finite)
}

fn is_valid_duration(seconds: &f64) -> bool {
    *seconds > 0.0 && seconds.is_finite()
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
