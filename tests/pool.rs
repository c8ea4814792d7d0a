//! The games' rules, on event logs and on real shots, and the solver.

use crate::common::command::{self, Run};
use carom::geom::Colour;
use carom::glam::{DVec2, DVec3, dvec2};
use carom::physics::{Ball, Cloth, Event, EventKind, Impact, Impacts, Pocket, Pockets, WorldBuilder};
use carom::pool::{Config, End, Foul, Game, Match, Paint, Shot, Tally, Unplayable, Unsolved, Verdict, advise, solve};
use std::sync::atomic::AtomicBool;

/// Judges a log written as words: `0-3` for an impact of two balls, `3|` for a cushion and `3o` for a pocket.
fn judge(game: Game, left: &[usize], is_break: bool, log: &str) -> Verdict {
    let mut tally = Tally::default();
    for word in log.split_whitespace() {
        let (ball, rest) = word.split_at(word.find(|it: char| !it.is_ascii_digit()).unwrap());
        let kind = match rest {
            "|" => EventKind::Cushion { cushion: 0, speed: 1.0 },
            "o" => EventKind::Pocket { pocket: 0, velocity: DVec2::X },
            _ => EventKind::Ball { other: rest[1..].parse().unwrap(), speed: 1.0 },
        };
        tally.record(&Event { time: 0.0, ball: ball.parse().unwrap(), position: DVec2::ZERO, kind }, 0);
    }
    game.rules().judge(&tally, left, is_break)
}

const FAIR: Verdict = Verdict { foul: None, respot: None, end: None };
const WON: Verdict = Verdict { end: Some(End::Won), ..FAIR };

fn foul(foul: Foul) -> Verdict {
    Verdict { foul: Some(foul), ..FAIR }
}

#[test]
fn classic_fouls_only_on_a_scratch_and_ends_on_a_clear_table() {
    let judge = |log| judge(Game::Classic, &[1, 2], false, log);
    assert_eq!([judge(""), judge("0-2 2o"), judge("0-1 0o")], [FAIR, FAIR, foul(Foul::Scratch)]);
    assert_eq!(judge("0-1 1-2 2o 1o"), WON);
    assert_eq!(judge("0-1 1-2 2o 1o 0o"), Verdict { foul: Some(Foul::Scratch), ..WON });
}

#[test]
fn eight_ball_keeps_the_black_for_last() {
    let middle = |log| judge(Game::EightBall, &[3, 8], false, log);
    assert_eq!([middle("0-3 3o"), middle("0| 0-3 0-8 8|")], [FAIR, FAIR]);
    assert_eq!(
        [middle("0| 0|"), middle("0-8 3-8 3o"), middle("0| 0-3")],
        [Foul::NoHit, Foul::WrongBall, Foul::NoCushion].map(foul)
    );
    assert!(matches!(middle("0-3 3o 0-8 8o").end, Some(End::Lost(_))));
    assert_eq!(judge(Game::EightBall, &[3, 8], true, "0-3 3-8 8o"), Verdict { respot: Some(8), ..FAIR });
    let last = |log| judge(Game::EightBall, &[8], false, log);
    assert_eq!([last("0-8 8o"), last("0-8 8| 0o")], [WON, foul(Foul::Scratch)]);
    assert!(matches!(last("0-8 8o 0o").end, Some(End::Lost(_))));
}

#[test]
fn nine_ball_requires_the_lowest_first_and_ends_on_the_nine() {
    let judge = |log| judge(Game::NineBall, &[4, 6, 9], false, log);
    assert_eq!([judge("0-4 4-6 6o"), judge("0-6 0-4 4o"), judge("0-4 4-9 9o")], [FAIR, foul(Foul::WrongBall), WON]);
    assert_eq!(judge("0-4 4-9 9o 0o"), Verdict { respot: Some(9), ..foul(Foul::Scratch) });
}

fn table(size: DVec2, pockets: Pockets, friction: f64, balls: &[Ball]) -> Match {
    let world =
        WorldBuilder::new(size).friction(friction).pockets(pockets).balls(balls.iter().copied()).build().unwrap();
    let paints = (0..balls.len() as u32).map(Paint::numbered);
    Match::new(Config::new(world, Colour::BLACK, paints), Game::Classic)
}

fn two_balls() -> [Ball; 2] {
    [dvec2(300.0, 100.0), dvec2(100.0, 200.0)].map(Ball::at)
}

