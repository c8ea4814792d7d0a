//! A scene's world matrices, and their incremental update.
//!
//! A frame reads only packed arrays, front to back and with no branch on a node's kind. A node's keys are read again
//! only when the time passes one of them.

use super::key::{Ease, Span};
use super::{Node, Transform};
use glam::{DAffine2, DVec2};
use std::hint::black_box;
use std::ops::Range;

/// How many nodes are processed at a time, so that their local matrices stay in the cache.
const BLOCK: usize = 1024;

/// The cached span of one node's keys, from when the node was last posed.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    span: Span,
    ease: Ease,
    node: u32,
}

/// Consecutive whole subtrees, and the index of their first track of each kind.
#[derive(Clone, Debug)]
struct Run {
    nodes: Range<usize>,
    tracks: [usize; 3],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pose {
    pub world: Vec<DAffine2>,
    /// One past the last of each node's descendants.
    pub ends: Vec<u32>,
    pub last_key: f64,
    /// How many world matrices have been computed so far.
    pub matrix_updates: u64,
    /// Each node's parent index, which is out of range for a root.
    parents: Vec<u32>,
    /// One track for each node, grouped by kind of transform and then in node order.
    tracks: [Vec<Track>; 3],
    /// The subtrees of the nodes that have keys.
    animated: Vec<Run>,
    /// The times at which some value jumps, in order.
    jumps: Vec<f64>,
    block: Box<Block>,
}

/// Scratch space for one block of nodes.
#[derive(Clone, Debug)]
struct Block {
    /// Local matrices, indexed by node modulo `BLOCK`.
    locals: [DAffine2; BLOCK],
    /// The values of the block's tracks of one kind. `stale` lists the tracks whose cached span has expired.
    values: [DVec2; BLOCK],
    stale: [u16; BLOCK],
}

impl Default for Block {
    fn default() -> Self {
        Self { locals: [DAffine2::IDENTITY; _], values: [DVec2::ZERO; _], stale: [0; _] }
    }
}

impl Pose {
    /// Poses the whole scene at `time`.
    pub fn seek(&mut self, nodes: &[Node], time: f64) {
        (0..self.animated.len()).for_each(|run| self.update(nodes, self.animated[run].clone(), time));
    }

