//! Playback of shots: speed, replays and autoplay.

use super::balls::AnimatedMatch;
use super::{Activity, Mode, PoolView, State};
use crate::views::Deadline;

/// How long autoplay takes to draw the cue back and strike, and how long it pauses on a finished game.
const STROKE_SECONDS: f64 = 1.1;
const GAME_OVER_SECONDS: f64 = 3.0;

/// The final fraction of [`STROKE_SECONDS`], in which the cue goes forward.
const FORWARD_FRACTION: f64 = 0.08;

/// Autoplay fast-forwards a shot that has run for this many seconds.
const FAST_FORWARD_AFTER_SECONDS: f64 = 6.0;

/// How fast a shot runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speed {
    /// A quarter of real time.
    Slow,
    /// Real time.
    #[default]
    Normal,
    /// Five times real time.
    Fast,
    /// As fast as the machine can, to rest.
    Skip,
}

impl Speed {
    fn factor(self) -> f64 {
        [0.25, 1.0, 5.0, 1e6][self as usize]
    }
}

/// The view's clock, and its mapping to a shot's clock. The mapping starts at the last change of speed, instead of
/// accumulating frame by frame, so that rounding does not depend on the frame rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaybackClock {
    now: f64,
    speed: Speed,
    /// The view's time and the shot's at the last change of speed.
    origin: (f64, f64),
}

impl PlaybackClock {
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Runs at `speed` from now, when the shot's clock reads `clock`.
    pub fn restart(&mut self, speed: Speed, clock: f64) {
        (self.speed, self.origin) = (speed, (self.now, clock));
    }

    /// Advances `table` until the view's clock reads `time` or the shot's reads `end`. If the shot comes to rest or the
    /// deadline passes first, the view's clock stops there too.
    fn run(&mut self, table: &mut AnimatedMatch, time: f64, end: f64, deadline: Deadline) {
        let target = self.origin.1 + (time - self.origin.0) * self.speed.factor();
        table.advance_to(target.min(end), deadline);
        let reached = self.origin.0 + (table.clock() - self.origin.1) / self.speed.factor();
        self.now = if table.clock() >= target { time } else { reached.clamp(self.now.min(time), time) };
    }
}

/// The last shot, being watched again.
#[derive(Debug)]
pub struct Replay {
    table: AnimatedMatch,
    is_playing: bool,
}

impl Replay {
    pub fn table(&self) -> &AnimatedMatch {
        &self.table
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing && !self.table.is_still()
    }
}

/// The state of autoplay, in which the solver takes every shot.
#[derive(Clone, Copy, Debug)]
pub struct Autoplay {
    /// When the table last came to rest.
    turn_began: f64,
    /// How many games autoplay has finished, or `None` if it stops after this game.
    games: Option<u64>,
}

impl Autoplay {
    pub fn begin_turn(&mut self, now: f64) {
        self.turn_began = now;
    }
}

impl PoolView {
    /// How fast the shot or the replay runs.
    pub fn speed(&self) -> Speed {
        self.playback.speed
    }

    /// Sets the playback speed, until the shot ends. A shot that would never end cannot be skipped.
    pub fn set_speed(&mut self, speed: Speed) {
        if speed != Speed::Skip || self.game().world().will_rest().is_ok() {
            self.playback.restart(speed, self.shown().clock());
        }
    }

    /// Whether there is a finished shot to watch again.
    pub fn can_replay(&self) -> bool {
        self.state.last_shot.is_some() && self.state.table.is_still() && self.activity() != Activity::SettingUp
    }

    /// Starts or ends a replay of the last shot.
    pub fn set_replaying(&mut self, on: bool) {
        if let Some(start) = self.state.last_shot.as_deref().filter(|_| on && self.can_replay()) {
            self.mode = Mode::Replay(Box::new(Replay { table: start.clone(), is_playing: true }));
            (self.autoplay, self.hint_search) = (None, None);
            self.playback.restart(self.playback.speed, 0.0);
        } else if self.activity() == Activity::Replaying {
            self.sync_with_table();
        }
    }

    /// The seconds into the shot that is shown, and the length of the last shot once it has ended.
    pub fn replay_position(&self) -> (f64, f64) {
        (self.shown().clock(), self.state.table.clock())
    }