#[test]
fn a_scratch_costs_a_stroke_and_gives_ball_in_hand_on_free_spots_only() {
    let mut game = table(dvec2(600.0, 300.0), Pockets::Standard, 0.5, &two_balls());
    assert!(!game.place_cue_ball(dvec2(50.0, 50.0)), "it is not in hand yet");
    game.strike("-90,200".parse().unwrap()).unwrap();
    assert!(game.strike(Shot::default()).is_err(), "the balls are moving");
    assert!(game.settle(100) && game.has_ball_in_hand());
    assert_eq!((game.strokes(), game.potted().count(), game.world().ball(0).position), (2, 0, dvec2(300.0, 100.0)));
    for taken in [dvec2(110.0, 200.0), dvec2(100.0, 5.0), dvec2(700.0, 100.0), DVec2::NAN] {
        assert!(!game.place_cue_ball(taken), "{taken}");
    }
    assert!(game.place_cue_ball(dvec2(50.0, 50.0)));
}

#[test]
fn a_table_that_cannot_be_finished_says_why() {
    let small = Pockets::Circles(vec![Pocket { centre: dvec2(8.0, 8.0), radius: 9.0 }]);
    let reason = |pockets, friction| table(dvec2(600.0, 300.0), pockets, friction, &two_balls()).unplayable();
    assert_eq!(reason(Pockets::Standard, 0.1), None);
    assert_eq!(reason(Pockets::Circles(Vec::new()), 0.1), Some(Unplayable::NoPockets));
    assert_eq!(reason(small, 0.1), Some(Unplayable::BallTooLarge { ball: 1 }));
    assert!(matches!(reason(Pockets::Standard, 0.0), Some(Unplayable::NeverRests(_))));
    let stuck = table(dvec2(600.0, 300.0), Pockets::Circles(Vec::new()), 0.1, &two_balls());
    assert_eq!(solve(stuck, 1, |_, _| ()), Err(Unsolved::Unplayable(Unplayable::NoPockets)));
}

#[test]
fn the_solver_does_not_wait_for_ever_for_the_opening_to_end() {
    let bouncing = Ball { velocity: dvec2(100.0, 0.0), ..Ball::at(dvec2(300.0, 150.0)) };
    let endless = table(dvec2(600.0, 300.0), Pockets::Standard, 1e-30, &[bouncing, Ball::at(dvec2(300.0, 50.0))]);
    assert!(matches!(solve(endless, 1, |_, _| ()), Err(Unsolved::RestOutOfReach { .. })));
}

#[test]
fn the_solver_terminates_on_a_cloth_with_almost_no_friction() {
    let rough = Impact { restitution: 0.9, friction: 0.2 };
    let normal = Cloth { gravity: 2000.0, ..Cloth::default() };
    let solve_on = |cloth: Cloth, spin: f64| {
        let cue = Ball { spin: DVec3::Z * spin, ..Ball::at(dvec2(100.0, 150.0)) };
        let builder = WorldBuilder::new(dvec2(600.0, 300.0)).cloth(cloth, Cloth::ROLLING).pockets(Pockets::Standard);
        let builder = builder.impacts(Impacts { ball: rough, cushion: rough });
        let world = builder.balls([cue, Ball::at(dvec2(400.0, 100.0))]).build().unwrap();
        solve(Match::new(Config::new(world, Colour::BLACK, []), Game::Classic), 1, |_, _| ())
    };
    let spinning = Cloth { spin_decay: 1e-30, ..normal };
    assert_eq!(solve_on(spinning, 50.0), Err(Unsolved::RestOutOfReach { impacts: 0 }));
    for cloth in [spinning, Cloth { sliding: 1e-30, ..normal }] {
        assert!(matches!(solve_on(cloth, 0.0), Ok(()) | Err(Unsolved::NoShot | Unsolved::OutOfShots { .. })));
    }
}

#[test]
fn the_solver_wins_each_game_by_its_rules_with_no_foul() {
    for (game, max_shots) in [(Game::NineBall, 15), (Game::EightBall, 25)] {
        let mut strokes = (0, 0);
        assert_eq!(solve(Match::new(game.config(), game), 5, |_, now| strokes = (now.shots(), now.strokes())), Ok(()));
        assert!(strokes.0 <= max_shots && strokes.0 == strokes.1, "{game}: {strokes:?}");
    }
}

/// `game` with only `left` still to pot, of which the last hangs over a corner pocket.
fn endgame(game: Game, left: [usize; 3]) -> Config {
    let config = game.config();
    let mut balls = config.still_balls();
    balls[1..].iter_mut().for_each(|(ball, _)| ball.pocketed = true);
    for (ball, position) in left.into_iter().zip([dvec2(2.2, 0.3), dvec2(1.0, 1.0), dvec2(2.48, 0.06)]) {
        balls[ball].0 = Ball { position, pocketed: false, ..balls[ball].0 };
    }
    config.with_balls(&balls).unwrap()
}

