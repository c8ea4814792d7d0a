//! The pool view's panel and keys.

mod keys;
#[cfg(test)]
mod tests;
mod widgets;

use super::Panel;
use crate::pool::{End, Game, Paint, Verdict};
use crate::views::{Activity, PoolView, Speed, Stage, View, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button, button_row, colour, labelled_value, section, toggle_button};
use egui::{Align2, DragValue, RichText, Slider, Ui};
use std::task::Poll;

pub struct PoolPanel;

impl Panel for PoolPanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = view_of_mut::<PoolView>(stage);
        game_ui(ui, view);
        match view.activity() {
            Activity::SettingUp => set_up_ui(ui, view),
            Activity::Replaying => replay_ui(ui, view),
            _ => shot_ui(ui, view),
        }
    }

    fn extra_panels(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = view_of_mut::<PoolView>(stage);
        let Some(end) = view.game().end().filter(|_| view.activity() == Activity::Finished) else { return };
        let area = egui::Area::new(ui.make_persistent_id("end")).pivot(Align2::CENTER_CENTER);
        area.fixed_pos(ui.available_rect_before_wrap().center()).show(ui.ctx(), |ui| {
            egui::Frame::window(ui.style()).inner_margin(24).show(ui, |ui| {
                ui.set_width(260.0);
                ui.vertical_centered(|ui| game_over_ui(ui, end, view));
            })
        });
    }

    fn handle_input(&mut self, ui: &Ui, stage: &mut Stage) {
        keys::handle(ui, view_of_mut::<PoolView>(stage));
    }

    fn key_help(&self) -> &'static [(&'static str, &'static str)] {
        keys::HELP
    }

    fn hint(&self, stage: &Stage) -> String {
        let view = view_of::<PoolView>(stage);
        let hint = match view.activity() {
            _ if stage.paused => "Paused. Space goes on.",
            _ if view.is_autoplaying() => "The solver is playing. Click the table to take over.",
            Activity::Watching => "Enter skips to rest, and X fast-forwards.",
            Activity::Aiming if view.hint().is_some() => "Enter plays the hint. Escape frees the aim.",
            Activity::Aiming if view.holds_aim => {
                "The aim is held. Pull back or press Enter to strike; a click frees it."
            }
            Activity::Aiming => {
                "Point to aim, and click to hold it. Press, pull back and let go to strike; Escape cancels."
            }
            Activity::Placing => "Ball in hand: click a free spot, or use the arrows and Enter.",
            Activity::Finished => "Enter plays again, and Ctrl+Z takes back the last shot.",
            Activity::Replaying => "Drag the slider to any moment of the shot. Escape goes back to the game.",
            Activity::SettingUp => "Drag a ball to move it, and click the cloth to add one. Delete removes it.",
        };
        hint.into()
    }
}

/// The choice of game, the score, and the result of the last shot.
fn game_ui(ui: &mut Ui, view: &mut PoolView) {
    section(ui, "New game");
    let titles = Game::ALL.map(|game| game.name()[..1].to_uppercase() + &game.name()[1..]);
    let choice =
        |index: usize| (toggle_button(&titles[index], Game::ALL[index] == view.game().game()), Game::ALL[index]);
    if let Some(game) = button_row(ui, (0..Game::ALL.len()).map(choice)) {
        view.set_setting_up(false);
        view.new_game(game);
    }
    let game = view.game();
    match game.unplayable() {
        Some(unplayable) => {
            ui.colored_label(colour(theme::ALARM), format!("This table cannot be finished: {unplayable}."))
        }
        None if game.left().is_empty() && game.end().is_none() => ui.weak("This table has no balls to pot."),
        None => ui.weak(game.game().rules().summary()),
    };
    section(ui, "Score");
    labelled_value(ui, "Strokes", game.strokes());
    labelled_value(ui, "Balls to pot", game.left().len());
    widgets::tray(ui, game.potted().map(|ball| game.config().paints()[ball]));
    if let Some(Verdict { foul: Some(foul), end: None, .. }) = game.verdict() {
        let cost = if game.shots() > 0 { "That costs a stroke, and you" } else { "You" };
        ui.colored_label(colour(theme::ALARM), format!("Foul: {foul}. {cost} have ball in hand."));
    }
    if let Some(Verdict { respot: Some(ball), .. }) = game.verdict() {
        ui.label(format!("The {ball} is back on the foot spot."));
    }
}

