//! The scene view's panel.

use super::Panel;
use crate::views::Stage;
use crate::views::View;
use crate::window::style::{fact, section};
use egui::Ui;

#[derive(Default)]
pub struct ScenePanel {}

impl Panel for ScenePanel {
    fn side(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = &stage.views.scene;
        let scene = view.scene();
        section(ui, "Scene");
        fact(ui, "Nodes", scene.nodes().len());
        match scene.duration() {
            Some(duration) => fact(ui, "Time", format_args!("{:.2} of {duration} s", view.time() % duration)),
            None => fact(ui, "Time", format_args!("{:.2} s", view.time())),
        }
    }

    fn hint(&self, _: &Stage) -> String {
        "B shows the BVH. The wheel zooms, and the right button pans.".into()
    }
}
