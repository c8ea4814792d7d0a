//! What the mouse does in the picture, and the aids that show it.
//!
//! Each move of a drag takes back the open step and makes it anew, so the drag stays one small step.

use super::handles::{Handle, handle_at, handles};
use super::pen::Corner;
use super::snap::Aim;
use super::{SceneView, marks};
use crate::canvas::{Camera, Canvas};
use crate::scene::Limb;
use crate::views::Pointer;
use glam::DVec2;

/// The points that the mouse may slip in a click before that is a drag.
const SLIP: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Drag {
    from: DVec2,
    is_under_way: bool,
    held: Held,
}

#[derive(Clone, Debug)]
enum Held {
    /// A handle, and the value that it has reached.
    Handle(Handle, DVec2),
    Limb(Limb),
    Corner(Corner),
}

impl SceneView {
    pub(super) fn answer(&mut self, pointer: Pointer, camera: &Camera) {
        let aim = Aim { point: self.pixel_ratio / camera.scale(), snap: self.snap };
        self.mouse = None;
        match pointer {
            Pointer::Hover(at) => self.mouse = Some(at),
            Pointer::Press(at) => {
                self.editor.commit();
                self.drag = self.grab(at, aim).map(|held| Drag { from: at, is_under_way: false, held });
            }
            Pointer::Drag(at) => self.drag_to(at, aim),
            Pointer::Release(at) => {
                self.drag_to(at, aim);
                (self.drag, self.mouse) = (None, Some(at));
                self.editor.commit();
            }
            Pointer::Cancel => self.cancel_drag(),
        }
    }

    pub(super) fn cancel_drag(&mut self) {
        if self.drag.take().is_some() {
            self.editor.rewind();
            self.pen.iter_mut().for_each(|pen| pen.corner = None);
        }
    }

    /// Takes hold of what is `at` a place: the pen's corner, a handle, or a shape and the limb that carries it.
    fn grab(&mut self, at: DVec2, aim: Aim) -> Option<Held> {
        if let Some(pen) = &mut self.pen {
            return pen.press(&mut self.editor, at, aim).map(Held::Corner);
        }
        let mut handle = self.editor.selected().and_then(|node| handle_at(self.editor.scene(), node, at, aim));
        if handle.is_none() {
            let picked = self.picker.pick(self.editor.scene(), at);
            self.editor.select(picked);
            if let Some(limb) = Limb::holding(self.scene(), picked?, at) {
                return Some(Held::Limb(limb));
            }
            handle = Handle::mover(self.scene(), picked?);
        }
        handle.map(|handle| Held::Handle(handle, self.scene().transform(handle.node).value()))
    }

    fn drag_to(&mut self, at: DVec2, aim: Aim) {
        let (Some(Drag { from, is_under_way, held }), editor) = (&mut self.drag, &mut self.editor) else { return };
        *is_under_way |= from.distance(at) > SLIP * aim.point || matches!(held, Held::Corner(it) if it.is_new);
        if !*is_under_way {
            return;
        }
        editor.rewind();
        match held {
            Held::Handle(handle, value) => {
                *value = handle.value(*from, at, *value, aim);
                editor.set_value(handle.node, *value);
            }
            Held::Limb(limb) => {
                limb.reach(at);
                limb.angles().for_each(|(node, degrees)| editor.set_value(node, DVec2::X * aim.degrees(degrees)));
            }
            Held::Corner(corner) => {
                let placed = corner.place(editor, at, aim);
                self.pen.iter_mut().for_each(|pen| pen.corner = placed);
            }
        }
    }

    pub(super) fn paint_selection(&self, canvas: &mut Canvas) {
        let (scene, aim) = (self.scene(), Aim { point: marks::point(canvas), snap: self.snap });
        if let Some(node) = self.editor.selected() {
            if let Some(shape) = scene.shape_of(node) {
                marks::outline(canvas, shape, scene.world(node));
            }
            marks::pivot(canvas, scene.world(node).translation, marks::PLAIN);
        }
        let held = self.drag.as_ref().filter(|drag| drag.is_under_way).map(|drag| &drag.held);
        match (&self.pen, held, self.editor.selected()) {
            (Some(pen), ..) => pen.paint(canvas, &self.editor, self.mouse, aim),
            (_, Some(Held::Limb(limb)), _) => {
                let joints = || limb.angles().map(|(node, _)| scene.world(node).translation);
                joints().zip(joints().skip(1).chain([limb.tip()])).for_each(|(from, to)| {
                    marks::line(canvas, from, to, marks::PLAIN);
                    marks::pivot(canvas, from, marks::PLAIN);
                });
            }
            (_, Some(Held::Handle(held, _)), Some(node)) => {
                handles(scene, node).filter(|it| it.is(held)).for_each(|it| it.paint(canvas, scene, true));
            }
            (.., Some(node)) => {
                let hot = self.mouse.and_then(|at| handle_at(scene, node, at, aim));
                handles(scene, node).filter(|&it| Some(it) != hot).for_each(|it| it.paint(canvas, scene, false));
                hot.inspect(|it| it.paint(canvas, scene, true));
            }
            _ => {}
        }
    }
}
