//! The search for a good shot, with the real engine.
//!
//! It proposes shots from the table's geometry and at random, plays each, and replays the best of
//! them slightly mis-hit. The budget is a count, so a seed gives the same shot on any machine's
//! number of threads.

mod lines;

use super::{End, Game, Loss, Match, Obstacle, Shot};
use crate::geom::round::round_to;
use crate::physics::Ball;
use glam::{DVec2, dvec2};
use lines::Line;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::sync::atomic::{AtomicBool, Ordering};

/// Shots proposed in a batch, on a table of up to [`USUAL_BALLS`], and the most batches while none pots.
const BATCH: usize = 3000;
const MOST_BATCHES: usize = 3;
const USUAL_BALLS: usize = 16;

/// The shots that are played first. If most are given up, each at great cost, the search makes do with the others.
const SCOUTS: usize = 32;

/// One in this many of a batch is replayed mis-hit, and as many variations of the best of those.
const SHORTLIST_SHARE: usize = 30;

/// The mis-hits: degrees off line, a share of the speed, and the tip's slip upwards in radii.
const MIS_HITS: [(f64, f64, f64); 6] = [
    (0.06, 0.0, 0.0),
    (-0.06, 0.0, 0.0),
    (0.15, 0.04, 0.0),
    (-0.15, -0.04, 0.0),
    (0.0, 0.06, -0.03),
    (0.0, -0.06, 0.03),
];

/// A trial that has more impacts than this for each ball is given up.
const IMPACTS_PER_BALL: u64 = 200;

/// The same for the balls that are moving at the start, which with next to no friction would never be waited out.
const OPENING_IMPACTS: u64 = 10_000;

/// [`solve`] gives up after this many shots for each ball.
const SHOTS_PER_BALL: usize = 10;

/// The best shot that a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// The shot.
    pub shot: Shot,
    /// The balls that it pots.
    pub pots: Vec<usize>,
    /// The share of slight mis-hits that still pot a ball fairly.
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
    let batch = (BATCH * USUAL_BALLS / game.left().len().max(USUAL_BALLS)).max(SHORTLIST_SHARE);
    let (lines, targets) = (lines::open_lines(game, &cue), lines::targets(game, &cue));
    let mut tried: Vec<Trial> = Vec::new();
    for _ in 0..MOST_BATCHES {
        let shots: Vec<Shot> = (0..batch).filter_map(|_| search.propose(&lines, &targets)).collect();
        let (scouts, rest) = shots.split_at(SCOUTS.min(shots.len()));
        tried.par_extend(scouts.par_iter().filter_map(|&shot| search.play(shot)));
        if 4 * tried.len() < scouts.len() {
            break;
        }
        tried.par_extend(rest.par_iter().filter_map(|&shot| search.play(shot)));
        if tried.iter().any(|trial| trial.grade == Grade::Pot) {
            break;
        }
    }
    tried.retain(|trial| trial.grade != Grade::Fatal);
    let shortlist = batch / SHORTLIST_SHARE;
    let mut tested: Vec<Trial> = best(tried, shortlist).into_par_iter().map(|trial| search.mis_hit(trial)).collect();
    // A shot found by chance lies anywhere in its window, and a neighbour may lie nearer the middle.
    let leaders = best(tested.clone(), 4);
    let variations: Vec<Shot> =
        leaders.iter().cycle().take(shortlist).filter_map(|trial| search.vary(trial.shot)).collect();
    tested
        .par_extend(variations.into_par_iter().filter_map(|shot| search.play(shot)).map(|trial| search.mis_hit(trial)));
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
    Obstacle(Obstacle),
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

