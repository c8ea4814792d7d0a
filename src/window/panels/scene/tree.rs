//! The tree of scene nodes. Only the visible rows are laid out, so its cost does not grow with the scene.

use crate::scene::{Scene, TreePosition};
use crate::views::{Editor, theme};
use crate::window::style::{colour, paint_disclosure_arrow};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Align2, FontId, Key, Modifiers, Rect, Response, Role, Sense, Stroke, TextEdit, Ui, pos2, vec2};
use std::collections::HashMap;
use std::ops::Range;

const ROW_HEIGHT: f32 = 21.0;

/// The indent of one level, and the maximum total indent across the visible rows.
const INDENT: f32 = 12.0;
const MAX_INDENT: f32 = 108.0;

/// Nodes shallower than this start expanded.
const EXPANDED_LEVELS: usize = 1;

#[derive(Clone, Copy)]
struct Row {
    node: usize,
    depth: usize,
    /// Whether the node's children are listed, or `None` for a leaf.
    is_expanded: Option<bool>,
}

struct Renaming {
    old: String,
    typed: String,
    /// Whether the name field has been given keyboard focus yet.
    has_begun: bool,
}

#[derive(Default)]
pub struct Tree {
    /// The nodes that the user has expanded or collapsed. Keyed by name, because edits change indices.
    expanded: HashMap<String, bool>,
    rows: Vec<Row>,
    /// The scene revision that `rows` was built from, or `None` if a node has been expanded or collapsed since.
    rows_revision: Option<u64>,
    /// The selected node that was last scrolled into view, and its parent.
    revealed: Option<(usize, Option<usize>)>,
    renaming: Option<Renaming>,
    dragged: Option<usize>,
}

