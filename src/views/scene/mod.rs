//! The scene view: plays and edits a scene graph.

mod editor;
mod handles;
mod markers;
mod mouse;
mod pen;
mod snap;

pub use editor::Editor;

use super::{Content, Deadline, Document, Edits, Parser, Pointer, Snapshot, View, overlay::BvhOverlay};
use crate::canvas::{Camera, Canvas};
use crate::files::Source;
use crate::files::scene::{blank, read_scene, write_scene};
use crate::geom::Rect;
use crate::scene::{Painter, Picker, Scene};
use glam::DVec2;
use pen::Pen;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A scene graph that plays its animation, and is edited with the mouse.
#[derive(Clone, Debug)]
pub struct SceneView {
    /// The scene, its selection and its history.
    pub editor: Editor,
    /// Whether drags snap to round values.
    pub snap: bool,
    pen: Option<Pen>,
    drag: Option<mouse::Drag>,
    mouse: Option<DVec2>,
    pixel_ratio: f64,
    /// The area that the camera shows by default, and the scene revision that it was computed for.
    home: (Rect, u64),
    picker: Picker,
    painter: Painter,
    bvh_overlay: BvhOverlay,
}

impl SceneView {
    /// Shows `scene` in -5..5, or in its own bounds if it reaches beyond that or is tiny.
    pub fn new(scene: Scene) -> Self {
        Self {
            home: home_of(&scene),
            editor: Editor::new(scene),
            snap: false,
            pen: None,
            drag: None,
            mouse: None,
            pixel_ratio: 1.0,
            picker: Picker::default(),
            painter: Painter::default(),
            bvh_overlay: BvhOverlay::default(),
        }
    }

    /// The scene, as it is posed now.
    pub fn scene(&self) -> &Scene {
        self.editor.scene()
    }

    /// Whether the mouse is dragging something in the picture.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Whether the pen is in use, in place of the handles.
    pub fn has_pen(&self) -> bool {
        self.pen.is_some()
    }

    /// Whether the pen has begun an outline that is not closed yet.
    pub fn is_drafting(&self) -> bool {
        self.pen.as_ref().is_some_and(|pen| !pen.draft.is_empty())
    }

    /// Switches the pen tool on, or closes its outline and switches it off.
    pub fn toggle_pen(&mut self) {
        self.cancel_drag();
        self.close_outline();
        self.pen = if self.has_pen() { None } else { Some(Pen::default()) };
    }

    /// Closes the outline that the pen has begun.
    pub fn close_outline(&mut self) {
        self.pen.iter_mut().for_each(|pen| pen.close(&mut self.editor));
    }

    /// Removes the pen's latest corner or, with no pen, the selected subtree.
    pub fn delete(&mut self) {
        self.cancel_drag();
        match &mut self.pen {
            Some(pen) => pen.remove_corner(&mut self.editor),
            None => self.editor.step(Editor::remove),
        }
    }

    /// Cancels one thing, in order of priority: the drag, the open outline, the pen tool or the selection.
    pub fn back_out(&mut self) {
        if self.is_dragging() {
            self.cancel_drag();
        } else if self.is_drafting() {
            self.pen = Some(Pen::default());
        } else if self.pen.take().is_none() {
            self.editor.select(None);
        }
    }

    /// Cancels the drag and deselects the pen's corner, since undo or redo would leave them stale.
    fn release_pointer(&mut self) {
        self.cancel_drag();
        self.pen.iter_mut().for_each(|pen| pen.corner = None);
    }
}

fn home_of(scene: &Scene) -> (Rect, u64) {
    let default_area = Rect::around(DVec2::ZERO, DVec2::splat(5.0));
    let is_tiny = |bounds: &Rect| (f64::MIN_POSITIVE..0.5).contains(&bounds.size().max_element());
    let own_bounds = scene.bounds().filter(|bounds| !default_area.contains(bounds) || is_tiny(bounds));
    (own_bounds.map_or(default_area, |bounds| bounds.grown(0.1 * bounds.size().max_element())), scene.revision())
}