/// Wins `game` by its rules, and shows `played` each shot with the game as it left it. The shots pot every ball, and
/// need no ball in hand and no respotting, so [`Config::strike`](super::Config::strike) alone repeats them.
pub fn solve(mut game: Match, seed: u64, mut played: impl FnMut(Shot, &Match)) -> Result<(), Unsolved> {
    let (shots, mut taken) = (SHOTS_PER_BALL * game.left().len(), 0);
    let impacts = OPENING_IMPACTS * (game.left().len() as u64 + 100);
    if !game.settle(impacts) && game.obstacle().is_none() {
        return Err(Unsolved::RestOutOfReach { impacts: game.world().collisions().total() });
    }
    loop {
        match (game.end(), game.obstacle()) {
            (Some(End::Lost(reason)), _) => return Err(Unsolved::Lost(reason)),
            (Some(End::Won), _) => return Ok(()),
            _ if game.left().is_empty() && game.game() == Game::Classic => return Ok(()),
            _ if game.left().is_empty() => return Err(Unsolved::NoWinningBall),
            (_, Some(obstacle)) => return Err(Unsolved::Obstacle(obstacle)),
            _ if taken >= shots => return Err(Unsolved::OutOfShots { shots, left: game.left().len() }),
            _ => {}
        }
        let shot = best_shot(&game, Goal::Clear, seed, &AtomicBool::new(false)).ok_or(Unsolved::NoShot)?.shot;
        game.strike(shot).map_err(|_| Unsolved::NoShot)?;
        game.settle(u64::MAX);
        taken += 1;
        played(shot, &game);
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
    worth: f64,
    grade: Grade,
    reliability: f64,
}

/// The `count` worthiest. A tie goes to the earlier.
fn best(mut trials: Vec<Trial>, count: usize) -> Vec<Trial> {
    trials.sort_by(|a, b| b.worth.total_cmp(&a.worth));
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
    fn propose(&mut self, lines: &[Line], targets: &[Ball]) -> Option<Shot> {
        let Self { cue, random, game, .. } = self;
        let line = lines.choose_weighted(random, |line| line.ease + 0.05).ok().filter(|_| random.random_bool(0.7));
        let (aim, slowest) = match (line, targets.choose(random).filter(|_| random.random_bool(0.7))) {
            // Friction throws a ball a few degrees off the line of the centres.
            (Some(line), _) => {
                let heading = DVec2::from_angle(random.random_range(-0.06..0.06)).rotate(line.heading);
                (lines::ghost(cue, &line.ball, heading) - cue.position, 0.1)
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
        self.tidy(aim.to_angle().to_degrees(), speed, tip)
    }

    fn vary(&mut self, shot: Shot) -> Option<Shot> {
        let mut slip = |most: f64| self.random.random_range(-most..most);
        let (angle, speed, tip) =
            (shot.angle() + slip(0.3), shot.speed() * (1.0 + slip(0.15)), shot.tip() + DVec2::Y * slip(0.08));
        self.tidy(angle, speed.min(Shot::firm_speed(self.game.world())), tip)
    }

    /// The shot in numbers short enough to read and type.
    fn tidy(&self, angle: f64, speed: f64, tip: DVec2) -> Option<Shot> {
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
        game.settle(IMPACTS_PER_BALL * (game.left().len() as u64 + 10)).then_some(game)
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
        let next = match verdict.end {
            _ if grade == Grade::Fatal => -30.0,
            Some(_) => 3.0,
            None => {
                let lines = lines::open_lines(&after, &after.world().ball(after.config().cue_ball()?));
                lines.iter().map(|line| line.ease).fold(0.0, f64::max)
            }
        };
        let gain = if grade == Grade::Pot { 1.0 + potted as f64 } else { -2.0 * f64::from(verdict.foul.is_some()) };
        Some(Trial { shot, worth: next + gain, grade, reliability: 0.0 })
    }

    /// Weighs a trial by what its mis-hits are worth.
    fn mis_hit(&self, trial: Trial) -> Trial {
        let Trial { shot, .. } = trial;
        let slipped = MIS_HITS.map(|(angle, speed, top)| {
            let tip = (shot.tip() + DVec2::Y * top).clamp_length_max(Shot::MAX_OFFSET);
            self.play(Shot::new(shot.angle() + angle, shot.speed() * (1.0 + speed), tip).ok()?)
        });
        let mean = |of: fn(&Trial) -> f64| slipped.iter().flatten().map(of).sum::<f64>() / MIS_HITS.len() as f64;
        Trial {
            worth: 0.35 * trial.worth + 0.65 * mean(|it| it.worth),
            reliability: mean(|it| (it.grade == Grade::Pot).into()),
            ..trial
        }
    }
}