impl Tree {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, height: f32) {
        self.finish_renaming(ui, editor);
        let reveal = self.update_rows(editor);
        let frame = egui::Frame::new().fill(colour(theme::BACKGROUND)).corner_radius(4).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().scroll.fade.strength = 0.0;
            let area = egui::ScrollArea::vertical().id_salt("tree").auto_shrink(false).max_height(height - 8.0);
            area.show_viewport(ui, |ui, visible| {
                // The spare row is somewhere to drop a new root.
                ui.set_height((self.rows.len() + 1) as f32 * ROW_HEIGHT);
                let first = Rect::from_min_size(ui.max_rect().min, vec2(ui.available_width(), ROW_HEIGHT));
                let rect_of = |row: usize| first.translate(vec2(0.0, row as f32 * ROW_HEIGHT));
                if let Some(row) = reveal {
                    ui.scroll_to_rect_animation(rect_of(row), None, egui::style::ScrollAnimation::none());
                }
                let [start, end] = [visible.min.y, visible.max.y + ROW_HEIGHT].map(|y| (y / ROW_HEIGHT) as usize);
                self.rows_ui(ui, editor, start.min(self.rows.len())..end.min(self.rows.len()), rect_of);
            });
        });
    }

    /// Starts to rename the selected node.
    pub fn rename(&mut self, editor: &Editor) {
        self.renaming =
            editor.node().map(|it| Renaming { old: it.name.clone(), typed: it.name.clone(), has_begun: false });
        self.revealed = None;
    }

    /// Handles the keys that navigate and reorder the tree.
    pub fn handle_keys(&mut self, editor: &mut Editor, pressed: impl Fn(Modifiers, Key) -> bool) {
        let Some(node) = editor.selected().filter(|_| self.rows_revision == Some(editor.scene().revision())) else {
            return;
        };
        let Some(row) = self.row_of(node) else { return };
        let (scene, plain) = (editor.scene(), |key| pressed(Modifiers::NONE, key));
        let (parent, is_expanded) = (scene.nodes()[node].parent, self.rows[row].is_expanded);
        if pressed(Modifiers::ALT, Key::ArrowUp) {
            let before = scene.children(parent).take_while(|&it| it < node).last();
            editor.step(|editor| editor.move_to(TreePosition::Before(before.unwrap_or(node))));
        } else if pressed(Modifiers::ALT, Key::ArrowDown) {
            let after = scene.children(parent).find(|&it| it > node);
            editor.step(|editor| editor.move_to(TreePosition::After(after.unwrap_or(node))));
        } else if plain(Key::ArrowUp) {
            editor.select(Some(self.rows[row.saturating_sub(1)].node));
        } else if plain(Key::ArrowDown) {
            editor.select(Some(self.rows.get(row + 1).map_or(node, |next| next.node)));
        } else if plain(Key::ArrowRight) {
            self.set_expanded(scene, node, true);
        } else if plain(Key::ArrowLeft) {
            if is_expanded == Some(true) {
                self.set_expanded(scene, node, false)
            } else {
                editor.select(parent.or(Some(node)))
            }
        } else if plain(Key::F2) {
            self.rename(editor);
        }
    }

    fn set_expanded(&mut self, scene: &Scene, node: usize, is_expanded: bool) {
        self.expanded.insert(scene.nodes()[node].name.clone(), is_expanded);
        self.rows_revision = None;
    }

    fn row_of(&self, node: usize) -> Option<usize> {
        self.rows.binary_search_by_key(&node, |row| row.node).ok()
    }

    /// Rebuilds `rows` if it is stale. If the selection has changed, expands its ancestors and returns its row.
    fn update_rows(&mut self, editor: &Editor) -> Option<usize> {
        let (scene, selected) = (editor.scene(), editor.selected().zip(editor.node().map(|node| node.parent)));
        let reveal = selected.filter(|_| self.revealed != selected).map(|(node, _)| node);
        self.revealed = selected;
        if let Some(node) =
            reveal.filter(|&node| self.rows_revision != Some(scene.revision()) || self.row_of(node).is_none())
        {
            scene.lineage(node).skip(1).for_each(|ancestor| self.set_expanded(scene, ancestor, true));
        }
        if self.rows_revision.replace(scene.revision()) != Some(scene.revision()) {
            self.rows.clear();
            // `ends` is a stack of the indices at which each ancestor's subtree ends.
            let (mut node, mut ends) = (0, Vec::new());
            while let Some(name) = scene.nodes().get(node).map(|node| &node.name) {
                while ends.pop_if(|end| *end <= node).is_some() {}
                let (depth, end) = (ends.len(), scene.subtree(node).end);
                let is_expanded =
                    (end > node + 1).then(|| self.expanded.get(name).copied().unwrap_or(depth < EXPANDED_LEVELS));
                self.rows.push(Row { node, depth, is_expanded });
                ends.push(end);
                node = if is_expanded == Some(true) { node + 1 } else { end };
            }
        }
        self.row_of(reveal?)
    }

    fn rows_ui(&mut self, ui: &mut Ui, editor: &mut Editor, visible: Range<usize>, rect_of: impl Fn(usize) -> Rect) {
        // Indents count from the shallowest visible row, and shrink to fit, so that any depth is readable.
        let depths = self.rows[visible.clone()].iter().map(|row| row.depth);
        let (min_depth, max_depth) = (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0));
        let indent = INDENT.min(MAX_INDENT / (max_depth - min_depth).max(1) as f32);
        let mouse = ui.input(|input| input.pointer.interact_pos()).filter(|&at| ui.clip_rect().contains(at));
        let mut drop = mouse.filter(|at| at.y >= rect_of(self.rows.len()).top()).map(|_| {
            let rect = rect_of(self.rows.len());
            (TreePosition::Inside(None), rect.with_max_y(rect.top()))
        });
        for index in visible {
            let (row, rect) = (self.rows[index], rect_of(index));
            let content = rect.with_min_x(rect.left() + indent * (row.depth - min_depth) as f32);
            self.row_ui(ui, editor, row, rect, content);
            drop = mouse.filter(|&at| rect.contains(at)).map(|at| drop_target_at(row, content, at.y)).or(drop);
        }
        self.drag_ui(ui, editor, drop);
    }

    fn row_ui(&mut self, ui: &mut Ui, editor: &mut Editor, row: Row, rect: Rect, content: Rect) {
        let (scene, is_selected) = (editor.scene(), editor.selected() == Some(row.node));
        let response = ui.interact(rect, ui.scope_id().with(row.node), Sense::CLICK | Sense::DRAG);
        let name = &scene.nodes()[row.node].name;
        response.widget_info(|| egui::WidgetInfo::selected(Role::TreeItem, true, is_selected, name));
        paint_row(ui, scene, row, &response, content, is_selected);
        let is_on_arrow = response.interact_pointer_pos().is_some_and(|at| at.x < content.left() + 18.0);
        if let Some(is_expanded) = row.is_expanded.filter(|_| response.clicked() && is_on_arrow) {
            self.set_expanded(scene, row.node, !is_expanded);
        } else if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
            editor.select(Some(row.node));
            self.dragged = response.drag_started().then_some(row.node);
            if response.double_clicked() && is_selected {
                self.rename(editor);
            }
        }
        self.rename_ui(ui, &editor.scene().nodes()[row.node].name, content.with_min_x(content.left() + 30.0));
    }

    fn rename_ui(&mut self, ui: &mut Ui, name: &str, rect: Rect) {
        let Some(Renaming { typed, has_begun, .. }) = self.renaming.as_mut().filter(|it| it.old == name) else {
            return;
        };
        if !std::mem::replace(has_begun, true) {
            let (mut state, [start, end]) = (TextEditState::default(), [0, typed.chars().count()].map(CCursor::new));
            state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
            state.store(ui.ctx(), name_field());
            ui.memory_mut(|memory| memory.request_focus(name_field()));
        }
        ui.place(rect, TextEdit::singleline(typed).id(name_field())).accessible_name("Name");
    }

    /// Applies the typed name once its field loses focus, unless Escape was pressed.
    fn finish_renaming(&mut self, ui: &Ui, editor: &mut Editor) {
        let has_focus = ui.memory(|memory| memory.has_focus(name_field()));
        let Some(Renaming { old, typed, .. }) = self.renaming.take_if(|it| it.has_begun && !has_focus) else { return };
        if !(typed == old || typed.trim().is_empty() || ui.input(|input| input.key_pressed(Key::Escape))) {
            editor.step(|editor| editor.rename(&old, typed.trim()));
            let is_expanded = self.expanded.get(&old).filter(|_| editor.refusal().is_none()).copied();
            self.expanded.extend(is_expanded.map(|is_expanded| (typed.trim().to_owned(), is_expanded)));
        }
    }

    /// Shows where the dragged node would be dropped, and moves it there on release.
    fn drag_ui(&mut self, ui: &Ui, editor: &mut Editor, drop: Option<(TreePosition, Rect)>) {
        let Some(node) = self.dragged else { return };
        let drop = drop.filter(|&(target, _)| editor.selected() == Some(node) && editor.scene().can_move(node, target));
        ui.set_cursor_icon(if drop.is_some() { egui::CursorIcon::Grabbing } else { egui::CursorIcon::NoDrop });
        if let Some((_, mark)) = drop {
            ui.painter().rect_stroke(mark, 3, Stroke::new(1.0, colour(theme::ACCENT)), egui::StrokeKind::Outside);
        }
        let (pointer, visible) = (ui.input(|input| input.pointer.clone()), ui.clip_rect().shrink(ROW_HEIGHT));
        let overshoot = pointer.interact_pos().map_or(0.0, |at| at.y - at.y.max(visible.top()).min(visible.bottom()));
        if overshoot != 0.0 {
            ui.scroll_with_delta_animation(vec2(0.0, -overshoot / 3.0), egui::style::ScrollAnimation::none());
            ui.request_repaint();
        }
        if !pointer.primary_down() {
            self.dragged = None;
            drop.inspect(|&(target, _)| editor.step(|editor| editor.move_to(target)));
        }
    }
}

