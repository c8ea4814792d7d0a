//! The handles that move, turn and scale. Each works in the frame of its node's parent, so it is
//! right under any turn, stretch or mirror.

use super::marks::{self, HOT, PLAIN};
use super::snap::{Aim, tidy};
use crate::canvas::{Align, Canvas, Label, Stroke};
use crate::geom::direction;
use crate::scene::{Scene, Transform, inverse};
use crate::views::theme;
use glam::{DAffine2, DVec2};

/// How far from the pivot the arrows, the ring and the squares lie, in points.
const ARROW: f64 = 44.0;
const RING: f64 = 62.0;
const SQUARE: f64 = 84.0;

/// The most nodes, from the selected one upwards, that get handles.
const LINKS: usize = 3;

/// One handle of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handle {
    pub node: usize,
    /// The node's transform when the handle was made.
    start: Transform,
    /// The axes that it works on: x, y or both.
    axes: DVec2,
    frame: DAffine2,
    from_world: DAffine2,
    pivot: DVec2,
}

/// The handles for a selected node: its own, and those of the shapeless nodes just above that place it.
pub(super) fn handles(scene: &Scene, selected: usize) -> impl Iterator<Item = Handle> {
    let chain = scene.lineage(selected).take(LINKS);
    let chain = chain.take_while(move |&node| node == selected || scene.shape_of(node).is_none());
    let nearest = (0..3).filter_map(move |kind| chain.clone().find(|&node| scene.transform(node).kind() == Some(kind)));
    nearest.flat_map(|node| {
        let (start, frame, pivot) = (scene.transform(node), scene.frame(node), scene.world(node).translation);
        let count = if let Transform::Rotate(_) = start { 1 } else { 3 };
        let handle = move |axes| Some(Handle { node, start, axes, frame, from_world: inverse(frame)?, pivot });
        [DVec2::ONE, DVec2::X, DVec2::Y].into_iter().take(count).filter_map(handle)
    })
}

/// The handle that the mouse at `at` would take hold of.
pub(super) fn handle_at(scene: &Scene, selected: usize, at: DVec2, aim: Aim) -> Option<Handle> {
    let away = |handle: &Handle| match handle.start {
        // A ring yields to a small handle that lies on it.
        Transform::Rotate(_) => (at.distance(handle.pivot) / aim.point - RING).abs() + marks::GRASP / 2.0,
        _ => at.distance(handle.knob(aim.point)) / aim.point,
    };
    handles(scene, selected).filter(|handle| away(handle) <= marks::GRASP).min_by(|a, b| away(a).total_cmp(&away(b)))
}

impl Handle {
    /// The value for the node after a drag between two world positions. `latest` is the value that
    /// the drag has reached so far, by which a turn counts its full circles.
    pub fn value(&self, from: DVec2, to: DVec2, latest: DVec2, aim: Aim) -> DVec2 {
        let value = match self.start {
            Transform::Translate(start) if self.axes == DVec2::ONE => {
                aim.position(start + self.from_world.transform_vector2(to - from), self.frame)
            }
            Transform::Translate(start) => {
                let axis = self.frame.transform_vector2(self.axes);
                aim.position(start + (to - from).dot(axis) / axis.length_squared(), self.frame)
            }
            Transform::Rotate(start) => {
                let [from, to] = [from, to].map(|at| self.from_world.transform_vector2(at - self.pivot));
                let degrees = start + from.perp_dot(to).atan2(from.dot(to)).to_degrees();
                DVec2::X * aim.degrees(degrees + ((latest.x - degrees) / 360.0).round() * 360.0)
            }
            Transform::Scale(start) => {
                let ratio = (to - self.pivot).dot(self.heading()) / (from - self.pivot).dot(self.heading());
                // No ratio would bring a factor back from zero.
                let scaled = |ratio: f64| start.map(|factor| if factor == 0.0 { ratio - 1.0 } else { factor * ratio });
                if self.axes == DVec2::ONE {
                    scaled(aim.factor(ratio)).map(tidy)
                } else {
                    scaled(ratio).map(|factor| aim.factor(factor))
                }
            }
            Transform::None => latest,
        };
        DVec2::select(self.axes.cmpeq(DVec2::ONE), value, self.start.value())
    }

    /// The handle that moves `node` freely, if it has one.
    pub fn mover(scene: &Scene, node: usize) -> Option<Self> {
        handles(scene, node).next().filter(|handle| matches!(handle.start, Transform::Translate(_)))
    }

    /// Whether the two are one handle, perhaps at different times.
    pub fn is(&self, other: &Self) -> bool {
        (self.node, self.axes) == (other.node, other.axes)
    }

    /// Draws it. One that is `hot` also says what it does, and to which node.
    pub fn paint(&self, canvas: &mut Canvas, scene: &Scene, hot: bool) {
        let (point, colour) = (marks::point(canvas), if hot { HOT } else { PLAIN });
        let (knob, heading) = (self.knob(point), self.heading());
        let verb = match self.start {
            Transform::Rotate(_) => {
                canvas.ring(self.pivot, RING * point, Stroke::new(3.5, marks::HALO));
                canvas.ring(self.pivot, RING * point, Stroke::new(1.5, colour));
                marks::dot(canvas, knob, 4.5, colour);
                "Turn"
            }
            Transform::Scale(_) => {
                marks::line(canvas, knob - heading * 14.0 * point, knob, colour);
                marks::badge(canvas, &marks::SQUARE, knob, self.frame.x_axis.normalize() * 8.0, colour);
                "Scale"
            }
            _ if self.axes == DVec2::ONE => {
                marks::badge(canvas, &marks::SQUARE, knob, heading * 8.0, colour);
                "Move"
            }
            _ => {
                marks::line(canvas, self.pivot, knob, colour);
                marks::badge(canvas, &marks::ARROWHEAD, knob, heading * 12.0, colour);
                "Move"
            }
        };
        marks::pivot(canvas, self.pivot, colour);
        if hot {
            let text = format_args!("{verb} {}", scene.nodes()[self.node].name);
            let at = self.pivot + DVec2::Y * (SQUARE + 22.0) * point;
            let label = Label::new(12.0, theme::TEXT).aligned(Align::Centre);
            let half = DVec2::X * (canvas.text_width(text, label) / 2.0 / canvas.camera().scale() + 7.0 * point);
            canvas.line(at - half, at + half, Stroke::new(22.0, theme::SURFACE));
            canvas.text(at, text, label);
        }
    }

    /// The way from the pivot to the knob, in the world.
    fn heading(&self) -> DVec2 {
        match self.start {
            Transform::Rotate(degrees) => self.frame.transform_vector2(direction(degrees)),
            _ => self.frame.x_axis.normalize() * self.axes.x + self.frame.y_axis.normalize() * self.axes.y,
        }
        .normalize()
    }

    /// Where it is taken hold of, given the world length of a point on the screen.
    fn knob(&self, point: f64) -> DVec2 {
        let distance = match self.start {
            Transform::Rotate(_) => RING,
            Transform::Scale(_) => SQUARE,
            _ if self.axes == DVec2::ONE => 0.75 * ARROW,
            _ => ARROW,
        };
        self.pivot + self.heading() * distance * point
    }
}
