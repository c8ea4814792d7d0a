//! The pool view's [`Document`] implementation: its layout and game as a config file.

use super::{Activity, Mode, PoolView, State};
use crate::files::Source;
use crate::files::config::{read_config, would_drop, write_config};
use crate::pool::{Config, Game, Verdict};
use crate::views::{Content, Document, Edits, HeapSize, Parser, Snapshot};
use std::mem::replace;
use std::sync::Arc;

impl PoolView {
    /// The config to save: the game in progress, or only the layout if opening that gives the same state.
    ///
    /// A shot in progress is saved as it was at the strike. Simulating from there gives the same result.
    fn to_config(&self) -> Arc<Config> {
        let (layout, game) = (&self.state.layout.config, self.game());
        let game = self.state.last_shot.as_ref().filter(|_| game.verdict().is_none()).map_or(game, |start| &start.game);
        let is_fresh = game.game() == Game::Classic
            && (game.shots(), game.strokes(), game.potted().count()) == (0, 0, 0)
            && game.verdict().unwrap_or_default() == Verdict::default()
            && game.config().has_same_position(layout);
        // The only shot with no record of its start is the layout's own opening shot.
        let saved = if is_fresh { None } else { game.to_config(layout) };
        saved.map_or_else(|| layout.clone(), Arc::new)
    }
}

impl HeapSize for State {
    /// An estimate: a state holds up to three worlds, each with its engine's working memory.
    fn heap_size(&self) -> usize {
        8192 + 2048 * self.layout.config.world.balls().len().max(self.table.game.world().balls().len())
    }
}

impl Document for PoolView {
    fn format(&self) -> (&'static str, &'static [&'static str]) {
        ("config", &["json"])
    }

    fn parser(&self) -> Parser {
        |source| read_config(source).map(|loaded| Content::loaded(loaded.value, loaded.warnings))
    }

    fn install(&mut self, content: Content) {
        (self.state, self.history) = (State::resume(content.into_inner()), Default::default());
        (self.saved, self.mode) = (self.state.layout.clone(), Mode::Play);
        self.sync_with_table();
    }

    fn snapshot(&self) -> Snapshot {
        let config = self.to_config();
        Snapshot::new(move |out| write_config(&config, out))
    }

    fn would_drop(&self, existing: &Source) -> Option<&'static str> {
        let holds_replaced_layout = || {
            self.state.layout.generation != self.saved.generation
                && read_config(existing).is_ok_and(|it| it.value.layout().has_same_position(&self.saved.config))
        };
        would_drop(existing).or_else(|| holds_replaced_layout().then_some("another starting layout"))
    }

    /// Shots can be undone and saved, but only a changed layout counts as unsaved work.
    fn edits(&self) -> Edits {
        Edits { unsaved: !Arc::ptr_eq(&self.saved.config, &self.state.layout.config), ..self.history.edits() }
    }

    fn mark_saved(&mut self) {
        self.saved = self.state.layout.clone();
    }

    fn mark_unsaved(&mut self) {
        self.saved.config = Arc::new(Config::clone(&self.saved.config));
    }

    fn undo(&mut self) {
        let shot = self.state.last_shot.as_ref().and_then(|start| start.game.last_shot());
        let shots = self.game().shots();
        self.autoplay = None;
        self.end_drag();
        self.history.undo(|earlier| replace(&mut self.state, earlier));
        self.sync_with_table();
        // The cue goes back to the shot that was played, ready to try it a little differently.
        if let Some(shot) = shot.filter(|_| self.game().shots() + 1 == shots && self.activity() != Activity::SettingUp)
        {
            (self.mode, self.shot, self.holds_aim) = (Mode::Play, shot, true);
        }
    }

    fn redo(&mut self) {
        self.autoplay = None;
        self.end_drag();
        self.history.redo(|later| replace(&mut self.state, later));
        self.sync_with_table();
    }
}
