//! The mouse: picking, dragging boxes and probes, and drawing the selection and its handles.

use super::{BoxesView, Item, Layer, Refusal};
use crate::canvas::{Camera, Canvas, Stroke};
use crate::geom::round::round_to;
use crate::geom::{Colour, Ray, Rect};
use crate::map::Probe;
use crate::views::{Pointer, theme};
use glam::{DVec2, dvec2};

/// How near the mouse must come to an edge or a handle, and how far it must move to drag, in points.
const PICK_TOLERANCE: f64 = 5.0;

/// The maximum number of the selected box's parents and children that are outlined.
const MAX_OUTLINED_RELATIVES: usize = 2000;

/// Where the handles lie on a box, as fractions of its size. Each drags the sides that it lies on.
const HANDLES: [[f64; 2]; 8] = [[0., 0.], [1., 0.], [1., 1.], [0., 1.], [0.5, 0.], [1., 0.5], [0.5, 1.], [0., 0.5]];

/// What the main mouse button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// A click selects a box. A drag moves or resizes the selected one.
    Select,
    /// A drag makes a new solid.
    Add,
    /// A drag aims a ray.
    Ray,
    /// A drag spans a box query.
    Query,
}

/// The state of the mouse.
#[derive(Debug, Default)]
pub(super) struct PointerState {
    pub drag: Option<Drag>,
    /// The pixel ratio of the last frame, which is the one that the user sees.
    pixel_ratio: Option<f64>,
    refusal: Option<Refusal>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Drag {
    from: DVec2,
    /// The box being dragged, and the handle if it is being resized.
    grabbed: Option<(usize, Option<DVec2>)>,
    /// What releasing the button would do, once the mouse has moved far enough.
    action: Option<DragAction>,
}

#[derive(Clone, Copy, Debug)]
enum DragAction {
    Move(usize, DVec2),
    Resize(usize, Rect),
    Add(Rect),
    Nothing,
}

/// Rounds to the last decimal place that the mouse can choose, so that edits write short numbers.
fn snap(point: DVec2, camera: &Camera) -> DVec2 {
    point.map(|value| round_to(value, (camera.scale() / 3.0).log10().ceil() as i32))
}

fn handle_position(rect: Rect, handle: DVec2) -> DVec2 {
    rect.min() * (1.0 - handle) + rect.max() * handle
}

/// The handles of `rect`. Sides that lie close together have none, so that a small box can still be moved.
fn handles(rect: Rect, tolerance: f64) -> impl Iterator<Item = DVec2> {
    let is_large_enough = rect.size().cmpgt(DVec2::splat(4.0 * tolerance));
    let fits = move |handle: &DVec2| (0..2).all(|axis| handle[axis] == 0.5 || is_large_enough.test(axis));
    HANDLES.into_iter().map(DVec2::from).filter(fits)
}

impl BoxesView {
    /// Clears the hovered box, as when the mouse leaves the picture.
    pub fn point_away(&mut self) {
        self.hovered = None;
    }

    /// Whether the main button is down.
    pub fn is_dragging(&self) -> bool {
        self.pointer_state.drag.is_some()
    }

    /// Why the last drag changed nothing, if it was refused. Each refusal is returned once.
    pub fn take_refusal(&mut self) -> Option<Refusal> {
        self.pointer_state.refusal.take()
    }

    pub(super) fn handle_pointer(&mut self, pointer: Pointer, camera: &Camera) {
        let tolerance = PICK_TOLERANCE * self.pointer_state.pixel_ratio.unwrap_or(1.0) / camera.scale();
        match pointer {
            Pointer::Hover(at) => self.hovered = self.pick(at, tolerance, camera),
            Pointer::Press(from) => {
                self.pointer_state.drag = Some(Drag { from, grabbed: self.grab_at(from, tolerance), action: None })
            }
            Pointer::Drag(to) => self.drag_to(to, tolerance, camera),
            Pointer::Release(to) => {
                self.drag_to(to, tolerance, camera);
                match self.pointer_state.drag.take().map(|drag| drag.action) {
                    Some(Some(action)) => self.pointer_state.refusal = self.commit(action).err(),
                    Some(None) => self.selected = self.pick(to, tolerance, camera),
                    None => {}
                }
            }
            Pointer::Cancel => self.pointer_state.drag = None,
        }
    }

    /// The smallest solid under `at`, or else the box with the nearest edge, or else the smallest container round it.
    fn pick(&self, at: DVec2, tolerance: f64, camera: &Camera) -> Option<Item> {
        let (shown, near) = (self.shown(), Rect::around(at, DVec2::splat(tolerance)));
        let mut best = None;
        let mut consider = |rect: Rect, is_solid: bool, item: Item| {
            let (outside, inside) = (rect.distance_to(at), (at - rect.min()).min(rect.max() - at).min_element());
            let gap = if is_solid { outside } else { outside.max(inside).min(2.0 * tolerance) };
            let rank = (gap, rect.size().element_sum());
            if outside <= tolerance && best.is_none_or(|(best_rank, _)| rank < best_rank) {
                best = Some((rank, item));
            }
        };
        match &self.isolation {
            _ if !self.layers.has(Layer::Solids) => {}
            Some(isolation) => isolation.bvh.overlapping(&near, |index| {
                consider(shown.rect(isolation.numbers[index]), true, shown.item(isolation.numbers[index]));
            }),
            None => self.map().bvh().overlapping(&near, |index| {
                consider(self.map().rects()[self.map().number(index)], true, Item::Box(self.map().number(index)));
            }),
        }
        self.visit_drawn_containers(&near, camera.scale(), |number| {
            consider(shown.rect(number), false, shown.item(number))
        });
        best.map(|(_, item)| item)
    }

