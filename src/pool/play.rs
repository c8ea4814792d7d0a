//! A game in progress: plays shots, applies the rules and keeps the score.

use super::{Config, End, Game, Loss, SavedGame, Shot, ShotError, Tally, Verdict, regulation};
use crate::physics::{Event, NeverRests, Patience, Quantity, World, WorldError};
use glam::DVec2;
use std::sync::Arc;

/// Why a table can never be cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum Unplayable {
    #[error("it has no pockets")]
    NoPockets,
    #[error("no pocket can take ball {ball}")]
    BallTooLarge { ball: usize },
    #[error(transparent)]
    NeverRests(#[from] NeverRests),
}

/// One game in play: the table, the score, and whose move it is by the rules.
#[derive(Clone, Debug)]
pub struct Match {
    config: Config,
    game: Game,
    /// The object balls that were on the table when it was last at rest, in ascending order.
    left: Vec<usize>,
    potted: Vec<usize>,
    last_shot: Option<Shot>,
    /// The world's time as the latest shot began.
    shot_start: f64,
    shots: u32,
    strokes: u32,
    /// What the latest shot has done so far.
    tally: Tally,
    /// The verdict on the latest shot, once the balls have stopped.
    verdict: Option<Verdict>,
}

impl Match {
    /// Starts `game` on `config`. Balls that move already are an opening shot, which costs nothing.
    pub fn new(mut config: Config, game: Game) -> Self {
        config.game = None;
        config.world.record_events(true);
        let verdict = config.world.at_rest().then(Verdict::default);
        let left = object_balls(&config).collect();
        Self {
            shot_start: config.world.time(),
            config,
            game,
            left,
            potted: Vec::new(),
            last_shot: None,
            shots: 0,
            strokes: 0,
            tally: Tally::default(),
            verdict,
        }
    }

    /// Continues the game that `config` holds, or else starts classic pool on it. Balls that move are a shot that the
    /// game has already counted.
    pub fn resume(mut config: Config) -> Self {
        let Some(SavedGame { game, shots, strokes, potted, verdict, .. }) = config.game.take() else {
            return Self::new(config, Game::Classic);
        };
        let fresh = Self::new(config, game);
        Self { shots, strokes, potted, verdict: fresh.verdict.and(Some(verdict)), ..fresh }
    }

    /// The config that [`Self::resume`] makes this game from, with the `layout` to rack again from. It is `None` part
    /// of the way through a shot, since a config does not record what the balls have hit so far.
    pub fn to_config(&self, layout: &Arc<Config>) -> Option<Config> {
        let has_just_begun = self.world().time() == self.shot_start && self.tally == Tally::default();
        let verdict = self.verdict.or(has_just_begun.then(Verdict::default))?;
        let layout = (!layout.has_same_position(&self.config)).then(|| layout.clone());
        let Self { game, shots, strokes, .. } = *self;
        let mut config = self.config.clone();
        config.game = Some(SavedGame { game, shots, strokes, potted: self.potted.clone(), verdict, layout });
        Some(config)
    }

    /// The table and its balls.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The balls.
    pub fn world(&self) -> &World {
        &self.config.world
    }

    /// The game being played.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The shots played.
    pub fn shots(&self) -> u32 {
        self.shots
    }

    /// The latest shot.
    pub fn last_shot(&self) -> Option<Shot> {
        self.last_shot
    }

    /// The score: a stroke for each shot, and one more for each foul.
    pub fn strokes(&self) -> u32 {
        self.strokes
    }

    /// The balls in the pockets, in the order in which they fell.
    pub fn potted(&self) -> impl Iterator<Item = usize> {
        self.potted.iter().chain(self.tally.potted.iter().filter(|_| self.verdict.is_none())).copied()
    }

    /// The balls still to pot, as of the last rest.
    pub fn left(&self) -> &[usize] {
        &self.left
    }

