//! The Check page: what is wrong with the map and where, with buttons to refit or rebuild it.

use super::list::{list, row};
use super::{format_count, jump_to, zoom_to};
use crate::views::boxes::{Item, Layer, MAX_PAIRS};
use crate::views::{BoxesView, Stage, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button, button_row, colour, labelled_value, section, toggle_button};
use egui::Ui;
use std::sync::Arc;

/// A hierarchy is called slow if a ray costs this many times what it does in carom's.
const SLOW_COST_RATIO: f64 = 1.5;

#[derive(Default)]
pub struct CheckPage {
    /// The layer whose findings are listed, once the user has chosen.
    listed: Option<Layer>,
}

impl CheckPage {
    /// Shows the page. Returns a message on the result of a refit or rebuild, if one was requested.
    pub fn ui(&mut self, ui: &mut Ui, stage: &mut Stage) -> Option<String> {
        let view = view_of_mut::<BoxesView>(stage);
        let (solids, shots) = (view.map().solids().len(), view.shots().len());
        ui.add_space(4.0);
        labelled_value(ui, "Solids", format_count(solids));
        labelled_value(ui, "Containers", format_count(view.map().rects().len() - solids));
        labelled_value(ui, "Shots", if shots > 0 { format_count(shots) } else { "none: open or drop a file".into() });
        section(ui, "Verdict");
        verdict(ui, view);
        let outcome = repair_buttons(ui, view);

        section(ui, "Findings");
        let has_errors = !view.analysis().sticking_out().is_empty();
        let listed = self.listed.unwrap_or(if has_errors { Layer::Errors } else { Layer::Pairs });
        let lists = [("Sticking out", Layer::Errors), ("Overlaps", Layer::Pairs), ("Hits", Layer::Hits)];
        if let Some(layer) = button_row(ui, lists.map(|(name, layer)| (toggle_button(name, layer == listed), layer))) {
            lists.iter().for_each(|&(_, it)| *view.layers.switch(it) = it == layer || it == Layer::Errors);
            self.listed = Some(layer);
        }
        match listed {
            Layer::Errors => errors(ui, stage),
            Layer::Pairs => pairs(ui, stage),
            _ => hits(ui, stage),
        }
        outcome
    }
}

fn verdict(ui: &mut Ui, view: &BoxesView) {
    let show_line = |ui: &mut Ui, is_bad: bool, text: &str| {
        ui.colored_label(colour(if is_bad { theme::ALARM } else { theme::TEXT }), text);
    };
    let file = view.analysis().file();
    match view.analysis().sticking_out().len() {
        0 if file.levels() == 0 => show_line(ui, view.map().solids().len() > 1, "The file has no hierarchy."),
        0 => show_line(ui, false, "Every child lies inside its parent."),
        1 => show_line(ui, true, "1 child sticks out of its parent, so queries can miss it."),
        many => show_line(
            ui,
            true,
            &format!("{} children stick out of their parents, so queries can miss them.", format_count(many)),
        ),
    }
    if file.levels() > 0 && file.roots().len() > 1 {
        ui.label(format!("{} boxes have no parent, so every query tests them.", format_count(file.roots().len())));
    }
    match view.analysis().stats().map(|stats| stats.map(|it| it.ray_cost)) {
        Some([file_cost, built_cost]) => {
            let [a, b] = [file_cost, built_cost].map(|cost| format_count(cost.round() as usize));
            show_line(
                ui,
                file_cost > SLOW_COST_RATIO * built_cost,
                &format!("A ray across the map costs {a} box tests, and {b} if rebuilt to test 16 at once."),
            );
        }
        None => _ = ui.weak("Measuring what a ray costs…"),
    }
}

fn repair_buttons(ui: &mut Ui, view: &mut BoxesView) -> Option<String> {
    let refit = button("Refit").tooltip("Make each container the smallest box round its children");
    let rebuild = button("Rebuild").tooltip("Replace the containers with carom's hierarchy");
    let outcome = match button_row(ui, [(refit.enabled(view.analysis().file().levels() > 0), true), (rebuild, false)])?
    {
        true => {
            view.refit().map(|changed| format!("Containers refitted: {}. Ctrl+Z takes it back.", format_count(changed)))
        }
        false => view.rebuild().map(|()| "Rebuilt the hierarchy. Ctrl+S saves it, and Ctrl+Z takes it back.".into()),
    };
    Some(outcome.unwrap_or_else(|refusal| refusal.to_string()))
}

