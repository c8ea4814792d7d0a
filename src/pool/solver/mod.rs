//! The search for a good shot, with the real engine.
//!
//! It proposes shots from the table's geometry and at random, plays each, and replays the best of them slightly
//! mis-hit. The budget is a count, so a seed gives the same shot on any number of threads.

mod lines;

use super::{End, Game, Loss, Match, Shot, Unplayable};
use crate::geom::round::round_to;
use crate::physics::Ball;
use glam::{DVec2, dvec2};
use lines::PotLine;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::sync::atomic::{AtomicBool, Ordering};

/// The shots proposed in a batch, on a table of up to [`FULL_BATCH_BALLS`], and the maximum number of batches while no
/// shot pots.
const BATCH_SIZE: usize = 3000;
const MAX_BATCHES: usize = 3;
const FULL_BATCH_BALLS: usize = 16;

/// How many shots are played first as a sample. If most never come to rest, which is costly, the search skips the rest
/// of the batch.
const PILOT_SHOTS: usize = 32;

/// One in this many of a batch is replayed mis-hit, and as many variations of the best of those.
const SHORTLIST_DIVISOR: usize = 30;

/// The mis-hits: degrees off line, the relative error in speed, and the tip's error upwards in radii.
const MIS_HITS: [(f64, f64, f64); 6] = [
    (0.06, 0.0, 0.0),
    (-0.06, 0.0, 0.0),
    (0.15, 0.04, 0.0),
    (-0.15, -0.04, 0.0),
    (0.0, 0.06, -0.03),
    (0.0, -0.06, 0.03),
];

/// A trial that has more impacts than this for each ball is given up.
const MAX_IMPACTS_PER_BALL: u64 = 200;

/// The impact limit for balls that are already moving at the start, which with almost no friction would run almost for
/// ever.
const MAX_OPENING_IMPACTS_PER_BALL: u64 = 10_000;

/// [`solve`] gives up after this many shots for each ball.
const MAX_SHOTS_PER_BALL: usize = 10;

/// The best shot that a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// The shot.
    pub shot: Shot,
    /// The balls that it pots.
    pub pots: Vec<usize>,
    /// The fraction of slight mis-hits that still pot a ball fairly.
    pub reliability: f64,
}

/// Searches for the next shot on all threads. It gives `None` if no shot may be played, if none
/// comes to rest, or as soon as `stop` is set.
pub fn advise(game: &Match, seed: u64, stop: &AtomicBool) -> Option<Advice> {
    best_shot(game, Goal::Win, seed, stop)
}

/// What the shots must lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    /// A win of any kind.
    Win,
    /// A win that leaves no ball, with none respotted on the way. Such shots also clear the table when they are played
    /// with no rules.
    Clear,
}

fn best_shot(game: &Match, goal: Goal, seed: u64, stop: &AtomicBool) -> Option<Advice> {
    let cue = game.world().ball(game.config().cue_ball().filter(|_| game.is_ready())?);
    let mut search =
        Search { game, goal, cue, stop, random: Pcg64Mcg::seed_from_u64(seed ^ u64::from(game.shots()) << 32) };
    let batch = (BATCH_SIZE * FULL_BATCH_BALLS / game.left().len().max(FULL_BATCH_BALLS)).max(SHORTLIST_DIVISOR);
    let (lines, targets) = (lines::open_lines(game, &cue), lines::targets(game, &cue));
    let mut tried: Vec<Trial> = Vec::new();
    for _ in 0..MAX_BATCHES {
        let shots: Vec<Shot> = (0..batch).filter_map(|_| search.propose(&lines, &targets)).collect();
        let (pilots, rest) = shots.split_at(PILOT_SHOTS.min(shots.len()));
        tried.par_extend(pilots.par_iter().filter_map(|&shot| search.play(shot)));
        if 4 * tried.len() < pilots.len() {
            break;
        }
        tried.par_extend(rest.par_iter().filter_map(|&shot| search.play(shot)));
        if tried.iter().any(|trial| trial.grade == Grade::Pot) {
            break;
        }
    }
    tried.retain(|trial| trial.grade != Grade::Fatal);
    let shortlist = batch / SHORTLIST_DIVISOR;
    let mut tested: Vec<Trial> =
        best(tried, shortlist).into_par_iter().map(|trial| search.score_with_mis_hits(trial)).collect();
    // A shot found by chance may lie anywhere in the range that works, and a variation may lie nearer the middle.
    let leaders = best(tested.clone(), 4);
    let variations: Vec<Shot> =
        leaders.iter().cycle().take(shortlist).filter_map(|trial| search.vary(trial.shot)).collect();
    tested.par_extend(
        variations.into_par_iter().filter_map(|shot| search.play(shot)).map(|trial| search.score_with_mis_hits(trial)),
    );
    // Whatever its mis-hits do, a shot of a higher grade is better.
    let grade = tested.iter().map(|trial| trial.grade).max()?;
    tested.retain(|trial| trial.grade == grade);
    let Trial { shot, reliability, .. } = *best(tested, 1).first()?;
    Some(Advice { shot, pots: search.outcome(shot)?.tally().potted.clone(), reliability })
}

