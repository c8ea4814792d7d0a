//! The matrices of a scene, and what it takes to bring them up to date.
//!
//! A frame reads only these packed arrays, front to back and with no branch on a node's kind. It
//! goes back to a node's keys only when the time passes one of them.

use super::key::{Ease, Span};
use super::{Node, Transform};
use glam::{DAffine2, DVec2};
use std::hint::black_box;
use std::ops::Range;

/// How many nodes are worked on at a time, so that their local matrices stay in the cache.
const BLOCK: usize = 1024;

/// How a node's value runs at the time when it was last posed.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    span: Span,
    ease: Ease,
    node: u32,
}

/// Whole subtrees that follow each other, and the first of their tracks of each kind.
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
    /// How many world matrices have been worked out so far.
    pub work: u64,
    /// Out of range for a root.
    parents: Vec<u32>,
    /// One for each node, by kind of transform and then in order.
    tracks: [Vec<Track>; 3],
    /// The nodes that have keys, or lie below one that has.
    moving: Vec<Run>,
    /// The times at which some value jumps, in order.
    jumps: Vec<f64>,
    block: Box<Block>,
}

/// Room to work on one block of nodes.
#[derive(Clone, Debug)]
struct Block {
    /// By node, modulo the length.
    locals: [DAffine2; BLOCK],
    /// The values of its tracks of one kind, and which of those have left their span.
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
        (0..self.moving.len()).for_each(|run| self.update(nodes, self.moving[run].clone(), time));
    }

    /// The latest time at which a value jumps, from `time` to `tolerance` after it.
    pub fn jump_within(&self, time: f64, tolerance: f64) -> Option<f64> {
        let reached = &self.jumps[..self.jumps.partition_point(|&jump| jump <= time + tolerance)];
        reached.last().copied().filter(|&jump| jump >= time)
    }

    /// Takes in that `old` has given way to the node at `index`, in the same place.
    pub fn replaced(&mut self, nodes: &[Node], index: usize, old: &Node, time: f64) {
        let role = |node: &Node| (kind_of(node), node.keys.last().map(|key| key.time));
        if role(old) != role(&nodes[index]) || old.jumps().ne(nodes[index].jumps()) {
            self.survey(nodes);
        }
        let (run, kind) = (self.run(index..self.ends[index] as usize), kind_of(&nodes[index]));
        self.tracks[kind][run.tracks[kind]].span = Span::default();
        if old.transform_at(time) != nodes[index].transform_at(time) {
            self.update(nodes, run, time);
        }
    }

    /// Takes in that the subtrees in `gone` have given way to `count` new nodes.
    pub fn spliced(&mut self, nodes: &[Node], gone: Range<usize>, count: usize, time: f64) {
        let new = gone.start..gone.start + count;
        self.world.splice(gone, std::iter::repeat_n(DAffine2::IDENTITY, count));
        self.survey(nodes);
        self.update(nodes, self.run(new), time);
    }

    fn run(&self, nodes: Range<usize>) -> Run {
        let first = |tracks: &Vec<Track>| tracks.partition_point(|track| (track.node as usize) < nodes.start);
        Run { tracks: self.tracks.each_ref().map(first), nodes }
    }

    /// Notes who hangs from whom, and what has keys.
    fn survey(&mut self, nodes: &[Node]) {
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
        self.moving.clear();
        self.last_key = 0.0;
        self.jumps.clear();
        for (index, node) in nodes.iter().enumerate() {
            if let Some(last) = node.keys.last() {
                let end = self.ends[index] as usize;
                match self.moving.last_mut() {
                    Some(Run { nodes, .. }) if nodes.end >= index => nodes.end = nodes.end.max(end),
                    _ => self.moving.push(Run { nodes: index..end, tracks: self.tracks.each_ref().map(Vec::len) }),
                }
                self.last_key = self.last_key.max(last.time);
                self.jumps.extend(node.jumps());
            }
            self.tracks[kind_of(node)].push(Track { node: index as u32, ..Track::default() });
        }
        self.jumps.sort_unstable_by(f64::total_cmp);
    }

    /// Works out the world matrices of a run. Parents come first, so one pass does it.
    fn update(&mut self, nodes: &[Node], run: Run, time: f64) {
        self.work += run.nodes.len() as u64;
        let ([translations, rotations, scales], [mut t, mut r, mut s]) = (&mut self.tracks, run.tracks);
        for start in run.nodes.clone().step_by(BLOCK) {
            let end = run.nodes.end.min(start + BLOCK);
            let (block, world) = (&mut self.block, &mut self.world[..end]);
            t += block.follow(&mut translations[t..], nodes, time, end, Transform::Translate);
            r += block.follow(&mut rotations[r..], nodes, time, end, |value| Transform::Rotate(value.x));
            s += block.follow(&mut scales[s..], nodes, time, end, Transform::Scale);
            for (index, &parent) in (start..end).zip(&self.parents[start..end]) {
                world[index] = *world.get(parent as usize).unwrap_or(&DAffine2::IDENTITY) * block.locals[index % BLOCK];
            }
        }
    }
}

/// A node with no transform counts as a translation by nothing.
fn kind_of(node: &Node) -> usize {
    node.transform.kind().unwrap_or(0)
}

impl Block {
    /// Works out the local matrices of `tracks`, all of one `kind`, as far as node `end`. Returns how many that was.
    /// Each loop is short, so that the processor has several nodes in hand at once.
    #[inline(never)]
    fn follow(
        &mut self,
        tracks: &mut [Track],
        nodes: &[Node],
        time: f64,
        end: usize,
        kind: impl Fn(DVec2) -> Transform,
    ) -> usize {
        let (mut found, mut count) = (0, 0);
        let within = tracks.iter().take_while(|track| (track.node as usize) < end);
        for (Track { span, ease, .. }, value) in within.zip(&mut self.values) {
            (*value, self.stale[found % BLOCK]) = (span.value(*ease, time), count as u16);
            (found, count) = (found + usize::from(!span.holds(time)), count + 1);
        }
        // Keys are scattered in memory. Touching them first lets the cache misses overlap.
        let stale = self.stale[..found].iter().map(|&track| usize::from(track));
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
