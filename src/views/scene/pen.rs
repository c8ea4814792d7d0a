//! The pen tool: draws new outlines and holes, and edits the corners of the selected shape.

use super::Editor;
use super::markers::{self, GRAB_DISTANCE, HIGHLIGHT, NORMAL};
use super::snap::Snapping;
use crate::canvas::Canvas;
use crate::geom::nearest_on_segment;
use crate::scene::{Transform, inverse};
use glam::{DAffine2, DVec2};

#[derive(Clone, Debug, Default)]
pub(super) struct Pen {
    /// The corners of the ring being drawn, in the world.
    pub draft: Vec<DVec2>,
    /// The corner that was last grabbed.
    pub corner: Option<Corner>,
}

/// A corner of a node's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Corner {
    node: usize,
    ring: usize,
    index: usize,
    /// Whether the corner has yet to be inserted, on the edge that ends at the corner now at `index`.
    pub is_new: bool,
}

impl Pen {
    /// Handles a press, and returns the corner to drag if it was on the selected shape's edge.
    pub fn press(&mut self, editor: &mut Editor, at: DVec2, snapping: Snapping) -> Option<Corner> {
        let is_near = |corner: &DVec2| corner.distance(at) <= GRAB_DISTANCE * snapping.world_per_point;
        self.corner = if self.draft.is_empty() { Corner::at(editor, at, snapping) } else { None };
        if self.draft.len() >= 3 && is_near(&self.draft[0]) {
            self.close(editor);
        } else if self.corner.is_none() {
            self.draft.push(snapped(editor, at, snapping));
            self.draft.dedup();
        }
        self.corner
    }

    /// Closes the draft. It becomes the outline of a node that has none, a hole if it lies inside the node's shape, and
    /// else a new child. A refused draft is kept, so that the user can fix it.
    pub fn close(&mut self, editor: &mut Editor) {
        if self.draft.is_empty() {
            return;
        }
        editor.step(|editor| {
            let Some(from_world) = inverse(selected_world(editor)) else {
                return editor.refuse("nothing can be drawn under a scale of zero");
            };
            // Round just enough to remove the error of the round trip through world space.
            let fine = Snapping {
                world_per_point: 1e-6 * self.draft[0].distance(self.draft[self.draft.len() / 2]),
                enabled: false,
            };
            let local = |&corner: &DVec2| fine.position(from_world.transform_point2(corner), selected_world(editor));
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

    /// Removes the draft's last corner, or else the grabbed corner. A hole with only three corners is removed entirely.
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

    pub fn paint(&self, canvas: &mut Canvas, editor: &Editor, mouse: Option<DVec2>, snapping: Snapping) {
        if let Some((node, shape)) = editor.selected().and_then(|node| Some((node, editor.scene().shape_of(node)?))) {
            let near = mouse.filter(|_| self.draft.is_empty()).and_then(|at| Corner::at(editor, at, snapping));
            let is_highlighted =
                |ring, index| [self.corner, near].contains(&Some(Corner { node, ring, index, is_new: false }));
            for (ring, corners) in shape.rings().iter().enumerate() {
                for (index, (at, _)) in markers::sides(corners, selected_world(editor)).enumerate() {
                    let (radius, colour) = if is_highlighted(ring, index) { (5.0, HIGHLIGHT) } else { (3.0, NORMAL) };
                    markers::dot(canvas, at, radius, colour);
                }
            }
        }
        let next = mouse.map(|at| snapped(editor, at, snapping));
        let path = self.draft.iter().copied().chain(next);
        markers::lines(canvas, path.clone().zip(path.clone().skip(1)), HIGHLIGHT);
        for (index, at) in path.enumerate() {
            markers::dot(canvas, at, if index == 0 && self.draft.len() >= 3 { 6.0 } else { 3.0 }, HIGHLIGHT);
        }
    }
}

impl Corner {
    /// The selected shape's corner near `at`, or else a new one on the side that is near.
    fn at(editor: &Editor, at: DVec2, snapping: Snapping) -> Option<Self> {
        let node = editor.selected()?;
        let rings = editor.scene().shape_of(node)?.rings().iter().enumerate();
        let candidates = rings.flat_map(|(ring, corners)| {
            markers::sides(corners, selected_world(editor)).enumerate().flat_map(move |(index, (from, to))| {
                let on_side = nearest_on_segment(at, from, to);
                let corner = |index, is_new| Self { node, ring, index, is_new };
                [(corner(index, false), at.distance(from)), (corner(index + 1, true), at.distance(on_side))]
            })
        });
        let near = candidates.filter(|&(_, distance)| distance <= GRAB_DISTANCE * snapping.world_per_point);
        near.min_by(|a, b| a.0.is_new.cmp(&b.0.is_new).then(a.1.total_cmp(&b.1))).map(|(corner, _)| corner)
    }

    /// Moves the corner to a world position, inserting it if it is new, and returns the resulting corner.
    pub fn move_to(self, editor: &mut Editor, at: DVec2, snapping: Snapping) -> Option<Self> {
        let (mut rings, to_world) = (self.rings(editor)?, selected_world(editor));
        let local = snapping.position(inverse(to_world)?.transform_point2(at), to_world);
        rings[self.ring].splice(self.index..self.index + usize::from(!self.is_new), [local]);
        editor.reshape(rings);
        Some(Self { is_new: false, ..self })
    }

    /// A copy of the rings of the corner's shape, if its node is still selected and the corner still exists.
    fn rings(self, editor: &Editor) -> Option<Vec<Vec<DVec2>>> {
        let rings = editor.scene().shape_of(editor.selected().filter(|&node| node == self.node)?)?.rings();
        (self.index < rings.get(self.ring)?.len() + usize::from(self.is_new)).then(|| rings.into())
    }
}

/// The selected node's world matrix, which gives the space that the pen draws in.
fn selected_world(editor: &Editor) -> DAffine2 {
    editor.selected().map_or(DAffine2::IDENTITY, |node| editor.scene().world(node))
}

/// Where in the world a corner goes when the mouse is `at`.
fn snapped(editor: &Editor, at: DVec2, snapping: Snapping) -> DVec2 {
    let to_world = selected_world(editor);
    inverse(to_world).map_or(at, |from_world| {
        to_world.transform_point2(snapping.position(from_world.transform_point2(at), to_world))
    })
}
