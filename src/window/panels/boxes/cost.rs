//! The page that compares the two hierarchies, and the heat map's histogram.

use super::format_count;
use super::layers::hierarchy_switch;
use super::list::cells;
use crate::map::{Heat, Stats};
use crate::views::BoxesView;
use crate::views::Stage;
use crate::views::boxes::{Layer, scale_colour};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{button_row, colour, labelled_value, plot, section, toggle_button};
use egui::{RichText, Ui};
use egui_plot::{Bar, BarChart};

const CELL_WIDTH: f32 = 72.0;
const BINS: usize = 32;

/// A statistic: its name, what it means, its decimal places and its value.
type Statistic = (&'static str, &'static str, usize, fn(&Stats) -> f64);

const STATISTICS: [Statistic; 8] = [
    ("Containers", "Boxes that hold others", 0, |it| it.containers as f64),
    ("Roots", "Boxes with no parent", 0, |it| it.roots as f64),
    ("Depth", "The longest chain of parents", 0, |it| it.depth as f64),
    ("Mean fan-out", "Children to a container", 1, |it| it.mean_fan_out),
    ("Greatest fan-out", "The most children that a container has", 0, |it| it.max_fan_out as f64),
    ("Overlap", "The area that sibling containers share, in map areas", 2, |it| it.overlap),
    ("Ray cost", "The box tests for a random line across the map", 0, |it| it.ray_cost),
    ("Ray steps", "The containers that such a line crosses", 1, |it| it.ray_steps),
];

pub fn ui(ui: &mut Ui, stage: &mut Stage) {
    ui.add_space(4.0);
    match view_of::<BoxesView>(stage).analysis().stats() {
        Some(both) => {
            cells(ui, "", CELL_WIDTH, ["File", "carom"].map(|name| RichText::new(name).weak()));
            for (name, meaning, decimals, of) in STATISTICS {
                let text =
                    |it: f64| if decimals > 0 { format!("{it:.decimals$}") } else { format_count(it.round() as usize) };
                cells(ui, name, CELL_WIDTH, both.map(|stats| RichText::new(text(of(&stats))))).on_hover_text(meaning);
            }
        }
        None => _ = ui.weak("Measuring both hierarchies…"),
    }
    section(ui, "Heat map");
    let (visible, view) = (stage.shown_camera().visible(), view_of_mut::<BoxesView>(stage));
    let (is_on, is_whole) = (view.layers.has(Layer::Heat), view.heat_area().is_none());
    let choices = [
        (toggle_button("Off", !is_on), None),
        (toggle_button("Whole map", is_on && is_whole), Some(None)),
        (
            toggle_button("This view", is_on && !is_whole).tooltip("Measure what shows now, in finer cells"),
            Some(Some(visible)),
        ),
    ];
    if let Some(choice) = button_row(ui, choices) {
        *view.layers.switch(Layer::Heat) = choice.is_some();
        choice.filter(|&area| area != view.heat_area()).into_iter().for_each(|area| view.measure_heat_over(area));
    }
    if view.layers.has(Layer::Heat) {
        if view.analysis().file().levels() > 0 {
            hierarchy_switch(ui, stage);
        }
        view_of::<BoxesView>(stage).heat().inspect(|heat| histogram(ui, heat));
    }
}

/// A histogram of the heat map's cells by cost, in the heat map's colours.
fn histogram(ui: &mut Ui, heat: &Heat) {
    let mut cells = [0.0; BINS];
    heat.costs().iter().for_each(|&cost| cells[heat.bin(cost, BINS)] += 1.0);
    let bar = |(bin, cells): (usize, f64)| {
        let fill = colour(scale_colour(bin as f64 / (BINS - 1) as f64));
        Bar::new(bin as f64, cells).width(0.85).fill(fill).stroke(egui::Stroke::NONE)
    };
    let bars = BarChart::new("costs", cells.into_iter().enumerate().map(bar).collect()).allow_hover(false);
    plot("costs", 110.0).show(ui, |plot| plot.bar_chart(bars));
    let [min, max] = <[f64; 2]>::from(heat.range()).map(|cost| format_count(cost.round() as usize));
    egui::Sides::new().height(14.0).show(ui, |ui| ui.weak(min), |ui| ui.weak(max));
    labelled_value(ui, "Mean box tests for a ray", format_args!("{:.1}", heat.mean()));
}