    /// The selected box, if it can be edited with the mouse.
    fn editable(&self) -> Option<(usize, Rect)> {
        let number = self.analysis.file().find(self.selected?).filter(|_| self.tool == Tool::Select)?;
        Some((number, self.map().rects()[number]))
    }

    fn grab_at(&self, at: DVec2, tolerance: f64) -> Option<(usize, Option<DVec2>)> {
        let (number, rect) = self.editable()?;
        let handle = handles(rect, tolerance)
            .find(|&handle| (handle_position(rect, handle) - at).abs().max_element() <= tolerance);
        (handle.is_some() || rect.distance_to(at) <= tolerance).then_some((number, handle))
    }

    fn drag_to(&mut self, to: DVec2, tolerance: f64, camera: &Camera) {
        let has_started = |drag: &Drag| drag.action.is_some() || (drag.from - to).abs().max_element() > tolerance;
        let Some(drag @ Drag { from, grabbed, .. }) = self.pointer_state.drag.filter(has_started) else { return };
        let (start, end) = (snap(from, camera), snap(to, camera));
        let action = match (self.tool, grabbed) {
            (Tool::Select, None) => DragAction::Nothing,
            (Tool::Select, Some((number, None))) => DragAction::Move(number, snap(to - from, camera)),
            (Tool::Select, Some((number, Some(handle)))) => {
                let rect = self.map().rects()[number];
                let side = |fraction: f64, unchanged: DVec2| {
                    DVec2::select(handle.cmpeq(DVec2::splat(fraction)), end, unchanged)
                };
                DragAction::Resize(number, Rect::spanning(side(0.0, rect.min()), side(1.0, rect.max())))
            }
            (Tool::Add, _) => DragAction::Add(Rect::spanning(start, end)),
            (Tool::Ray, _) => {
                self.probe(Ray::new(from, to - from).map(Probe::Ray));
                DragAction::Nothing
            }
            (Tool::Query, _) => {
                self.probe(Some(Probe::Rect(Rect::spanning(start, end))));
                DragAction::Nothing
            }
        };
        self.point_away();
        self.selected.take_if(|_| self.probing.is_some());
        self.pointer_state.drag = Some(Drag { action: Some(action), ..drag });
    }

    fn commit(&mut self, action: DragAction) -> Result<(), Refusal> {
        match action {
            DragAction::Move(number, offset) => self.move_box(number, offset),
            DragAction::Resize(number, rect) => self.resize(number, rect),
            DragAction::Add(rect) => self.add(rect).map(|()| self.tool = Tool::Select),
            DragAction::Nothing => Ok(()),
        }
    }

    /// Marks the hovered box, the selected one with its parents, children and handles, and what a drag would make.
    pub(super) fn paint_selection(&mut self, canvas: &mut Canvas) {
        self.pointer_state.pixel_ratio = Some(canvas.pixel_ratio());
        let (shown, pixel) = (self.shown(), canvas.pixel_ratio() / canvas.camera().scale());
        // A box too small to see gets an outline that can be seen.
        let enlarged = |rect: Rect| rect.union(&Rect::around(rect.centre(), DVec2::splat(3.0 * pixel)));
        if let Some(number) = self.hovered.and_then(|item| shown.find(item)) {
            canvas.outline(enlarged(shown.rect(number)), Stroke::new(2.0, Colour::WHITE));
        }
        if let Some(number) = self.selected.and_then(|item| shown.find(item)) {
            canvas
                .rect(shown.rect(number), theme::ACCENT.with_alpha(if shown.map().is_solid(number) { 90 } else { 18 }));
            for relative in shown.parents(number).chain(shown.map().children(number)).take(MAX_OUTLINED_RELATIVES) {
                canvas.outline(shown.rect(relative), Stroke::new(1.0, Colour::WHITE.with_alpha(220)));
            }
            canvas.outline(enlarged(shown.rect(number)), Stroke::new(2.0, theme::ACCENT));
        }
        if let Some((_, rect)) = self.editable() {
            for handle in handles(rect, PICK_TOLERANCE * pixel) {
                canvas.rect(Rect::around(handle_position(rect, handle), dvec2(3.5, 3.5) * pixel), theme::ACCENT);
            }
        }
        let preview = match self.pointer_state.drag.and_then(|drag| drag.action) {
            Some(DragAction::Move(number, offset)) => super::edit::shifted(self.map().rects()[number], offset),
            Some(DragAction::Resize(_, rect) | DragAction::Add(rect)) => rect,
            _ => return,
        };
        canvas.rect(preview, Colour::WHITE.with_alpha(40));
        canvas.outline(preview, Stroke::new(2.0, Colour::WHITE));
    }
}