    /// The ranges of nodes that no key moves.
    pub fn still_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.animated.iter().map(|run| run.nodes.end));
        starts
            .zip(self.animated.iter().map(|run| run.nodes.start).chain([self.world.len()]))
            .map(|(start, end)| start..end)
    }

    /// The latest time at which a value jumps, from `time` to `tolerance` after it.
    pub fn jump_within(&self, time: f64, tolerance: f64) -> Option<f64> {
        let reached = &self.jumps[..self.jumps.partition_point(|&jump| jump <= time + tolerance)];
        reached.last().copied().filter(|&jump| jump >= time)
    }

    /// Updates the pose after the node at `index` has replaced `old`.
    pub fn on_replace(&mut self, nodes: &[Node], index: usize, old: &Node, time: f64) {
        let layout_of = |node: &Node| (kind_of(node), node.keys.last().map(|key| key.time));
        if layout_of(old) != layout_of(&nodes[index]) || old.jumps().ne(nodes[index].jumps()) {
            self.reindex(nodes);
        }
        let (run, kind) = (self.run(index..self.ends[index] as usize), kind_of(&nodes[index]));
        self.tracks[kind][run.tracks[kind]].span = Span::default();
        if old.transform_at(time) != nodes[index].transform_at(time) {
            self.update(nodes, run, time);
        }
    }

    /// Updates the pose after `count` new nodes have replaced the subtrees in `removed`.
    pub fn on_splice(&mut self, nodes: &[Node], removed: Range<usize>, count: usize, time: f64) {
        let new = removed.start..removed.start + count;
        self.world.splice(removed, std::iter::repeat_n(DAffine2::IDENTITY, count));
        self.reindex(nodes);
        self.update(nodes, self.run(new), time);
    }

    fn run(&self, nodes: Range<usize>) -> Run {
        let first = |tracks: &Vec<Track>| tracks.partition_point(|track| (track.node as usize) < nodes.start);
        Run { tracks: self.tracks.each_ref().map(first), nodes }
    }

    /// Rebuilds the parent, subtree, track and jump arrays from `nodes`.
    fn reindex(&mut self, nodes: &[Node]) {
        self.parents.clear();
        self.parents.extend(nodes.iter().map(|node| node.parent.map_or(u32::MAX, |parent| parent as u32)));
        self.ends.clear();
        self.ends.extend(1..=nodes.len() as u32);
        for index in (0..nodes.len()).rev() {
            let end = self.ends[index];
            if let Some(parents_end) = self.ends.get_mut(self.parents[index] as usize) {
                *parents_end = end.max(*parents_end);
            }
        }
        self.tracks.iter_mut().for_each(Vec::clear);
        self.animated.clear();
        self.last_key = 0.0;
        self.jumps.clear();
        for (index, node) in nodes.iter().enumerate() {
            if let Some(last) = node.keys.last() {
                let end = self.ends[index] as usize;
                match self.animated.last_mut() {
                    Some(Run { nodes, .. }) if nodes.end >= index => nodes.end = nodes.end.max(end),
                    _ => self.animated.push(Run { nodes: index..end, tracks: self.tracks.each_ref().map(Vec::len) }),
                }
                self.last_key = self.last_key.max(last.time);
                self.jumps.extend(node.jumps());
            }
            self.tracks[kind_of(node)].push(Track { node: index as u32, ..Track::default() });
        }
        self.jumps.sort_unstable_by(f64::total_cmp);
    }

    /// Computes the world matrices of a run. Parents come before their children, so one pass is enough.
    fn update(&mut self, nodes: &[Node], run: Run, time: f64) {
        self.matrix_updates += run.nodes.len() as u64;
        let ([translations, rotations, scales], [mut t, mut r, mut s]) = (&mut self.tracks, run.tracks);
        for start in run.nodes.clone().step_by(BLOCK) {
            let end = run.nodes.end.min(start + BLOCK);
            let (block, world) = (&mut self.block, &mut self.world[..end]);
            t += block.evaluate(&mut translations[t..], nodes, time, end, Transform::Translate);
            r += block.evaluate(&mut rotations[r..], nodes, time, end, |value| Transform::Rotate(value.x));
            s += block.evaluate(&mut scales[s..], nodes, time, end, Transform::Scale);
            for (index, &parent) in (start..end).zip(&self.parents[start..end]) {
                world[index] = *world.get(parent as usize).unwrap_or(&DAffine2::IDENTITY) * block.locals[index % BLOCK];
            }
        }
    }
}

/// A node with no transform counts as a translation by zero.
fn kind_of(node: &Node) -> usize {
    node.transform.kind().unwrap_or(0)
}

impl Block {
    /// Computes the local matrices of `tracks`, all of one `kind`, up to node `end`, and returns their number. Each
    /// loop is short, so that the processor can overlap several iterations.
    #[inline(never)]
    fn evaluate(
        &mut self,
        tracks: &mut [Track],
        nodes: &[Node],
        time: f64,
        end: usize,
        kind: impl Fn(DVec2) -> Transform,
    ) -> usize {
        let (mut stale_count, mut count) = (0, 0);
        let within = tracks.iter().take_while(|track| (track.node as usize) < end);
        for (Track { span, ease, .. }, value) in within.zip(&mut self.values) {
            (*value, self.stale[stale_count % BLOCK]) = (span.value(*ease, time), count as u16);
            (stale_count, count) = (stale_count + usize::from(!span.contains(time)), count + 1);
        }
        // Prefetch: keys are scattered in memory, and touching them first lets the cache misses overlap.
        let stale = self.stale[..stale_count].iter().map(|&track| usize::from(track));
        for keys in stale.clone().map(|track| &nodes[tracks[track].node as usize].keys) {
            black_box(keys.iter().take(4).map(|key| key.time).sum::<f64>());
        }
        for track in stale {
            let Track { span, ease, node } = &mut tracks[track];
            (*span, *ease) = nodes[*node as usize].span_at(time);
            self.values[track] = span.value(*ease, time);
        }
        for (track, &value) in tracks[..count].iter().zip(&self.values) {
            self.locals[track.node as usize % BLOCK] = kind(value).matrix();
        }
        count
    }
}
