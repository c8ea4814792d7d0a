//! The pen: it draws new outlines and holes, and edits the corners of the selected shape.

use super::Editor;
use super::marks::{self, GRASP, HOT, PLAIN};
use super::snap::Aim;
use crate::canvas::Canvas;
use crate::geom::nearest_on_segment;
use crate::scene::{Transform, inverse};
use glam::{DAffine2, DVec2};

#[derive(Clone, Debug, Default)]
pub(super) struct Pen {
    /// The corners of the ring being drawn, in the world.
    pub draft: Vec<DVec2>,
    /// The corner that was last taken hold of.
    pub corner: Option<Corner>,
}

/// A corner of a node's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Corner {
    node: usize,
    ring: usize,
    index: usize,
    /// Whether it is yet to be put in, on the side that leads to the corner now at `index`.
    pub is_new: bool,
}

impl Pen {
    /// Answers a press, and returns the corner to drag if it was on the selected shape's edge.
    pub fn press(&mut self, editor: &mut Editor, at: DVec2, aim: Aim) -> Option<Corner> {
        let is_near = |corner: &DVec2| corner.distance(at) <= GRASP * aim.point;
        self.corner = if self.draft.is_empty() { Corner::at(editor, at, aim) } else { None };
        if self.draft.len() >= 3 && is_near(&self.draft[0]) {
            self.close(editor);
        } else if self.corner.is_none() {
            self.draft.push(aimed(editor, at, aim));
            self.draft.dedup();
        }
        self.corner
    }

    /// Closes the draft. It becomes the outline of a node that has none, a hole if it lies inside
    /// the node's shape, and else a new child. If it is refused, it stays to be mended.
    pub fn close(&mut self, editor: &mut Editor) {
        if self.draft.is_empty() {
            return;
        }
        editor.step(|editor| {
            let Some(from_world) = inverse(frame(editor)) else {
                return editor.refuse("nothing can be drawn under a scale of zero");
            };
            // Rounding takes off only what the way through the world has added.
            let fine = Aim { point: 1e-6 * self.draft[0].distance(self.draft[self.draft.len() / 2]), snap: false };
            let local = |&corner: &DVec2| fine.position(from_world.transform_point2(corner), frame(editor));
            let ring: Vec<DVec2> = self.draft.iter().map(local).collect();
            let mut rings = Vec::new();
            match editor.selected().map(|node| editor.scene().shape_of(node)) {
                Some(None) => {}
                Some(Some(shape)) if ring.iter().all(|&corner| shape.contains(corner)) => rings = shape.rings().into(),
                _ => editor.add("drawing", Transform::Translate(DVec2::ZERO)),
            }
            if editor.refusal().is_none() {
                rings.push(ring);
                editor.reshape(rings);
            }
        });
        if editor.refusal().is_none() {
            self.draft.clear();
        }
    }

    /// Removes the draft's last corner, or else the held one. A hole of three corners goes whole.
    pub fn remove_corner(&mut self, editor: &mut Editor) {
        if self.draft.pop().is_some() {
            return;
        }
        let Some((Corner { ring, index, .. }, mut rings)) =
            self.corner.take().and_then(|it| Some((it, it.rings(editor)?)))
        else {
            return;
        };
        rings[ring].remove(index);
        if ring > 0 && rings[ring].len() < 3 {
            rings.remove(ring);
        }
        editor.step(|editor| editor.reshape(rings));
    }

    pub fn paint(&self, canvas: &mut Canvas, editor: &Editor, mouse: Option<DVec2>, aim: Aim) {
        if let Some((node, shape)) = editor.selected().and_then(|node| Some((node, editor.scene().shape_of(node)?))) {
            let near = mouse.filter(|_| self.draft.is_empty()).and_then(|at| Corner::at(editor, at, aim));
            let is_hot = |ring, index| [self.corner, near].contains(&Some(Corner { node, ring, index, is_new: false }));
            for (ring, corners) in shape.rings().iter().enumerate() {
                for (index, (at, _)) in marks::sides(corners, frame(editor)).enumerate() {
                    let (radius, colour) = if is_hot(ring, index) { (5.0, HOT) } else { (3.0, PLAIN) };
                    marks::dot(canvas, at, radius, colour);
                }
            }
        }
        let next = mouse.map(|at| aimed(editor, at, aim));
        let path = self.draft.iter().copied().chain(next);
        marks::lines(canvas, path.clone().zip(path.clone().skip(1)), HOT);
        for (index, at) in path.enumerate() {
            marks::dot(canvas, at, if index == 0 && self.draft.len() >= 3 { 6.0 } else { 3.0 }, HOT);
        }
    }
}

impl Corner {
    /// The selected shape's corner near `at`, or else a new one on the side that is near.
    fn at(editor: &Editor, at: DVec2, aim: Aim) -> Option<Self> {
        let node = editor.selected()?;
        let rings = editor.scene().shape_of(node)?.rings().iter().enumerate();
        let candidates = rings.flat_map(|(ring, corners)| {
            marks::sides(corners, frame(editor)).enumerate().flat_map(move |(index, (from, to))| {
                let on_side = nearest_on_segment(at, from, to);
                let corner = |index, is_new| Self { node, ring, index, is_new };
                [(corner(index, false), at.distance(from)), (corner(index + 1, true), at.distance(on_side))]
            })
        });
        let near = candidates.filter(|&(_, distance)| distance <= GRASP * aim.point);
        near.min_by(|a, b| a.0.is_new.cmp(&b.0.is_new).then(a.1.total_cmp(&b.1))).map(|(corner, _)| corner)
    }

    /// Puts it at a world position, and returns the corner that it then is.
    pub fn place(self, editor: &mut Editor, at: DVec2, aim: Aim) -> Option<Self> {
        let (mut rings, frame) = (self.rings(editor)?, frame(editor));
        let local = aim.position(inverse(frame)?.transform_point2(at), frame);
        rings[self.ring].splice(self.index..self.index + usize::from(!self.is_new), [local]);
        editor.reshape(rings);
        Some(Self { is_new: false, ..self })
    }

    /// A copy of the rings that it is in, if they are still the selected ones.
    fn rings(self, editor: &Editor) -> Option<Vec<Vec<DVec2>>> {
        let rings = editor.scene().shape_of(editor.selected().filter(|&node| node == self.node)?)?.rings();
        (self.index < rings.get(self.ring)?.len() + usize::from(self.is_new)).then(|| rings.into())
    }
}

/// The coordinates that the pen draws in.
fn frame(editor: &Editor) -> DAffine2 {
    editor.selected().map_or(DAffine2::IDENTITY, |node| editor.scene().world(node))
}

/// Where in the world a corner goes when the mouse is `at`.
fn aimed(editor: &Editor, at: DVec2, aim: Aim) -> DVec2 {
    let frame = frame(editor);
    inverse(frame).map_or(at, |from_world| frame.transform_point2(aim.position(from_world.transform_point2(at), frame)))
}
