//! Saving the pool view, and opening what it saved.

use crate::common::sample_stage;
use carom::files::Source;
use carom::files::config::{built_in, read_config};
use carom::glam::{DVec2, dvec2};
use carom::pool::{Game, Paint};
use carom::views::{Activity, Deadline, Document, Pointer, PoolView, View};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The red ball starts over the pocket.
const OVER_A_POCKET: &str = r#"{"table": {"friction": 2, "pockets": [{"position": {"x": 300, "y": 150}, "radius": 90}]},
    "balls": [{"position": {"x": 50, "y": 50}}, {"colour": "red", "position": {"x": 300, "y": 150}},
    {"colour": "blue", "position": {"x": 500, "y": 100}}]}"#;

fn open(source: &Source) -> PoolView {
    PoolView::new(read_config(source).unwrap().value)
}

fn file(text: &str) -> Source {
    Source::new("config.json", text)
}

fn save(view: &PoolView) -> Source {
    let mut bytes = Vec::new();
    view.write(&mut bytes).unwrap();
    file(str::from_utf8(&bytes).unwrap())
}

fn wait(view: &mut PoolView, seconds: f64) {
    view.advance_to(view.time() + seconds, Deadline::NEVER);
}

fn strike(view: &mut PoolView, angle: f64, power: f64) {
    view.put_down_cue_ball();
    view.set_angle(angle);
    view.set_power(power);
    view.strike();
}

fn drag(view: &mut PoolView, from: DVec2, to: DVec2) {
    let camera = sample_stage("Pool").shown_camera();
    view.set_setting_up(true);
    [Pointer::Press(from), Pointer::Drag(to), Pointer::Release(to)].into_iter().for_each(|it| view.point(it, &camera));
}

#[track_caller]
fn assert_same(a: &PoolView, b: &PoolView) {
    let describe = |view: &PoolView| {
        let game = view.game();
        let balls = (Vec::from_iter(game.world().balls()), Vec::from_iter(game.potted()), game.left().to_vec());
        (game.game(), game.shots(), game.strokes(), game.verdict(), view.activity(), balls)
    };
    assert_eq!(describe(a), describe(b));
    assert!(a.game().config().has_same_position(b.game().config()));
}

#[test]
fn a_game_saved_at_any_moment_opens_as_that_game_and_plays_on_the_same() {
    let (mut fouls, mut pots, mut ends) = (0, 0, 0);
    let starts = [(built_in(), Game::Classic), (file(OVER_A_POCKET), Game::Classic)];
    for (seed, (source, game)) in
        (0..).zip(starts.into_iter().chain([Game::EightBall, Game::NineBall].map(|game| (file(OVER_A_POCKET), game))))
    {
        let (mut random, mut view) = (Pcg64Mcg::seed_from_u64(seed), open(&source));
        view.new_game(game);
        for _ in 0..25 {
            wait(&mut view, random.random_range(0.0..1.0));
            let rolling = save(&view);
            wait(&mut view, 1e3);
            view.nudge_cue_ball(dvec2(0.5, 0.25));
            let resting = save(&view);
            assert!(view.would_drop(&resting).is_none() && !view.edits().unsaved);
            let (mut early, mut late) = (open(&rolling), open(&resting));
            assert_eq!([save(&early).text(), save(&late).text()], [rolling.text(), resting.text()]);
            wait(&mut early, 1e3);
            early.nudge_cue_ball(dvec2(0.5, 0.25));
            assert_same(&view, &early);
            assert_same(&view, &late);

            fouls += u32::from(view.game().has_ball_in_hand());
            pots += view.game().potted().count();
            if view.activity() == Activity::Finished {
                ends += 1;
                [&mut view, &mut late].into_iter().for_each(PoolView::reset);
                [&mut view, &mut late].into_iter().for_each(|view| wait(view, 1e3));
                assert_same(&view, &late);
            }
            view.put_down_cue_ball();
            view.aim_at_next_ball();
            let (angle, power) = (view.shot().angle() + random.random_range(-2.0..2.0), random.random_range(0.5..1.0));
            strike(&mut view, angle, power);
            strike(&mut late, angle, power);
            assert_eq!(save(&view).text(), save(&late).text());
        }
    }
    assert!(fouls > 0 && pots > 0 && ends > 0, "{fouls} {pots} {ends}");
}

#[test]
fn a_saved_game_keeps_the_layout_that_its_file_held() {
    for source in [built_in(), file(OVER_A_POCKET)] {
        for game in Game::ALL {
            let mut view = open(&source);
            let layout = save(&view);
            view.new_game(game);
            wait(&mut view, 1e3);
            strike(&mut view, 10.0, 0.3);
            wait(&mut view, 1e3);
            assert_eq!(view.would_drop(&source), None);
            let mut resumed = open(&save(&view));
            assert_eq!((resumed.game().game(), resumed.game().shots()), (game, 1));
            resumed.reset();
            assert_eq!((resumed.game().game(), resumed.game().shots()), (game, 0));
            resumed.new_game(Game::Classic);
            assert!(save(&resumed).text() == layout.text() && !layout.text().contains("game"));
        }
    }
}

#[test]
fn replaying_or_entering_set_up_changes_nothing_that_is_saved() {
    let mut view = open(&file(OVER_A_POCKET));
    strike(&mut view, 0.0, 0.3);
    wait(&mut view, 1e3);
    let saved = save(&view);
    view.set_replaying(true);
    wait(&mut view, 0.2);
    assert_eq!((view.activity(), save(&view).text()), (Activity::Replaying, saved.text()));
    view.set_setting_up(true);
    assert_eq!(save(&view).text(), saved.text());
}

#[test]
fn an_edit_keeps_the_ball_over_the_pocket() {
    let source = file(OVER_A_POCKET);
    let mut view = open(&source);
    drag(&mut view, dvec2(500.0, 100.0), dvec2(500.0, 200.0));
    assert!(view.edits().unsaved && view.would_drop(&source).is_none());
    let again = open(&save(&view));
    let balls = again.game().world().balls().map(|ball| (ball.position.y, ball.pocketed));
    assert_eq!(Vec::from_iter(balls), [(50.0, false), (150.0, true), (200.0, false)]);
}

#[test]
fn an_edit_that_discards_the_starting_layout_must_be_saved_under_another_name() {
    let paint_cue_ball = |view: &mut PoolView| {
        let cue = view.game().world().ball(0).position;
        drag(view, cue, cue);
        view.paint_selected(Paint::numbered(1));
    };
    let mut played = open(&file(OVER_A_POCKET));
    strike(&mut played, 0.0, 0.3);
    wait(&mut played, 1e3);
    paint_cue_ball(&mut played);

    let mut opening = open(&built_in());
    paint_cue_ball(&mut opening);

    // Only the small ball can reach the pocket.
    let tight = r#"{"table": {"pockets": [{"position": {"x": 0, "y": 0}, "radius": 9}]},
        "balls": [{"position": {"x": 50, "y": 50}}, {"position": {"x": 99, "y": 99}, "radius": 4}]}"#;
    let mut emptied = open(&file(tight));
    drag(&mut emptied, dvec2(99.0, 99.0), dvec2(99.0, 99.0));
    emptied.remove_selected();

    for (mut view, source) in [(played, file(OVER_A_POCKET)), (opening, built_in()), (emptied, file(tight))] {
        assert_eq!(view.would_drop(&source), Some("another starting layout"));
        let copy = save(&view);
        view.mark_saved();
        paint_cue_ball(&mut view);
        assert_eq!(view.would_drop(&copy), None);
    }
}