/// Why [`solve`] did not win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum Unsolved {
    #[error("the table cannot be cleared: {0}")]
    Unplayable(Unplayable),
    #[error("the table is not clear after {shots} shots, ten for each ball: {left} left")]
    OutOfShots { shots: usize, left: usize },
    #[error("the balls are still moving after {impacts} impacts: raise \"friction\", or even out the masses")]
    RestOutOfReach { impacts: u64 },
    #[error("found no shot that comes to rest")]
    NoShot,
    #[error("the game is lost: {0}")]
    Lost(Loss),
    #[error("the game cannot be won: the ball that would win it is already down")]
    NoWinningBall,
}

/// Wins `game` by its rules, and calls `on_shot` with each shot and the game after it. The shots pot every ball, and
/// need no ball in hand and no respotting, so [`Config::strike`](super::Config::strike) alone repeats them.
pub fn solve(mut game: Match, seed: u64, mut on_shot: impl FnMut(Shot, &Match)) -> Result<(), Unsolved> {
    let (shots, mut taken) = (MAX_SHOTS_PER_BALL * game.left().len(), 0);
    let impacts = MAX_OPENING_IMPACTS_PER_BALL * (game.left().len() as u64 + 100);
    if !game.settle(impacts) && game.unplayable().is_none() {
        return Err(Unsolved::RestOutOfReach { impacts: game.world().collisions().total() });
    }
    loop {
        match (game.end(), game.unplayable()) {
            (Some(End::Lost(reason)), _) => return Err(Unsolved::Lost(reason)),
            (Some(End::Won), _) => return Ok(()),
            _ if game.left().is_empty() && game.game() == Game::Classic => return Ok(()),
            _ if game.left().is_empty() => return Err(Unsolved::NoWinningBall),
            (_, Some(reason)) => return Err(Unsolved::Unplayable(reason)),
            _ if taken >= shots => return Err(Unsolved::OutOfShots { shots, left: game.left().len() }),
            _ => {}
        }
        let shot = best_shot(&game, Goal::Clear, seed, &AtomicBool::new(false)).ok_or(Unsolved::NoShot)?.shot;
        game.strike(shot).map_err(|_| Unsolved::NoShot)?;
        game.settle(u64::MAX);
        taken += 1;
        on_shot(shot, &game);
    }
}

/// What a shot does for the [`Goal`], from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// It puts the goal out of reach, and is never played.
    Fatal,
    Foul,
    /// It is fair, and pots nothing.
    Miss,
    /// It pots a ball fairly.
    Pot,
}

/// A shot that has been played.
#[derive(Clone, Copy)]
struct Trial {
    shot: Shot,
    /// About 1 for each ball potted, with more for an easy next shot and less for a foul.
    score: f64,
    grade: Grade,
    reliability: f64,
}

/// The `count` trials with the highest scores. A tie goes to the earlier.
fn best(mut trials: Vec<Trial>, count: usize) -> Vec<Trial> {
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    trials.truncate(count);
    trials
}

struct Search<'a> {
    game: &'a Match,
    goal: Goal,
    cue: Ball,
    stop: &'a AtomicBool,
    random: Pcg64Mcg,
}

