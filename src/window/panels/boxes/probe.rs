//! The Probe page: the cost of a ray or box query in each hierarchy, and its traversal step by step.

use super::format_count;
use super::list::{cells, list, row};
use crate::map::{BoxTest, Probe, Trace};
use crate::views::boxes::Tool;
use crate::views::{BoxesView, theme};
use crate::window::style::{button, button_row, colour, section, toggle_button};
use egui::{RichText, Ui};

const CELL_WIDTH: f32 = 64.0;

pub fn ui(ui: &mut Ui, view: &mut BoxesView) {
    ui.add_space(4.0);
    let tools = [("Ray", Tool::Ray), ("Box query", Tool::Query)];
    view.tool =
        button_row(ui, tools.map(|(name, tool)| (toggle_button(name, view.tool == tool), tool))).unwrap_or(view.tool);
    if view.probing().is_none() {
        ui.weak("Drag in the picture to see which containers a query visits, which it culls, and what it hits.");
        return;
    }
    counts(ui, view);
    steps(ui, view);
}

fn counts(ui: &mut Ui, view: &BoxesView) {
    let Some(probing) = view.probing() else { return };
    let (traces, solids) = (probing.traces(), view.map().solids().len());
    let culled = |trace: &Trace| trace.steps.iter().filter(|step| step.1 == BoxTest::Culled).count();
    let row = |ui: &mut Ui, name: &str, of: &dyn Fn(&Trace) -> usize, brute_force: usize| {
        cells(
            ui,
            name,
            CELL_WIDTH,
            [of(&traces[0]), of(&traces[1]), brute_force].map(|it| RichText::new(format_count(it))),
        );
    };
    ui.add_space(4.0);
    cells(ui, "", CELL_WIDTH, ["File", "carom", "Brute"].map(|name| RichText::new(name).weak()));
    row(ui, "Box tests", &Trace::tests, solids);
    row(ui, "Visited", &|trace| trace.visits.len() - 1, 0);
    row(ui, "Culled", &culled, solids - traces[1].found.len());
    let (file_hit, correct_hit) =
        (traces[0].found.first().copied(), traces[1].found.first().map(|&it| view.map().number(it)));
    match probing.probe() {
        Probe::Rect(_) => row(ui, "Solids hit", &|trace| trace.found.len(), traces[1].found.len()),
        Probe::Ray(ray) => {
            let name = |hit: Option<usize>| RichText::new(hit.map_or("none".into(), |number| number.to_string()));
            cells(ui, "Box hit", CELL_WIDTH, [file_hit, correct_hit, correct_hit].map(name));
            if let Some(point) = correct_hit.and_then(|number| ray.hit_point(&view.map().rects()[number])) {
                ui.weak(format!("At ({:.2}, {:.2})", point.x, point.y)).on_hover_text(point.to_string());
            }
        }
    }
    if let [first, rest @ ..] = probing.missed() {
        let others = if rest.is_empty() { String::new() } else { format!(" and {} more", format_count(rest.len())) };
        let text = format!("The file's hierarchy misses box {first}{others}, outside a container that was culled.");
        ui.colored_label(colour(theme::ALARM), text);
    }
}

fn steps(ui: &mut Ui, view: &mut BoxesView) {
    let Some((trace, visit)) = view.traversal() else { return };
    section(ui, if view.follows_built() { "Steps in carom's hierarchy" } else { "Steps in the file's hierarchy" });
    let last = trace.visits.len() - 1;
    let buttons = [("First", 0), ("Back", visit.saturating_sub(1)), ("Next", last.min(visit + 1)), ("Last", last)];
    let mut chosen = button_row(ui, buttons.map(|(name, to)| (button(name).enabled(to != visit), to)));
    // The list follows the step when that changes, and otherwise scrolls freely.
    let has_moved =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(egui::Id::unique("probe step"), 0), visit)) != visit;
    let mut hovered = None;
    list(ui, "steps", last + 1, has_moved.then_some(visit), |ui, indices| {
        for index in indices {
            let (now, before) = (trace.visits[index], index.checked_sub(1).map_or(0, |it| trace.visits[it].tests));
            let item = now.container.map(|number| view.traversed(number));
            let name = format!("{index}   {}", item.map_or("The roots".into(), |item| item.to_string()));
            let response = row(ui, index == visit, name, format!("tests {}", format_count(now.tests - before)));
            hovered = item.filter(|_| response.hovered()).or(hovered);
            chosen = response.clicked().then_some(index).or(chosen);
        }
    });
    view.hovered = hovered.or(view.hovered);
    chosen.into_iter().for_each(|visit| view.step_to(visit));
}
