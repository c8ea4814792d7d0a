//! Pool's keyboard controls, and the actions that they share with the panel's buttons.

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

/// The change per key press in power, and in the cue tip's offset in ball radii.
const POWER_STEP: f64 = 0.04;
const TIP_STEP: f64 = 0.1;

/// Acts on this frame's key presses.
pub fn handle(ui: &Ui, view: &mut PoolView) {
    // A focused widget needs the arrows and Enter for itself.
    if ui.memory(|memory| memory.focused().is_some()) {
        return;
    }
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { continue };
        let action: fn(&mut PoolView) = match key {
            Key::Enter => primary_action,
            Key::Escape => PoolView::cancel,
            Key::Delete | Key::Backspace => PoolView::remove_selected,
            Key::H => PoolView::ask_for_hint,
            Key::O => toggle_autoplay,
            Key::P => toggle_preview,
            Key::X => toggle_fast_forward,
            Key::V => toggle_replay,
            Key::E => toggle_set_up,
            _ => {
                adjust_shot(view, key, modifiers);
                continue;
            }
        };
        if !repeat && modifiers.is_none() {
            action(view);
        }
        ui.request_repaint();
    }
}

/// Handles the keys that repeat when held: aim, power, tip offset, and moving the ball in hand.
fn adjust_shot(view: &mut PoolView, key: Key, modifiers: Modifiers) {
    let step_scale = if modifiers.command { 0.01 } else { 1.0 } * if modifiers.shift { 0.1 } else { 1.0 };
    let direction_of = |keys: [Key; 4]| {
        keys.iter().position(|&it| it == key).map(|it| [DVec2::NEG_X, DVec2::X, DVec2::Y, DVec2::NEG_Y][it])
    };
    let arrow = direction_of([Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown])
        .map(|direction| direction * step_scale);
    match (view.activity(), arrow, direction_of([Key::A, Key::D, Key::W, Key::S])) {
        _ if view.is_autoplaying() => {}
        (Activity::Placing, Some(direction), _) => view.nudge_cue_ball(DVec2::new(direction.x, -direction.y)),
        (Activity::Aiming, Some(direction), _) if direction.x != 0.0 => {
            view.set_angle(view.shot().angle() + direction.x);
            view.holds_aim = true;
        }
        (Activity::Aiming, Some(direction), _) => {
            view.set_power((view.power() + direction.y * POWER_STEP).max(POWER_STEP))
        }
        (Activity::Aiming, _, Some(direction)) => view.set_tip(view.shot().tip() + direction * (TIP_STEP * step_scale)),
        (Activity::Aiming, ..) if key == Key::C => view.set_tip(DVec2::ZERO),
        (Activity::Aiming, ..) if key == Key::N => view.aim_at_next_ball(),
        _ => {}
    }
}

/// What Enter does, which depends on the current activity.
pub fn primary_action(view: &mut PoolView) {
    match view.activity() {
        Activity::Watching => view.set_speed(Speed::Skip),
        Activity::Aiming => view.strike(),
        Activity::Placing => view.put_down_cue_ball(),
        Activity::Finished => view.reset(),
        Activity::Replaying => view.set_replaying(false),
        Activity::SettingUp => view.set_setting_up(false),
    }
}

pub fn toggle_autoplay(view: &mut PoolView) {
    view.set_autoplay(!view.is_autoplaying());
}

pub fn toggle_preview(view: &mut PoolView) {
    view.shows_preview = !view.shows_preview;
}

pub fn toggle_fast_forward(view: &mut PoolView) {
    view.set_speed(if view.speed() == Speed::Fast { Speed::Normal } else { Speed::Fast });
}

pub fn toggle_replay(view: &mut PoolView) {
    view.set_replaying(view.activity() != Activity::Replaying);
}

pub fn toggle_set_up(view: &mut PoolView) {
    view.set_setting_up(view.activity() != Activity::SettingUp);
}
