//! Changed copies of a map.

use super::{Map, MapBuilder};
use crate::geom::Rect;
use std::cmp::Reverse;
use std::sync::OnceLock;

impl Map {
    /// The numbers of the boxes that have no parent, ascending.
    pub fn roots(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.rects.len()).filter(|&number| self.depth(number) == 0)
    }

    /// Box `number` and all that lies below it, each once.
    pub fn subtree(&self, number: usize) -> Vec<usize> {
        let (mut members, mut seen, mut done) = (vec![number], vec![false; self.rects.len()], 0);
        while let Some(&parent) = members.get(done) {
            members.extend(self.children(parent).filter(|&child| !std::mem::replace(&mut seen[child], true)));
            done += 1;
        }
        members
    }

    /// A copy in which the boxes of the given numbers have new bounds.
    pub fn with_rects(&self, changes: &[(usize, Rect)]) -> Self {
        let mut rects = self.rects.clone();
        changes.iter().for_each(|&(number, rect)| rects[number] = rect);
        let (child_lists, depths, solids) = (self.child_lists.clone(), self.depths.clone(), self.solids.clone());
        Self { rects, child_lists, depths, solids, bvh: OnceLock::new() }
    }

    /// The changes that would make every container the smallest rectangle round its children.
    pub fn refits(&self) -> Vec<(usize, Rect)> {
        let mut containers: Vec<usize> = (0..self.rects.len()).filter(|&number| !self.is_solid(number)).collect();
        containers.sort_by_key(|&number| Reverse(self.depth(number)));
        let mut rects = self.rects.clone();
        for &number in &containers {
            let children = self.children(number).map(|child| rects[child]);
            rects[number] = Rect::enclosing(children).expect("a container has a child");
        }
        containers.into_iter().filter(|&it| rects[it] != self.rects[it]).map(|it| (it, rects[it])).collect()
    }

    /// A copy with one more solid at the end, as the last child of the container `parent`.
    pub fn with_solid(&self, rect: Rect, parent: Option<usize>) -> Self {
        let mut builder = MapBuilder::default();
        for (number, &own) in self.rects.iter().enumerate() {
            builder.push(own, self.children(number).chain((parent == Some(number)).then_some(self.rects.len())));
        }
        builder.push(rect, []);
        builder.build().expect("a new leaf makes no loop")
    }

    /// A copy without box `number`, and the old numbers of the boxes that are left, or `None` for the last solid.
    ///
    /// A container's children take its place in its parents. A container that is left empty goes too.
    pub fn without(&self, number: usize) -> Option<(Self, Vec<usize>)> {
        let family = |parent: usize| {
            self.children(parent).flat_map(move |child| {
                let heirs = self.children(number).take(if child == number { usize::MAX } else { 0 });
                heirs.chain((child != number).then_some(child))
            })
        };
        let mut deepest_first: Vec<usize> = (0..self.rects.len()).collect();
        deepest_first.sort_by_key(|&it| Reverse(self.depth(it)));
        let mut stays = vec![false; self.rects.len()];
        for it in deepest_first {
            stays[it] = it != number && (self.is_solid(it) || family(it).any(|child| stays[child]));
        }
        let kept: Vec<usize> = (0..stays.len()).filter(|&it| stays[it]).collect();
        let mut builder = MapBuilder::default();
        for &old in &kept {
            builder.push(self.rects[old], family(old).filter_map(|child| kept.binary_search(&child).ok()));
        }
        Some((builder.build().ok()?, kept))
    }
}