#[test]
fn the_solvers_shots_win_under_the_rules_and_clear_the_table_without_them() {
    // The easiest pot would respot the black or lose, or would end nine-ball with balls left.
    for (game, left) in [(Game::EightBall, [3, 12, 8]), (Game::NineBall, [4, 6, 9])] {
        for seed in 1..=3 {
            let (mut without_rules, mut shots) = (endgame(game, left), Vec::new());
            let mut with_rules = Match::new(without_rules.clone(), game);
            assert_eq!(solve(with_rules.clone(), seed, |shot, _| shots.push(shot)), Ok(()));
            for shot in shots {
                with_rules.strike(shot).unwrap();
                without_rules.strike(shot).unwrap();
                assert!(with_rules.settle(u64::MAX) && without_rules.world.settle().is_ok());
            }
            assert_eq!((with_rules.end(), with_rules.strokes()), (Some(End::Won), with_rules.shots()), "{game} {seed}");
            assert!(
                with_rules.left().is_empty() && without_rules.world.balls().eq(with_rules.world().balls()),
                "{game} {seed}"
            );
        }
    }
}

#[test]
fn a_clear_table_is_no_win_if_the_winning_ball_was_already_down() {
    assert_eq!(
        solve(Match::new(endgame(Game::NineBall, [4, 6, 1]), Game::NineBall), 1, |_, _| ()),
        Err(Unsolved::NoWinningBall)
    );
}

#[test]
fn the_solver_clears_plain_tables_of_any_scale_and_friction() {
    for (scale, friction, listed) in [(1.0, 0.1, false), (1e-4, 0.005, false), (1e5, 3.0, true)] {
        let balls = [(120.0, 150.0, 1.0), (400.0, 60.0, 5.0), (450.0, 280.0, 0.5), (30.0, 30.0, 1.0)];
        let balls = balls.map(|(x, y, mass)| Ball { mass, radius: 10.0 * scale, ..Ball::at(dvec2(x, y) * scale) });
        let circles =
            [dvec2(0.0, 0.0), dvec2(600.0, 300.0)].map(|at| Pocket { centre: at * scale, radius: 25.0 * scale });
        let pockets = if listed { Pockets::Circles(circles.into()) } else { Pockets::Standard };
        let mut shots = 0;
        assert_eq!(solve(table(dvec2(600.0, 300.0) * scale, pockets, friction, &balls), 1, |_, _| shots += 1), Ok(()));
        assert!(shots <= 6, "{shots} shots at scale {scale}");
    }
}

#[test]
fn a_hint_for_an_easy_pot_survives_mis_hits_and_can_be_cancelled() {
    let game =
        table(dvec2(600.0, 300.0), Pockets::Standard, 0.5, &[dvec2(280.0, 160.0), dvec2(300.0, 60.0)].map(Ball::at));
    let advice = advise(&game, 1, &AtomicBool::new(false)).unwrap();
    assert_eq!((&advice.pots[..], advice.reliability), (&[1][..], 1.0));
    assert_eq!(advise(&game, 1, &AtomicBool::new(true)), None);
}

#[test]
fn simulate_clears_the_table_with_the_shots_that_solve_prints_on_any_threads() {
    let carom = |words: &str| Run::of(&mut command::carom(words)).json();
    let saved = |config: Config, game| Match::new(config, game).to_config(&game.config().into()).unwrap();
    let (file, endgame) =
        (tempfile::NamedTempFile::new().unwrap(), saved(endgame(Game::EightBall, [3, 12, 8]), Game::EightBall));
    carom::files::config::write_config(&endgame, &mut file.as_file()).unwrap();
    // The shipped config starts with its balls moving.
    for (table, config) in [
        ("--game nine-ball", saved(Game::NineBall.config(), Game::NineBall)),
        ("config.json", carom::files::config::load_config(None).unwrap().value),
        (file.path().to_str().unwrap(), endgame),
    ] {
        let solved = carom(&format!("solve {table} --seed 3 --threads 1"));
        assert!(solved["cleared"] == true && solved == carom(&format!("solve {table} --seed 3 --threads 3")));
        let flag = |shot: &serde_json::Value| {
            format!(" --shot {},{},{},{}", shot["angle"], shot["speed"], shot["side"], shot["top"])
        };
        let end = carom(&format!(
            "simulate {table} {}",
            solved["shots"].as_array().unwrap().iter().map(flag).collect::<String>()
        ));
        assert!(end["balls"].as_array().unwrap()[1..].iter().all(|ball| ball["pocketed"] == true));
        let mut replayed = Match::resume(config);
        for flag in solved["shots"].as_array().unwrap().iter().map(flag) {
            replayed.settle(u64::MAX);
            replayed.strike(flag.trim_start_matches(" --shot ").parse().unwrap()).unwrap();
        }
        replayed.settle(u64::MAX);
        assert_eq!(replayed.end(), Some(End::Won), "{table}");
    }
}
