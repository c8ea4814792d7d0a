//! The tree of nodes. Only the rows in sight are laid out, so its cost does not grow with the scene.

use crate::scene::{Place, Scene};
use crate::views::{Editor, theme};
use crate::window::style::{colour, paint_fold};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Align2, FontId, Key, Modifiers, Rect, Response, Role, Sense, Stroke, TextEdit, Ui, pos2, vec2};
use std::collections::HashMap;
use std::ops::Range;

const ROW_HEIGHT: f32 = 21.0;

/// The indent of one level, and the most that all levels in sight may take.
const INDENT: f32 = 12.0;
const MAX_INDENT: f32 = 108.0;

/// Nodes less deep than this start open.
const OPEN_LEVELS: usize = 1;

#[derive(Clone, Copy)]
struct Row {
    node: usize,
    depth: usize,
    /// Whether its children are listed, if it has any.
    open: Option<bool>,
}

struct Renaming {
    old: String,
    typed: String,
    /// Whether its field has been given the keyboard yet.
    has_begun: bool,
}

#[derive(Default)]
pub struct Tree {
    /// Which nodes the user has opened or closed. Names outlast the edits that change indices.
    opened: HashMap<String, bool>,
    rows: Vec<Row>,
    /// The revision that `rows` lists, unless a node has been opened or closed since.
    listed: Option<u64>,
    /// The selection as it was last brought into sight, and its parent.
    revealed: Option<(usize, Option<usize>)>,
    renaming: Option<Renaming>,
    dragged: Option<usize>,
}

