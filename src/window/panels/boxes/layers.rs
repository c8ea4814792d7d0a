//! The page that chooses what is drawn.

use crate::views::BoxesView;
use crate::views::Stage;
use crate::views::boxes::Layer;
use crate::window::panels::view_of_mut;
use crate::window::style::{button_row, section, toggle_button};
use egui::{Slider, Ui};

const NAMES: [(Layer, &str); 7] = [
    (Layer::Solids, "Solids"),
    (Layer::Containers, "Containers"),
    (Layer::Errors, "Children that stick out"),
    (Layer::Pairs, "Solids that overlap or touch"),
    (Layer::Shots, "Shots, and where they stop"),
    (Layer::Hits, "Solids by their hits"),
    (Layer::Heat, "Heat map of what a ray costs"),
];

pub fn ui(ui: &mut Ui, stage: &mut Stage) {
    section(ui, "Hierarchy");
    hierarchy_switch(ui, stage);
    let view = view_of_mut::<BoxesView>(stage);
    let deepest = view.shown().levels().saturating_sub(1);
    let (mut first, mut last) = (deepest.min(*view.layers.depths.start()), deepest.min(*view.layers.depths.end()));
    egui::Grid::new("depths").show(ui, |ui| {
        let mut slider = |name: &str, depth: &mut usize| {
            ui.weak(name);
            let changed = ui.add_enabled(deepest > 0, Slider::new(depth, 0..=deepest)).changed();
            ui.end_row();
            changed
        };
        match (slider("From depth", &mut first), slider("To depth", &mut last)) {
            (true, _) => last = last.max(first),
            (_, true) => first = first.min(last),
            _ => return,
        }
        // The slider's maximum means no limit, so that the range also suits the other hierarchy.
        view.layers.depths = first..=if last == deepest { usize::MAX } else { last };
    });
    section(ui, "Draw");
    for (layer, name) in NAMES {
        ui.checkbox(view.layers.switch(layer), name);
    }
    section(ui, "Shots");
    ui.checkbox(&mut view.layers.pierce, "Pierce every solid in the way");
}

/// Chooses between the file's hierarchy and carom's.
pub fn hierarchy_switch(ui: &mut Ui, stage: &mut Stage) {
    let choices = [(toggle_button("The file's", !stage.bvh), false), (toggle_button("carom's", stage.bvh), true)];
    stage.bvh = button_row(ui, choices).unwrap_or(stage.bvh);
    super::sync_bvh_toggle(stage);
}
