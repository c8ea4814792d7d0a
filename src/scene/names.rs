//! Unique names for new nodes and shapes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// Generates names that are not taken.
pub(super) struct UniqueNames<'a> {
    taken: HashSet<Cow<'a, str>>,
    /// The number to try next after each stem, so that many copies do not each count up from 2.
    next: HashMap<String, u64>,
}

impl<'a> UniqueNames<'a> {
    pub fn new(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.map(Cow::from).collect(), next: HashMap::new() }
    }

    /// `wanted` if it is free. Otherwise "arm" and "arm 2" both give the first free one of "arm 2", "arm 3", ...
    pub fn claim(&mut self, wanted: &str) -> String {
        let numbered = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u64>().is_ok());
        let stem = numbered.map_or(wanted, |(stem, _)| stem);
        let (mut name, next) = (wanted.to_owned(), self.next.entry(stem.to_owned()).or_insert(2));
        while self.taken.contains(name.as_str()) {
            name = format!("{stem} {next}");
            *next += 1;
        }
        self.taken.insert(name.clone().into());
        name
    }
}
