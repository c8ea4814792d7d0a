//! The event loop's handler: it opens the window, and decides when to draw.

use super::Error;
use super::console::Console;
use super::keys::Action;
use super::screen::Screen;
use super::style;
use crate::canvas::Canvas;
use crate::views::Stage;
use glam::UVec2;
use std::time::{Duration, Instant};
use std::{path::PathBuf, sync::Arc, thread};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

/// How long to wait before asking again for a surface that had nothing to draw on.
const RETRY: Duration = Duration::from_millis(100);

/// The room that a desktop's own bars and the window's frame take, in points.
const DESKTOP_MARGIN: f64 = 80.0;

pub struct App {
    console: Console,
    context: egui::Context,
    canvas: Canvas,
    open: Option<Open>,
    outcome: Result<(), Error>,
}

/// What exists only once the window does.
struct Open {
    window: Arc<Window>,
    screen: Screen,
    input: egui_winit::State,
    title: String,
    hidden: bool,
}

impl App {
    pub fn new(stage: Stage, file: Option<PathBuf>, proxy: EventLoopProxy<()>) -> Self {
        let (context, main_thread) = (egui::Context::default(), thread::current().id());
        style::apply(&context);
        // Requests from this thread arrive with egui's output. Those from others must wake the loop.
        context.set_request_repaint_callback(move |_| {
            if thread::current().id() != main_thread {
                proxy.send_event(()).ok();
            }
        });
        let (canvas, shown) = (Canvas::new(UVec2::ZERO, stage.background), stage.shown());
        let mut console = Console::new(stage);
        if let Some(path) = file {
            console.desk.adopt(shown, path, &context);
        }
        Self { console, context, canvas, open: None, outcome: Ok(()) }
    }

    pub fn outcome(self) -> Result<(), Error> {
        self.outcome
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Open, Error> {
        let mut size = self.console.stage.viewport.size.as_dvec2() + self.console.chrome().as_dvec2();
        if let Some(monitor) = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next()) {
            let room: LogicalSize<f64> = monitor.size().to_logical(monitor.scale_factor());
            size = size.min(glam::dvec2(room.width, room.height) - DESKTOP_MARGIN);
        }
        let size = size.max(style::LEAST_WINDOW.as_dvec2());
        let title = self.console.title();
        let attributes =
            Window::default_attributes().with_title(&title).with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(Error::window)?);
        let screen = Screen::new(event_loop, window.clone())?;
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            self.context.clone(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            Some(largest_texture),
        );
        window.request_redraw();
        Ok(Open { window, screen, input, title, hidden: false })
    }

    /// Draws a frame, and returns how long it is until the next is due.
    fn frame(&mut self) -> Result<Duration, Error> {
        let Some(Open { window, screen, input, title, hidden: false }) = &mut self.open else {
            return Ok(Duration::MAX);
        };
        let Some(target) = screen.acquire()? else { return Ok(RETRY) };
        // Waiting for the display is not part of a frame's cost.
        let begun = Instant::now();
        let context = &self.context;
        let mut output = context.run_ui(input.take_egui_input(window), |ui| self.console.ui(ui));
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let ui_delay = output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);

        let ratio = output.pixels_per_point.into();
        let has_news = self.console.advance(begun) | self.console.take_screenshot(&screen.gpu, ratio);
        self.canvas.set_pixel_ratio(ratio);
        self.console.stage.paint(&mut self.canvas, screen.size(), true);
        let stats = screen.draw(target, &self.canvas, context, output)?;
        let has_news = self.console.readout.record(begun.elapsed(), stats) | has_news;

        if *title != self.console.title() {
            *title = self.console.title();
            window.set_title(title);
        }
        Ok(if has_news { Duration::ZERO } else { ui_delay })
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }

    fn redraw(&self) {
        self.open.as_ref().inspect(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open(event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                self.console.act(Action::Quit, &self.context);
                self.redraw();
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match self.frame() {
                Ok(Duration::ZERO) => self.redraw(),
                Ok(delay) => {
                    event_loop.set_control_flow(
                        Instant::now().checked_add(delay).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
                    );
                }
                Err(error) => self.fail(event_loop, error),
            },
            _ => {
                if let WindowEvent::Occluded(hidden) = event {
                    open.hidden = hidden;
                }
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
        if self.console.desk.may_quit {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display's connection is still open.
        self.open = None;
    }
}