fn name_field() -> egui::Id {
    egui::Id::unique("node name")
}

/// The drop target for a node dropped at height `y` on a row, and the line or box that marks it.
fn drop_target_at(row: Row, content: Rect, y: f32) -> (TreePosition, Rect) {
    let below = content.with_min_y(content.bottom());
    match (y - content.top()) / ROW_HEIGHT {
        ..0.25 => (TreePosition::Before(row.node), content.with_max_y(content.top())),
        ..0.75 => (TreePosition::Inside(Some(row.node)), content.shrink(1.0)),
        _ if row.is_expanded == Some(true) => {
            (TreePosition::Before(row.node + 1), below.with_min_x(below.left() + INDENT))
        }
        _ => (TreePosition::After(row.node), below),
    }
}

/// Paints a row: an arrow if the node has children, a swatch if it has a shape, its name, and its kind of transform,
/// which is highlighted if the node has keyframes.
fn paint_row(ui: &Ui, scene: &Scene, row: Row, response: &Response, content: Rect, is_selected: bool) {
    let (node, painter, muted) = (&scene.nodes()[row.node], ui.painter(), colour(theme::MUTED));
    if is_selected || response.hovered() {
        painter.rect_filled(
            response.rect,
            3,
            if is_selected { ui.visuals().selection.bg_fill } else { colour(theme::SURFACE) },
        );
    }
    let at = |x: f32| pos2(content.left() + x, content.center().y);
    if let Some(is_expanded) = row.is_expanded {
        paint_disclosure_arrow(painter, at(10.0), is_expanded, 3.2, muted);
    }
    match node.shape {
        Some(_) => painter.circle(at(23.0), 4.5, colour(node.colour.with_alpha(255)), (1.0, colour(theme::BORDER))),
        None => painter.circle_stroke(at(23.0), 2.5, (1.0, muted)),
    };
    let kind = node.transform.kind().map_or("", |kind| ["T", "R", "S"][kind]);
    let kind_colour = if node.keys.is_empty() { muted } else { colour(theme::ACCENT) };
    painter.text(at(content.width() - 18.0), Align2::CENTER_CENTER, kind, FontId::monospace(10.0), kind_colour);
    let name: String = node.name.chars().take(60).map(|it| if it.is_control() { ' ' } else { it }).collect();
    let clipped = painter.with_clip_rect(content.with_max_x(content.right() - 28.0));
    clipped.text(at(34.0), Align2::LEFT_CENTER, name, FontId::proportional(13.0), colour(theme::TEXT));
}
