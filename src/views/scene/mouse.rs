//! Mouse input in the scene view, and drawing the selection and its handles.
//!
//! Each mouse move rolls back the open step and applies the whole drag again, so the drag stays one small undo step.

use super::handles::{Handle, handle_at, handles};
use super::pen::Corner;
use super::snap::Snapping;
use super::{SceneView, markers};
use crate::canvas::{Camera, Canvas};
use crate::scene::Limb;
use crate::views::Pointer;
use glam::DVec2;

/// How far the mouse may move, in points, before a click becomes a drag.
const DRAG_THRESHOLD: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Drag {
    from: DVec2,
    has_started: bool,
    target: DragTarget,
}

#[derive(Clone, Debug)]
enum DragTarget {
    /// A handle, and the value that it has reached.
    Handle(Handle, DVec2),
    Limb(Limb),
    Corner(Corner),
}

impl SceneView {
    pub(super) fn handle_pointer(&mut self, pointer: Pointer, camera: &Camera) {
        let snapping = Snapping { world_per_point: self.pixel_ratio / camera.scale(), enabled: self.snap };
        self.mouse = None;
        match pointer {
            Pointer::Hover(at) => self.mouse = Some(at),
            Pointer::Press(at) => {
                self.editor.commit();
                self.drag = self.grab(at, snapping).map(|target| Drag { from: at, has_started: false, target });
            }
            Pointer::Drag(at) => self.drag_to(at, snapping),
            Pointer::Release(at) => {
                self.drag_to(at, snapping);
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

    /// Finds what a press at `at` drags: the pen's corner, a handle, or a shape and the limb that moves it.
    fn grab(&mut self, at: DVec2, snapping: Snapping) -> Option<DragTarget> {
        if let Some(pen) = &mut self.pen {
            return pen.press(&mut self.editor, at, snapping).map(DragTarget::Corner);
        }
        let mut handle = self.editor.selected().and_then(|node| handle_at(self.editor.scene(), node, at, snapping));
        if handle.is_none() {
            let picked = self.picker.pick(self.editor.scene(), at);
            self.editor.select(picked);
            if let Some(limb) = Limb::for_point(self.scene(), picked?, at) {
                return Some(DragTarget::Limb(limb));
            }
            handle = Handle::free_move(self.scene(), picked?);
        }
        handle.map(|handle| DragTarget::Handle(handle, self.scene().transform(handle.node).value()))
    }

    fn drag_to(&mut self, at: DVec2, snapping: Snapping) {
        let (Some(Drag { from, has_started, target }), editor) = (&mut self.drag, &mut self.editor) else { return };
        *has_started |= from.distance(at) > DRAG_THRESHOLD * snapping.world_per_point
            || matches!(target, DragTarget::Corner(it) if it.is_new);
        if !*has_started {
            return;
        }
        editor.rewind();
        match target {
            DragTarget::Handle(handle, value) => {
                *value = handle.value(*from, at, *value, snapping);
                editor.set_value(handle.node, *value);
            }
            DragTarget::Limb(limb) => {
                limb.reach(at);
                limb.angles().for_each(|(node, degrees)| editor.set_value(node, DVec2::X * snapping.degrees(degrees)));
            }
            DragTarget::Corner(corner) => {
                let moved = corner.move_to(editor, at, snapping);
                self.pen.iter_mut().for_each(|pen| pen.corner = moved);
            }
        }
    }

    pub(super) fn paint_selection(&self, canvas: &mut Canvas) {
        let (scene, snapping) =
            (self.scene(), Snapping { world_per_point: markers::world_per_point(canvas), enabled: self.snap });
        if let Some(node) = self.editor.selected() {
            if let Some(shape) = scene.shape_of(node) {
                markers::outline(canvas, shape, scene.world(node));
            }
            markers::pivot(canvas, scene.world(node).translation, markers::NORMAL);
        }
        let target = self.drag.as_ref().filter(|drag| drag.has_started).map(|drag| &drag.target);
        match (&self.pen, target, self.editor.selected()) {
            (Some(pen), ..) => pen.paint(canvas, &self.editor, self.mouse, snapping),
            (_, Some(DragTarget::Limb(limb)), _) => {
                let joints = || limb.angles().map(|(node, _)| scene.world(node).translation);
                joints().zip(joints().skip(1).chain([limb.tip()])).for_each(|(from, to)| {
                    markers::line(canvas, from, to, markers::NORMAL);
                    markers::pivot(canvas, from, markers::NORMAL);
                });
            }
            (_, Some(DragTarget::Handle(target, _)), Some(node)) => {
                handles(scene, node).filter(|it| it.is_same(target)).for_each(|it| it.paint(canvas, scene, true));
            }
            (.., Some(node)) => {
                let hovered = self.mouse.and_then(|at| handle_at(scene, node, at, snapping));
                handles(scene, node).filter(|&it| Some(it) != hovered).for_each(|it| it.paint(canvas, scene, false));
                hovered.inspect(|it| it.paint(canvas, scene, true));
            }
            _ => {}
        }
    }
}
