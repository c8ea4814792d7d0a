//! The scene editor's model: a scene with a selection and an undo history.
//!
//! Edits accumulate in an open step until it is committed, like a transaction. That makes a drag one undo step.

use crate::scene::{Ease, Node, Scene, ShapeKind, Transform, TreePosition, Undo};
use crate::views::{Edits, HeapSize, History};
use glam::DVec2;
use std::collections::HashSet;
use std::fmt::Display;

/// The inverse of one undo step, and the selection before it.
#[derive(Clone, Debug)]
struct Step {
    undo: Undo,
    selected: Option<usize>,
}

impl HeapSize for Step {
    fn heap_size(&self) -> usize {
        self.undo.heap_size()
    }
}

/// A scene being edited. Its edits act on the selected node, and do nothing if there is none.
#[derive(Clone, Debug)]
pub struct Editor {
    /// Whether a change to a transform leaves the keyed poses as they are. If not, a node without keys changes for the
    /// whole animation, which is how an animated figure's proportions are altered.
    pub keeps_poses: bool,
    /// The names of the nodes added since the playhead last moved. No keyed pose has included them yet.
    added: HashSet<String>,
    scene: Scene,
    selected: Option<usize>,
    open: Option<Step>,
    history: History<Step>,
    refusal: Option<String>,
}

impl Editor {
    /// Starts on `scene`, with nothing selected and nothing to undo.
    pub fn new(scene: Scene) -> Self {
        let (keeps_poses, added, history) = (true, HashSet::new(), History::default());
        Self { keeps_poses, added, scene, selected: None, open: None, history, refusal: None }
    }

    /// The scene, as it is posed now.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The selected node's index.
    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    /// The selected node.
    pub fn node(&self) -> Option<&Node> {
        self.selected.map(|node| &self.scene.nodes()[node])
    }

    /// Why the latest edit was refused, if it was.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// Whether there are edits that have not been committed.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// What there is to undo, redo and save.
    pub fn edits(&self) -> Edits {
        if self.is_open() { Edits { can_undo: true, can_redo: false, unsaved: true } } else { self.history.edits() }
    }

    /// Selects a node, or none.
    pub fn select(&mut self, node: Option<usize>) {
        self.commit();
        (self.selected, self.refusal) = (node.filter(|&node| node < self.scene.nodes().len()), None);
    }

    /// As [`Scene::set_time`].
    pub fn set_time(&mut self, time: f64) {
        self.move_playhead(|scene| scene.set_time(time));
    }

    /// As [`Scene::seek`].
    pub fn seek(&mut self, playhead: f64) {
        self.move_playhead(|scene| scene.seek(playhead));
    }

    /// Adds the open step to the history.
    pub fn commit(&mut self) {
        if let Some(step) = self.open.take() {
            self.history.push(step);
        }
    }

    /// Reverts the open step and discards it.
    pub fn rewind(&mut self) {
        self.refusal = None;
        if let Some(step) = self.open.take() {
            self.selected = step.selected;
            self.scene.revert(step.undo);
        }
    }

    /// Undoes the last step.
    pub fn undo(&mut self) {
        self.with_history(|history, apply| history.undo(apply));
    }

    /// Redoes the last undone step.
    pub fn redo(&mut self) {
        self.with_history(|history, apply| history.redo(apply));
    }

    /// Notes that the scene as it is now has been saved.
    pub fn mark_saved(&mut self) {
        self.commit();
        self.history.mark_saved();
    }

    /// Notes that no state of the scene is in its file.
    pub fn mark_unsaved(&mut self) {
        self.history.mark_unsaved();
    }

    /// Runs `edits` as one undo step. If any edit is refused, all are rolled back.
    pub fn step(&mut self, edits: impl FnOnce(&mut Self)) {
        self.commit();
        self.refusal = None;
        edits(self);
        let refusal = self.refusal.take();
        if refusal.is_some() {
            self.rewind()
        } else {
            self.commit()
        }
        self.refusal = refusal;
    }

    /// Changes the selected node.
    pub fn change(&mut self, change: impl FnOnce(&mut Node)) {
        self.on_selected(|scene, node| scene.change(node, change));
    }

