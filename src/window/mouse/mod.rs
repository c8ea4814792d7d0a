//! Mouse, trackpad and touch input over the view: panning, zooming, and the primary button.

#[cfg(test)]
mod tests;
mod touch;

use crate::canvas::Viewport;
use crate::views::{Pointer, Show, Stage, ViewKind};
use egui::{Event, Key, MouseWheelUnit, PointerButton, Sense, TouchPhase, Ui};
use glam::{DVec2, dvec2};
use touch::{Gesture, Touches};

/// The points of scrolling that double the zoom.
const SCROLL_PER_DOUBLING: f64 = 160.0;

/// The points that one line of a wheel pans by.
const POINTS_PER_LINE: f32 = 40.0;

/// How far a finger may move, in points, before a tap becomes a drag.
const TOUCH_SLOP: f64 = 10.0;

/// The state of drags in progress. Positions are in pixels. A drag stays with the view that it began in.
#[derive(Default)]
pub struct Mouse {
    press_start: Option<DVec2>,
    pan_start: Option<(DVec2, PointerButton)>,
    last_position: DVec2,
    touches: Touches,
    /// Whether the latest scroll pans. egui smooths a scroll over later frames, which must not zoom then.
    scroll_pans: bool,
}

impl Mouse {
    /// Makes the remaining space of `ui` the stage's viewport, and forwards the pointer input there to `stage`.
    pub fn ui(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let pixels = |point| to_pixels(ui, point);
        let [min, max] = [area.min, area.max].map(|corner| pixels(corner).round().as_uvec2());
        stage.viewport = Viewport { origin: min, size: max.saturating_sub(min) };

        // Events are handled one by one, so that a drag that begins and ends within one slow frame still counts.
        let is_over = |at| area.contains(at) && ui.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        let mut events = ui.input(|input| input.events.clone());
        events.retain(|event| !matches!(event, Event::MouseMoved(_)));
        let (mut events, mut scrolled, mut dragged) = (events.into_iter().peekable(), egui::Vec2::ZERO, None);
        while let Some(event) = events.next() {
            match event {
                Event::Touch { device_id, id, phase, pos, .. } if phase != TouchPhase::Start || is_over(pos) => {
                    let slop = TOUCH_SLOP * f64::from(ui.pixels_per_point());
                    match self.touches.update((device_id, id), phase, pixels(pos), slop) {
                        Some(drag @ Gesture::Drag { ends: false, .. }) => dragged = Some(drag),
                        Some(gesture) => {
                            // A view may ignore the position of a release, so send the last move first.
                            let last_move = dragged.take().filter(|_| gesture != Gesture::Cancel);
                            last_move.into_iter().chain([gesture]).for_each(|it| self.on_gesture(it, stage));
                        }
                        None => {}
                    }
                }
                // egui also reports the first finger as the mouse, and X11 does so just before the touch starts.
                Event::PointerMoved(_) | Event::PointerButton { .. } if self.touches.is_active() => {}
                // Coalesce consecutive moves, or a slow view would fall ever further behind a fast mouse.
                Event::PointerMoved(_)
                    if matches!(events.peek(), Some(Event::PointerMoved(_) | Event::Touch { .. })) => {}
                Event::PointerMoved(at) => self.on_move(pixels(at), is_over(at), stage),
                Event::PointerButton { pos, button, pressed, modifiers } if !pressed || is_over(pos) => {
                    self.on_button(pixels(pos), button, pressed, modifiers.shift, stage);
                }
                // A scroll starts and ends with zero-delta events, whose unit is points even for a wheel.
                Event::MouseWheel { unit, delta, modifiers, .. } if delta != egui::Vec2::ZERO => {
                    let is_trackpad = unit == MouseWheelUnit::Point;
                    self.scroll_pans = (is_trackpad || modifiers.shift) && !(modifiers.ctrl || modifiers.command);
                    if self.scroll_pans {
                        scrolled += delta * if is_trackpad { 1.0 } else { POINTS_PER_LINE };
                    }
                }
                Event::Key { key: Key::Escape, pressed: true, .. } | Event::WindowFocused(false) => {
                    dragged = None;
                    self.cancel(stage);
                }
                _ => {}
            }
        }
        dragged.into_iter().for_each(|drag| self.on_gesture(drag, stage));

        let (scroll, pinch) = ui.input(|input| {
            let scroll = if self.scroll_pans { 0.0 } else { input.smooth_scroll_delta.y };
            (scroll, if input.multi_touch().is_some() { 1.0 } else { input.zoom_delta() })
        });
        let factor = (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2() * f64::from(pinch);
        if let Some(at) = response.hover_pos().map(pixels).filter(|_| factor != 1.0 || scrolled != egui::Vec2::ZERO) {
            stage.steer(at, |camera| {
                camera.pan(pixels(scrolled.to_pos2()));
                camera.zoom(factor, at);
            });
        }
        if self.pan_start.is_some() {
            ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        }
    }

    /// Cancels a drag with the primary button or a finger.
    pub fn cancel(&mut self, stage: &mut Stage) {
        self.touches.cancel_drag();
        self.on_gesture(Gesture::Cancel, stage);
    }

    fn on_gesture(&mut self, gesture: Gesture, stage: &mut Stage) {
        match gesture {
            Gesture::Drag { start, at, ends } => {
                if self.press_start.is_none() {
                    self.on_move(start, true, stage);
                    self.on_button(start, PointerButton::Primary, true, false, stage);
                }
                if ends {
                    self.on_button(at, PointerButton::Primary, false, false, stage);
                } else {
                    self.on_move(at, true, stage);
                }
            }
            Gesture::Cancel => {
                self.press_start.take().into_iter().for_each(|at| send(stage, at, at, |_| Pointer::Cancel))
            }
            Gesture::Pinch { start, from, to, factor } => stage.steer(start, |camera| {
                camera.pan(to - from);
                camera.zoom(factor, to);
            }),
        }
    }

    fn on_move(&mut self, at: DVec2, is_over: bool, stage: &mut Stage) {
        let from = std::mem::replace(&mut self.last_position, at);
        if let Some((start, _)) = self.pan_start {
            stage.steer(start, |camera| camera.pan(at - from));
        }
        match self.press_start {
            Some(start) => send(stage, start, at, Pointer::Drag),
            None if is_over => send(stage, at, at, Pointer::Hover),
            None => {}
        }
    }

    fn on_button(&mut self, at: DVec2, button: PointerButton, pressed: bool, shift: bool, stage: &mut Stage) {
        self.last_position = at;
        self.pan_start.take_if(|(_, held)| *held == button);
        match button {
            PointerButton::Primary if pressed && shift => self.pan_start = Some((at, button)),
            PointerButton::Primary => match std::mem::replace(&mut self.press_start, pressed.then_some(at)) {
                _ if pressed => send(stage, at, at, Pointer::Press),
                Some(start) => send(stage, start, at, Pointer::Release),
                None => {}
            },
            PointerButton::Secondary | PointerButton::Middle if pressed => self.pan_start = Some((at, button)),
            _ => {}
        }
    }
}

/// Converts a position from egui points to window pixels.
pub fn to_pixels(ui: &Ui, point: egui::Pos2) -> DVec2 {
    dvec2(point.x.into(), point.y.into()) * f64::from(ui.pixels_per_point())
}

/// Sends a pointer event at pixel `at` to the view under pixel `start`.
fn send(stage: &mut Stage, start: DVec2, at: DVec2, pointer: fn(DVec2) -> Pointer) {
    let is_demo = stage.shown() == Show::All;
    let (view, camera) = stage.view_at(start);
    // The demo has no undo, so the editing views are read-only there.
    if !(is_demo && view.kind() == ViewKind::Chart) {
        view.point(pointer(camera.to_world(at)), &camera);
    }
}