    /// Shows the replay at `clock` seconds, and plays on from there or pauses.
    pub fn scrub(&mut self, clock: f64, is_playing: bool) {
        if let (Mode::Replay(replay), Some(start)) = (&mut self.mode, &self.state.last_shot) {
            if clock < replay.table.clock() {
                replay.table.clone_from(start);
            }
            replay.table.advance_to(clock, Deadline::NEVER);
            replay.is_playing = is_playing;
            self.playback.restart(self.playback.speed, replay.table.clock());
        }
    }

    /// Whether the solver is playing.
    pub fn is_autoplaying(&self) -> bool {
        self.autoplay.is_some()
    }

    /// Has the solver play on to the end of the game, or stops it.
    pub fn set_autoplay(&mut self, on: bool) {
        if self.activity() != Activity::SettingUp {
            self.autoplay = on.then_some(Autoplay { turn_began: self.playback.now, games: None });
            self.sync_with_table();
        }
    }

    /// Has the solver play game after game, unless the user has begun one.
    pub(super) fn autoplay_for_ever(&mut self) {
        if !self.history.edits().can_undo {
            self.set_autoplay(true);
        }
        self.autoplay.iter_mut().for_each(|autoplay| _ = autoplay.games.get_or_insert(0));
    }

    /// The hint search's seed, which differs for each game that autoplay racks.
    pub(super) fn seed(&self) -> u64 {
        1 + self.autoplay.and_then(|autoplay| autoplay.games).unwrap_or(0)
    }

    /// How far autoplay has drawn the cue back, while it is making a stroke.
    pub(super) fn autoplay_backswing(&self) -> Option<f64> {
        let autoplay = self.autoplay.filter(|_| self.advice.is_some() && self.activity() == Activity::Aiming)?;
        let progress = ((self.playback.now - autoplay.turn_began) / STROKE_SECONDS).clamp(0.0, 1.0);
        let back = (progress / (1.0 - 2.0 * FORWARD_FRACTION)).min(1.0);
        Some(self.power() * back * back * (3.0 - 2.0 * back) * ((1.0 - progress) / FORWARD_FRACTION).min(1.0))
    }

    pub(super) fn play_until(&mut self, time: f64, deadline: Deadline) {
        match &mut self.mode {
            Mode::Replay(replay) if replay.is_playing => {
                self.playback.run(&mut replay.table, time, f64::INFINITY, deadline)
            }
            Mode::Replay(_) | Mode::SetUp(_) => {}
            _ => while self.run_shot(time, deadline) && self.run_autoplay(time, deadline) {},
        }
    }

    /// Runs the shot in progress until `time`, and returns whether it has ended by then.
    fn run_shot(&mut self, time: f64, deadline: Deadline) -> bool {
        if self.state.table.is_still() {
            return true;
        }
        if self.autoplay.is_some() && self.playback.speed == Speed::Normal {
            self.playback.run(
                &mut self.state.table,
                time,
                FAST_FORWARD_AFTER_SECONDS.max(self.playback.origin.1),
                deadline,
            );
            if self.state.table.clock() >= FAST_FORWARD_AFTER_SECONDS {
                self.set_speed(Speed::Fast);
            }
        }
        if !self.state.table.is_still() {
            self.playback.run(&mut self.state.table, time, f64::INFINITY, deadline);
        }
        self.state.table.is_still().then(|| self.sync_with_table()).is_some()
    }

    /// Lets autoplay act until `time`, and returns whether it has struck or racked with time left to continue. The
    /// clock waits for the search, so the timing of events does not depend on the machine's speed.
    fn run_autoplay(&mut self, time: f64, deadline: Deadline) -> bool {
        let Some(Autoplay { turn_began, games }) = self.autoplay else { return false };
        let is_over = self.game().end().is_some();
        if !is_over && self.advice.is_none() && self.game().unplayable().is_none() && !self.game().left().is_empty() {
            self.ask_for_hint();
            if self.poll_hint(deadline.0.is_none()) {
                return false;
            }
        }
        if if is_over { games.is_none() } else { !matches!(self.advice, Some(Some(_))) } {
            self.set_autoplay(false);
            return false;
        }
        let due = turn_began + if is_over { GAME_OVER_SECONDS } else { STROKE_SECONDS };
        self.playback.now = time.min(due).max(self.playback.now);
        if time < due {
            return false;
        }
        if is_over {
            self.autoplay = Some(Autoplay { turn_began, games: games.map(|games| games + 1) });
            // Endless autoplay would fill memory with undo steps that nobody needs.
            self.history = Default::default();
            self.state = State::new(self.state.layout.clone(), self.game().game());
            self.sync_with_table();
        } else {
            self.strike();
        }
        deadline.has_time_left()
    }
}
