//! Edits to the map, undo and redo, and the view's [`Document`] implementation.

use super::{BoxesView, Item};
use crate::files::Source;
use crate::files::map::{box_lines, holds_shots, read_map, read_shots, write_map};
use crate::geom::{Rect, round::add_decimals};
use crate::map::{MAX_COUNT, Map, Shot};
use crate::views::{AttachmentParser, Content, Document, Edits, HeapSize, History, Parser, Snapshot};
use glam::DVec2;

/// Why an edit was refused. In each case the saved map could not have been opened again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// A minimum would not be below its maximum.
    #[error("A box needs width and height: each minimum must be below its maximum.")]
    Flat,
    /// No box would be left.
    #[error("A map needs at least one solid box.")]
    LastSolid,
    /// There would be more than [`MAX_COUNT`].
    #[error("A map holds at most 10 million boxes.")]
    TooMany,
}

/// The undo history, and each box's line in the map's file.
#[derive(Debug, Default)]
pub(super) struct EditHistory {
    steps: History<Step>,
    /// The line of each box when the file was last read or saved, or 0 for a box that was not in it.
    lines: Vec<u32>,
    /// How many times the map has been saved. Line numbers from before the last save are stale.
    saves: u64,
}

#[derive(Debug)]
enum Step {
    /// Sets the bounds of some boxes.
    Rects(Vec<(usize, Rect)>),
    /// Replaces the whole map, for an edit that renumbers boxes.
    Map { map: Box<Map>, lines: Vec<u32>, saves: u64 },
}

impl HeapSize for Step {
    fn heap_size(&self) -> usize {
        match self {
            Self::Rects(changes) => changes.capacity() * size_of::<(usize, Rect)>(),
            Self::Map { map, lines, .. } => {
                // Besides its bounds, a box has a depth, an index among the solids, and a list of children.
                let of_box = |number| size_of::<Rect>() + 16 + 4 * map.children(number).len();
                (0..map.rects().len()).map(of_box).sum::<usize>() + size_of_val(&**lines)
            }
        }
    }
}

/// A parsed map or shots file.
enum Parsed {
    /// A map, and the line of each box.
    Map(Box<Map>, Vec<u32>),
    Shots(Vec<Shot>),
}

/// `rect` moved by `offset`. Short decimals stay short.
pub(super) fn shifted(rect: Rect, offset: DVec2) -> Rect {
    let shift = |it: DVec2| DVec2::new(add_decimals(it.x, offset.x), add_decimals(it.y, offset.y));
    Rect::spanning(shift(rect.min()), shift(rect.max()))
}

/// Refuses a box with no area unless the map already has one, so that the map can still be saved in the plain format.
fn check_areas<'a>(map: &Map, mut rects: impl Iterator<Item = &'a Rect>) -> Result<(), Refusal> {
    if rects.all(|rect| rect.min().cmplt(rect.max()).all()) || map.has_flat_box() { Ok(()) } else { Err(Refusal::Flat) }
}

fn check_count(count: usize) -> Result<(), Refusal> {
    if count <= MAX_COUNT { Ok(()) } else { Err(Refusal::TooMany) }
}

impl BoxesView {
    /// Records each box's line in `source`, the file that the map was read from.
    pub fn read_from(mut self, source: &Source) -> Self {
        self.edit_history.lines = box_lines(source, self.map().rects().len());
        self
    }

    /// The line that box `number` has in the file, if it is in one.
    pub fn line(&self, number: usize) -> Option<u32> {
        self.edit_history.lines.get(number).copied().filter(|&line| line > 0)
    }

    /// Moves box `number` and its descendants.
    pub fn move_box(&mut self, number: usize, offset: DVec2) -> Result<(), Refusal> {
        let map = self.map();
        self.change_rects(map.subtree(number).into_iter().map(|it| (it, shifted(map.rects()[it], offset))).collect())
    }

    /// Sets the bounds of box `number`.
    pub fn resize(&mut self, number: usize, rect: Rect) -> Result<(), Refusal> {
        self.change_rects(vec![(number, rect)])
    }

    /// Makes every container the smallest rectangle round its children, and returns how many changed.
    pub fn refit(&mut self) -> Result<usize, Refusal> {
        let changes = self.map().refits();
        let count = changes.len();
        self.change_rects(changes).map(|()| count)
    }

    /// Adds a solid and selects it. Its parent is the smallest container that encloses it, if any.
    pub fn add(&mut self, rect: Rect) -> Result<(), Refusal> {
        let (map, number) = (self.map(), self.map().rects().len());
        check_areas(map, [&rect].into_iter()).and(check_count(number + 1))?;
        let half_perimeter = |number: &usize| map.rects()[*number].size().element_sum();
        let enclosing = (0..number).filter(|&it| !map.is_solid(it) && map.rects()[it].contains(&rect));
        let parent = enclosing
            .min_by(|a, b| half_perimeter(a).total_cmp(&half_perimeter(b)).then(map.depth(*b).cmp(&map.depth(*a))));
        self.renumber(map.with_solid(rect, parent), (0..number).collect());
        self.selected = Some(Item::Box(number));
        Ok(())
    }

