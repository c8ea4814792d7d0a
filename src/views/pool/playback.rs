//! Time on the table: its speed, replays and autoplay.

use super::balls::Rolling;
use super::{Activity, Mode, PoolView, State};
use crate::views::Deadline;

/// Autoplay's seconds to draw the cue back and strike, and to look at a finished game.
const STROKE: f64 = 1.1;
const ADMIRING: f64 = 3.0;

/// The last share of [`STROKE`], in which the cue goes forward.
const THRUST: f64 = 0.08;

/// Autoplay hurries a shot that has run for this many seconds.
const PATIENCE: f64 = 6.0;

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

/// The view's clock, and how a shot's clock follows it. That is measured from the last change of speed, and
/// not frame by frame, so that rounding does not depend on the frame rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    now: f64,
    speed: Speed,
    /// The view's time and the shot's at that change.
    since: (f64, f64),
}

impl Pace {
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Runs at `speed` from now, when the shot's clock reads `clock`.
    pub fn restart(&mut self, speed: Speed, clock: f64) {
        (self.speed, self.since) = (speed, (self.now, clock));
    }

    /// Runs `table` until the view's `time`, or its own `end`, or it stops short. The view's clock stops with it.
    fn run(&mut self, table: &mut Rolling, time: f64, end: f64, deadline: Deadline) {
        let wanted = self.since.1 + (time - self.since.0) * self.speed.factor();
        table.advance_to(wanted.min(end), deadline);
        let reached = self.since.0 + (table.clock() - self.since.1) / self.speed.factor();
        self.now = if table.clock() >= wanted { time } else { reached.clamp(self.now.min(time), time) };
    }
}

/// The last shot, being watched again.
#[derive(Debug)]
pub struct Replay {
    table: Rolling,
    is_playing: bool,
}

impl Replay {
    pub fn table(&self) -> &Rolling {
        &self.table
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing && !self.table.is_still()
    }
}

/// The solver at the table.
#[derive(Clone, Copy, Debug)]
pub struct Autoplay {
    /// When the table last came to rest.
    turn_began: f64,
    /// How many games it has finished, if it racks again after each.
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
        self.pace.speed
    }

    /// Changes that, until the shot ends. A shot that would never end cannot be skipped.
    pub fn set_speed(&mut self, speed: Speed) {
        if speed != Speed::Skip || self.game().world().will_rest().is_ok() {
            self.pace.restart(speed, self.shown().clock());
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
            (self.autoplay, self.advisor) = (None, None);
            self.pace.restart(self.pace.speed, 0.0);
        } else if self.activity() == Activity::Replaying {
            self.take_stock();
        }
    }

    /// The seconds into the shot on show, and the length of the last shot once it has ended.
    pub fn replay_position(&self) -> (f64, f64) {
        (self.shown().clock(), self.state.table.clock())
    }

    /// Shows the replay at `clock` seconds, and plays on from there or holds still.
    pub fn scrub(&mut self, clock: f64, is_playing: bool) {
        if let (Mode::Replay(replay), Some(start)) = (&mut self.mode, &self.state.last_shot) {
            if clock < replay.table.clock() {
                replay.table.clone_from(start);
            }
            replay.table.advance_to(clock, Deadline::NEVER);
            replay.is_playing = is_playing;
            self.pace.restart(self.pace.speed, replay.table.clock());
        }
    }

    /// Whether the solver is playing.
    pub fn is_autoplaying(&self) -> bool {
        self.autoplay.is_some()
    }

    /// Has the solver play on to the end of the game, or stops it.
    pub fn set_autoplay(&mut self, on: bool) {
        if self.activity() != Activity::SettingUp {
            self.autoplay = on.then_some(Autoplay { turn_began: self.pace.now, games: None });
            self.take_stock();
        }
    }

    /// Has the solver play game after game, unless the user has begun one.
    pub(super) fn autoplay_for_ever(&mut self) {
        if !self.history.edits().can_undo {
            self.set_autoplay(true);
        }
        self.autoplay.iter_mut().for_each(|autoplay| _ = autoplay.games.get_or_insert(0));
    }

    /// The seed of a search: another for each game that autoplay racks.
    pub(super) fn seed(&self) -> u64 {
        1 + self.autoplay.and_then(|autoplay| autoplay.games).unwrap_or(0)
    }

    /// How far autoplay has drawn the cue back, while it is making a stroke.
    pub(super) fn autoplay_draw(&self) -> Option<f64> {
        let autoplay = self.autoplay.filter(|_| self.advice.is_some() && self.activity() == Activity::Aiming)?;
        let share = ((self.pace.now - autoplay.turn_began) / STROKE).clamp(0.0, 1.0);
        let back = (share / (1.0 - 2.0 * THRUST)).min(1.0);
        Some(self.power() * back * back * (3.0 - 2.0 * back) * ((1.0 - share) / THRUST).min(1.0))
    }

    pub(super) fn play_until(&mut self, time: f64, deadline: Deadline) {
        match &mut self.mode {
            Mode::Replay(replay) if replay.is_playing => {
                self.pace.run(&mut replay.table, time, f64::INFINITY, deadline)
            }
            Mode::Replay(_) | Mode::SetUp(_) => {}
            _ => while self.run_shot(time, deadline) && self.take_turn(time, deadline) {},
        }
    }

    /// Runs the shot in progress until `time`, and returns whether it has ended by then.
    fn run_shot(&mut self, time: f64, deadline: Deadline) -> bool {
        if self.state.table.is_still() {
            return true;
        }
        if self.autoplay.is_some() && self.pace.speed == Speed::Normal {
            self.pace.run(&mut self.state.table, time, PATIENCE.max(self.pace.since.1), deadline);
            if self.state.table.clock() >= PATIENCE {
                self.set_speed(Speed::Fast);
            }
        }
        if !self.state.table.is_still() {
            self.pace.run(&mut self.state.table, time, f64::INFINITY, deadline);
        }
        self.state.table.is_still().then(|| self.take_stock()).is_some()
    }

    /// Lets autoplay act until `time`, and returns whether it has set something going. The clock waits for
    /// the search, so what happens when does not depend on the machine.
    fn take_turn(&mut self, time: f64, deadline: Deadline) -> bool {
        let Some(Autoplay { turn_began, games }) = self.autoplay else { return false };
        let is_over = self.game().end().is_some();
        if !is_over && self.advice.is_none() && self.game().obstacle().is_none() && !self.game().left().is_empty() {
            self.ask_for_hint();
            if self.hear_advice(deadline.0.is_none()) {
                return false;
            }
        }
        if if is_over { games.is_none() } else { !matches!(self.advice, Some(Some(_))) } {
            self.set_autoplay(false);
            return false;
        }
        let due = turn_began + if is_over { ADMIRING } else { STROKE };
        self.pace.now = time.min(due).max(self.pace.now);
        if time < due {
            return false;
        }
        if is_over {
            self.autoplay = Some(Autoplay { turn_began, games: games.map(|games| games + 1) });
            // Nobody wants to undo through hours of these, and it would all take memory.
            self.history = Default::default();
            self.state = State::new(self.state.layout.clone(), self.game().game());
            self.take_stock();
        } else {
            self.strike();
        }
        deadline.is_ahead()
    }
}
