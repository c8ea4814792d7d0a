//! Tests of pool games played through the panel, the keys and the mouse.

use crate::files::Source;
use crate::pool::{End, Game};
use crate::views::{Activity, Deadline, Document, Pointer, PoolView, View};
use crate::window::gui::Gui;
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};
use glam::{DVec2, dvec2};

type Window = Harness<'static, Gui>;

/// A red ball between the cue ball and the top side pocket, and a blue one aside.
const STRAIGHT_POT: &str = r#"{"table": {"friction": 0.5}, "balls": [{"position": {"x": 300, "y": 200}},
    {"colour": "red", "position": {"x": 300, "y": 80}}, {"colour": "blue", "position": {"x": 500, "y": 200}}]}"#;

fn open(config: &str) -> Window {
    let mut window = Gui::harness("Pool");
    view(&mut window).open(&Source::new("config.json", config)).unwrap();
    window.run_steps(1);
    window
}

fn view(window: &mut Window) -> &mut PoolView {
    window.state_mut().stage.view_mut::<PoolView>().unwrap()
}

fn press(window: &mut Window, keys: &[Key]) {
    keys.iter().for_each(|&key| window.key_press(key));
    window.run_steps(2);
}

fn wait(window: &mut Window, seconds: f64) {
    window.state_mut().stage.advance(seconds, Deadline::NEVER);
    window.run_steps(2);
}

fn point(window: &mut Window, moves: &[Pointer]) {
    let camera = window.state().stage.shown_camera();
    moves.iter().for_each(|&pointer| view(window).point(pointer, &camera));
}

fn positions(window: &mut Window) -> Vec<DVec2> {
    view(window).game().world().balls().map(|ball| ball.position).collect()
}

#[test]
fn keys_alone_play_a_whole_game_and_start_another() {
    let mut window = open(STRAIGHT_POT);
    press(&mut window, &[Key::ArrowRight, Key::ArrowLeft, Key::ArrowUp, Key::Enter, Key::Enter]);
    wait(&mut window, 0.01);
    assert_eq!(view(&mut window).game().potted().collect::<Vec<_>>(), [1], "a skip needs no time");
    press(&mut window, &[Key::H]);
    while view(&mut window).poll() {}
    press(&mut window, &[Key::Enter]);
    wait(&mut window, 60.0);
    assert_eq!(view(&mut window).game().end(), Some(End::Won));
    window.get_by_label("Done in 2 strokes.");
    window.get_by_label("Play again").click();
    window.run_steps(2);
    assert_eq!((view(&mut window).activity(), view(&mut window).game().strokes()), (Activity::Aiming, 0));
}

#[test]
fn a_pull_strikes_unless_it_is_cancelled_or_a_mere_click() {
    let mut window = open(STRAIGHT_POT);
    let (at, back) = (dvec2(400.0, 200.0), dvec2(340.0, 210.0));
    point(&mut window, &[Pointer::Hover(at), Pointer::Press(at), Pointer::Release(at)]);
    point(&mut window, &[Pointer::Press(at), Pointer::Drag(back), Pointer::Cancel]);
    assert_eq!(view(&mut window).game().strokes(), 0);
    point(&mut window, &[Pointer::Press(at), Pointer::Drag(back), Pointer::Release(back)]);
    let velocity = view(&mut window).game().world().ball(0).velocity;
    assert!(velocity.x > 0.0 && velocity.y == 0.0, "the aim holds during the pull: {velocity}");
}

#[test]
fn a_click_or_an_arrow_key_holds_the_aim_against_the_mouse() {
    let mut window = open(STRAIGHT_POT);
    let (right, below) = (dvec2(400.0, 200.0), dvec2(300.0, 280.0));
    let click = [Pointer::Hover(right), Pointer::Press(right), Pointer::Release(right), Pointer::Hover(below)];
    for angle in [0.0, 90.0] {
        point(&mut window, &click);
        assert_eq!(view(&mut window).shot().angle(), angle);
    }
    press(&mut window, &[Key::ArrowRight]);
    point(&mut window, &[Pointer::Hover(right)]);
    assert_eq!(view(&mut window).shot().angle(), 91.0);
}

