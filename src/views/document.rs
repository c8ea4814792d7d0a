//! What a view must offer for its content to be opened, saved and edited as a file.

use crate::files::{Problem, Source};
use std::io::{self, Write};

/// The content of a view, as a file that the user edits.
pub trait Document {
    /// What one is called, such as "map", and the endings of its files, the usual one first.
    fn format(&self) -> (&'static str, &'static [&'static str]);

    /// The file to start a new one from, if the user can.
    fn blank(&self) -> Option<Source> {
        None
    }

    /// Replaces the content with a file's, and returns the warnings. On an error nothing changes.
    fn open(&mut self, source: &Source) -> Result<Vec<Problem>, Problem>;

    /// Takes in a file that goes with the content and does not replace it, as shots do with a map.
    /// Returns `None`, and changes nothing, if `source` is not of such a kind.
    fn attach(&mut self, _source: &Source) -> Option<Result<Vec<Problem>, Problem>> {
        None
    }

    /// Writes the content, so that opening it gives the same again.
    fn write(&self, out: &mut dyn Write) -> io::Result<()>;

    /// What `existing` holds that [`Self::write`] has no place for, such as "comments". Saving over it would lose that.
    fn would_drop(&self, existing: &Source) -> Option<&'static str>;

    /// What there is to undo, redo and save.
    fn edits(&self) -> Edits;

    /// Notes that the content as it is now has been saved.
    fn mark_saved(&mut self);

    /// Takes back the last step.
    fn undo(&mut self);

    /// Takes the last undone step again.
    fn redo(&mut self);
}

/// The state of a [`Document`]'s history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// Whether there is a step to take back.
    pub can_undo: bool,
    /// Whether there is an undone step.
    pub can_redo: bool,
    /// Whether closing would lose work.
    pub unsaved: bool,
}

/// Steps to undo and redo. A step is whatever puts things back: an earlier state, or an inverse edit.
#[derive(Clone, Debug)]
pub struct History<Step> {
    undos: Vec<Step>,
    redos: Vec<Step>,
    /// How many undos there were at the last save, if that state can still be reached.
    saved_at: Option<usize>,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { undos: Vec::new(), redos: Vec::new(), saved_at: Some(0) }
    }
}

impl<Step> History<Step> {
    /// Records a change, by the step that would take it back.
    pub fn push(&mut self, step: Step) {
        self.saved_at.take_if(|&mut saved_at| saved_at > self.undos.len());
        self.undos.push(step);
        self.redos.clear();
    }

    /// Hands the latest step to `apply`, which takes it and returns the step that would redo it.
    pub fn undo(&mut self, apply: impl FnOnce(Step) -> Step) {
        self.redos.extend(self.undos.pop().map(apply));
    }

    /// The reverse of [`Self::undo`].
    pub fn redo(&mut self, apply: impl FnOnce(Step) -> Step) {
        self.undos.extend(self.redos.pop().map(apply));
    }

    /// Notes that the present state has been saved.
    pub fn mark_saved(&mut self) {
        self.saved_at = Some(self.undos.len());
    }

    /// What there is to undo, redo and save.
    pub fn edits(&self) -> Edits {
        let unsaved = self.saved_at != Some(self.undos.len());
        Edits { can_undo: !self.undos.is_empty(), can_redo: !self.redos.is_empty(), unsaved }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::mem::replace;

    #[test]
    fn work_is_unsaved_except_at_the_very_state_that_was_saved() {
        let (mut history, mut state) = (History::default(), 'a');
        history.push(replace(&mut state, 'b'));
        history.mark_saved();
        history.undo(|earlier| replace(&mut state, earlier));
        assert_eq!((state, history.edits()), ('a', Edits { can_undo: false, can_redo: true, unsaved: true }));
        history.redo(|later| replace(&mut state, later));
        assert_eq!((state, history.edits().unsaved), ('b', false));
        history.undo(|earlier| replace(&mut state, earlier));
        history.push(replace(&mut state, 'c'));
        assert_eq!(history.edits(), Edits { can_undo: true, can_redo: false, unsaved: true });
    }
}
