//! The timeline: the playhead, and the selected node's keyframes on their animation curves.

use super::{CONTROL_HEIGHT, format_short, spin_box};
use crate::scene::{Ease, Node, Scene};
use crate::views::{Editor, theme};
use crate::window::drags::{Drag, drags};
use crate::window::style::colour;
use egui::{Align2, Button, ComboBox, FontId, Painter, Rect, Role, Sense, Shape, Stroke, Ui, pos2, vec2};

/// The height of the ruler above the keys.
const RULER_HEIGHT: f32 = 18.0;

/// How near the mouse must be to a keyframe, in points, to grab it or to snap to it.
const GRAB_RADIUS: f32 = 7.0;

/// The minimum number of seconds shown for an animation that does not loop.
const MIN_LENGTH: f64 = 2.0;

#[derive(Default)]
pub struct Timeline {
    /// Whether the mouse is over the timeline, where Delete removes a keyframe and not the node.
    pub is_hovered: bool,
    /// During a drag: the ruler when the drag began, and the time of the dragged keyframe, if any.
    drag: Option<(Ruler, Option<f64>)>,
}

/// Maps seconds to x coordinates across a rectangle.
#[derive(Clone, Copy)]
struct Ruler {
    rect: Rect,
    length: f64,
}

impl Timeline {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, paused: &mut bool) {
        self.is_hovered = ui.rect_contains_pointer(ui.max_rect());
        ui.spacing_mut().interact_size.y = CONTROL_HEIGHT;
        ui.horizontal(|ui| {
            playback_controls(ui, editor, paused);
            ui.separator();
            key_controls(ui, editor, paused);
        });
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Slider, true, "Timeline"));
        let current = Ruler { rect: rect.shrink2(vec2(10.0, 0.0)), length: length(editor.scene()) };
        let drags = drags(&response);
        for &drag in &drags {
            self.apply_drag(drag, current, editor);
            *paused = true;
        }
        self.drag.take_if(|_| drags.is_empty());
        let ruler = self.drag.map_or(current, |(ruler, _)| ruler);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect.with_min_y(rect.top() + RULER_HEIGHT), 4, colour(theme::BACKGROUND));
        ruler.paint(&painter, editor);
    }

    /// Moves the keyframe that the drag began on, or else the playhead.
    fn apply_drag(&mut self, Drag { from, to, is_released }: Drag, ruler: Ruler, editor: &mut Editor) {
        let (ruler, key) = *self.drag.get_or_insert_with(|| {
            editor.commit();
            (ruler, ruler.key_near(editor.node(), from.x).filter(|_| from.y > ruler.rect.top() + RULER_HEIGHT))
        });
        match key {
            Some(key) => {
                editor.rewind();
                editor.seek(key);
                if (to.x - ruler.x(key)).abs() > GRAB_RADIUS {
                    editor.move_key(ruler.time(to.x));
                }
            }
            None => editor.seek(ruler.key_near(editor.node(), to.x).unwrap_or(ruler.time(to.x))),
        }
        self.drag.take_if(|_| is_released);
    }
}

/// The seconds to show: the loop and every keyframe or, with no loop, some extra space for later keyframes.
fn length(scene: &Scene) -> f64 {
    let unlooped = || (1.25 * scene.last_key()).ceil().max(MIN_LENGTH);
    scene.duration().map_or_else(unlooped, |duration| duration.max(scene.last_key())).min(f64::MAX)
}

fn playback_controls(ui: &mut Ui, editor: &mut Editor, paused: &mut bool) {
    let (is_moving, duration) = (editor.scene().is_moving(), editor.scene().duration());
    let is_playing = is_moving && !*paused;
    let play = Button::new(if is_playing { "Pause" } else { "Play" }).min_size(vec2(52.0, 0.0));
    if ui.add_enabled(editor.scene().last_key() > 0.0, play).on_hover_text("Play or pause (Space)").clicked() {
        *paused = is_playing;
        if !is_moving {
            editor.seek(0.0);
        }
    }
    if let Some(time) = spin_box(ui, "Time", 84.0, editor.scene().playhead(), |it| {
        it.speed(0.01).range(0..=1_000_000).prefix("at ").suffix(" s")
    }) {
        editor.seek(time);
        *paused = true;
    }
    let (mut loops, last_key) = (duration.is_some(), editor.scene().last_key());
    let period = duration.unwrap_or(if last_key > 0.0 { last_key } else { MIN_LENGTH });
    if ui.checkbox(&mut loops, "Loop").changed() {
        editor.step(|editor| editor.set_duration(loops.then_some(period)));
    }
    ui.add_enabled_ui(loops, |ui| {
        if let Some(seconds) =
            spin_box(ui, "Duration", 84.0, period, |it| it.speed(0.02).range(0.01..=1e6).prefix("every ").suffix(" s"))
        {
            editor.set_duration(Some(seconds));
        }
    });
}

