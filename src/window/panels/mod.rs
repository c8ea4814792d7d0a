//! The part of the window that belongs to each view.

mod bounce;
mod boxes;
mod pool;
mod scene;

use super::style::section;
use crate::views::{Show, Stage, Views};
use egui::Ui;

/// A view's controls. Only the shown view's are called.
pub trait Panel {
    /// Fills the side panel, below the buttons that all views have.
    fn side(&mut self, ui: &mut Ui, stage: &mut Stage);

    /// Adds panels along the other edges of the window, or things that float over the view.
    fn edges(&mut self, _ui: &mut Ui, _stage: &mut Stage) {}

    /// The points that those panels take from the view's width and height.
    fn room(&self) -> glam::Vec2 {
        glam::Vec2::ZERO
    }

    /// Answers the view's own keys. It is not called while the user types in a field or a dialog is up.
    fn input(&mut self, _ui: &Ui, _stage: &mut Stage) {}

    /// Those keys and mouse gestures, with their meanings, for the help.
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// What to try next, for the status bar.
    fn hint(&self, stage: &Stage) -> String;
}

/// A panel for each of [`Show::ALL`].
pub fn all(views: &Views) -> [Box<dyn Panel>; Show::ALL.len()] {
    [
        Box::new(pool::PoolPanel),
        Box::new(bounce::BouncePanel::new(&views.bounce)),
        Box::new(boxes::BoxesPanel::default()),
        Box::new(scene::ScenePanel::default()),
        Box::new(DemoPanel),
    ]
}

struct DemoPanel;

impl Panel for DemoPanel {
    fn side(&mut self, ui: &mut Ui, _: &mut Stage) {
        let views = [
            ("1  Pool", "Balls that slide, roll and spin on cloth, moved from one exact impact to the next."),
            ("2  Bounce", "The same engine, for twenty balls or a million."),
            ("3  Boxes", "A map's boxes, their hierarchy, and rays traced through a BVH."),
            ("4  Scene", "A puppet: a tree of 3x3 matrices, with keyframes."),
        ];
        for (title, text) in views {
            section(ui, title);
            ui.label(text);
        }
    }

    fn hint(&self, _: &Stage) -> String {
        "Keys 1 to 4 show one view, and B the BVH in each. The wheel zooms, and Shift+drag pans.".into()
    }
}