impl Tree {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, height: f32) {
        self.finish_renaming(ui, editor);
        let reveal = self.list(editor);
        let frame = egui::Frame::new().fill(colour(theme::BACKGROUND)).corner_radius(4).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().scroll.fade.strength = 0.0;
            let area = egui::ScrollArea::vertical().id_salt("tree").auto_shrink(false).max_height(height - 8.0);
            area.show_viewport(ui, |ui, sight| {
                // The spare row is somewhere to drop a new root.
                ui.set_height((self.rows.len() + 1) as f32 * ROW_HEIGHT);
                let first = Rect::from_min_size(ui.max_rect().min, vec2(ui.available_width(), ROW_HEIGHT));
                let rect_of = |row: usize| first.translate(vec2(0.0, row as f32 * ROW_HEIGHT));
                if let Some(row) = reveal {
                    ui.scroll_to_rect_animation(rect_of(row), None, egui::style::ScrollAnimation::none());
                }
                let [start, end] = [sight.min.y, sight.max.y + ROW_HEIGHT].map(|y| (y / ROW_HEIGHT) as usize);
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

    /// Answers the keys that walk and reorder the tree.
    pub fn keys(&mut self, editor: &mut Editor, pressed: impl Fn(Modifiers, Key) -> bool) {
        let Some(node) = editor.selected().filter(|_| self.listed == Some(editor.scene().revision())) else { return };
        let Some(row) = self.row_of(node) else { return };
        let (scene, plain) = (editor.scene(), |key| pressed(Modifiers::NONE, key));
        let (parent, open) = (scene.nodes()[node].parent, self.rows[row].open);
        if pressed(Modifiers::ALT, Key::ArrowUp) {
            let before = scene.children(parent).take_while(|&it| it < node).last();
            editor.step(|editor| editor.move_to(Place::Before(before.unwrap_or(node))));
        } else if pressed(Modifiers::ALT, Key::ArrowDown) {
            let after = scene.children(parent).find(|&it| it > node);
            editor.step(|editor| editor.move_to(Place::After(after.unwrap_or(node))));
        } else if plain(Key::ArrowUp) {
            editor.select(Some(self.rows[row.saturating_sub(1)].node));
        } else if plain(Key::ArrowDown) {
            editor.select(Some(self.rows.get(row + 1).map_or(node, |next| next.node)));
        } else if plain(Key::ArrowRight) {
            self.set_open(scene, node, true);
        } else if plain(Key::ArrowLeft) {
            if open == Some(true) { self.set_open(scene, node, false) } else { editor.select(parent.or(Some(node))) }
        } else if plain(Key::F2) {
            self.rename(editor);
        }
    }

    fn set_open(&mut self, scene: &Scene, node: usize, open: bool) {
        self.opened.insert(scene.nodes()[node].name.clone(), open);
        self.listed = None;
    }

    fn row_of(&self, node: usize) -> Option<usize> {
        self.rows.binary_search_by_key(&node, |row| row.node).ok()
    }

    /// Brings `rows` up to date. If the selection is new, opens the way to it and returns its row.
    fn list(&mut self, editor: &Editor) -> Option<usize> {
        let (scene, selected) = (editor.scene(), editor.selected().zip(editor.node().map(|node| node.parent)));
        let reveal = selected.filter(|_| self.revealed != selected).map(|(node, _)| node);
        self.revealed = selected;
        if let Some(node) = reveal.filter(|&node| self.listed != Some(scene.revision()) || self.row_of(node).is_none())
        {
            scene.lineage(node).skip(1).for_each(|above| self.set_open(scene, above, true));
        }
        if self.listed.replace(scene.revision()) != Some(scene.revision()) {
            self.rows.clear();
            // Where the subtree of each open node above this one ends.
            let (mut node, mut ends) = (0, Vec::new());
            while let Some(name) = scene.nodes().get(node).map(|node| &node.name) {
                while ends.pop_if(|end| *end <= node).is_some() {}
                let (depth, end) = (ends.len(), scene.subtree(node).end);
                let open = (end > node + 1).then(|| self.opened.get(name).copied().unwrap_or(depth < OPEN_LEVELS));
                self.rows.push(Row { node, depth, open });
                ends.push(end);
                node = if open == Some(true) { node + 1 } else { end };
            }
        }
        self.row_of(reveal?)
    }

    fn rows_ui(&mut self, ui: &mut Ui, editor: &mut Editor, sight: Range<usize>, rect_of: impl Fn(usize) -> Rect) {
        // Indents count from the shallowest row in sight, and shrink to fit, so any depth can be read.
        let depths = self.rows[sight.clone()].iter().map(|row| row.depth);
        let (least, most) = (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0));
        let indent = INDENT.min(MAX_INDENT / (most - least).max(1) as f32);
        let mouse = ui.input(|input| input.pointer.interact_pos()).filter(|&at| ui.clip_rect().contains(at));
        let mut drop = mouse.filter(|at| at.y >= rect_of(self.rows.len()).top()).map(|_| {
            let rect = rect_of(self.rows.len());
            (Place::Inside(None), rect.with_max_y(rect.top()))
        });
        for index in sight {
            let (row, rect) = (self.rows[index], rect_of(index));
            let content = rect.with_min_x(rect.left() + indent * (row.depth - least) as f32);
            self.row_ui(ui, editor, row, rect, content);
            drop = mouse.filter(|&at| rect.contains(at)).map(|at| place_at(row, content, at.y)).or(drop);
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
        if let Some(open) = row.open.filter(|_| response.clicked() && is_on_arrow) {
            self.set_open(scene, row.node, !open);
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

    /// Takes the typed name once its field has lost the keyboard in any way but by Escape.
    fn finish_renaming(&mut self, ui: &Ui, editor: &mut Editor) {
        let has_focus = ui.memory(|memory| memory.has_focus(name_field()));
        let Some(Renaming { old, typed, .. }) = self.renaming.take_if(|it| it.has_begun && !has_focus) else { return };
        if !(typed == old || typed.trim().is_empty() || ui.input(|input| input.key_pressed(Key::Escape))) {
            editor.step(|editor| editor.rename(&old, typed.trim()));
            let open = self.opened.get(&old).filter(|_| editor.refusal().is_none()).copied();
            self.opened.extend(open.map(|open| (typed.trim().to_owned(), open)));
        }
    }

    /// Shows where the dragged node would land, and puts it there when it is let go.
    fn drag_ui(&mut self, ui: &Ui, editor: &mut Editor, drop: Option<(Place, Rect)>) {
        let Some(node) = self.dragged else { return };
        let drop = drop.filter(|&(place, _)| editor.selected() == Some(node) && editor.scene().can_move(node, place));
        ui.set_cursor_icon(if drop.is_some() { egui::CursorIcon::Grabbing } else { egui::CursorIcon::NoDrop });
        if let Some((_, mark)) = drop {
            ui.painter().rect_stroke(mark, 3, Stroke::new(1.0, colour(theme::ACCENT)), egui::StrokeKind::Outside);
        }
        let (pointer, sight) = (ui.input(|input| input.pointer.clone()), ui.clip_rect().shrink(ROW_HEIGHT));
        let past = pointer.interact_pos().map_or(0.0, |at| at.y - at.y.max(sight.top()).min(sight.bottom()));
        if past != 0.0 {
            ui.scroll_with_delta_animation(vec2(0.0, -past / 3.0), egui::style::ScrollAnimation::none());
            ui.request_repaint();
        }
        if !pointer.primary_down() {
            self.dragged = None;
            drop.inspect(|&(place, _)| editor.step(|editor| editor.move_to(place)));
        }
    }
}

fn name_field() -> egui::Id {
    egui::Id::unique("node name")
}

/// Where a node that is dropped at height `y` of a row goes, and the line or box that shows it.
fn place_at(row: Row, content: Rect, y: f32) -> (Place, Rect) {
    let below = content.with_min_y(content.bottom());
    match (y - content.top()) / ROW_HEIGHT {
        ..0.25 => (Place::Before(row.node), content.with_max_y(content.top())),
        ..0.75 => (Place::Inside(Some(row.node)), content.shrink(1.0)),
        _ if row.open == Some(true) => (Place::Before(row.node + 1), below.with_min_x(below.left() + INDENT)),
        _ => (Place::After(row.node), below),
    }
}

/// An arrow if it has children, a swatch if it has a shape, its name, and its kind: lit if it has keys.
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
    if let Some(open) = row.open {
        paint_fold(painter, at(10.0), open, 3.2, muted);
    }
    match node.shape {
        Some(_) => painter.circle(at(23.0), 4.5, colour(node.colour.with_alpha(255)), (1.0, colour(theme::BORDER))),
        None => painter.circle_stroke(at(23.0), 2.5, (1.0, muted)),
    };
    let kind = node.transform.kind().map_or("", |kind| ["T", "R", "S"][kind]);
    let ink = if node.keys.is_empty() { muted } else { colour(theme::ACCENT) };
    painter.text(at(content.width() - 18.0), Align2::CENTER_CENTER, kind, FontId::monospace(10.0), ink);
    let name: String = node.name.chars().take(60).map(|it| if it.is_control() { ' ' } else { it }).collect();
    let room = painter.with_clip_rect(content.with_max_x(content.right() - 28.0));
    room.text(at(34.0), Align2::LEFT_CENTER, name, FontId::proportional(13.0), colour(theme::TEXT));
}
