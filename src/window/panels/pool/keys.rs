//! The keys that play a whole game, and the actions that they share with the panel's buttons.

use crate::views::{Activity, PoolView, Speed, View};
use egui::{Event, Key, Modifiers, Ui};
use glam::DVec2;

pub const HELP: &[(&str, &str)] = &[
    ("Mouse", "Point to aim; press, pull back and let go"),
    ("Click", "Hold the aim, or free it"),
    ("Left, Right", "Aim by 1°; with Shift 0.1°, with Ctrl 0.01°"),
    ("Up, Down", "Power"),
    ("N", "Aim at the next ball"),
    ("W, A, S, D", "Move the tip: follow, side and draw"),
    ("C", "Centre the tip"),
    ("Enter", "Strike, put the ball down, skip to rest, or play again"),
    ("Arrows", "Move the ball in hand"),
    ("Escape", "Cancel"),
    ("H", "Hint"),
    ("O", "Autoplay"),
    ("P", "Preview"),
    ("X", "Fast-forward"),
    ("V", "Replay the last shot"),
    ("E", "Set up the table"),
];

/// One press's change of power, and of the tip's place in radii.
const POWER_STEP: f64 = 0.04;
const TIP_STEP: f64 = 0.1;

/// Acts on this frame's key presses.
pub fn answer(ui: &Ui, view: &mut PoolView) {
    // A widget that has the focus takes the arrows and Enter for itself.
    if ui.memory(|memory| memory.focused().is_some()) {
        return;
    }
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { continue };
        let act: fn(&mut PoolView) = match key {
            Key::Enter => go_on,
            Key::Escape => PoolView::cancel,
            Key::Delete | Key::Backspace => PoolView::remove_selected,
            Key::H => PoolView::ask_for_hint,
            Key::O => autoplay,
            Key::P => preview,
            Key::X => fast,
            Key::V => replay,
            Key::E => set_up,
            _ => {
                steer(view, key, modifiers);
                continue;
            }
        };
        if !repeat && modifiers.is_none() {
            act(view);
        }
        ui.request_repaint();
    }
}

/// The keys that may be held down.
fn steer(view: &mut PoolView, key: Key, modifiers: Modifiers) {
    let fineness = if modifiers.command { 0.01 } else { 1.0 } * if modifiers.shift { 0.1 } else { 1.0 };
    let way = |keys: [Key; 4]| {
        keys.iter().position(|&it| it == key).map(|it| [DVec2::NEG_X, DVec2::X, DVec2::Y, DVec2::NEG_Y][it])
    };
    let arrow = way([Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown]).map(|way| way * fineness);
    match (view.activity(), arrow, way([Key::A, Key::D, Key::W, Key::S])) {
        _ if view.is_autoplaying() => {}
        (Activity::Placing, Some(way), _) => view.nudge_cue_ball(DVec2::new(way.x, -way.y)),
        (Activity::Aiming, Some(way), _) if way.x != 0.0 => {
            view.set_angle(view.shot().angle() + way.x);
            view.holds_aim = true;
        }
        (Activity::Aiming, Some(way), _) => view.set_power((view.power() + way.y * POWER_STEP).max(POWER_STEP)),
        (Activity::Aiming, _, Some(way)) => view.set_tip(view.shot().tip() + way * (TIP_STEP * fineness)),
        (Activity::Aiming, ..) if key == Key::C => view.set_tip(DVec2::ZERO),
        (Activity::Aiming, ..) if key == Key::N => view.aim_at_next_ball(),
        _ => {}
    }
}

/// Does what comes next.
pub fn go_on(view: &mut PoolView) {
    match view.activity() {
        Activity::Watching => view.set_speed(Speed::Skip),
        Activity::Aiming => view.strike(),
        Activity::Placing => view.put_down_cue_ball(),
        Activity::Finished => view.reset(),
        Activity::Replaying => view.set_replaying(false),
        Activity::SettingUp => view.set_setting_up(false),
    }
}

pub fn autoplay(view: &mut PoolView) {
    view.set_autoplay(!view.is_autoplaying());
}

pub fn preview(view: &mut PoolView) {
    view.shows_preview = !view.shows_preview;
}

pub fn fast(view: &mut PoolView) {
    view.set_speed(if view.speed() == Speed::Fast { Speed::Normal } else { Speed::Fast });
}

pub fn replay(view: &mut PoolView) {
    view.set_replaying(view.activity() != Activity::Replaying);
}

pub fn set_up(view: &mut PoolView) {
    view.set_setting_up(view.activity() != Activity::SettingUp);
}
