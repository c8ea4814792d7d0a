//! The keys, and the help that lists them.

use crate::views::Show;
use egui::{Key, Modifiers, Ui};

/// Something that a key or a button asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Show(Show),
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
    (PLAIN, Key::Num1, Action::Show(Show::Pool), "1", "Pool"),
    (PLAIN, Key::Num2, Action::Show(Show::Bounce), "2", "Bouncing balls"),
    (PLAIN, Key::Num3, Action::Show(Show::Boxes), "3", "A map's boxes"),
    (PLAIN, Key::Num4, Action::Show(Show::Scene), "4", "A scene graph"),
    (PLAIN, Key::Num5, Action::Show(Show::Demo), "5", "All four at once"),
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
            let bound = KEYS.iter().find(|it| {
                it.1 == key && modifiers.matches_logically(it.0) && !(typing && (it.0 == PLAIN || it.1 == Key::Z))
            });
            actions.extend(
                bound
                    .map(|it| it.2)
                    .filter(|&action| !repeat || matches!(action, Action::Step | Action::Undo | Action::Redo)),
            );
            bound.is_none()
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
    KEYS.iter().find(|it| it.2 == action).map_or_else(String::new, |it| format!("{} ({})", it.4, localised(it.3)))
}

/// Lists the keys that work everywhere, beside those of the view that shows.
pub fn help(ui: &mut Ui, own: &[(&'static str, &'static str)]) {
    let room = (ui.content_rect().size() - egui::Vec2::splat(80.0)).max(egui::Vec2::ZERO);
    let area = egui::ScrollArea::both()
        .max_width(room.x)
        .max_height(room.y)
        .min_scrolled_width(room.x)
        .min_scrolled_height(room.y);
    area.show(ui, |ui| {
        ui.horizontal_top(|ui| {
            list(ui, "Everywhere", KEYS.iter().map(|it| (it.3, it.4)).chain(MOUSE));
            if !own.is_empty() {
                ui.add_space(24.0);
                list(ui, "In this view", own.iter().copied());
            }
        })
    });
}

fn list(ui: &mut Ui, title: &str, keys: impl Iterator<Item = (&'static str, &'static str)>) {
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
