//! Tests of trackpad and touch input, using the events that egui-winit produces.

use crate::canvas::Camera;
use crate::views::{Activity, Document};
use crate::views::{PoolView, SceneView};
use crate::window::gui::Gui;
use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use glam::{DVec2, dvec2};

type Window = egui_kittest::Harness<'static, Gui>;

const MIDDLE: Pos2 = pos2(800.0, 400.0);

fn camera(window: &Window) -> Camera {
    window.state().stage.shown_camera()
}

fn pixels(point: Pos2) -> DVec2 {
    dvec2(point.x.into(), point.y.into())
}

/// Checks that the world point under `from` is now under `to`, and returns the zoom factor.
#[track_caller]
fn zoom_of_move(before: Camera, after: Camera, from: Pos2, to: Pos2) -> f64 {
    let now_at = after.to_pixels(before.to_world(pixels(from)));
    assert!(now_at.distance(pixels(to)) < 1e-6, "it is at {now_at}");
    after.scale() / before.scale()
}

/// Sends a touch event. Finger 0 is the first to touch, and is also reported as the mouse.
fn touch(window: &mut Window, finger: u64, phase: TouchPhase, pos: Pos2) {
    let (device_id, id) = (egui::TouchDeviceId(1), egui::TouchId(finger));
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    let as_mouse = match phase {
        _ if finger > 0 => vec![],
        TouchPhase::Start => vec![Event::PointerMoved(pos), button(true)],
        TouchPhase::Move => vec![Event::PointerMoved(pos)],
        TouchPhase::End => vec![button(false), Event::PointerGone],
        TouchPhase::Cancel => vec![Event::PointerGone],
    };
    window.input_mut().events.push(Event::Touch { device_id, id, phase, pos, force: None });
    window.input_mut().events.extend(as_mouse);
    window.step();
}

/// Touches the pool table and pulls the cue back. Returns the finger's position.
fn pull_back(window: &mut Window) -> Pos2 {
    let cue = window.state().stage.view::<PoolView>().unwrap().game().config().cue_ball().unwrap();
    let cue =
        camera(window).to_pixels(window.state().stage.view::<PoolView>().unwrap().game().world().ball(cue).position);
    let start = pos2(cue.x as f32 + 100.0, cue.y as f32);
    touch(window, 0, TouchPhase::Start, start);
    touch(window, 0, TouchPhase::Move, start - vec2(120.0, 0.0));
    start - vec2(120.0, 0.0)
}

#[test]
fn a_trackpad_or_shift_pans_and_a_wheel_or_ctrl_zooms() {
    use MouseWheelUnit::{Line, Point};
    for (unit, modifiers, delta, pan) in [
        (Point, Modifiers::NONE, vec2(30.0, 50.0), Some(vec2(30.0, 50.0))),
        (Line, Modifiers::SHIFT, vec2(-1.0, 2.0), Some(vec2(-40.0, 80.0))),
        (Line, Modifiers::NONE, vec2(0.0, 2.0), None),
        (Line, Modifiers::COMMAND, vec2(0.0, 2.0), None),
        (Point, Modifiers::COMMAND, vec2(0.0, 50.0), None),
    ] {
        let mut window = Gui::harness("Boxes");
        window.hover_at(MIDDLE);
        window.run_steps(2);
        let (before, phase, source) = (camera(&window), TouchPhase::Move, egui::MouseWheelSource::Unknown);
        window.event(Event::MouseWheel { unit, delta, phase, source, modifiers });
        window.run_steps(8);
        let zoom = zoom_of_move(before, camera(&window), MIDDLE, MIDDLE + pan.unwrap_or_default());
        assert!(if pan.is_some() { zoom == 1.0 } else { zoom > 1.1 }, "{unit:?}, {modifiers:?}: {zoom}");
    }
}

#[test]
fn two_fingers_pan_and_zoom_about_their_centre_and_edit_nothing() {
    for show in ["Pool", "Scene"] {
        let mut window = Gui::harness(show);
        // In both of these modes, a press alone is an edit.
        window.state_mut().stage.view_mut::<PoolView>().unwrap().set_setting_up(true);
        window.state_mut().stage.view_mut::<SceneView>().unwrap().toggle_pen();
        window.run_steps(2);
        let (before, centre) = (camera(&window), MIDDLE + vec2(30.0, -70.0));
        let steps =
            [(MIDDLE, 50.0, TouchPhase::Start), (centre, 150.0, TouchPhase::Move), (centre, 150.0, TouchPhase::End)];
        for (centre, half_gap, phase) in steps {
            touch(&mut window, 0, phase, centre - vec2(half_gap, 0.0));
            touch(&mut window, 1, phase, centre + vec2(half_gap, 0.0));
        }
        assert!((zoom_of_move(before, camera(&window), MIDDLE, centre) - 3.0).abs() < 1e-9);
        assert_eq!(window.state_mut().stage.shown_document().unwrap().edits(), Default::default());
    }
}

#[test]
fn one_finger_strikes_unless_a_second_touches_or_the_system_cancels() {
    use TouchPhase::{Cancel, End, Move, Start};
    let cases: [(&[(u64, TouchPhase)], Activity); 4] = [
        (&[(0, End)], Activity::Watching),
        (&[(1, Start), (0, End), (1, Move), (1, End)], Activity::Aiming),
        (&[(1, Start), (1, End), (0, Move), (0, End)], Activity::Aiming),
        (&[(0, Cancel)], Activity::Aiming),
    ];
    for (touches, activity) in cases {
        let mut window = Gui::harness("Pool");
        window.state_mut().stage.view_mut::<PoolView>().unwrap().new_game(crate::pool::Game::EightBall);
        let power = window.state().stage.view::<PoolView>().unwrap().power();
        let at = pull_back(&mut window);
        assert_ne!(window.state().stage.view::<PoolView>().unwrap().power(), power);
        touches
            .iter()
            .for_each(|&(finger, phase)| touch(&mut window, finger, phase, at + vec2(0.0, 60.0) * finger as f32));
        let pool = window.state().stage.view::<PoolView>().unwrap();
        assert!(
            pool.activity() == activity && (activity == Activity::Watching || pool.power() == power),
            "{touches:?}"
        );
    }
}

#[test]
fn a_tap_is_a_click() {
    let mut window = Gui::harness("Pool");
    window.state_mut().stage.view_mut::<PoolView>().unwrap().set_setting_up(true);
    let balls = |window: &Window| window.state().stage.view::<PoolView>().unwrap().game().world().balls().len();
    let before = balls(&window);
    [TouchPhase::Start, TouchPhase::Move, TouchPhase::End].into_iter().for_each(|it| touch(&mut window, 0, it, MIDDLE));
    assert!(balls(&window) == before + 1 && window.state().stage.view::<PoolView>().unwrap().edits().unsaved);
}