    /// Renames the node called `old`, selected or not.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(node) = self.scene.find(old) {
            self.record(|scene| scene.change(node, |node| node.name = new.into()));
            if self.added.contains(old) {
                self.added.insert(self.scene.nodes()[node].name.clone());
            }
        }
    }

    /// Gives any node's transform a value at the playhead: by a key if [`Self::sets_key`], and otherwise for the whole
    /// animation.
    pub fn set_value(&mut self, node: usize, value: DVec2) {
        let time = self.scene.playhead();
        if self.keeps_poses_of(node) {
            self.record(|scene| scene.set_pose(node, value));
        } else {
            self.record(|scene| scene.change(node, |node| node.set_value(time, value)));
        }
    }

    /// Whether a change to the transform of `node` sets a key.
    pub fn sets_key(&self, node: usize) -> bool {
        if self.keeps_poses_of(node) { self.scene.is_keyed(node) } else { !self.scene.nodes()[node].keys.is_empty() }
    }

    /// Adds a last child, or a root if nothing is selected, and selects it.
    pub fn add(&mut self, name: &str, transform: Transform) {
        let target = TreePosition::Inside(self.selected);
        self.record_and_select(|scene| scene.add(target, Node { transform, ..Node::new(name) }));
        self.mark_added();
    }

    /// Copies the selected subtree, and selects the copy.
    pub fn duplicate(&mut self) {
        if let Some(node) = self.selected {
            self.record_and_select(|scene| scene.duplicate(node));
            self.mark_added();
        }
    }

    /// Moves the selected subtree.
    pub fn move_to(&mut self, target: TreePosition) {
        if let Some(node) = self.selected {
            self.record_and_select(|scene| scene.move_to(node, target));
        }
    }

    /// Removes the selected subtree.
    pub fn remove(&mut self) {
        self.on_selected(|scene, node| Ok::<_, &str>(scene.remove(node)));
        self.selected = None;
    }

    /// Gives the selected node a shape with this geometry, shared with any node that has the same.
    pub fn set_form(&mut self, form: ShapeKind) {
        let name = if let ShapeKind::Regular(sides) = form { format!("{sides}-gon") } else { "outline".into() };
        self.on_selected(|scene, node| -> Result<Undo, Box<dyn std::error::Error>> {
            let (shape, mut undo) = scene.add_shape(&name, form)?;
            undo.extend(scene.change(node, |node| node.shape = Some(shape))?);
            Ok(undo)
        });
    }

    /// As [`Scene::reshape`].
    pub fn reshape(&mut self, rings: Vec<Vec<DVec2>>) {
        self.on_selected(|scene, node| scene.reshape(node, rings));
    }

    /// As [`Scene::set_duration`].
    pub fn set_duration(&mut self, duration: Option<f64>) {
        self.record(|scene| Ok::<_, &str>(scene.set_duration(duration)));
    }

    /// The index of the selected node's key at the playhead.
    pub fn key(&self) -> Option<usize> {
        self.node()?.key_at(self.scene.playhead())
    }

    /// The node that [`Self::set_key`] acts on: the selected one or, if that has no transform, the nearest above it.
    pub fn node_to_key(&self) -> Option<usize> {
        self.scene.lineage(self.selected?).find(|&node| self.scene.nodes()[node].transform != Transform::None)
    }

    /// Sets a key at the playhead, with the value that the node has there.
    pub fn set_key(&mut self) {
        let time = self.scene.playhead();
        if let Some(node) = self.node_to_key().or(self.selected) {
            self.record(|scene| scene.change(node, |node| node.set_key(time, node.transform_at(time).value())));
        }
    }

    /// Sets the easing of the key at the playhead.
    pub fn set_ease(&mut self, ease: Ease) {
        if let Some(key) = self.key() {
            self.change(|node| node.keys[key].ease = ease);
        }
    }

    /// Moves the key at the playhead to `time`, in place of any that is there. The playhead follows.
    pub fn move_key(&mut self, time: f64) {
        let Some(key) = self.key().filter(|_| time != self.scene.playhead()) else { return };
        self.change(|node| {
            let moved = node.keys.remove(key);
            node.keys.retain(|key| key.time != time);
            node.keys.push(crate::scene::Key { time, ..moved });
        });
        self.seek(time);
    }

    /// Removes the key at the playhead. A node that loses its last key keeps that key's value.
    pub fn remove_key(&mut self) {
        let Some(key) = self.key() else { return };
        self.change(|node| {
            let value = node.keys.remove(key).value;
            if node.keys.is_empty() {
                node.transform = node.transform.with_value(value);
            }
        });
    }

    /// Records why an edit was refused, for [`Self::refusal`].
    pub(super) fn refuse(&mut self, why: impl Display) {
        self.refusal = Some(why.to_string());
    }

    fn keeps_poses_of(&self, node: usize) -> bool {
        self.keeps_poses && !self.added.contains(&self.scene.nodes()[node].name)
    }

    /// Notes that the selected subtree is new, unless adding it was refused.
    fn mark_added(&mut self) {
        if let Some(node) = self.selected.filter(|_| self.refusal.is_none()) {
            self.added.extend(self.scene.nodes()[self.scene.subtree(node)].iter().map(|node| node.name.clone()));
        }
    }

    fn move_playhead(&mut self, seek: impl FnOnce(&mut Scene)) {
        let before = self.scene.playhead();
        seek(&mut self.scene);
        if self.scene.playhead() != before {
            self.added.clear();
        }
    }

    fn on_selected<E: Display>(&mut self, edit: impl FnOnce(&mut Scene, usize) -> Result<Undo, E>) {
        if let Some(node) = self.selected {
            self.record(|scene| edit(scene, node));
        }
    }

    fn record_and_select<E: Display>(&mut self, edit: impl FnOnce(&mut Scene) -> Result<(usize, Undo), E>) {
        let mut new_node = None;
        self.record(|scene| {
            let (node, undo) = edit(scene)?;
            new_node = Some(node);
            Ok::<_, E>(undo)
        });
        self.selected = new_node.or(self.selected);
    }

    /// Adds an edit to the open step.
    fn record<E: Display>(&mut self, edit: impl FnOnce(&mut Scene) -> Result<Undo, E>) {
        match edit(&mut self.scene) {
            Ok(undo) if undo.is_empty() => {}
            Ok(undo) => {
                self.open.get_or_insert(Step { undo: Undo::default(), selected: self.selected }).undo.extend(undo)
            }
            Err(why) => self.refuse(why),
        }
    }

    fn with_history(&mut self, action: impl FnOnce(&mut History<Step>, &mut dyn FnMut(Step) -> Step)) {
        self.commit();
        self.refusal = None;
        action(&mut self.history, &mut |Step { undo, selected }| Step {
            undo: self.scene.revert(undo),
            selected: std::mem::replace(&mut self.selected, selected),
        });
    }
}