    /// The balls that the cue ball may hit first.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.left.iter().copied().filter(|&ball| self.game.rules().may_hit(ball, &self.left))
    }

    /// What the latest shot has done.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The verdict on the latest shot, or `None` while the balls still move.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// How the game ended, if it has.
    pub fn end(&self) -> Option<End> {
        self.verdict?.end
    }

    /// Whether the next shot may be played.
    pub fn is_ready(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict.end.is_none()) && self.config.cue_ball().is_some()
    }

    /// Whether the player may move the cue ball before the next shot.
    pub fn has_ball_in_hand(&self) -> bool {
        self.is_ready() && self.verdict.is_some_and(|verdict| verdict.foul.is_some())
    }

    /// Why the table can never be cleared, or `None` if it can.
    pub fn unplayable(&self) -> Option<Unplayable> {
        let (world, table) = (self.world(), self.world().table());
        let cannot_be_potted = |&&ball: &&usize| !table.can_pocket(world.ball(ball).radius);
        match self.left.iter().find(cannot_be_potted) {
            _ if world.parameters().friction == 0.0 => Some(NeverRests { zero: Quantity::Friction }.into()),
            Some(_) if table.pockets().is_empty() => Some(Unplayable::NoPockets),
            Some(&ball) => Some(Unplayable::BallTooLarge { ball }),
            None => world.will_rest().err().map(Unplayable::from),
        }
    }

    /// Moves the cue ball to a free spot, if the player has it in hand. Returns whether it did.
    pub fn place_cue_ball(&mut self, position: DVec2) -> bool {
        let cue = self.config.cue_ball().filter(|_| self.has_ball_in_hand());
        cue.is_some_and(|cue| self.config.world.place(cue, position).is_ok())
    }

    /// Plays a shot.
    pub fn strike(&mut self, shot: Shot) -> Result<(), ShotError> {
        if !self.is_ready() {
            return Err(ShotError::NotNow);
        }
        self.config.strike(shot)?;
        (self.shots, self.strokes) = (self.shots.saturating_add(1), self.strokes.saturating_add(1));
        (self.last_shot, self.tally, self.verdict) = (Some(shot), Tally::default(), None);
        self.shot_start = self.world().time();
        // A shot too soft to move the ball is over already.
        if self.world().at_rest() {
            self.step_towards(self.shot_start, |_| ());
        }
        Ok(())
    }

    /// Does a bounded amount of work towards the world's `time`, and calls `on_event` with each event. Returns whether
    /// it has finished. The clock stops when the balls do, and the shot is then judged.
    pub fn step_towards(&mut self, time: f64, mut on_event: impl FnMut(&Event)) -> bool {
        let world = &mut self.config.world;
        let arrived = world.at_rest() || world.step_towards(time);
        let cue = self.config.cue_ball().unwrap_or_default();
        for event in self.config.world.drain_events() {
            self.tally.record(&event, cue);
            on_event(&event);
        }
        if self.verdict.is_none() && self.world().at_rest() {
            self.judge();
        }
        arrived || self.verdict.is_some()
    }

    /// Runs the shot to rest, unless that takes more than `max_impacts`, or as many steps, or more than [`Patience`]
    /// allows. Returns whether the balls came to rest.
    pub fn settle(&mut self, max_impacts: u64) -> bool {
        let limit = self.world().collisions().total().saturating_add(max_impacts);
        let mut patience = Patience::new(self.world());
        // Steps are limited too, since a ball that spins in place takes many steps and has no impact.
        for _ in 0..=max_impacts {
            let world = self.world();
            let may_finish = world.will_rest().is_ok() && world.collisions().total() <= limit;
            if !may_finish || patience.check(world).is_err() || self.step_towards(f64::INFINITY, |_| ()) {
                break;
            }
        }
        self.verdict.is_some()
    }

    fn judge(&mut self) {
        let mut verdict = self.game.rules().judge(&self.tally, &self.left, self.shots <= 1);
        self.strokes = self.strokes.saturating_add(u32::from(verdict.foul.is_some() && self.shots > 0));
        // With no free spot on the whole table, a ball stays pocketed.
        verdict.respot.take_if(|&mut ball| self.respot(ball).is_err());
        if verdict.end.is_none() && self.config.return_cue_ball().is_err() {
            verdict.end = Some(End::Lost(Loss::NoRoom));
        }
        self.potted.extend(self.tally.potted.iter().filter(|&&ball| Some(ball) != verdict.respot));
        self.left.retain(|&ball| !self.config.world.ball(ball).pocketed);
        self.verdict = Some(verdict);
    }

    fn respot(&mut self, ball: usize) -> Result<(), WorldError> {
        let (world, spot) = (&mut self.config.world, regulation::FOOT_SPOT);
        let spot = spot * world.table().size();
        world.place(ball, world.nearest_free_spot(ball, spot).unwrap_or(spot))
    }
}

fn object_balls(config: &Config) -> impl Iterator<Item = usize> {
    let on_table = config.world.balls().enumerate().filter(|(_, ball)| !ball.pocketed);
    on_table.map(|(index, _)| index).filter(|&index| Some(index) != config.cue_ball())
}
