//! The mouse over the view: panning, zooming, and the main button.

use crate::canvas::Viewport;
use crate::views::{Ground, Pointer, Show, Stage};
use egui::{Event, Key, PointerButton, Sense, Ui};
use glam::{DVec2, dvec2};

/// The points of scrolling that double the zoom.
const SCROLL_PER_DOUBLING: f64 = 160.0;

/// Where each kind of drag began, in pixels. A drag stays with the view that it began in.
#[derive(Default)]
pub struct Mouse {
    press: Option<DVec2>,
    pan: Option<DVec2>,
    latest: DVec2,
}

impl Mouse {
    /// Gives `stage` the rest of `ui`, and what the mouse does there.
    pub fn drive(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let pixels = |point| in_pixels(ui, point);
        let [min, max] = [area.min, area.max].map(|corner| pixels(corner).round().as_uvec2());
        stage.viewport = Viewport { origin: min, size: max.saturating_sub(min) };

        // Events are taken one by one, so that a whole drag within one slow frame still counts.
        let is_over = |at| area.contains(at) && ui.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        let mut events = ui.input(|input| input.events.clone());
        events.retain(|event| !matches!(event, Event::MouseMoved(_)));
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            match event {
                // Only the last of a run counts, or a slow view would fall ever further behind a quick mouse.
                Event::PointerMoved(_) if matches!(events.peek(), Some(Event::PointerMoved(_))) => {}
                Event::PointerMoved(at) => self.moved(pixels(at), is_over(at), stage),
                Event::PointerButton { pos, button, pressed, .. } if !pressed || is_over(pos) => {
                    self.button(pixels(pos), button, pressed, stage);
                }
                Event::Key { key: Key::Escape, pressed: true, .. } | Event::WindowFocused(false) => self.cancel(stage),
                _ => {}
            }
        }
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2() * f64::from(pinch);
        if let Some(at) = response.hover_pos().map(pixels).filter(|_| factor != 1.0) {
            stage.steer(at, |camera| camera.zoom(factor, at));
        }
        if self.pan.is_some() {
            ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        }
    }

    /// Calls off a drag with the main button.
    pub fn cancel(&mut self, stage: &mut Stage) {
        if let Some(start) = self.press.take() {
            send(stage, start, start, |_| Pointer::Cancel);
        }
    }

    fn moved(&mut self, at: DVec2, is_over: bool, stage: &mut Stage) {
        let from = std::mem::replace(&mut self.latest, at);
        if let Some(start) = self.pan {
            stage.steer(start, |camera| camera.pan(at - from));
        }
        match self.press {
            Some(start) => send(stage, start, at, Pointer::Drag),
            None if is_over => send(stage, at, at, Pointer::Hover),
            None => {}
        }
    }

    fn button(&mut self, at: DVec2, button: PointerButton, pressed: bool, stage: &mut Stage) {
        self.latest = at;
        match button {
            PointerButton::Primary => match std::mem::replace(&mut self.press, pressed.then_some(at)) {
                _ if pressed => send(stage, at, at, Pointer::Press),
                Some(start) => send(stage, start, at, Pointer::Release),
                None => {}
            },
            PointerButton::Secondary | PointerButton::Middle => self.pan = pressed.then_some(at),
            _ => {}
        }
    }
}

/// A place in egui's points, in the window's pixels.
pub fn in_pixels(ui: &Ui, point: egui::Pos2) -> DVec2 {
    dvec2(point.x.into(), point.y.into()) * f64::from(ui.pixels_per_point())
}

/// Tells the view under `start` what happened `at` a pixel.
fn send(stage: &mut Stage, start: DVec2, at: DVec2, pointer: fn(DVec2) -> Pointer) {
    let is_demo = stage.shown() == Show::Demo;
    let (view, camera) = stage.view_at(start);
    // The demo has no undo, so the editors only show there.
    if !(is_demo && view.ground() == Ground::Chart) {
        view.point(pointer(camera.to_world(at)), &camera);
    }
}