fn key_controls(ui: &mut Ui, editor: &mut Editor, paused: &mut bool) {
    let ease = editor.node().zip(editor.key()).map(|(node, key)| node.keys[key].ease);
    let can_key = ease.is_none() && editor.node_to_key().is_some();
    if ui.add_enabled(can_key, Button::new("Set key")).on_hover_text("At the playhead (K)").clicked() {
        editor.step(Editor::set_key);
        *paused = true;
    }
    ui.add_enabled_ui(ease.is_some(), |ui| {
        if ui.button("Delete key").clicked() {
            editor.step(Editor::remove_key);
        }
        ComboBox::from_id_salt("ease")
            .width(80.0)
            .selected_text(ease.map_or("ease", Ease::name))
            .show_ui(ui, |ui| {
                for choice in Ease::ALL {
                    if ui.selectable_label(ease == Some(choice), choice.name()).clicked() {
                        editor.step(|editor| editor.set_ease(choice));
                    }
                }
            })
            .response
            .accessible_name("Ease");
    });
    // A click in the view usually selects a shape, whose keyframes are on an ancestor joint.
    let scene = editor.scene();
    let keyed = editor.selected().and_then(|node| scene.lineage(node).find(|&it| !scene.nodes()[it].keys.is_empty()));
    if let Some(node) = keyed.filter(|_| keyed != editor.selected())
        && ui.add(Button::new(format!("Show the keys of {}", scene.nodes()[node].name)).truncate()).clicked()
    {
        editor.select(keyed);
    }
}

impl Ruler {
    fn x(&self, time: f64) -> f32 {
        self.rect.left() + (time / self.length).min(1.0) as f32 * self.rect.width()
    }

    /// Ticks per second, for ticks at least `gap` points apart. The result is 1, 2 or 5 times a power of ten.
    fn tick_rate(&self, gap: f32) -> f64 {
        let max_rate = f64::from(self.rect.width().max(1.0) / gap) / self.length;
        let power = 10f64.powf(max_rate.log10().floor());
        [5.0, 2.0].map(|times| times * power).into_iter().find(|&tick_rate| tick_rate <= max_rate).unwrap_or(power)
    }

    /// The time at `x`, snapped to a round value.
    fn time(&self, x: f32) -> f64 {
        let (time, tick_rate) =
            (f64::from((x - self.rect.left()) / self.rect.width()) * self.length, self.tick_rate(3.0));
        ((time * tick_rate).round() / tick_rate).max(0.0).min(self.length)
    }

    fn key_near(&self, node: Option<&Node>, x: f32) -> Option<f64> {
        let (times, distance) = (node?.keys.iter().map(|key| key.time), |time: &f64| (self.x(*time) - x).abs());
        times.filter(|time| distance(time) <= GRAB_RADIUS).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn paint(&self, painter: &Painter, editor: &Editor) {
        let (lane, muted, accent) =
            (self.rect.with_min_y(self.rect.top() + RULER_HEIGHT), colour(theme::MUTED), colour(theme::ACCENT));
        let (tick_rate, font) = (self.tick_rate(60.0), FontId::proportional(11.0));
        for time in (0..200).map(|tick| f64::from(tick) / tick_rate).take_while(|&time| time <= self.length) {
            painter.text(
                pos2(self.x(time), self.rect.top() + 2.0),
                Align2::CENTER_TOP,
                format_short(time),
                font.clone(),
                muted,
            );
            painter.vline(self.x(time), lane.y_range(), (1.0, colour(theme::SURFACE)));
        }
        let playhead = editor.scene().playhead();
        painter.vline(self.x(playhead), lane.expand(3.0).y_range(), (2.0, accent));
        let Some(node) = editor.node().filter(|node| !node.keys.is_empty()) else {
            let message =
                if editor.node().is_some() { "This node has no keys" } else { "Select a node to see its keys" };
            painter.text(lane.center(), Align2::CENTER_CENTER, message, font, muted);
            return;
        };
        self.paint_curves(painter, node, lane.shrink2(vec2(0.0, 4.0)));
        for key in &node.keys {
            let corners = [vec2(6.0, 0.0), vec2(0.0, 6.0), vec2(-6.0, 0.0), vec2(0.0, -6.0)];
            let corners = corners.map(|corner| pos2(self.x(key.time), lane.center().y) + corner);
            let fill = if key.time == playhead { accent } else { colour(theme::TEXT) };
            painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, colour(theme::BACKGROUND))));
        }
    }

    /// Paints a curve for each component of the value that changes, scaled to the height of `lane`.
    fn paint_curves(&self, painter: &Painter, node: &Node, lane: Rect) {
        const SAMPLES: u32 = 240;
        for axis in 0..2 {
            let values = node.keys.iter().map(|key| key.value[axis]);
            let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
            let points = (0..=SAMPLES).map(|sample| {
                let time = self.length * (f64::from(sample) / f64::from(SAMPLES));
                let fraction = (node.transform_at(time).value()[axis] - low) / (high - low);
                pos2(self.x(time), lane.bottom() - fraction as f32 * lane.height())
            });
            if (high - low).is_normal() {
                painter.line(points.collect(), Stroke::new(1.0, colour(theme::MUTED)));
            }
        }
    }
}