/// Lists `total` findings below a `summary`. `finding` gives a row's box number, text and remark. Returns the index of
/// the row that was clicked.
fn findings(
    ui: &mut Ui,
    view: &mut BoxesView,
    (name, summary): (&str, &str),
    total: usize,
    finding: impl Fn(&mut BoxesView, usize) -> (usize, String, String),
) -> Option<usize> {
    let mut clicked = None;
    ui.weak(summary);
    list(ui, name, total, None, |ui, indices| {
        for index in indices {
            let (number, text, remark) = finding(view, index);
            let response = row(ui, view.selected == Some(Item::Box(number)), text, remark);
            view.hovered = response.hovered().then_some(Item::Box(number)).or(view.hovered);
            clicked = response.clicked().then_some(index).or(clicked);
        }
    });
    clicked
}

fn errors(ui: &mut Ui, stage: &mut Stage) {
    let analysis = Arc::clone(view_of::<BoxesView>(stage).analysis());
    let errors = analysis.sticking_out();
    let summary = if errors.is_empty() { "No child sticks out." } else { "Click one to jump to it." };
    let finding = |view: &mut BoxesView, index: usize| {
        let (parent, child) = errors[index];
        let line = view.line(child).map_or_else(String::new, |line| format!("line {line}"));
        (child, format!("Box {child} out of {parent}"), line)
    };
    if let Some(index) = findings(ui, view_of_mut::<BoxesView>(stage), ("errors", summary), errors.len(), finding) {
        stage.bvh = false;
        view_of_mut::<BoxesView>(stage).show_built(false);
        jump_to(stage, Item::Box(errors[index].1));
    }
}

fn pairs(ui: &mut Ui, stage: &mut Stage) {
    let analysis = Arc::clone(view_of::<BoxesView>(stage).analysis());
    if analysis.stats().is_none() {
        ui.weak("Looking for them…");
        return;
    }
    let (pairs, rect) = (analysis.pairs(), |number: u32| analysis.file().rect(number as usize));
    let summary = match pairs.len() {
        0 => "No two solids overlap.".into(),
        MAX_PAIRS => format!("The first {} pairs of solids.", format_count(MAX_PAIRS)),
        all => format!("Pairs of solids: {}", format_count(all)),
    };
    let finding = |_: &mut BoxesView, index: usize| {
        let (a, b) = pairs[index];
        let has_area = rect(a).intersection(&rect(b)).is_some_and(|shared| shared.size().min_element() > 0.0);
        (a as usize, format!("Box {a} and {b}"), if has_area { "overlap" } else { "touch" }.into())
    };
    if let Some(index) = findings(ui, view_of_mut::<BoxesView>(stage), ("pairs", &summary), pairs.len(), finding) {
        let (a, b) = pairs[index];
        *view_of_mut::<BoxesView>(stage).layers.switch(Layer::Pairs) = true;
        jump_to(stage, Item::Box(a as usize));
        zoom_to(stage, rect(a).union(&rect(b)));
    }
}

fn hits(ui: &mut Ui, stage: &mut Stage) {
    let view = view_of_mut::<BoxesView>(stage);
    let (volley, ranking) = view.volley();
    let (landed, total) = (volley.impacts.iter().flatten().count(), ranking.len());
    let summary = format!("Shots that hit: {} of {}", format_count(landed), format_count(view.shots().len()));
    let finding = |view: &mut BoxesView, index: usize| {
        let (volley, ranking) = view.volley();
        (ranking[index], format!("Box {}", ranking[index]), format_count(volley.counts[ranking[index]]))
    };
    if let Some(number) = findings(ui, view, ("hits", &summary), total, finding).map(|index| view.volley().1[index]) {
        jump_to(stage, Item::Box(number));
    }
}