impl Search<'_> {
    /// Mostly a shot along an open line; else any hit on a target, or any shot at all, which finds banks and kicks.
    fn propose(&mut self, lines: &[PotLine], targets: &[Ball]) -> Option<Shot> {
        let Self { cue, random, game, .. } = self;
        let line = lines.choose_weighted(random, |line| line.ease + 0.05).ok().filter(|_| random.random_bool(0.7));
        let (aim, slowest) = match (line, targets.choose(random).filter(|_| random.random_bool(0.7))) {
            // Friction throws a ball a few degrees off the line of the centres.
            (Some(line), _) => {
                let heading = DVec2::from_angle(random.random_range(-0.06..0.06)).rotate(line.heading);
                (lines::ghost_ball(cue, &line.ball, heading) - cue.position, 0.1)
            }
            (None, Some(ball)) => {
                let across = (ball.position - cue.position).normalize_or_zero().perp() * (ball.radius + cue.radius);
                (ball.position + across * random.random_range(-0.95..0.95) - cue.position, 0.25)
            }
            (None, None) => (DVec2::from_angle(random.random_range(0.0..TAU)), 0.3),
        };
        let speed = Shot::firm_speed(game.world()) * f64::powf(slowest, random.random());
        let tip = dvec2(
            if random.random_bool(0.2) { random.random_range(-0.2..0.2) } else { 0.0 },
            random.random_range(-0.42..0.42),
        );
        self.rounded_shot(aim.to_angle().to_degrees(), speed, tip)
    }

    fn vary(&mut self, shot: Shot) -> Option<Shot> {
        let mut jitter = |limit: f64| self.random.random_range(-limit..limit);
        let (angle, speed, tip) =
            (shot.angle() + jitter(0.3), shot.speed() * (1.0 + jitter(0.15)), shot.tip() + DVec2::Y * jitter(0.08));
        self.rounded_shot(angle, speed.min(Shot::firm_speed(self.game.world())), tip)
    }

    /// Makes a shot whose numbers are rounded, to be easy to read and type.
    fn rounded_shot(&self, angle: f64, speed: f64, tip: DVec2) -> Option<Shot> {
        let tip = if self.game.world().parameters().cloth.is_some() { tip.clamp_length_max(0.48) } else { DVec2::ZERO };
        Shot::new(
            round_to(angle, 3),
            round_to(speed, (3.0 - speed.log10().floor()) as i32),
            tip.map(|offset| round_to(offset, 2)),
        )
        .ok()
    }

    /// The game after `shot`.
    fn outcome(&self, shot: Shot) -> Option<Match> {
        let mut game = (!self.stop.load(Ordering::Relaxed)).then(|| self.game.clone())?;
        game.strike(shot).ok()?;
        game.settle(MAX_IMPACTS_PER_BALL * (game.left().len() as u64 + 10)).then_some(game)
    }

    fn play(&self, shot: Shot) -> Option<Trial> {
        let after = self.outcome(shot)?;
        let (verdict, potted) = (after.verdict()?, self.game.left().len() - after.left().len());
        let spoils_clearance = verdict.respot.is_some() || verdict.end.is_some() && !after.left().is_empty();
        let grade = match verdict.end {
            Some(End::Lost(_)) => Grade::Fatal,
            _ if self.goal == Goal::Clear && spoils_clearance => Grade::Fatal,
            _ if verdict.foul.is_some() => Grade::Foul,
            _ if potted == 0 => Grade::Miss,
            _ => Grade::Pot,
        };
        let position_score = match verdict.end {
            _ if grade == Grade::Fatal => -30.0,
            Some(_) => 3.0,
            None => {
                let lines = lines::open_lines(&after, &after.world().ball(after.config().cue_ball()?));
                lines.iter().map(|line| line.ease).fold(0.0, f64::max)
            }
        };
        let pot_score =
            if grade == Grade::Pot { 1.0 + potted as f64 } else { -2.0 * f64::from(verdict.foul.is_some()) };
        Some(Trial { shot, score: position_score + pot_score, grade, reliability: 0.0 })
    }

    /// Blends a trial's score with the mean score of its mis-hits, and sets its reliability.
    fn score_with_mis_hits(&self, trial: Trial) -> Trial {
        let Trial { shot, .. } = trial;
        let mis_hits = MIS_HITS.map(|(angle, speed, top)| {
            let tip = (shot.tip() + DVec2::Y * top).clamp_length_max(Shot::MAX_OFFSET);
            self.play(Shot::new(shot.angle() + angle, shot.speed() * (1.0 + speed), tip).ok()?)
        });
        let mean = |of: fn(&Trial) -> f64| mis_hits.iter().flatten().map(of).sum::<f64>() / MIS_HITS.len() as f64;
        Trial {
            score: 0.35 * trial.score + 0.65 * mean(|it| it.score),
            reliability: mean(|it| (it.grade == Grade::Pot).into()),
            ..trial
        }
    }
}
