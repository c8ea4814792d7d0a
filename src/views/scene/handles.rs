//! The transform gizmo: handles that move, rotate and scale. Each works in the space of its node's parent, so it is
//! correct under any rotation, scale or mirror.

use super::markers::{self, HIGHLIGHT, NORMAL};
use super::snap::{Snapping, round_to_four_digits};
use crate::canvas::{Align, Canvas, Label, Stroke};
use crate::geom::direction;
use crate::scene::{Scene, Transform, inverse};
use crate::views::theme;
use glam::{DAffine2, DVec2};

/// How far from the pivot the arrows, the ring and the squares lie, in points.
const ARROW_DISTANCE: f64 = 44.0;
const RING_RADIUS: f64 = 62.0;
const SQUARE_DISTANCE: f64 = 84.0;

/// The maximum number of nodes, from the selected one upwards, that get handles.
const MAX_CHAIN_LENGTH: usize = 3;

/// One handle of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handle {
    pub node: usize,
    /// The node's transform when the handle was made.
    start: Transform,
    /// The axes that the handle changes: x, y or both.
    axes: DVec2,
    parent_world: DAffine2,
    from_world: DAffine2,
    pivot: DVec2,
}

/// The handles for a selected node: its own, and those of the shapeless nodes just above it that position it.
pub(super) fn handles(scene: &Scene, selected: usize) -> impl Iterator<Item = Handle> {
    let chain = scene.lineage(selected).take(MAX_CHAIN_LENGTH);
    let chain = chain.take_while(move |&node| node == selected || scene.shape_of(node).is_none());
    let nearest = (0..3).filter_map(move |kind| chain.clone().find(|&node| scene.transform(node).kind() == Some(kind)));
    nearest.flat_map(|node| {
        let (start, parent_world, pivot) =
            (scene.transform(node), scene.parent_world(node), scene.world(node).translation);
        let count = if let Transform::Rotate(_) = start { 1 } else { 3 };
        let handle =
            move |axes| Some(Handle { node, start, axes, parent_world, from_world: inverse(parent_world)?, pivot });
        [DVec2::ONE, DVec2::X, DVec2::Y].into_iter().take(count).filter_map(handle)
    })
}

/// The handle that the mouse at `at` would grab.
pub(super) fn handle_at(scene: &Scene, selected: usize, at: DVec2, snapping: Snapping) -> Option<Handle> {
    let distance_to = |handle: &Handle| match handle.start {
        // The penalty gives priority to a small handle that lies on the ring.
        Transform::Rotate(_) => {
            (at.distance(handle.pivot) / snapping.world_per_point - RING_RADIUS).abs() + markers::GRAB_DISTANCE / 2.0
        }
        _ => at.distance(handle.knob(snapping.world_per_point)) / snapping.world_per_point,
    };
    handles(scene, selected)
        .filter(|handle| distance_to(handle) <= markers::GRAB_DISTANCE)
        .min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)))
}

impl Handle {
    /// The value for the node after a drag between two world positions. `latest` is the value that the drag has reached
    /// so far, which lets a rotation count full turns.
    pub fn value(&self, from: DVec2, to: DVec2, latest: DVec2, snapping: Snapping) -> DVec2 {
        let value = match self.start {
            Transform::Translate(start) if self.axes == DVec2::ONE => {
                snapping.position(start + self.from_world.transform_vector2(to - from), self.parent_world)
            }
            Transform::Translate(start) => {
                let axis = self.parent_world.transform_vector2(self.axes);
                snapping.position(start + (to - from).dot(axis) / axis.length_squared(), self.parent_world)
            }
            Transform::Rotate(start) => {
                let [from, to] = [from, to].map(|at| self.from_world.transform_vector2(at - self.pivot));
                let degrees = start + from.perp_dot(to).atan2(from.dot(to)).to_degrees();
                DVec2::X * snapping.degrees(degrees + ((latest.x - degrees) / 360.0).round() * 360.0)
            }
            Transform::Scale(start) => {
                let ratio = (to - self.pivot).dot(self.heading()) / (from - self.pivot).dot(self.heading());
                // No ratio would bring a factor back from zero.
                let scaled = |ratio: f64| start.map(|factor| if factor == 0.0 { ratio - 1.0 } else { factor * ratio });
                if self.axes == DVec2::ONE {
                    scaled(snapping.factor(ratio)).map(round_to_four_digits)
                } else {
                    scaled(ratio).map(|factor| snapping.factor(factor))
                }
            }
            Transform::None => latest,
        };
        DVec2::select(self.axes.cmpeq(DVec2::ONE), value, self.start.value())
    }

