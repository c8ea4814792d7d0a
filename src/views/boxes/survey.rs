//! All that is worked out from a map alone, each part when it is first wanted.

use super::nest::Nest;
use crate::geom::Rect;
use crate::map::{Map, Stats};
use rayon::prelude::*;
use std::fmt;
use std::sync::OnceLock;

/// The most overlapping pairs that are listed and drawn.
pub const MOST_PAIRS: usize = 4_000_000;

/// Something in a hierarchy.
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
    /// In carom's, the number in the file of each solid.
    numbers: Option<Vec<usize>>,
    roots: Vec<usize>,
    levels: usize,
    /// Each child with each of its parents, in order.
    links: OnceLock<Vec<(u32, u32)>>,
    nest: OnceLock<Nest>,
    stats: OnceLock<Stats>,
}

impl Hierarchy {
    fn new(map: Map, numbers: Option<Vec<usize>>) -> Self {
        let levels = map.solids().map(|number| map.depth(number)).max().unwrap_or(0);
        let (links, nest, stats) = Default::default();
        Self { roots: map.roots().collect(), map, numbers, levels, links, nest, stats }
    }

    /// Its boxes.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Whose it is, for people.
    pub fn owner(&self) -> &'static str {
        if self.numbers.is_some() { "carom's" } else { "the file's" }
    }

    /// The boxes that have no parent.
    pub fn roots(&self) -> &[usize] {
        &self.roots
    }

    /// How many levels of containers it has.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// What the user knows box `number` as.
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
            let family = |parent: usize| self.map.children(parent).map(move |child| (child as u32, parent as u32));
            let mut links: Vec<_> = (0..self.map.rects().len()).flat_map(family).collect();
            links.par_sort_unstable();
            links.dedup();
            links
        });
        let [start, end] = [number, number + 1].map(|it| links.partition_point(|link| (link.0 as usize) < it));
        links[start..end].iter().map(|link| link.1 as usize)
    }

    /// The first of those that it sticks out of.
    pub fn outgrown_parent(&self, number: usize) -> Option<usize> {
        self.parents(number).find(|&parent| !self.rect(parent).contains(&self.rect(number)))
    }

    pub(super) fn nest(&self) -> &Nest {
        self.nest.get_or_init(|| Nest::new(&self.map, &self.roots))
    }
}

/// A map, the hierarchy that carom would give it, and its faults.
#[derive(Debug)]
pub struct Survey {
    file: Hierarchy,
    built: OnceLock<Hierarchy>,
    sticking_out: Vec<(usize, usize)>,
    pairs: OnceLock<Vec<(u32, u32)>>,
}

impl Survey {
    pub(super) fn new(map: Map) -> Self {
        let sticking_out = map.sticking_out().collect();
        Self { file: Hierarchy::new(map, None), built: OnceLock::new(), sticking_out, pairs: OnceLock::new() }
    }

    /// The file's hierarchy.
    pub fn file(&self) -> &Hierarchy {
        &self.file
    }

    /// The one that carom builds.
    pub fn built(&self) -> &Hierarchy {
        self.built.get_or_init(|| Hierarchy::new(self.file.map.rebuilt(), Some(self.file.map.solids().collect())))
    }

    pub(super) fn hierarchy(&self, built: bool) -> &Hierarchy {
        if built { self.built() } else { &self.file }
    }

    /// Each parent in the file, with a child that sticks out of it.
    pub fn sticking_out(&self) -> &[(usize, usize)] {
        &self.sticking_out
    }

    /// The first [`MOST_PAIRS`] pairs of solids that overlap or touch.
    pub fn pairs(&self) -> &[(u32, u32)] {
        self.pairs.get_or_init(|| self.file.map.pairs().take(MOST_PAIRS).map(|(a, b)| (a as u32, b as u32)).collect())
    }

    /// The statistics of the file's hierarchy and of carom's, once the view has been polled for long enough.
    /// [`Self::pairs`] and [`Self::built`] are ready by then too.
    pub fn stats(&self) -> Option<[Stats; 2]> {
        Some([*self.file.stats.get()?, *self.built.get()?.stats.get()?])
    }

    /// Works out all that is slow, so that nothing need wait for it later.
    pub(super) fn complete(&self) {
        _ = self.file.parents(0);
        self.pairs();
        for hierarchy in [&self.file, self.built()] {
            hierarchy.stats.get_or_init(|| hierarchy.map.stats());
        }
    }
}