    /// Deletes box `number`, as [`Map::without`] does.
    pub fn delete(&mut self, number: usize) -> Result<(), Refusal> {
        let (map, kept) = self.map().without(number).ok_or(Refusal::LastSolid)?;
        self.renumber(map, kept);
        Ok(())
    }

    /// Replaces the file's hierarchy with carom's. The solids come first, in their order.
    pub fn rebuild(&mut self) -> Result<(), Refusal> {
        let built = self.analysis.built().map();
        check_count(built.rects().len())?;
        self.renumber(built.with_rects(&[]), self.map().solids().collect());
        Ok(())
    }

    fn change_rects(&mut self, mut changes: Vec<(usize, Rect)>) -> Result<(), Refusal> {
        changes.retain(|&(number, rect)| self.map().rects()[number] != rect);
        check_areas(self.map(), changes.iter().map(|(_, rect)| rect))?;
        if !changes.is_empty() {
            self.record(Step::Rects(changes));
        }
        Ok(())
    }

    /// Replaces the map. The first boxes of `map` had the numbers in `kept`, and the rest are new.
    fn renumber(&mut self, map: Map, kept: Vec<usize>) {
        let lines = kept.into_iter().map(|old| self.line(old).unwrap_or(0)).collect();
        self.record(Step::Map { map: Box::new(map), lines, saves: self.edit_history.saves });
    }

    fn record(&mut self, step: Step) {
        let inverse = self.apply(step);
        self.edit_history.steps.push(inverse);
    }

    /// Applies `step`, and returns its inverse.
    fn apply(&mut self, step: Step) -> Step {
        match step {
            Step::Rects(changes) => {
                let old = self.set_map(self.map().with_rects(&changes));
                Step::Rects(changes.into_iter().map(|(number, _)| (number, old.file().rect(number))).collect())
            }
            Step::Map { map, lines, saves } => {
                (self.selected, self.isolation) = (None, None);
                let lines = if saves == self.edit_history.saves { lines } else { Vec::new() };
                // The copy leaves out the BVH, which is most of a map's memory.
                let map = Box::new(self.set_map(*map).file().map().with_rects(&[]));
                Step::Map {
                    map,
                    lines: std::mem::replace(&mut self.edit_history.lines, lines),
                    saves: self.edit_history.saves,
                }
            }
        }
    }

    /// Calls `action` with the undo history and a function that applies a step.
    fn with_history(&mut self, action: impl FnOnce(&mut History<Step>, &mut dyn FnMut(Step) -> Step)) {
        let mut steps = std::mem::take(&mut self.edit_history.steps);
        action(&mut steps, &mut |step| self.apply(step));
        self.edit_history.steps = steps;
    }
}

impl Document for BoxesView {
    fn format(&self) -> (&'static str, &'static [&'static str]) {
        ("map", &["txt", "map", "csv", "tsv"])
    }

    fn parser(&self) -> Parser {
        |source| {
            let loaded = read_map(source)?;
            let lines = box_lines(source, loaded.value.rects().len());
            Ok(Content::loaded(Parsed::Map(Box::new(loaded.value), lines), loaded.warnings))
        }
    }

    fn attachment_parser(&self) -> AttachmentParser {
        |source| {
            let shots = holds_shots(source).then(|| read_shots(source))?;
            Some(shots.map(|shots| Content::loaded(Parsed::Shots(shots.value), shots.warnings)))
        }
    }

    fn install(&mut self, content: Content) {
        let (map, lines) = match content.into_inner() {
            Parsed::Map(map, lines) => (*map, lines),
            Parsed::Shots(shots) => return self.set_shots(shots),
        };
        if map.rects().len() != self.map().rects().len() {
            (self.selected, self.isolation, self.heat_area) = (None, None, None);
        }
        if !self.keeps_shots {
            self.shots.clear();
        }
        self.edit_history = EditHistory { lines, ..EditHistory::default() };
        self.set_map(map);
    }

    fn snapshot(&self) -> Snapshot {
        let analysis = self.analysis.clone();
        Snapshot::new(move |out| write_map(analysis.file().map(), out))
    }

    fn revision(&self) -> Option<u64> {
        Some(self.edit_history.steps.revision())
    }

    fn would_drop(&self, existing: &Source) -> Option<&'static str> {
        crate::files::map::would_drop(existing)
    }

    fn edits(&self) -> Edits {
        self.edit_history.steps.edits()
    }

    fn mark_saved(&mut self) {
        self.edit_history.steps.mark_saved();
        let first = 1 + u32::from(self.map().has_flat_box());
        self.edit_history.lines = (first..).take(self.map().rects().len()).collect();
        self.edit_history.saves += 1;
    }

    fn mark_unsaved(&mut self) {
        self.edit_history.steps.mark_unsaved();
        self.edit_history.lines.clear();
    }

    fn undo(&mut self) {
        self.with_history(|steps, apply| steps.undo(apply));
    }

    fn redo(&mut self) {
        self.with_history(|steps, apply| steps.redo(apply));
    }
}
