//! The event loop's handler: it opens the window, and decides when to draw.

use super::Error;
use super::console::Console;
use super::keys::Action;
use super::recovery;
use super::screen::Screen;
use super::setbacks::Setbacks;
use super::sight::Sight;
use super::style;
use crate::canvas::Canvas;
use crate::gpu::DrawPath;
use crate::timing::{FrameTimes, ms, timed};
use crate::views::Stage;
use glam::UVec2;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{path::PathBuf, sync::Arc, thread};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

/// How long to wait before looking again at a window that is hidden or has nothing to draw on. No event tells
/// of the end of either on every platform.
const RETRY: Duration = Duration::from_millis(250);

/// The room that a desktop's own bars and the window's frame take, in points.
const DESKTOP_MARGIN: f64 = 80.0;

pub struct App {
    console: Console,
    context: egui::Context,
    canvas: Canvas,
    path: DrawPath,
    open: Option<Open>,
    setbacks: Setbacks,
    /// When the next frame is due, if no event asks for one sooner.
    next_frame: Option<Instant>,
    /// Why the window had to close.
    pub failure: Option<Error>,
}

/// What exists only once the window does.
struct Open {
    window: Arc<Window>,
    /// Absent from when a device fails until another opens.
    screen: Option<Screen>,
    input: egui_winit::State,
    title: String,
    sight: Sight,
    covered: bool,
    path: DrawPath,
}

impl Open {
    fn open_screen(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let limit = self.screen.insert(Screen::new(event_loop, self.window.clone(), self.path)?).limit();
        self.window.set_max_inner_size(Some(PhysicalSize::new(limit, limit)));
        self.input.set_max_texture_side(limit as usize);
        Ok(())
    }

    fn close_screen(&mut self) {
        // wgpu panics as it drops a surface whose frame a lost device never showed, but frees it all the same.
        if let Some(screen) = self.screen.take() {
            screen.gpu.clone().guard(|| drop(screen)).ok();
        }
    }
}

