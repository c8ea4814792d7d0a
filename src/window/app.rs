//! The winit event handler: opens the window, and decides when to draw.

use super::Error;
use super::gui::Gui;
use super::keys::Action;
use super::recovery;
use super::retry_policy::RetryPolicy;
use super::style;
use super::visibility::Visibility;
use super::window_renderer::WindowRenderer;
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

/// How often to check a window that is hidden or has no surface texture. Not every platform sends an event when either
/// state ends.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// The space left for the desktop's bars and the window's decorations, in points.
const DESKTOP_MARGIN: f64 = 80.0;

pub struct App {
    gui: Gui,
    context: egui::Context,
    canvas: Canvas,
    draw_path: DrawPath,
    open: Option<OpenWindow>,
    retry_policy: RetryPolicy,
    /// When the next frame is due, if no event asks for one sooner.
    next_frame: Option<Instant>,
    /// Why the window had to close.
    pub failure: Option<Error>,
}

/// The state that exists only while the window is open.
struct OpenWindow {
    window: Arc<Window>,
    /// `None` after a device fails, until a new one is opened.
    renderer: Option<WindowRenderer>,
    input: egui_winit::State,
    title: String,
    visibility: Visibility,
    occluded: bool,
    draw_path: DrawPath,
}

impl OpenWindow {
    fn create_renderer(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let max_side =
            self.renderer.insert(WindowRenderer::new(event_loop, self.window.clone(), self.draw_path)?).max_side();
        self.window.set_max_inner_size(Some(PhysicalSize::new(max_side, max_side)));
        self.input.set_max_texture_side(max_side as usize);
        Ok(())
    }

    fn drop_renderer(&mut self) {
        // wgpu panics when it drops a surface with a frame that a lost device never presented, but still frees it.
        if let Some(renderer) = self.renderer.take() {
            renderer.gpu.clone().guard(|| drop(renderer)).ok();
        }
    }
}

impl App {
    pub fn new(
        stage: Stage,
        files: impl IntoIterator<Item = PathBuf>,
        draw_path: DrawPath,
        proxy: EventLoopProxy<()>,
    ) -> Self {
        let (context, main_thread) = (egui::Context::default(), thread::current().id());
        style::apply(&context);
        // The main thread's repaint requests arrive with egui's output. Other threads must wake the event loop.
        context.set_request_repaint_callback(move |_| {
            if thread::current().id() != main_thread {
                proxy.send_event(()).ok();
            }
        });
        let (canvas, shown) = (Canvas::new(UVec2::ZERO, stage.background), stage.shown_index());
        let mut gui = Gui::new(stage);
        if let Some(view) = shown {
            gui.documents.track_files(view, files, &mut gui.stage, &context);
        }
        gui.documents.start_recovery(recovery::default_folder(), &context);
        let retry_policy = RetryPolicy::default();
        Self { gui, context, canvas, draw_path, open: None, retry_policy, next_frame: None, failure: None }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<OpenWindow, Error> {
        let mut size = self.gui.stage.viewport.size.as_dvec2() + self.gui.chrome_size().as_dvec2();
        if let Some(monitor) = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next()) {
            let available: LogicalSize<f64> = monitor.size().to_logical(monitor.scale_factor());
            size = size.min(glam::dvec2(available.width, available.height) - DESKTOP_MARGIN);
        }
        let size = size.max(style::MIN_WINDOW_SIZE.as_dvec2());
        let title = self.gui.title();
        let attributes =
            Window::default_attributes().with_title(&title).with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(Error::window)?);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(self.context.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        let mut open = OpenWindow {
            visibility: Visibility::of(&window),
            window,
            renderer: None,
            input,
            title,
            occluded: false,
            draw_path: self.draw_path,
        };
        open.create_renderer(event_loop)?;
        open.window.request_redraw();
        Ok(open)
    }

    /// Draws a frame if the window is visible, or opens a new device if the last one failed. Returns the delay until
    /// the next frame.
    fn refresh(&mut self, event_loop: &ActiveEventLoop) -> Result<Duration, Error> {
        let Some(open) = &mut self.open else { return Ok(Duration::MAX) };
        if open.occluded || open.visibility.is_hidden(&open.window) {
            self.gui.suspend_clock();
            return Ok(if open.occluded { Duration::MAX } else { POLL_INTERVAL });
        }
        let (gpu, wait) =
            (open.renderer.as_ref().map(|renderer| renderer.gpu.clone()), self.retry_policy.delay(Instant::now()));
        let outcome = match &gpu {
            Some(gpu) => gpu.guard(|| self.draw_frame()).map_err(Error::Gpu).flatten(),
            None if wait.is_zero() => open.create_renderer(event_loop).map(|()| Duration::ZERO),
            None => Ok(wait),
        };
        outcome.or_else(|error| self.recover(error, gpu.is_some()).map(|()| Duration::ZERO))
    }