    /// The handle that moves `node` freely, if it has one.
    pub fn free_move(scene: &Scene, node: usize) -> Option<Self> {
        handles(scene, node).next().filter(|handle| matches!(handle.start, Transform::Translate(_)))
    }

    /// Whether the two are one handle, perhaps at different times.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.node, self.axes) == (other.node, other.axes)
    }

    /// Draws the handle. A highlighted handle also gets a label that says what it does, and to which node.
    pub fn paint(&self, canvas: &mut Canvas, scene: &Scene, is_highlighted: bool) {
        let (world_per_point, colour) =
            (markers::world_per_point(canvas), if is_highlighted { HIGHLIGHT } else { NORMAL });
        let (knob, heading) = (self.knob(world_per_point), self.heading());
        let verb = match self.start {
            Transform::Rotate(_) => {
                canvas.ring(self.pivot, RING_RADIUS * world_per_point, Stroke::new(3.5, markers::HALO));
                canvas.ring(self.pivot, RING_RADIUS * world_per_point, Stroke::new(1.5, colour));
                markers::dot(canvas, knob, 4.5, colour);
                "Turn"
            }
            Transform::Scale(_) => {
                markers::line(canvas, knob - heading * 14.0 * world_per_point, knob, colour);
                markers::badge(canvas, &markers::SQUARE, knob, self.parent_world.x_axis.normalize() * 8.0, colour);
                "Scale"
            }
            _ if self.axes == DVec2::ONE => {
                markers::badge(canvas, &markers::SQUARE, knob, heading * 8.0, colour);
                "Move"
            }
            _ => {
                markers::line(canvas, self.pivot, knob, colour);
                markers::badge(canvas, &markers::ARROWHEAD, knob, heading * 12.0, colour);
                "Move"
            }
        };
        markers::pivot(canvas, self.pivot, colour);
        if is_highlighted {
            let text = format_args!("{verb} {}", scene.nodes()[self.node].name);
            let at = self.pivot + DVec2::Y * (SQUARE_DISTANCE + 22.0) * world_per_point;
            let label = Label::new(12.0, theme::TEXT).aligned(Align::Centre);
            let half =
                DVec2::X * (canvas.text_width(text, label) / 2.0 / canvas.camera().scale() + 7.0 * world_per_point);
            canvas.line(at - half, at + half, Stroke::new(22.0, theme::SURFACE));
            canvas.text(at, text, label);
        }
    }

    /// The world direction from the pivot to the knob.
    fn heading(&self) -> DVec2 {
        match self.start {
            Transform::Rotate(degrees) => self.parent_world.transform_vector2(direction(degrees)),
            _ => {
                self.parent_world.x_axis.normalize() * self.axes.x + self.parent_world.y_axis.normalize() * self.axes.y
            }
        }
        .normalize()
    }

    /// The world position at which the handle is grabbed.
    fn knob(&self, world_per_point: f64) -> DVec2 {
        let distance = match self.start {
            Transform::Rotate(_) => RING_RADIUS,
            Transform::Scale(_) => SQUARE_DISTANCE,
            _ if self.axes == DVec2::ONE => 0.75 * ARROW_DISTANCE,
            _ => ARROW_DISTANCE,
        };
        self.pivot + self.heading() * distance * world_per_point
    }
}
