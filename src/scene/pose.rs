//! The matrices of a scene, and what it takes to bring them up to date.
//!
//! A frame reads only these packed arrays, front to back and with no branch on a node's kind. It
//! goes back to a node's keys only when the time passes one of them.

use super::key::{Ease, Span};
use super::{Node, Transform};
use glam::{DAffine2, DVec2};
use std::ops::Range;

/// How many nodes are worked on at a time, so that their local matrices never leave the nearest cache.
const BLOCK: usize = 256;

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
}

impl Pose {
    /// Poses the whole scene at `time`.
    pub fn seek(&mut self, nodes: &[Node], time: f64) {
        (0..self.moving.len()).for_each(|run| self.update(nodes, self.moving[run].clone(), time));
    }

    /// Takes in that `old` has given way to the node at `index`, in the same place.
    pub fn replaced(&mut self, nodes: &[Node], index: usize, old: &Node, time: f64) {
        let role = |node: &Node| (kind_of(node), node.keys.last().map(|key| key.time));
        if role(old) != role(&nodes[index]) {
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
        for (index, node) in nodes.iter().enumerate() {
            if let Some(last) = node.keys.last() {
                let end = self.ends[index] as usize;
                match self.moving.last_mut() {
                    Some(Run { nodes, .. }) if nodes.end >= index => nodes.end = nodes.end.max(end),
                    _ => self.moving.push(Run { nodes: index..end, tracks: self.tracks.each_ref().map(Vec::len) }),
                }
                self.last_key = self.last_key.max(last.time);
            }
            self.tracks[kind_of(node)].push(Track { node: index as u32, ..Track::default() });
        }
    }

    /// Works out the world matrices of a run. Parents come first, so one pass does it.
    fn update(&mut self, nodes: &[Node], run: Run, time: f64) {
        self.work += run.nodes.len() as u64;
        let ([translations, rotations, scales], [mut t, mut r, mut s]) = (&mut self.tracks, run.tracks);
        for start in run.nodes.clone().step_by(BLOCK) {
            let end = run.nodes.end.min(start + BLOCK);
            let world = &mut self.world[..end];
            t += set_locals(&mut translations[t..], nodes, time, world, Transform::Translate);
            r += set_locals(&mut rotations[r..], nodes, time, world, |value| Transform::Rotate(value.x));
            s += set_locals(&mut scales[s..], nodes, time, world, Transform::Scale);
            for (index, &parent) in (start..end).zip(&self.parents[start..end]) {
                if let Some(&above) = world.get(parent as usize) {
                    world[index] = above * world[index];
                }
            }
        }
    }
}

/// A node with no transform counts as a translation by nothing.
fn kind_of(node: &Node) -> usize {
    node.transform.kind().unwrap_or(0)
}

/// Puts the local matrices of `tracks`, all of one `kind`, in `out` as far as that goes. Returns how many it put.
#[inline]
fn set_locals(
    tracks: &mut [Track],
    nodes: &[Node],
    time: f64,
    out: &mut [DAffine2],
    kind: impl Fn(DVec2) -> Transform,
) -> usize {
    for (done, Track { span, ease, node }) in tracks.iter_mut().enumerate() {
        let Some(matrix) = out.get_mut(*node as usize) else { return done };
        if !span.holds(time) {
            (*span, *ease) = nodes[*node as usize].span_at(time);
        }
        *matrix = kind(span.value(*ease, time)).matrix();
    }
    tracks.len()
}
