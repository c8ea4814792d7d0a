//! The first page: what is wrong with the map, where, and the two cures.

use super::list::{list, row};
use super::{count, frame, jump_to};
use crate::views::boxes::{Item, Layer, MOST_PAIRS};
use crate::views::{BoxesView, Stage, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button, button_row, colour, fact, lit, section};
use egui::Ui;
use std::sync::Arc;

/// A hierarchy is called slow if a ray costs this many times what it does in carom's.
const SLOW: f64 = 1.5;

#[derive(Default)]
pub struct CheckPage {
    /// The layer whose findings are listed, once the user has chosen.
    listed: Option<Layer>,
}

impl CheckPage {
    /// Returns what came of an edit, if one was asked for.
    pub fn ui(&mut self, ui: &mut Ui, stage: &mut Stage) -> Option<String> {
        let view = view_of_mut::<BoxesView>(stage);
        let (solids, shots) = (view.map().solids().len(), view.shots().len());
        ui.add_space(4.0);
        fact(ui, "Solids", count(solids));
        fact(ui, "Containers", count(view.map().rects().len() - solids));
        fact(ui, "Shots", if shots > 0 { count(shots) } else { "none: open or drop a file".into() });
        section(ui, "Verdict");
        verdict(ui, view);
        let outcome = cures(ui, view);

        section(ui, "Findings");
        let has_errors = !view.survey().sticking_out().is_empty();
        let listed = self.listed.unwrap_or(if has_errors { Layer::Errors } else { Layer::Pairs });
        let lists = [("Sticking out", Layer::Errors), ("Overlaps", Layer::Pairs), ("Hits", Layer::Hits)];
        if let Some(layer) = button_row(ui, lists.map(|(name, layer)| (lit(name, layer == listed), layer))) {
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
    let say = |ui: &mut Ui, is_bad: bool, text: &str| {
        ui.colored_label(colour(if is_bad { theme::ALARM } else { theme::TEXT }), text);
    };
    let file = view.survey().file();
    match view.survey().sticking_out().len() {
        0 if file.levels() == 0 => say(ui, view.map().solids().len() > 1, "The file has no hierarchy."),
        0 => say(ui, false, "Every child lies inside its parent."),
        1 => say(ui, true, "1 child sticks out of its parent, so queries can miss it."),
        many => {
            say(ui, true, &format!("{} children stick out of their parents, so queries can miss them.", count(many)))
        }
    }
    if file.levels() > 0 && file.roots().len() > 1 {
        ui.label(format!("{} boxes have no parent, so every query tests them.", count(file.roots().len())));
    }
    match view.survey().stats().map(|stats| stats.map(|it| it.ray_cost)) {
        Some([theirs, ours]) => {
            let [a, b] = [theirs, ours].map(|cost| count(cost.round() as usize));
            say(
                ui,
                theirs > SLOW * ours,
                &format!("A ray across the map costs {a} box tests, and {b} if rebuilt to test 16 at once."),
            );
        }
        None => _ = ui.weak("Measuring what a ray costs…"),
    }
}

fn cures(ui: &mut Ui, view: &mut BoxesView) -> Option<String> {
    let refit = button("Refit").tip("Make each container the smallest box round its children");
    let rebuild = button("Rebuild").tip("Replace the containers with carom's hierarchy");
    let outcome = match button_row(ui, [(refit.enabled(view.survey().file().levels() > 0), true), (rebuild, false)])? {
        true => view.refit().map(|changed| format!("Containers refitted: {}. Ctrl+Z takes it back.", count(changed))),
        false => view.rebuild().map(|()| "Rebuilt the hierarchy. Ctrl+S saves it, and Ctrl+Z takes it back.".into()),
    };
    Some(outcome.unwrap_or_else(|refusal| refusal.to_string()))
}

/// Lists `total` findings below a `summary`. Each is a box, a text and a remark. Returns the one that was clicked.
fn findings(
    ui: &mut Ui,
    view: &mut BoxesView,
    (name, summary): (&str, &str),
    total: usize,
    finding: impl Fn(&mut BoxesView, usize) -> (usize, String, String),
) -> Option<usize> {
    let mut clicked = None;
    ui.weak(summary);
    list(ui, name, total, None, |ui, places| {
        for place in places {
            let (number, text, remark) = finding(view, place);
            let response = row(ui, view.selected == Some(Item::Box(number)), text, remark);
            view.hovered = response.hovered().then_some(Item::Box(number)).or(view.hovered);
            clicked = response.clicked().then_some(place).or(clicked);
        }
    });
    clicked
}

fn errors(ui: &mut Ui, stage: &mut Stage) {
    let survey = Arc::clone(view_of::<BoxesView>(stage).survey());
    let errors = survey.sticking_out();
    let summary = if errors.is_empty() { "No child sticks out." } else { "Click one to jump to it." };
    let finding = |view: &mut BoxesView, place: usize| {
        let (parent, child) = errors[place];
        let line = view.line(child).map_or_else(String::new, |line| format!("line {line}"));
        (child, format!("Box {child} out of {parent}"), line)
    };
    if let Some(place) = findings(ui, view_of_mut::<BoxesView>(stage), ("errors", summary), errors.len(), finding) {
        stage.bvh = false;
        view_of_mut::<BoxesView>(stage).show_built(false);
        jump_to(stage, Item::Box(errors[place].1));
    }
}

fn pairs(ui: &mut Ui, stage: &mut Stage) {
    let survey = Arc::clone(view_of::<BoxesView>(stage).survey());
    if survey.stats().is_none() {
        ui.weak("Looking for them…");
        return;
    }
    let (pairs, rect) = (survey.pairs(), |number: u32| survey.file().rect(number as usize));
    let summary = match pairs.len() {
        0 => "No two solids overlap.".into(),
        MOST_PAIRS => format!("The first {} pairs of solids.", count(MOST_PAIRS)),
        all => format!("Pairs of solids: {}", count(all)),
    };
    let finding = |_: &mut BoxesView, place: usize| {
        let (a, b) = pairs[place];
        let has_area = rect(a).intersection(&rect(b)).is_some_and(|shared| shared.size().min_element() > 0.0);
        (a as usize, format!("Box {a} and {b}"), if has_area { "overlap" } else { "touch" }.into())
    };
    if let Some(place) = findings(ui, view_of_mut::<BoxesView>(stage), ("pairs", &summary), pairs.len(), finding) {
        let (a, b) = pairs[place];
        *view_of_mut::<BoxesView>(stage).layers.switch(Layer::Pairs) = true;
        jump_to(stage, Item::Box(a as usize));
        frame(stage, rect(a).union(&rect(b)));
    }
}

fn hits(ui: &mut Ui, stage: &mut Stage) {
    let view = view_of_mut::<BoxesView>(stage);
    let (volley, ranking) = view.volley();
    let (landed, total) = (volley.impacts.iter().flatten().count(), ranking.len());
    let summary = format!("Shots that hit: {} of {}", count(landed), count(view.shots().len()));
    let finding = |view: &mut BoxesView, place: usize| {
        let (volley, ranking) = view.volley();
        (ranking[place], format!("Box {}", ranking[place]), count(volley.counts[ranking[place]]))
    };
    if let Some(number) = findings(ui, view, ("hits", &summary), total, finding).map(|place| view.volley().1[place]) {
        jump_to(stage, Item::Box(number));
    }
}
