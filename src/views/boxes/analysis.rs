//! Everything that is derived from a map alone. Each slow part is computed on first use.

use super::cull_tree::CullTree;
use crate::geom::Rect;
use crate::map::{Map, Stats};
use rayon::prelude::*;
use std::fmt;
use std::sync::OnceLock;

/// The maximum number of overlapping pairs that are listed and drawn.
pub const MAX_PAIRS: usize = 4_000_000;

/// A box or node of a hierarchy, as the user identifies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A box of the file, by its number.
    Box(usize),
    /// A container of the hierarchy that carom builds, counted from the root.
    Node(usize),
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Box(number) => write!(f, "Box {number}"),
            Self::Node(number) => write!(f, "Node {number}"),
        }
    }
}

/// The file's hierarchy, or carom's over the same solids. Its methods take the numbers of its own [`Self::map`].
#[derive(Debug)]
pub struct Hierarchy {
    map: Map,
    /// For carom's hierarchy, each solid's number in the file. `None` for the file's hierarchy.
    numbers: Option<Vec<usize>>,
    roots: Vec<usize>,
    levels: usize,
    /// Every (child, parent) pair, sorted.
    links: OnceLock<Vec<(u32, u32)>>,
    cull_tree: OnceLock<CullTree>,
    stats: OnceLock<Stats>,
}

impl Hierarchy {
    fn new(map: Map, numbers: Option<Vec<usize>>) -> Self {
        let levels = map.solids().map(|number| map.depth(number)).max().unwrap_or(0);
        let (links, cull_tree, stats) = Default::default();
        Self { roots: map.roots().collect(), map, numbers, levels, links, cull_tree, stats }
    }

    /// The hierarchy's boxes.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// "carom's" or "the file's", for labels.
    pub fn owner(&self) -> &'static str {
        if self.numbers.is_some() { "carom's" } else { "the file's" }
    }

    /// The boxes that have no parent.
    pub fn roots(&self) -> &[usize] {
        &self.roots
    }

    /// The number of levels of containers.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// The item that identifies box `number` to the user.
    pub fn item(&self, number: usize) -> Item {
        match &self.numbers {
            Some(solids) => solids.get(number).map_or_else(|| Item::Node(number - solids.len()), |&it| Item::Box(it)),
            None => Item::Box(number),
        }
    }

    /// The number of `item`, if it is part of this hierarchy.
    pub fn find(&self, item: Item) -> Option<usize> {
        let number = match (item, &self.numbers) {
            (Item::Box(number), None) => Some(number),
            (Item::Box(number), Some(solids)) => solids.binary_search(&number).ok(),
            (Item::Node(number), solids) => number.checked_add(solids.as_ref()?.len()),
        };
        number.filter(|&number| number < self.map.rects().len())
    }

    /// The bounds of box `number`.
    pub fn rect(&self, number: usize) -> Rect {
        self.map.rects()[number]
    }

    /// The parents of box `number`, ascending.
    pub fn parents(&self, number: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let links = self.links.get_or_init(|| {
            let links_of = |parent: usize| self.map.children(parent).map(move |child| (child as u32, parent as u32));
            let mut links: Vec<_> = (0..self.map.rects().len()).flat_map(links_of).collect();
            links.par_sort_unstable();
            links.dedup();
            links
        });
        let [start, end] = [number, number + 1].map(|it| links.partition_point(|link| (link.0 as usize) < it));
        links[start..end].iter().map(|link| link.1 as usize)
    }

    /// The first parent that box `number` sticks out of.
    pub fn outgrown_parent(&self, number: usize) -> Option<usize> {
        self.parents(number).find(|&parent| !self.rect(parent).contains(&self.rect(number)))
    }

    pub(super) fn cull_tree(&self) -> &CullTree {
        self.cull_tree.get_or_init(|| CullTree::new(&self.map, &self.roots))
    }
}

/// A map, the hierarchy that carom builds for it, and the errors and overlaps in it.
#[derive(Debug)]
pub struct MapAnalysis {
    file: Hierarchy,
    built: OnceLock<Hierarchy>,
    sticking_out: Vec<(usize, usize)>,
    pairs: OnceLock<Vec<(u32, u32)>>,
}

impl MapAnalysis {
    pub(super) fn new(map: Map) -> Self {
        let sticking_out = map.sticking_out().collect();
        Self { file: Hierarchy::new(map, None), built: OnceLock::new(), sticking_out, pairs: OnceLock::new() }
    }

    /// The file's hierarchy.
    pub fn file(&self) -> &Hierarchy {
        &self.file
    }

    /// The hierarchy that carom builds over the same solids.
    pub fn built(&self) -> &Hierarchy {
        self.built.get_or_init(|| Hierarchy::new(self.file.map.rebuilt(), Some(self.file.map.solids().collect())))
    }

    pub(super) fn hierarchy(&self, built: bool) -> &Hierarchy {
        if built { self.built() } else { &self.file }
    }

    /// The (parent, child) pairs of the file in which the child sticks out of the parent.
    pub fn sticking_out(&self) -> &[(usize, usize)] {
        &self.sticking_out
    }

    /// The first [`MAX_PAIRS`] pairs of solids that overlap or touch.
    pub fn pairs(&self) -> &[(u32, u32)] {
        self.pairs.get_or_init(|| self.file.map.pairs().take(MAX_PAIRS).map(|(a, b)| (a as u32, b as u32)).collect())
    }

    /// The statistics of the file's hierarchy and of carom's, once the view has been polled for long enough.
    /// [`Self::pairs`] and [`Self::built`] are ready by then too.
    pub fn stats(&self) -> Option<[Stats; 2]> {
        Some([*self.file.stats.get()?, *self.built.get()?.stats.get()?])
    }

    /// Computes every slow part now, so that no later call blocks.
    pub(super) fn compute_all(&self) {
        _ = self.file.parents(0);
        self.pairs();
        for hierarchy in [&self.file, self.built()] {
            hierarchy.stats.get_or_init(|| hierarchy.map.stats());
        }
    }
}