impl View for SceneView {
    fn name(&self) -> &str {
        "Scene"
    }

    fn description(&self) -> &str {
        "A tree of 3x3 matrices, with keyframes."
    }

    /// The duration, so that the animation loops, or else until a second after the last key.
    fn animation_seconds(&self, at: f64) -> Option<f64> {
        let scene = self.scene();
        scene.is_moving().then(|| scene.duration().unwrap_or((scene.last_key() - at).max(0.0) + 1.0))
    }

    fn home(&self) -> Rect {
        self.home.0
    }

    fn time(&self) -> f64 {
        self.scene().time()
    }

    fn is_moving(&self) -> bool {
        // Playback pauses during an edit, so that the edit's keys land at the time when it began.
        self.scene().is_moving() && !(self.is_dragging() || self.is_drafting() || self.editor.is_open())
    }

    fn advance_to(&mut self, time: f64, _: Deadline) {
        self.editor.set_time(time);
    }

    fn document(&mut self) -> Option<&mut dyn Document> {
        Some(self)
    }

    fn reset(&mut self) {
        self.editor.set_time(0.0);
    }

    fn point(&mut self, pointer: Pointer, camera: &Camera) {
        self.handle_pointer(pointer, camera);
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        // During an edit the scene changes in every frame, so nothing is worth keeping.
        if self.is_dragging() || self.editor.is_open() {
            return self.scene().paint(canvas);
        }
        if self.home.1 != self.scene().revision() {
            self.home = home_of(self.scene());
        }
        self.painter.paint(canvas, self.editor.scene());
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            self.bvh_overlay.paint(canvas, self.editor.scene().drawn().map(|(_, bounds)| bounds));
        }
    }

    fn paint_aids(&mut self, canvas: &mut Canvas) {
        self.pixel_ratio = canvas.pixel_ratio();
        self.paint_selection(canvas);
    }
}

impl Document for SceneView {
    fn format(&self) -> (&'static str, &'static [&'static str]) {
        ("scene", &["json"])
    }

    fn blank(&self) -> Option<Source> {
        Some(blank())
    }

    fn parser(&self) -> Parser {
        |source| read_scene(source).map(|loaded| Content::loaded(Self::new(loaded.value), loaded.warnings))
    }

    fn install(&mut self, content: Content) {
        *self = content.into_inner();
    }

    /// A save closes the pen's outline, or saving in order to quit would lose it.
    fn snapshot(&self) -> Snapshot {
        let (mut editor, pen) = (Editor::new(self.scene().clone()), self.pen.clone());
        editor.select(self.editor.selected());
        Snapshot::new(move |out| {
            pen.into_iter().for_each(|mut pen| pen.close(&mut editor));
            write_scene(editor.scene(), out)
        })
    }

    fn revision(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        self.scene().revision().hash(&mut hasher);
        for corner in self.pen.iter().flat_map(|pen| &pen.draft) {
            (corner.to_array().map(f64::to_bits), self.editor.selected()).hash(&mut hasher);
        }
        Some(hasher.finish())
    }

    fn would_drop(&self, existing: &Source) -> Option<&'static str> {
        crate::files::scene::would_drop(existing)
    }

    fn edits(&self) -> Edits {
        let (edits, draft) = (self.editor.edits(), self.is_drafting());
        Edits { can_undo: edits.can_undo || draft, unsaved: edits.unsaved || draft, ..edits }
    }

    fn mark_saved(&mut self) {
        // What a drag has done so far is in the file, so it must not be rolled back.
        self.drag = None;
        self.close_outline();
        self.editor.mark_saved();
    }

    fn mark_unsaved(&mut self) {
        self.editor.mark_unsaved();
    }

    fn undo(&mut self) {
        self.release_pointer();
        if self.is_drafting() { self.delete() } else { self.editor.undo() }
    }

    fn redo(&mut self) {
        self.release_pointer();
        self.editor.redo();
    }
}