fn shot_ui(ui: &mut Ui, view: &mut PoolView) {
    section(ui, "Shot");
    let activity = view.activity();
    ui.add_enabled_ui(activity == Activity::Aiming && !view.is_autoplaying(), |ui| {
        ui.horizontal_top(|ui| cue_controls(ui, view))
    });
    let (can_play, is_rolling) =
        (matches!(activity, Activity::Aiming | Activity::Placing), activity == Activity::Watching);
    let is_fast = view.speed() == Speed::Fast;
    let row = [
        (
            button("Hint").enabled(can_play).tooltip("Search for a good shot (H)"),
            PoolView::ask_for_hint as fn(&mut PoolView),
        ),
        (
            toggle_button("Autoplay", view.is_autoplaying())
                .enabled(activity != Activity::Finished)
                .tooltip("Let the solver play (O)"),
            keys::toggle_autoplay,
        ),
        (
            toggle_button("Preview", view.shows_preview).tooltip("Show where the balls will go (P)"),
            keys::toggle_preview,
        ),
    ];
    button_row(ui, row).inspect(|action| action(view));
    let row = [
        (
            toggle_button("Fast", is_fast).enabled(is_rolling).tooltip("Fast-forward (X)"),
            keys::toggle_fast_forward as fn(&mut PoolView),
        ),
        (button("Skip").enabled(is_rolling).tooltip("Skip to rest (Enter)"), keys::primary_action),
        (button("Replay").enabled(view.can_replay()).tooltip("Watch the last shot again (V)"), keys::toggle_replay),
        (button("Set up").tooltip("Move, add and remove balls (E)"), keys::toggle_set_up),
    ];
    button_row(ui, row).inspect(|action| action(view));
    if view.activity() == Activity::Aiming && view.game().has_ball_in_hand() && ui.button("Move the cue ball").clicked()
    {
        view.pick_up_cue_ball();
    }
    match view.hint() {
        Some(Poll::Pending) => _ = ui.weak("Searching…"),
        Some(Poll::Ready(None)) => _ = ui.label("No shot was found that comes to rest."),
        Some(Poll::Ready(Some(advice))) => {
            let text = match advice.pots.len() {
                0 => "Nothing was found that pots a ball. This shot leaves the best chance.".into(),
                count => {
                    let balls = if count == 1 { "a ball".into() } else { format!("{count} balls") };
                    format!("This shot pots {balls}. {:.0}% of slight mis-hits still pot.", 100.0 * advice.reliability)
                }
            };
            ui.colored_label(colour(theme::ACCENT), text);
        }
        None => {}
    }
}

/// Controls for the cue tip's offset, the aim and the power.
fn cue_controls(ui: &mut Ui, view: &mut PoolView) {
    if view.game().world().parameters().cloth.is_some() {
        widgets::tip_picker(ui, view.shot().tip()).inspect(|&tip| view.set_tip(tip));
    }
    ui.vertical(|ui| {
        let (mut angle, mut power) = (view.shot().angle().rem_euclid(360.0), 100.0 * view.power());
        ui.spacing_mut().slider_width = ui.available_width() - 54.0;
        if ui
            .add(
                Slider::new(&mut power, 1.0..=100.0)
                    .clamping(egui::SliderClamping::Edits)
                    .custom_formatter(|power, _| format!("{power:.0}"))
                    .suffix("%"),
            )
            .on_hover_text("Power")
            .changed()
        {
            view.set_power(power / 100.0);
        }
        ui.horizontal(|ui| {
            ui.weak("Aim");
            if ui.add(DragValue::new(&mut angle).speed(0.02).fixed_decimals(2).suffix("°")).changed() {
                view.set_angle(angle);
            }
        });
        if button_row(ui, [(toggle_button("Strike", true).tooltip("Play the shot (Enter)"), ())]).is_some() {
            view.strike();
        }
    });
}

fn replay_ui(ui: &mut Ui, view: &mut PoolView) {
    section(ui, "Replay");
    let (mut clock, length) = view.replay_position();
    ui.spacing_mut().slider_width = ui.available_width() - 60.0;
    let slider = Slider::new(&mut clock, 0.0..=length).clamping(egui::SliderClamping::Edits);
    if ui.add(slider.custom_formatter(|clock, _| format!("{clock:.2}")).suffix(" s")).changed() {
        view.scrub(clock, false);
    }
    let (is_playing, is_slow) = (view.is_moving(), view.speed() == Speed::Slow);
    let row = [
        (button(if is_playing { "Hold" } else { "Run" }), 0),
        (toggle_button("Slow motion", is_slow), 1),
        (button("Done"), 2),
    ];
    match button_row(ui, row) {
        Some(0) => view.scrub(if clock < length { clock } else { 0.0 }, !is_playing),
        Some(1) => view.set_speed(if is_slow { Speed::Normal } else { Speed::Slow }),
        Some(_) => view.set_replaying(false),
        None => {}
    }
}

fn set_up_ui(ui: &mut Ui, view: &mut PoolView) {
    section(ui, "Set up");
    ui.weak("An edit makes this position the table for Classic, and Save writes it as a config.");
    if let Some((ball, paint)) = view.selected() {
        let Paint { colour: old, mut striped, .. } = paint;
        let (mut rgb, mut number) = ([old.r, old.g, old.b], paint.number.unwrap_or(0));
        ui.horizontal(|ui| {
            let mut changed = ui.color_edit_button_srgb(&mut rgb).changed();
            changed |=
                ui.add(DragValue::new(&mut number).speed(0.1).prefix("No. ")).on_hover_text("0 for none").changed();
            changed |= ui.checkbox(&mut striped, "Striped").changed();
            if changed {
                let colour = crate::geom::Colour::rgb(rgb[0], rgb[1], rgb[2]).with_alpha(old.a);
                view.paint_selected(Paint { colour, number: (number > 0).then_some(number), striped });
            }
        });
        if ui.add_enabled(Some(ball) != view.game().config().cue_ball(), egui::Button::new("Remove")).clicked() {
            view.remove_selected();
        }
    }
    if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
        view.end_gesture();
    }
    if button_row(ui, [(toggle_button("Play from here", true).tooltip("Leave set-up (E)"), ())]).is_some() {
        view.set_setting_up(false);
    }
}

fn game_over_ui(ui: &mut Ui, end: End, view: &mut PoolView) {
    let strokes = view.game().strokes();
    let (title, tint, text) = match end {
        End::Won => {
            ("Well played", theme::ACCENT, format!("Done in {strokes} stroke{}.", if strokes == 1 { "" } else { "s" }))
        }
        End::Lost(reason) => ("Game over", theme::ALARM, format!("You lose: {reason}.")),
    };
    ui.label(RichText::new(title).heading().color(colour(tint)));
    ui.label(text);
    ui.add_space(8.0);
    if button_row(ui, [(toggle_button("Play again", true), ())]).is_some() {
        view.reset();
    }
}
