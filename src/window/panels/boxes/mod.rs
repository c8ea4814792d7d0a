//! The boxes view's panel.

use super::Panel;
use crate::views::Stage;
use crate::window::style::{fact, section};
use egui::Ui;

#[derive(Default)]
pub struct BoxesPanel {}

impl Panel for BoxesPanel {
    fn side(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = &stage.views.boxes;
        let (map, shots) = (view.map(), view.shots());
        section(ui, "Map");
        fact(ui, "Solid boxes", map.solids().len());
        fact(ui, "Containers", map.rects().len() - map.solids().len());
        fact(ui, "Shots", shots.len());
        fact(ui, "Shots that hit", shots.iter().filter(|(_, impact)| impact.is_some()).count());
    }

    fn hint(&self, _: &Stage) -> String {
        "B shows the BVH. The wheel zooms, and the right button pans.".into()
    }
}
