//! The pool view: the table, the cue, and all that the player can do.

mod aim;
mod balls;
mod cue;
mod document;
mod hint;
mod input;
mod playback;
mod setup;
mod table;

pub use aim::Preview;
pub use playback::Speed;

use super::{Deadline, Document, History, Pointer, View, ViewKind, overlay::BvhOverlay};
use crate::canvas::{Camera, Canvas};
use crate::geom::Rect;
use crate::pool::{Advice, Config, Game, Match, Shot};
use balls::AnimatedMatch;
use glam::DVec2;
use hint::HintSearch;
use playback::{Autoplay, PlaybackClock, Replay};
use std::sync::Arc;
use table::TableGeometry;

/// What the player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Waiting for the balls to stop.
    Watching,
    /// Lining up a shot.
    Aiming,
    /// Moving the cue ball, after a foul.
    Placing,
    /// Nothing: the game is over, or there is no cue ball.
    Finished,
    /// Watching the last shot again.
    Replaying,
    /// Arranging the balls.
    SettingUp,
}

/// The user's own table, which classic pool starts from.
#[derive(Clone, Debug)]
struct Layout {
    config: Arc<Config>,
    /// Incremented by an edit that loses more of the layout than the user changed: one that stops its opening shot, or
    /// replaces it with a position from play. Saving over the layout's file then asks for another name.
    generation: u32,
}

/// The state that undo and redo restore.
#[derive(Clone, Debug)]
struct State {
    layout: Layout,
    table: AnimatedMatch,
    geometry: Arc<TableGeometry>,
    /// The match at the moment of the last strike, for replays and saving.
    last_shot: Option<Arc<AnimatedMatch>>,
}

impl State {
    fn new(layout: Layout, game: Game) -> Self {
        let config = if game == Game::Classic { Config::clone(&layout.config) } else { game.config() };
        Self::playing(layout, Match::new(config, game))
    }

    /// The game that `config` holds, or else the start of classic pool on it.
    fn resume(config: Config) -> Self {
        let is_mid_shot = config.game.is_some() && !config.world.at_rest();
        let state = Self::playing(Layout { config: config.layout(), generation: 0 }, Match::resume(config));
        Self { last_shot: is_mid_shot.then(|| Arc::new(state.table.clone())), ..state }
    }

    fn playing(layout: Layout, game: Match) -> Self {
        let geometry = Arc::new(TableGeometry::new(game.world().table(), game.config().table_colour));
        Self { layout, table: AnimatedMatch::new(game), geometry, last_shot: None }
    }
}

/// What the mouse and keys currently control.
#[derive(Debug)]
enum Mode {
    /// Playing, with the button up.
    Play,
    /// Pulling the cue back from a point, with the speed to restore if the pull is cancelled.
    Pull { from: DVec2, speed: f64 },
    /// Choosing a spot for the cue ball.
    Place { at: DVec2 },
    /// Watching the last shot again.
    Replay(Box<Replay>),
    /// Arranging the balls.
    SetUp(setup::Selection),
}

/// A pool table to play on.
#[derive(Debug)]
pub struct PoolView {
    /// Whether the aim's preview is drawn.
    pub shows_preview: bool,
    /// Whether the aim has stopped following the mouse, so that the mouse can go to the panel.
    pub holds_aim: bool,
    state: State,
    history: History<State>,
    /// The layout as it is in its file.
    saved: Layout,
    mode: Mode,
    shot: Shot,
    /// The preview, once it has been computed for this shot and table.
    preview: Option<Option<Preview>>,
    hint_search: Option<HintSearch>,
    /// The hint that the cue is lined up on, or `Some(None)` if the search found none.
    advice: Option<Option<Advice>>,
    autoplay: Option<Autoplay>,
    playback: PlaybackClock,
    bvh_overlay: BvhOverlay,
}

impl PoolView {
    /// Resumes the game that `config` holds, or else starts classic pool on it.
    pub fn new(config: Config) -> Self {
        Self::starting(State::resume(config))
    }

    /// Starts `game`, and keeps `config` as the table for classic pool.
    pub fn with_game(config: Config, game: Game) -> Self {
        Self::starting(State::new(Layout { config: config.layout(), generation: 0 }, game))
    }

    fn starting(state: State) -> Self {
        let mut view = Self {
            shows_preview: true,
            holds_aim: false,
            saved: state.layout.clone(),
            state,
            history: History::default(),
            mode: Mode::Play,
            shot: Shot::default(),
            preview: None,
            hint_search: None,
            advice: None,
            autoplay: None,
            playback: PlaybackClock::default(),
            bvh_overlay: BvhOverlay::default(),
        };
        view.sync_with_table();
        view
    }

