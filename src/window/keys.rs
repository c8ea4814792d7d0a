//! The global keyboard shortcuts, and the help that lists them.

use crate::views::Stage;
use egui::{Key, Modifiers, Ui};

/// A command triggered by a key or a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Show the view at this index in the stage's choices, if there is one.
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

const NO_MODIFIERS: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// Each shortcut, with its name and description in the help. The first match wins, so Shift variants come first.
const KEYS: &[(Modifiers, Key, Action, &str, &str)] = &[
    (NO_MODIFIERS, Key::B, Action::ToggleBvh, "B", "Show or hide the BVH"),
    (NO_MODIFIERS, Key::G, Action::ToggleGrid, "G", "Show or hide the grid"),
    (NO_MODIFIERS, Key::F, Action::Fit, "F", "Fit everything in the view"),
    (NO_MODIFIERS, Key::Space, Action::TogglePause, "Space", "Pause or go on"),
    (NO_MODIFIERS, Key::Period, Action::Step, "Full stop", "Step a 60th of a second"),
    (NO_MODIFIERS, Key::R, Action::Reset, "R", "Start again"),
    (NO_MODIFIERS, Key::F3, Action::TogglePlot, "F3", "Plot where each frame's time goes"),
    (NO_MODIFIERS, Key::F12, Action::Screenshot, "F12", "Save the view as a PNG"),
    (NO_MODIFIERS, Key::Questionmark, Action::ToggleHelp, "?", "This help"),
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

/// Consumes this frame's shortcut key presses, and returns their actions in order. While a text field has focus, it
/// keeps unmodified keys, undo and redo.
pub fn take_actions(context: &egui::Context) -> Vec<Action> {
    let (typing, mut actions) = (context.text_edit_focused(), Vec::new());
    context.input_mut(|input| {
        input.events.retain(|event| {
            let &egui::Event::Key { key, pressed: true, modifiers, repeat, .. } = event else { return true };
            let matches = |wanted: Modifiers, bound: Key| {
                bound == key
                    && modifiers.matches_logically(wanted)
                    && !(typing && (wanted == NO_MODIFIERS || key == Key::Z))
            };
            let digit = DIGITS.iter().position(|&digit| matches(NO_MODIFIERS, digit)).map(Action::Show);
            let action = digit.or_else(|| KEYS.iter().find(|it| matches(it.0, it.1)).map(|it| it.2));
            actions.extend(action.filter(|&it| !repeat || matches!(it, Action::Step | Action::Undo | Action::Redo)));
            action.is_none()
        });
    });
    actions
}

/// `text` with this platform's key names: Cmd for Ctrl on a Mac.
pub fn localised(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

/// What `action` does, and its key.
pub fn tooltip(action: Action) -> String {
    match action {
        Action::Show(index) if index < DIGITS.len() => format!("Show this ({})", index + 1),
        _ => KEYS
            .iter()
            .find(|it| it.2 == action)
            .map_or_else(String::new, |it| format!("{} ({})", it.4, localised(it.3))),
    }
}

/// Lists the global shortcuts beside those of the shown view.
pub fn help(ui: &mut Ui, stage: &Stage, view_keys: &[(&str, &str)]) {
    let views = DIGITS.iter().zip(stage.choices()).map(|(digit, show)| (digit.name(), stage.name_of(show)));
    let max_size = (ui.content_rect().size() - egui::Vec2::splat(80.0)).max(egui::Vec2::ZERO);
    let area = egui::ScrollArea::both()
        .max_width(max_size.x)
        .max_height(max_size.y)
        .min_scrolled_width(max_size.x)
        .min_scrolled_height(max_size.y);
    area.show(ui, |ui| {
        ui.horizontal_top(|ui| {
            list(ui, "Everywhere", views.chain(KEYS.iter().map(|it| (it.3, it.4))).chain(MOUSE));
            if !view_keys.is_empty() {
                ui.add_space(24.0);
                list(ui, "In this view", view_keys.iter().copied());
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