#[test]
fn the_preview_is_where_the_balls_then_go() {
    let mut window = open(STRAIGHT_POT);
    view(&mut window).set_angle(275.0);
    let preview = view(&mut window).preview().unwrap().clone();
    let (ball, ghost) = preview.hit.unwrap();
    assert!(ball == 1 && (ghost.distance(dvec2(300.0, 80.0)) - 20.0).abs() < 1e-3);
    assert!((ghost - dvec2(300.0, 200.0)).angle_to(crate::geom::direction(275.0)).abs() < 1e-5);
    let (object, cue) = (
        preview.object[1] - preview.object[0],
        preview.cue[preview.cue.iter().position(|&at| at == ghost).unwrap() + 2] - ghost,
    );
    assert!(object.normalize().dot(cue.normalize()).abs() < 1e-6, "equal balls part at a right angle");
}

#[test]
fn undo_redo_and_replay_give_back_the_same_table() {
    let mut window = open(STRAIGHT_POT);
    let before = positions(&mut window);
    view(&mut window).set_angle(3.0);
    let shot = view(&mut window).shot();
    press(&mut window, &[Key::Enter]);
    wait(&mut window, 60.0);
    let after = positions(&mut window);
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.run_steps(2);
    assert_eq!((positions(&mut window), view(&mut window).shot()), (before, shot));
    window.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    press(&mut window, &[Key::V]);
    window.get_by_label("Slow motion").click();
    window.run_steps(2);
    wait(&mut window, 2.0);
    assert_eq!(view(&mut window).replay_position().0, 0.5);
    view(&mut window).scrub(0.25, false);
    assert_eq!(view(&mut window).replay_position().0, 0.25);
    press(&mut window, &[Key::Escape]);
    assert_eq!((positions(&mut window), view(&mut window).game().strokes()), (after, 1));
    assert!(!view(&mut window).edits().unsaved);
}

#[test]
fn ball_in_hand_refuses_a_taken_spot() {
    let mut window = open(STRAIGHT_POT);
    view(&mut window).set_angle(90.0);
    press(&mut window, &[Key::Enter]);
    wait(&mut window, 60.0);
    window.get_by_label_contains("Foul: the cue ball went in");
    point(&mut window, &[Pointer::Release(dvec2(305.0, 80.0))]);
    assert_eq!(view(&mut window).activity(), Activity::Placing);
    point(&mut window, &[Pointer::Release(dvec2(50.0, 60.0))]);
    assert_eq!((view(&mut window).activity(), positions(&mut window)[0]), (Activity::Aiming, dvec2(50.0, 60.0)));
}

#[test]
fn setting_up_moves_adds_and_removes_balls_a_step_each() {
    let mut window = open(STRAIGHT_POT);
    press(&mut window, &[Key::E]);
    let [red, onto_blue, empty_spot] = [dvec2(300.0, 80.0), dvec2(495.0, 200.0), dvec2(100.0, 100.0)];
    point(
        &mut window,
        &[Pointer::Press(red), Pointer::Drag(empty_spot), Pointer::Drag(onto_blue), Pointer::Release(onto_blue)],
    );
    assert!(positions(&mut window)[1].distance(dvec2(480.0, 200.0)) < 0.5, "it stops beside the blue");
    point(
        &mut window,
        &[
            Pointer::Press(empty_spot),
            Pointer::Release(empty_spot),
            Pointer::Press(dvec2(500.0, 200.0)),
            Pointer::Release(empty_spot),
        ],
    );
    press(&mut window, &[Key::Delete]);
    assert_eq!((positions(&mut window).len(), positions(&mut window)[2]), (3, empty_spot));

    let mut saved = Vec::new();
    view(&mut window).write(&mut saved).unwrap();
    assert_eq!(positions(&mut open(str::from_utf8(&saved).unwrap())), positions(&mut window));
    for _ in 0..3 {
        assert!(view(&mut window).edits().unsaved);
        view(&mut window).undo();
    }
    assert!(positions(&mut window)[1] == red && !view(&mut window).edits().unsaved);
}

#[test]
fn autoplay_finishes_a_game_and_an_unwinnable_table_is_reported() {
    let mut window = open(STRAIGHT_POT);
    window.get_by_label("Nine-ball").click();
    press(&mut window, &[Key::O]);
    wait(&mut window, 600.0);
    assert_eq!((view(&mut window).game().game(), view(&mut window).game().end()), (Game::NineBall, Some(End::Won)));
    assert!(!view(&mut window).is_moving());

    let mut window = open(&STRAIGHT_POT.replace("\"friction\"", "\"pockets\": [], \"friction\""));
    window.get_by_label("This table cannot be finished: it has no pockets.");
    press(&mut window, &[Key::O]);
    wait(&mut window, 1.0);
    assert!(!view(&mut window).is_autoplaying());
}
