//! The pool view's layout as a config file.

use super::{Activity, Mode, PoolView, State};
use crate::files::config::{read_config, write_config};
use crate::files::{Problem, Source};
use crate::pool::{Config, Game};
use crate::views::{Document, Edits};
use std::io::{self, Write};
use std::mem::replace;
use std::sync::Arc;

impl PoolView {
    /// What a save writes in place of the layout: in set-up mode, the position as it is seen.
    fn arranged(&self) -> Option<Config> {
        self.position().filter(|_| self.activity() == Activity::SettingUp)
    }
}

impl Document for PoolView {
    fn format(&self) -> (&'static str, &'static [&'static str]) {
        ("config", &["json"])
    }

    fn open(&mut self, source: &Source) -> Result<Vec<Problem>, Problem> {
        let loaded = read_config(source)?;
        (self.saved, self.mode) = (Arc::new(loaded.value), Mode::Play);
        (self.state, self.history) = (State::new(self.saved.clone(), Game::Classic), Default::default());
        self.take_stock();
        Ok(loaded.warnings)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_config(self.arranged().as_ref().unwrap_or(&self.state.layout), out)
    }

    fn would_drop(&self, existing: &Source) -> Option<&'static str> {
        crate::files::config::would_drop(existing)
    }

    /// Shots can be undone, but only a changed layout is work to save.
    fn edits(&self) -> Edits {
        Edits { unsaved: !Arc::ptr_eq(&self.saved, &self.state.layout), ..self.history.edits() }
    }

    fn mark_saved(&mut self) {
        if let Some(position) = self.arranged() {
            self.state.layout = Arc::new(position);
        }
        self.saved = self.state.layout.clone();
    }

    fn undo(&mut self) {
        let shot = self.state.last_shot.as_ref().and_then(|start| start.game.last_shot());
        let shots = self.game().shots();
        self.autoplay = None;
        self.let_go();
        self.history.undo(|earlier| replace(&mut self.state, earlier));
        self.take_stock();
        // The cue goes back to the shot that was played, ready to try it a little differently.
        if let Some(shot) = shot.filter(|_| self.game().shots() + 1 == shots && self.activity() != Activity::SettingUp)
        {
            (self.mode, self.shot, self.holds_aim) = (Mode::Play, shot, true);
        }
    }

    fn redo(&mut self) {
        self.autoplay = None;
        self.let_go();
        self.history.redo(|later| replace(&mut self.state, later));
        self.take_stock();
    }
}