    /// The game as it stands.
    pub fn game(&self) -> &Match {
        &self.state.table.game
    }

    /// What the player is doing.
    pub fn activity(&self) -> Activity {
        match self.mode {
            Mode::Replay(_) => Activity::Replaying,
            Mode::SetUp(_) => Activity::SettingUp,
            Mode::Place { .. } => Activity::Placing,
            _ if !self.state.table.is_still() => Activity::Watching,
            _ if self.game().is_ready() => Activity::Aiming,
            _ => Activity::Finished,
        }
    }

    /// Racks for a new game. Undo brings back the old one.
    pub fn new_game(&mut self, game: Game) {
        self.push_state(State::new(self.state.layout.clone(), game));
    }

    /// Replaces the state, as one undo step.
    fn push_state(&mut self, state: State) {
        self.history.push(std::mem::replace(&mut self.state, state));
        self.sync_with_table();
    }

    /// Resets the aim, hint, playback speed and mode to suit the table, which has just come to rest or been replaced.
    fn sync_with_table(&mut self) {
        (self.preview, self.hint_search, self.advice, self.holds_aim) = (None, None, None, false);
        self.playback.restart(Speed::Normal, self.state.table.clock());
        self.autoplay.iter_mut().for_each(|autoplay| autoplay.begin_turn(self.playback.now()));
        if let Mode::SetUp(selection) = &mut self.mode {
            return selection.drop_if_off_table(self.state.table.game.world());
        }
        let in_hand = self.game().has_ball_in_hand() && self.state.table.is_still() && self.autoplay.is_none();
        self.mode = self.cue_ball().filter(|_| in_hand).map_or(Mode::Play, |ball| Mode::Place { at: ball.position });
        self.aim_at_nearest_ball();
    }

    /// The match that is drawn: the replay if there is one, and otherwise the live game.
    fn shown(&self) -> &AnimatedMatch {
        if let Mode::Replay(replay) = &self.mode { replay.table() } else { &self.state.table }
    }
}

impl View for PoolView {
    fn name(&self) -> &str {
        "Pool"
    }

    fn description(&self) -> &str {
        "Balls that slide, roll and spin on cloth, moved from one exact impact to the next."
    }

    fn start_demo(&mut self) {
        self.autoplay_for_ever();
    }

    fn kind(&self) -> ViewKind {
        ViewKind::Table
    }

    fn home(&self) -> Rect {
        let bounds = self.state.geometry.bounds();
        bounds.grown(0.08 * bounds.size().min_element())
    }

    fn time(&self) -> f64 {
        self.playback.now()
    }

    fn is_moving(&self) -> bool {
        match &self.mode {
            Mode::Replay(replay) => replay.is_playing(),
            Mode::SetUp(_) => false,
            _ => !self.state.table.is_still() || self.autoplay.is_some(),
        }
    }

    fn advance_to(&mut self, time: f64, deadline: Deadline) {
        self.play_until(time, deadline);
    }

    fn poll(&mut self) -> bool {
        self.poll_hint(false)
    }

    fn document(&mut self) -> Option<&mut dyn Document> {
        Some(self)
    }

    fn reset(&mut self) {
        self.mode = Mode::Play;
        self.new_game(self.game().game());
    }

    fn point(&mut self, pointer: Pointer, camera: &Camera) {
        match self.mode {
            Mode::SetUp(_) => self.handle_setup_pointer(pointer),
            _ => self.handle_play_pointer(pointer, camera),
        }
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        self.state.geometry.paint(canvas);
        self.shown().paint(canvas);
        if let (Some(ball), Some(backswing)) = (self.cue_ball(), self.autoplay_backswing()) {
            cue::paint(canvas, &ball, self.shot, backswing);
        }
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            let mut bvh_overlay = std::mem::take(&mut self.bvh_overlay);
            bvh_overlay.paint(
                canvas,
                self.shown().game.world().balls().filter(|ball| !ball.pocketed).map(|ball| ball.bounds()),
            );
            self.bvh_overlay = bvh_overlay;
        }
    }

    fn paint_aids(&mut self, canvas: &mut Canvas) {
        match self.mode {
            Mode::SetUp(_) => self.paint_selection(canvas),
            _ if self.autoplay.is_none() => self.paint_aiming_aids(canvas),
            _ => {}
        }
    }
}
