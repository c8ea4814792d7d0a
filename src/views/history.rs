//! Undo and redo, within a limit on memory.

use super::Edits;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// The bytes that one history's undo steps may take.
const MAX_BYTES: usize = 512 << 20;

/// A value that knows how much memory it keeps alive.
pub trait HeapSize {
    /// Roughly how many bytes the value holds on the heap.
    fn heap_size(&self) -> usize;
}

/// Steps to undo and redo. A step is whatever reverses a change: an earlier state, or an inverse edit.
///
/// Once the steps take more than 512 MiB, the oldest are dropped. The latest is kept whatever its size.
#[derive(Clone, Debug)]
pub struct History<Step> {
    /// Each step with its bytes, oldest first.
    undos: VecDeque<(Step, usize)>,
    undo_bytes: usize,
    redos: Vec<Step>,
    /// How many undos there were at the last save, if that state can still be reached.
    saved_at: Option<usize>,
    revision: u64,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { undos: VecDeque::new(), undo_bytes: 0, redos: Vec::new(), saved_at: Some(0), revision: next_revision() }
    }
}

impl<Step: HeapSize> History<Step> {
    /// Records a change, by the step that would undo it.
    pub fn push(&mut self, step: Step) {
        self.saved_at.take_if(|&mut saved_at| saved_at > self.undos.len());
        self.redos.clear();
        self.push_undo(step);
        while self.undo_bytes > MAX_BYTES && self.undos.len() > 1 {
            self.undo_bytes -= self.undos.pop_front().map_or(0, |(_, bytes)| bytes);
            self.saved_at = self.saved_at.and_then(|saved_at| saved_at.checked_sub(1));
        }
    }

    /// Passes the latest step to `apply`, which must apply it and return the step that redoes it.
    pub fn undo(&mut self, apply: impl FnOnce(Step) -> Step) {
        if let Some((step, bytes)) = self.undos.pop_back() {
            self.undo_bytes -= bytes;
            self.redos.push(apply(step));
            self.revision = next_revision();
        }
    }

    /// The reverse of [`Self::undo`].
    pub fn redo(&mut self, apply: impl FnOnce(Step) -> Step) {
        if let Some(step) = self.redos.pop() {
            self.push_undo(apply(step));
        }
    }

    /// Notes that the present state has been saved.
    pub fn mark_saved(&mut self) {
        self.saved_at = Some(self.undos.len());
    }

    /// Notes that no state is the saved one.
    pub fn mark_unsaved(&mut self) {
        self.saved_at = None;
    }

    /// What there is to undo, redo and save.
    pub fn edits(&self) -> Edits {
        let unsaved = self.saved_at != Some(self.undos.len());
        Edits { can_undo: !self.undos.is_empty(), can_redo: !self.redos.is_empty(), unsaved }
    }

    /// A number that changes with each step that is recorded, undone or redone, and never repeats.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn push_undo(&mut self, step: Step) {
        let bytes = size_of::<(Step, usize)>() + step.heap_size();
        self.undo_bytes += bytes;
        self.undos.push_back((step, bytes));
        self.revision = next_revision();
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use std::mem::replace;

    /// A state that claims to take some memory.
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct State {
        id: usize,
        mebibytes: usize,
    }

    impl HeapSize for State {
        fn heap_size(&self) -> usize {
            self.mebibytes << 20
        }
    }

    #[test]
    fn history_matches_a_plain_list_of_the_states_that_fit() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let (mut history, mut state) = (History::default(), State { id: 0, mebibytes: 1 });
        let (mut states, mut at, mut saved, mut dropped) = (vec![state], 0, state, 0);
        for id in 1..5000 {
            match random.random_range(0..10) {
                0..3 => {
                    let mebibytes = [1, 50, 200, 600][random.random_range(0..4)];
                    history.push(replace(&mut state, State { id, mebibytes }));
                    states.truncate(at + 1);
                    while states.len() > 1 && states.iter().map(|it| it.mebibytes).sum::<usize>() >= 512 {
                        states.remove(0);
                        dropped += 1;
                    }
                    at = states.len();
                    states.push(state);
                }
                3..6 => {
                    history.undo(|earlier| replace(&mut state, earlier));
                    at = at.saturating_sub(1);
                }
                6..9 => {
                    history.redo(|later| replace(&mut state, later));
                    at = (at + 1).min(states.len() - 1);
                }
                _ => {
                    history.mark_saved();
                    saved = state;
                }
            }
            let edits = Edits { can_undo: at > 0, can_redo: at + 1 < states.len(), unsaved: state != saved };
            assert_eq!((state, history.edits()), (states[at], edits));
        }
        assert!(dropped > 100);
    }
}