    /// Drops the device after `error`. Returns `error` if the retry limit has been reached.
    fn recover(&mut self, error: Error, while_drawing: bool) -> Result<(), Error> {
        self.open.iter_mut().for_each(OpenWindow::drop_renderer);
        if !self.retry_policy.record_failure(while_drawing, Instant::now()) {
            return Err(error);
        }
        if while_drawing {
            self.gui.report_draw_failure(&error, self.retry_policy.suspects_content());
        }
        Ok(())
    }

    /// Draws a frame, and returns the delay until the next one.
    fn draw_frame(&mut self) -> Result<Duration, Error> {
        let Some(OpenWindow { window, renderer: Some(renderer), input, title, .. }) = &mut self.open else {
            return Ok(POLL_INTERVAL);
        };
        let Some(target) = renderer.acquire()? else { return Ok(POLL_INTERVAL) };
        // Waiting for the display is not part of a frame's cost.
        let start = Instant::now();
        let context = &self.context;
        // Lay the panels out in the drawable area, which the texture size limit may make smaller than the window.
        let points = renderer.size().as_vec2() / egui_winit::pixels_per_point(context, window);
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.to_array().into()));
        let events = egui::RawInput { screen_rect, ..input.take_egui_input(window) };
        let mut output = context.run_ui(events, |ui| self.gui.ui(ui));
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let ui_delay = output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |it| it.repaint_delay);

        let ratio = output.pixels_per_point.into();
        let (simulate, has_moved) = timed(|| self.gui.advance(start));
        let needs_redraw = has_moved | self.gui.take_screenshot(&renderer.gpu, ratio);
        if ratio != self.canvas.pixel_ratio() {
            self.gui.stage.magnify(ratio / self.canvas.pixel_ratio());
            self.canvas.set_pixel_ratio(ratio);
        }
        let (paint, ()) = timed(|| self.gui.paint(&mut self.canvas, renderer.size()));
        let method = renderer.set_gpu_timing(self.gui.frame_plot.is_some());
        let (stats, draw_times) = renderer.draw(target, &self.canvas, context, output)?;
        let times = FrameTimes { total: ms(start.elapsed()), simulate, paint, ..draw_times };
        let needs_redraw = self.gui.frame_stats.record(times.total, stats) | needs_redraw;
        if let Some((plot, method)) = self.gui.frame_plot.as_mut().zip(method) {
            plot.method = method;
            plot.record(times);
        }

        if *title != self.gui.title() {
            *title = self.gui.title();
            window.set_title(title);
        }
        Ok(if needs_redraw || renderer.is_warming_up() { Duration::ZERO } else { ui_delay })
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
        // The window is still open here only during a panic. The display connection may be closed by then, and dropping
        // the surface afterwards would crash.
        std::mem::forget(self.open.take());
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open_window(event_loop) {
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
        // Recovery copies are updated here and not in `draw_frame`, because a hidden window draws no frames.
        let next_copy = self.gui.documents.update_recovery(&mut self.gui.stage, now);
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
                self.gui.perform(Action::Quit, &self.context);
                if self.gui.documents.has_dialog() {
                    open.window.set_minimized(false);
                    open.window.focus_window();
                }
                self.redraw();
            }
            WindowEvent::Destroyed if self.gui.has_unsaved() => {
                self.fail(event_loop, Error::window("it was destroyed"));
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match self.refresh(event_loop) {
                Ok(Duration::ZERO) => self.redraw(),
                Ok(delay) => self.next_frame = Instant::now().checked_add(delay),
                Err(error) => self.fail(event_loop, error),
            },
            _ => {
                if let WindowEvent::Occluded(occluded) = event {
                    open.occluded = occluded;
                }
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
        if self.gui.documents.should_quit {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // This cannot wait until the event loop returns, because macOS ends the process next.
        if let Some(message) = self.gui.documents.finish_recovery(&mut self.gui.stage) {
            writeln!(io::stderr(), "{message}").ok();
        }
        // The surface must be dropped while the display connection is still open.
        self.open.take().iter_mut().for_each(OpenWindow::drop_renderer);
    }
}