impl App {
    pub fn new(
        stage: Stage,
        files: impl IntoIterator<Item = PathBuf>,
        path: DrawPath,
        proxy: EventLoopProxy<()>,
    ) -> Self {
        let (context, main_thread) = (egui::Context::default(), thread::current().id());
        style::apply(&context);
        // Requests from this thread arrive with egui's output. Those from others must wake the loop.
        context.set_request_repaint_callback(move |_| {
            if thread::current().id() != main_thread {
                proxy.send_event(()).ok();
            }
        });
        let (canvas, shown) = (Canvas::new(UVec2::ZERO, stage.background), stage.shown_index());
        let mut console = Console::new(stage);
        if let Some(view) = shown {
            console.desk.adopt(view, files, &mut console.stage, &context);
        }
        console.desk.start_recovery(recovery::user_folder(), &context);
        let setbacks = Setbacks::default();
        Self { console, context, canvas, path, open: None, setbacks, next_frame: None, failure: None }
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
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(self.context.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        let mut open =
            Open { sight: Sight::of(&window), window, screen: None, input, title, covered: false, path: self.path };
        open.open_screen(event_loop)?;
        open.window.request_redraw();
        Ok(open)
    }

    /// Draws a frame if it would be seen, on a new device if the last one failed. Returns how long it is until the next
    /// is due.
    fn refresh(&mut self, event_loop: &ActiveEventLoop) -> Result<Duration, Error> {
        let Some(open) = &mut self.open else { return Ok(Duration::MAX) };
        if open.covered || open.sight.is_hidden(&open.window) {
            self.console.rest();
            return Ok(if open.covered { Duration::MAX } else { RETRY });
        }
        let (gpu, wait) = (open.screen.as_ref().map(|screen| screen.gpu.clone()), self.setbacks.wait(Instant::now()));
        let outcome = match &gpu {
            Some(gpu) => gpu.guard(|| self.frame()).map_err(Error::Gpu).flatten(),
            None if wait.is_zero() => open.open_screen(event_loop).map(|()| Duration::ZERO),
            None => Ok(wait),
        };
        outcome.or_else(|error| self.recover(error, gpu.is_some()).map(|()| Duration::ZERO))
    }

    /// Lets go of the device after `error`, which is returned if too many have failed already.
    fn recover(&mut self, error: Error, in_drawing: bool) -> Result<(), Error> {
        self.open.iter_mut().for_each(Open::close_screen);
        if !self.setbacks.count(in_drawing, Instant::now()) {
            return Err(error);
        }
        if in_drawing {
            self.console.tell_of_setback(&error, self.setbacks.blames_the_picture());
        }
        Ok(())
    }

    /// Draws a frame, and returns how long it is until the next is due.
    fn frame(&mut self) -> Result<Duration, Error> {
        let Some(Open { window, screen: Some(screen), input, title, .. }) = &mut self.open else { return Ok(RETRY) };
        let Some(target) = screen.acquire()? else { return Ok(RETRY) };
        // Waiting for the display is not part of a frame's cost.
        let begun = Instant::now();
        let context = &self.context;
        // The panels go round what can be drawn, which may be less than the window.
        let points = screen.size().as_vec2() / egui_winit::pixels_per_point(context, window);
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.to_array().into()));
        let events = egui::RawInput { screen_rect, ..input.take_egui_input(window) };
        let mut output = context.run_ui(events, |ui| self.console.ui(ui));
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let ui_delay = output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);

        let ratio = output.pixels_per_point.into();
        let (simulate, has_moved) = timed(|| self.console.advance(begun));
        let has_news = has_moved | self.console.take_screenshot(&screen.gpu, ratio);
        if ratio != self.canvas.pixel_ratio() {
            self.console.stage.magnify(ratio / self.canvas.pixel_ratio());
            self.canvas.set_pixel_ratio(ratio);
        }
        let (paint, ()) = timed(|| self.console.paint(&mut self.canvas, screen.size()));
        let method = screen.time_device(self.console.frame_plot.is_some());
        let (stats, drawn) = screen.draw(target, &self.canvas, context, output)?;
        let split = FrameTimes { total: ms(begun.elapsed()), simulate, paint, ..drawn };
        let has_news = self.console.readout.record(split.total, stats) | has_news;
        if let Some((plot, method)) = self.console.frame_plot.as_mut().zip(method) {
            plot.method = method;
            plot.record(split);
        }

        if *title != self.console.title() {
            *title = self.console.title();
            window.set_title(title);
        }
        Ok(if has_news || screen.is_warming_up() { Duration::ZERO } else { ui_delay })
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.failure = Some(error);
        event_loop.exit();
    }

    fn redraw(&self) {
        self.open.as_ref().inspect(|open| open.window.request_redraw());
    }
}

impl Drop for App {
    fn drop(&mut self) {
        // The window is still open only in a panic. The display's connection may have gone by then, and dropping a
        // surface after it would crash.
        std::mem::forget(self.open.take());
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

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if self.next_frame.take_if(|due| *due <= now).is_some() {
            self.redraw();
        }
        // Not part of a frame, since a hidden window has none.
        let next_copy = self.console.desk.update_recovery(&mut self.console.stage, now);
        let wake = self.next_frame.into_iter().chain(next_copy).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                self.console.act(Action::Quit, &self.context);
                if self.console.desk.is_asking() {
                    open.window.set_minimized(false);
                    open.window.focus_window();
                }
                self.redraw();
            }
            WindowEvent::Destroyed if self.console.has_unsaved() => {
                self.fail(event_loop, Error::window("it was destroyed"));
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match self.refresh(event_loop) {
                Ok(Duration::ZERO) => self.redraw(),
                Ok(delay) => self.next_frame = Instant::now().checked_add(delay),
                Err(error) => self.fail(event_loop, error),
            },
            _ => {
                if let WindowEvent::Occluded(covered) = event {
                    open.covered = covered;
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
        // Here, because macOS ends the process next.
        if let Some(news) = self.console.desk.finish_recovery(&mut self.console.stage) {
            writeln!(io::stderr(), "{news}").ok();
        }
        // The surface must go while the display's connection is still open.
        self.open.take().iter_mut().for_each(Open::close_screen);
    }
}
