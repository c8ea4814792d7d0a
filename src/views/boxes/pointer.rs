//! The mouse: picking, dragging boxes and probes, and the marks that help with those.

use super::{BoxesView, Item, Layer, Refusal};
use crate::canvas::{Camera, Canvas, Stroke};
use crate::geom::round::round_to;
use crate::geom::{Colour, Ray, Rect};
use crate::map::Probe;
use crate::views::{Pointer, theme};
use glam::{DVec2, dvec2};

/// How near the mouse must come to an edge or a handle, and how far it must move to drag, in points.
const REACH: f64 = 5.0;

/// The most children of the selected box that are outlined.
const MOST_CHILDREN: usize = 2000;

/// Where the handles lie on a box, as shares of its size. Each drags the sides that it lies on.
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
pub(super) struct Hand {
    pub drag: Option<Drag>,
    /// The pixel ratio of the last picture, which is what the user aims at.
    pixel_ratio: Option<f64>,
    refusal: Option<Refusal>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Drag {
    from: DVec2,
    /// The box that is held, and by which handle if not by its body.
    grip: Option<(usize, Option<DVec2>)>,
    /// What letting go would do, once the mouse has moved far enough.
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug)]
enum Outcome {
    Move(usize, DVec2),
    Resize(usize, Rect),
    Add(Rect),
    Nothing,
}

/// Rounds to the last decimal place that the mouse can choose, so that edits write short numbers.
fn snap(point: DVec2, camera: &Camera) -> DVec2 {
    point.map(|value| round_to(value, (camera.scale() / 3.0).log10().ceil() as i32))
}

fn handle_at(rect: Rect, handle: DVec2) -> DVec2 {
    rect.min() * (1.0 - handle) + rect.max() * handle
}

/// The handles of `rect`. Sides that lie close together have none, so that a small box can still be moved.
fn handles(rect: Rect, reach: f64) -> impl Iterator<Item = DVec2> {
    let has_room = rect.size().cmpgt(DVec2::splat(4.0 * reach));
    let fits = move |handle: &DVec2| (0..2).all(|axis| handle[axis] == 0.5 || has_room.test(axis));
    HANDLES.into_iter().map(DVec2::from).filter(fits)
}

impl BoxesView {
    /// Notes that the mouse is not over the picture.
    pub fn point_away(&mut self) {
        self.hovered = None;
    }

    /// Whether the main button is down.
    pub fn is_dragging(&self) -> bool {
        self.hand.drag.is_some()
    }

    /// Why the last drag changed nothing, if it was refused. Asking forgets it.
    pub fn take_refusal(&mut self) -> Option<Refusal> {
        self.hand.refusal.take()
    }

    pub(super) fn answer(&mut self, pointer: Pointer, camera: &Camera) {
        let reach = REACH * self.hand.pixel_ratio.unwrap_or(1.0) / camera.scale();
        match pointer {
            Pointer::Hover(at) => self.hovered = self.pick(at, reach, camera),
            Pointer::Press(from) => self.hand.drag = Some(Drag { from, grip: self.grip(from, reach), outcome: None }),
            Pointer::Drag(to) => self.drag_to(to, reach, camera),
            Pointer::Release(to) => {
                self.drag_to(to, reach, camera);
                match self.hand.drag.take().map(|drag| drag.outcome) {
                    Some(Some(outcome)) => self.hand.refusal = self.commit(outcome).err(),
                    Some(None) => self.selected = self.pick(to, reach, camera),
                    None => {}
                }
            }
            Pointer::Cancel => self.hand.drag = None,
        }
    }

