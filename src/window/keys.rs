//! The keys, and the help that lists them.

use crate::views::Stage;
use egui::{Key, Modifiers, Ui};

/// Something that a key or a button asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Show the stage's choice of this index, if it has so many.
    Show(usize),
    ToggleBvh,
    ToggleGrid,
    Fit,
    TogglePause,
    Step,
    Reset,
    ToggleHelp,
    TogglePlot,
    Screenshot,
    Undo,
    Redo,
    New,
    Open,
    Save,
    SaveAs,
    Quit,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// Each key, with its name and meaning in the help. The first that matches counts, so Shift comes first.
const KEYS: &[(Modifiers, Key, Action, &str, &str)] = &[
    (PLAIN, Key::B, Action::ToggleBvh, "B", "Show or hide the BVH"),
    (PLAIN, Key::G, Action::ToggleGrid, "G", "Show or hide the grid"),
    (PLAIN, Key::F, Action::Fit, "F", "Fit everything in the view"),
    (PLAIN, Key::Space, Action::TogglePause, "Space", "Pause or go on"),
    (PLAIN, Key::Period, Action::Step, "Full stop", "Step a 60th of a second"),
    (PLAIN, Key::R, Action::Reset, "R", "Start again"),
    (PLAIN, Key::F3, Action::TogglePlot, "F3", "Plot where each frame's time goes"),
    (PLAIN, Key::F12, Action::Screenshot, "F12", "Save the view as a PNG"),
    (PLAIN, Key::Questionmark, Action::ToggleHelp, "?", "This help"),
    (CTRL_SHIFT, Key::Z, Action::Redo, "Ctrl+Shift+Z", "Redo"),
    (CTRL, Key::Z, Action::Undo, "Ctrl+Z", "Undo"),
    (CTRL, Key::N, Action::New, "Ctrl+N", "In the scene view, start a new one"),
    (CTRL, Key::O, Action::Open, "Ctrl+O", "Open a file, as does dropping one"),
    (CTRL_SHIFT, Key::S, Action::SaveAs, "Ctrl+Shift+S", "Save under another name"),
    (CTRL, Key::S, Action::Save, "Ctrl+S", "Save"),
    (CTRL, Key::Q, Action::Quit, "Ctrl+Q", "Quit"),
];

/// The keys that choose what to show.
const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

const MOUSE: [(&str, &str); 4] = [
    ("Wheel, pinch, Ctrl+scroll", "Zoom about the cursor"),
    ("Right or middle drag", "Pan"),
    ("Shift+drag, Shift+scroll", "Pan"),
    ("Two fingers", "Pan, on a trackpad or touch screen"),
];

/// Takes this frame's key presses that ask for an action, in order. While the user types in a
/// field, plain keys and undo are left to that.
pub fn take_actions(context: &egui::Context) -> Vec<Action> {
    let (typing, mut actions) = (context.text_edit_focused(), Vec::new());
    context.input_mut(|input| {
        input.events.retain(|event| {
            let &egui::Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { return true };
            let matches = |wanted: Modifiers, bound: Key| {
                bound == key && modifiers.matches_logically(wanted) && !(typing && (wanted == PLAIN || key == Key::Z))
            };
            let digit = DIGITS.iter().position(|&digit| matches(PLAIN, digit)).map(Action::Show);
            let action = digit.or_else(|| KEYS.iter().find(|it| matches(it.0, it.1)).map(|it| it.2));
            actions.extend(action.filter(|&it| !repeat || matches!(it, Action::Step | Action::Undo | Action::Redo)));
            action.is_none()
        });
    });
    actions
}

/// `text` with the keys named as this machine does: on a Mac, Cmd does what Ctrl does elsewhere.
pub fn localised(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

/// What `action` does, and its key.
pub fn tip(action: Action) -> String {
    match action {
        Action::Show(index) if index < DIGITS.len() => format!("Show this ({})", index + 1),
        _ => KEYS
            .iter()
            .find(|it| it.2 == action)
            .map_or_else(String::new, |it| format!("{} ({})", it.4, localised(it.3))),
    }
}

/// Lists the keys that work everywhere, beside those of the view that shows.
pub fn help(ui: &mut Ui, stage: &Stage, own: &[(&str, &str)]) {
    let views = DIGITS.iter().zip(stage.choices()).map(|(digit, show)| (digit.name(), stage.name_of(show)));
    let room = (ui.content_rect().size() - egui::Vec2::splat(80.0)).max(egui::Vec2::ZERO);
    let area = egui::ScrollArea::both()
        .max_width(room.x)
        .max_height(room.y)
        .min_scrolled_width(room.x)
        .min_scrolled_height(room.y);
    area.show(ui, |ui| {
        ui.horizontal_top(|ui| {
            list(ui, "Everywhere", views.chain(KEYS.iter().map(|it| (it.3, it.4))).chain(MOUSE));
            if !own.is_empty() {
                ui.add_space(24.0);
                list(ui, "In this view", own.iter().copied());
            }
        })
    });
}

fn list<'a>(ui: &mut Ui, title: &str, keys: impl Iterator<Item = (&'a str, &'a str)>) {
    egui::Grid::new(title).min_row_height(16.0).spacing([18.0, 3.0]).show(ui, |ui| {
        ui.weak(title);
        ui.end_row();
        for (key, meaning) in keys {
            ui.colored_label(ui.visuals().selection.stroke.color, localised(key));
            ui.label(localised(meaning));
            ui.end_row();
        }
    });
}
