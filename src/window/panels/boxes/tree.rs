//! The page that lists the shown hierarchy as an expandable tree.

use super::layers::hierarchy_switch;
use super::list::{ROW_HEIGHT, list, row};
use super::{format_count, jump_to};
use crate::views::BoxesView;
use crate::views::boxes::{Hierarchy, Item, MapAnalysis, Tool};
use crate::views::{Stage, theme};
use crate::window::panels::{view_of, view_of_mut};
use crate::window::style::{colour, paint_disclosure_arrow};
use egui::{Button, Color32, Key, Response, RichText, Sense, TextEdit, Ui, Vec2};
use std::collections::HashSet;
use std::sync::{Arc, Weak};

/// The indent of one level in points, and the maximum number of levels that visible rows are indented by.
const INDENT: f32 = 10.0;
const MAX_INDENT_LEVELS: u32 = 9;

#[derive(Default)]
pub struct TreePage {
    /// The item to scroll to, expanding its ancestors, when the page is next shown.
    pub reveal: Option<Item>,
    expanded: HashSet<Item>,
    /// Each row's box number and depth.
    rows: Vec<(u32, u32)>,
    /// The map analysis that `rows` was built from, and whether the rows are of carom's hierarchy.
    rows_source: Option<(Weak<MapAnalysis>, bool)>,
    visible_rows: std::ops::Range<usize>,
    typed: String,
    error: Option<String>,
}

impl TreePage {
    pub fn ui(&mut self, ui: &mut Ui, stage: &mut Stage) {
        ui.add_space(4.0);
        hierarchy_switch(ui, stage);
        self.tools(ui, stage);
        let analysis = Arc::clone(view_of::<BoxesView>(stage).analysis());
        let hierarchy = if stage.bvh { analysis.built() } else { analysis.file() };
        let is_current =
            |(old, built): &(Weak<MapAnalysis>, bool)| old.as_ptr() == Arc::as_ptr(&analysis) && *built == stage.bvh;
        let mut is_stale = !self.rows_source.as_ref().is_some_and(is_current);
        if let (true, &[root]) = (is_stale, hierarchy.roots()) {
            self.expanded.insert(hierarchy.item(root));
        }
        let target = self.reveal.take().and_then(|item| hierarchy.find(item));
        for ancestor in std::iter::successors(target, |&number| hierarchy.parents(number).next()).skip(1) {
            is_stale |= self.expanded.insert(hierarchy.item(ancestor));
        }
        if is_stale {
            self.rebuild_rows(hierarchy);
            self.rows_source = Some((Arc::downgrade(&analysis), stage.bvh));
        }
        let is_visible =
            |index: &usize| (self.visible_rows.start + 1..self.visible_rows.end.saturating_sub(2)).contains(index);
        let index = target.and_then(|number| self.rows.iter().position(|row| row.0 as usize == number));
        list(ui, "tree", self.rows.len(), index.filter(|index| !is_visible(index)), |ui, indices| {
            let levels = self.rows[indices.clone()].iter().map(|row| row.1);
            let outdent = levels.max().unwrap_or(0).saturating_sub(MAX_INDENT_LEVELS);
            for (number, level) in indices.clone().map(|index| self.rows[index]).collect::<Vec<_>>() {
                ui.horizontal(|ui| {
                    ui.add_space(level.saturating_sub(outdent) as f32 * INDENT);
                    self.row(ui, stage, hierarchy, number as usize);
                });
            }
            self.visible_rows = indices;
        });
    }

    /// The field to go to a box by its number, and the button to add one.
    fn tools(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (tool, last) = (view_of::<BoxesView>(stage).tool, view_of::<BoxesView>(stage).map().rects().len() - 1);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let size = [(ui.available_width() - 3.0) / 2.0, 24.0];
            let field = TextEdit::singleline(&mut self.typed).hint_text("Go to box number");
            let field = ui.add_sized(size, field.align(egui::Align2::LEFT_CENTER));
            self.error.take_if(|_| field.changed());
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                match self.typed.trim().parse().ok().filter(|&number| number <= last) {
                    Some(number) => {
                        jump_to(stage, Item::Box(number));
                        (self.reveal, self.typed) = (Some(Item::Box(number)), String::new());
                    }
                    None => self.error = Some(format!("Boxes are numbered from 0 to {last}.")),
                }
            }
            if ui.add_sized(size, Button::new("Add a solid").selected(tool == Tool::Add)).clicked() {
                view_of_mut::<BoxesView>(stage).tool = if tool == Tool::Add { Tool::Select } else { Tool::Add };
            }
        });
        if let Some(error) = &self.error {
            ui.colored_label(colour(theme::ALARM), error);
        }
    }

    /// Rebuilds `rows`. A box with several parents is expanded only at its first row, or the rows could grow
    /// exponentially.
    fn rebuild_rows(&mut self, hierarchy: &Hierarchy) {
        let mut stack: Vec<(u32, u32)> = hierarchy.roots().iter().rev().map(|&root| (root as u32, 0)).collect();
        let mut expanded: HashSet<usize> = self.expanded.iter().filter_map(|&item| hierarchy.find(item)).collect();
        self.rows.clear();
        while let Some((number, level)) = stack.pop() {
            self.rows.push((number, level));
            let (children, siblings) = (hierarchy.map().children(number as usize), stack.len());
            if children.len() > 0 && expanded.remove(&(number as usize)) {
                stack.extend(children.map(|child| (child as u32, level + 1)));
                stack[siblings..].reverse();
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, stage: &mut Stage, hierarchy: &Hierarchy, number: usize) {
        let (view, item, children) =
            (view_of_mut::<BoxesView>(stage), hierarchy.item(number), hierarchy.map().children(number));
        if children.len() == 0 {
            ui.add_space(ROW_HEIGHT);
        } else {
            let is_expanded = self.expanded.contains(&item);
            if arrow(ui, is_expanded, colour(theme::depth(hierarchy.map().depth(number)))).clicked() {
                _ = if is_expanded { self.expanded.remove(&item) } else { self.expanded.insert(item) };
                self.rebuild_rows(hierarchy);
            }
        }
        let sticks_out = hierarchy.outgrown_parent(number).is_some();
        let name = RichText::new(item.to_string());
        let (name, remark) = match (sticks_out, children.len()) {
            (true, _) => (name.color(colour(theme::ALARM)), "sticks out".into()),
            (_, 0) => (name, "solid".into()),
            (_, children) => (name, format!("holds {}", format_count(children))),
        };
        let response = row(ui, view.selected == Some(item), name, remark);
        if response.hovered() {
            view.hovered = Some(item);
        } else if view.hovered == Some(item) {
            ui.painter().rect_stroke(response.rect, 4.0, (1.0, colour(theme::MUTED)), egui::StrokeKind::Inside);
        }
        if response.double_clicked() {
            jump_to(stage, item);
        } else if response.clicked() {
            view.selected = Some(item);
        }
    }
}

/// The triangle that expands and collapses a row.
fn arrow(ui: &mut Ui, is_expanded: bool, fill: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::CLICK);
    paint_disclosure_arrow(ui.painter(), rect.center(), is_expanded, if response.hovered() { 4.5 } else { 3.5 }, fill);
    response
}