    /// The smallest solid under `at`, or else the box with the nearest edge, or else the smallest container round it.
    fn pick(&self, at: DVec2, reach: f64, camera: &Camera) -> Option<Item> {
        let (shown, near) = (self.shown(), Rect::around(at, DVec2::splat(reach)));
        let mut best = None;
        let mut consider = |rect: Rect, is_solid: bool, item: Item| {
            let (outside, inside) = (rect.distance_to(at), (at - rect.min()).min(rect.max() - at).min_element());
            let gap = if is_solid { outside } else { outside.max(inside).min(2.0 * reach) };
            let rank = (gap, rect.size().element_sum());
            if outside <= reach && best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, item));
            }
        };
        match &self.isolation {
            _ if !self.layers.has(Layer::Solids) => {}
            Some(isolation) => isolation.solids.bvh.overlapping(&near, |index| {
                consider(shown.rect(isolation.numbers[index]), true, shown.item(isolation.numbers[index]));
            }),
            None => self.map().bvh().overlapping(&near, |index| {
                consider(self.map().rects()[self.map().number(index)], true, Item::Box(self.map().number(index)));
            }),
        }
        self.containers(&near, camera.scale(), |number| consider(shown.rect(number), false, shown.item(number)));
        best.map(|(_, item)| item)
    }

    /// The selected box, if it can be edited with the mouse.
    fn editable(&self) -> Option<(usize, Rect)> {
        let number = self.survey.file().find(self.selected?).filter(|_| self.tool == Tool::Select)?;
        Some((number, self.map().rects()[number]))
    }

    fn grip(&self, at: DVec2, reach: f64) -> Option<(usize, Option<DVec2>)> {
        let (number, rect) = self.editable()?;
        let handle = handles(rect, reach).find(|&handle| (handle_at(rect, handle) - at).abs().max_element() <= reach);
        (handle.is_some() || rect.distance_to(at) <= reach).then_some((number, handle))
    }

    fn drag_to(&mut self, to: DVec2, reach: f64, camera: &Camera) {
        let is_under_way = |drag: &Drag| drag.outcome.is_some() || (drag.from - to).abs().max_element() > reach;
        let Some(drag @ Drag { from, grip, .. }) = self.hand.drag.filter(is_under_way) else { return };
        let (start, end) = (snap(from, camera), snap(to, camera));
        let outcome = match (self.tool, grip) {
            (Tool::Select, None) => Outcome::Nothing,
            (Tool::Select, Some((number, None))) => Outcome::Move(number, snap(to - from, camera)),
            (Tool::Select, Some((number, Some(handle)))) => {
                let rect = self.map().rects()[number];
                let side = |share: f64, stays: DVec2| DVec2::select(handle.cmpeq(DVec2::splat(share)), end, stays);
                Outcome::Resize(number, Rect::spanning(side(0.0, rect.min()), side(1.0, rect.max())))
            }
            (Tool::Add, _) => Outcome::Add(Rect::spanning(start, end)),
            (Tool::Ray, _) => {
                self.probe(Ray::new(from, to - from).map(Probe::Ray));
                Outcome::Nothing
            }
            (Tool::Query, _) => {
                self.probe(Some(Probe::Rect(Rect::spanning(start, end))));
                Outcome::Nothing
            }
        };
        self.point_away();
        self.selected.take_if(|_| self.probing.is_some());
        self.hand.drag = Some(Drag { outcome: Some(outcome), ..drag });
    }

    fn commit(&mut self, outcome: Outcome) -> Result<(), Refusal> {
        match outcome {
            Outcome::Move(number, offset) => self.move_box(number, offset),
            Outcome::Resize(number, rect) => self.resize(number, rect),
            Outcome::Add(rect) => self.add(rect).map(|()| self.tool = Tool::Select),
            Outcome::Nothing => Ok(()),
        }
    }

    /// Marks the hovered box, the selected one with its family and handles, and what a drag would make.
    pub(super) fn paint_selection(&mut self, canvas: &mut Canvas) {
        self.hand.pixel_ratio = Some(canvas.pixel_ratio());
        let (shown, pixel) = (self.shown(), canvas.pixel_ratio() / canvas.camera().scale());
        // A box too small to see gets a frame that can be seen.
        let framed = |rect: Rect| rect.union(&Rect::around(rect.centre(), DVec2::splat(3.0 * pixel)));
        if let Some(number) = self.hovered.and_then(|item| shown.find(item)) {
            canvas.outline(framed(shown.rect(number)), Stroke::new(2.0, Colour::WHITE));
        }
        if let Some(number) = self.selected.and_then(|item| shown.find(item)) {
            canvas
                .rect(shown.rect(number), theme::ACCENT.with_alpha(if shown.map().is_solid(number) { 90 } else { 18 }));
            for relative in shown.parents(number).chain(shown.map().children(number)).take(MOST_CHILDREN) {
                canvas.outline(shown.rect(relative), Stroke::new(1.0, Colour::WHITE.with_alpha(220)));
            }
            canvas.outline(framed(shown.rect(number)), Stroke::new(2.0, theme::ACCENT));
        }
        if let Some((_, rect)) = self.editable() {
            for handle in handles(rect, REACH * pixel) {
                canvas.rect(Rect::around(handle_at(rect, handle), dvec2(3.5, 3.5) * pixel), theme::ACCENT);
            }
        }
        let ghost = match self.hand.drag.and_then(|drag| drag.outcome) {
            Some(Outcome::Move(number, offset)) => super::edit::shifted(self.map().rects()[number], offset),
            Some(Outcome::Resize(_, rect) | Outcome::Add(rect)) => rect,
            _ => return,
        };
        canvas.rect(ghost, Colour::WHITE.with_alpha(40));
        canvas.outline(ghost, Stroke::new(2.0, Colour::WHITE));
    }
}
