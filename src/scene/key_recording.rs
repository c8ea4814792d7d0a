//! Auto-keying: changes the pose at one time without changing the poses that are keyed at other times.

use super::{Scene, SceneError, Undo, limb};
use glam::DVec2;

impl Scene {
    /// Gives a node's transform `value` at the playhead, and leaves every other keyed pose as it is.
    ///
    /// A pose is keyed at every time at which the node, a descendant or another node on its limb has a key. If there is
    /// no such time other than the playhead, a node without keys changes for the whole animation. Otherwise the node
    /// gets a key at the playhead, and keys that hold its old value at those times.
    pub fn set_pose(&mut self, node: usize, value: DVec2) -> Result<Undo, SceneError> {
        let (time, old) = (self.playhead, &self.nodes[node]);
        let is_new_key = old.key_at(time).is_none() && old.transform_at(time).value() != value;
        let holding_keys = if is_new_key { self.poses_to_hold(node) } else { Vec::new() };
        let holding_keys = Vec::from_iter(holding_keys.into_iter().map(|time| (time, old.transform_at(time).value())));
        self.change(node, |node| {
            holding_keys.into_iter().for_each(|(time, value)| node.set_key(time, value));
            node.set_value(time, value);
        })
    }

    /// Whether [`Self::set_pose`] would give `node` a key.
    pub fn is_keyed(&self, node: usize) -> bool {
        !self.nodes[node].keys.is_empty() || self.other_keyed_times(node).next().is_some()
    }

    /// The times of the keyed poses that a new key on `node` would change, in order.
    fn poses_to_hold(&self, node: usize) -> Vec<f64> {
        let (span, _) = self.nodes[node].span_at(self.playhead);
        let times = self.other_keyed_times(node).filter(|&time| span.contains(time));
        let mut times = Vec::from_iter(times.filter(|&time| self.nodes[node].key_at(time).is_none()));
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        if !span.is_constant() {
            return times;
        }
        // In a constant span, one key on each side of the playhead is enough to hold the value beyond it.
        let (earlier, later) = times.split_at(times.partition_point(|&time| time < self.playhead));
        earlier.last().into_iter().chain(later.first()).copied().collect()
    }

    /// The time of every key on or below the limb of `node`, except keys at the playhead.
    fn other_keyed_times(&self, node: usize) -> impl Iterator<Item = f64> {
        let nodes = &self.nodes[self.subtree(limb::root_joint(self, node).unwrap_or(node))];
        nodes.iter().flat_map(|node| &node.keys).map(|key| key.time).filter(|&time| time != self.playhead)
    }
}
