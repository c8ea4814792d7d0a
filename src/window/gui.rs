//! The user interface around the stage: the side panel, the status bar and the help. It needs only an egui `Ui`, so it
//! can be tested with no window.

use super::clock::Clock;
use super::documents::{DocumentContext, Documents, unused_path};
use super::frame_plot::{self, FramePlot};
use super::frame_stats::FrameStats;
use super::keys::{self, Action};
use super::mouse::Mouse;
use super::notices::Notices;
use super::panels::Panels;
use super::style::{self, CHROME_SIZE};
use crate::canvas::{Camera, Canvas, Viewport};
use crate::export;
use crate::files::Problem;
use crate::geom::Rect;
use crate::gpu::Gpu;
use crate::views::{Stage, theme};
use egui::{CentralPanel, Context, Frame, Margin, RichText, Ui};
use glam::dvec2;
use std::time::{Duration, Instant};

/// How often to poll a view that is waiting for a background thread.
const BUSY_POLL: Duration = Duration::from_millis(60);

pub struct Gui {
    pub stage: Stage,
    pub frame_stats: FrameStats,
    /// The plot of frame times, while it is open.
    pub frame_plot: Option<FramePlot>,
    pub documents: Documents,
    shows_help: bool,
    wants_screenshot: bool,
    clock: Clock,
    notices: Notices,
    mouse: Mouse,
    panels: Panels,
}

impl Gui {
    pub fn new(stage: Stage) -> Self {
        Self {
            panels: Panels::new(&stage),
            stage,
            frame_stats: FrameStats::default(),
            frame_plot: None,
            documents: Documents::default(),
            shows_help: false,
            wants_screenshot: false,
            clock: Clock::default(),
            notices: Notices::default(),
            mouse: Mouse::default(),
        }
    }

    pub fn title(&mut self) -> String {
        let view = self.stage.shown_index();
        let file =
            view.and_then(|view| self.documents.file_name(view)).map_or_else(String::new, |name| format!(", {name}"));
        let unsaved = if view.is_some_and(|view| self.stage.has_unsaved(view)) { "*" } else { "" };
        let paused = if self.stage.paused { " (paused)" } else { "" };
        format!("carom: {}{file}{unsaved}{paused}", self.stage.name_of(self.stage.shown()))
    }

    /// Whether any view has edits that are not saved.
    pub fn has_unsaved(&mut self) -> bool {
        let count = self.stage.views().len();
        (0..count).any(|view| self.stage.has_unsaved(view))
    }

    /// The points that the panels add to the shown view's size.
    pub fn chrome_size(&mut self) -> glam::Vec2 {
        CHROME_SIZE + self.panels.of(self.stage.shown()).extra_size()
    }

    /// Handles the user's input, and lays out the window.
    pub fn ui(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        if !self.documents.has_dialog() {
            keys::take_actions(context).into_iter().for_each(|action| self.perform(action, context));
        }
        let frame = Frame::new();
        let bar = egui::Panel::bottom("status").exact_size(CHROME_SIZE.y).resizable(false);
        bar.frame(frame.inner_margin(Margin::symmetric(14, 4))).show(ui, |ui| self.status_bar(ui));
        let side = egui::Panel::left("panel").exact_size(CHROME_SIZE.x).resizable(false);
        side.frame(frame.inner_margin(14)).show(ui, |ui| {
            self.controls(ui);
            self.file_controls(ui);
            let (shown, area) = (self.stage.shown(), egui::ScrollArea::vertical().auto_shrink(false));
            area.id_salt(self.stage.shown_index()).show(ui, |ui| self.panels.of(shown).side_panel(ui, &mut self.stage));
        });
        if let Some(plot) = &self.frame_plot {
            let panel = egui::Panel::bottom("frame plot").exact_size(frame_plot::HEIGHT).resizable(false);
            panel.frame(frame.inner_margin(Margin::symmetric(14, 10))).show(ui, |ui| plot.ui(ui));
        }
        let shown = self.stage.shown();
        self.panels.of(shown).extra_panels(ui, &mut self.stage);
        if !(self.documents.has_dialog() || self.shows_help || context.text_edit_focused()) {
            self.panels.of(shown).handle_input(ui, &mut self.stage);
        }
        let view = CentralPanel::no_frame().show(ui, |ui| self.mouse.ui(ui, &mut self.stage));
        self.notices.ui(context, view.response.rect);
        if self.shows_help {
            let keys = self.panels.of(shown).key_help();
            self.shows_help = !style::modal("help", context, |ui| keys::help(ui, &self.stage, keys)).should_close();
        }

        let cx = &mut DocumentContext { stage: &mut self.stage, notices: &mut self.notices, egui: context };
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.documents.open_dropped(file.path().to_owned(), cx);
        }
        self.documents.reload(cx);
        self.documents.ui(cx);
        // `count`, not `any`, because every view must be polled.
        if self.stage.shown_views().map(|view| view.poll()).filter(|&busy| busy).count() > 0 {
            context.request_repaint_after(BUSY_POLL);
        }
    }

    /// Runs the stage up to `now`, and returns whether anything moved.
    pub fn advance(&mut self, now: Instant) -> bool {
        self.clock.advance(&mut self.stage, now)
    }

    /// Keeps simulated time from advancing while the window is hidden.
    pub fn suspend_clock(&mut self) {
        self.clock.suspend();
    }

    /// Paints the stage, unless drawing is suspended, and then the panels' background.
    pub fn paint(&mut self, canvas: &mut Canvas, size: glam::UVec2) {
        if self.notices.is_drawing_suspended() {
            canvas.clear(size, self.stage.background);
        } else {
            self.stage.paint(canvas, size, true);
        }
        paint_panel_background(canvas, self.stage.viewport);
    }

    /// Reports that drawing failed. If the content is the likely cause, drawing of the view is suspended until the user
    /// retries, so that the panel still works and edits can be saved.
    pub fn report_draw_failure(&mut self, error: &super::Error, suspects_content: bool) {
        if suspects_content {
            let help = "nothing is lost, and the panel still works: save or change the view, then try again";
            self.notices.suspend_drawing(Problem::new(error.to_string()).with_help(help));
        } else {
            self.notices.set_status(format!("Drawing has restarted, with nothing lost: {error}"));
        }
        self.clock.suspend();
    }

    /// Saves a screenshot under an unused name if one was requested. Returns whether one was.
    pub fn take_screenshot(&mut self, gpu: &Gpu, pixel_ratio: f64) -> bool {
        let wanted = std::mem::take(&mut self.wants_screenshot);
        if wanted {
            let path = unused_path("carom".as_ref(), "png");
            match export::write_png(gpu, &mut self.stage, pixel_ratio, &path) {
                Ok(()) => self.notices.set_status(format!("Saved {}", path.display())),
                Err(problem) => self.notices.report(&[problem]),
            }
        }
        wanted
    }

    pub fn perform(&mut self, action: Action, context: &Context) {
        let stage = &mut self.stage;
        if matches!(action, Action::Show(_) | Action::Reset | Action::Undo | Action::Redo) {
            self.mouse.cancel(stage);
        }
        match action {
            Action::Show(index) => stage.choices().nth(index).into_iter().for_each(|show| stage.show(show)),
            Action::ToggleBvh => stage.bvh = !stage.bvh,
            Action::ToggleGrid => stage.set_grid(!stage.has_grid()),
            Action::Fit => stage.fit(None),
            Action::TogglePause => stage.paused = !stage.paused,
            Action::Step => self.clock.step(stage),
            Action::Reset => stage.shown_views().for_each(|view| view.reset()),
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            Action::TogglePlot => self.frame_plot = self.frame_plot.is_none().then(FramePlot::default),
            Action::Screenshot => self.wants_screenshot = true,
            Action::Undo => stage.shown_document().into_iter().for_each(|document| document.undo()),
            Action::Redo => stage.shown_document().into_iter().for_each(|document| document.redo()),
            Action::New | Action::Open | Action::Save | Action::SaveAs => {
                let Some(view) = stage.shown_index().filter(|&view| stage.document(view).is_some()) else { return };
                let cx = &mut DocumentContext { stage, notices: &mut self.notices, egui: context };
                match action {
                    Action::New => self.documents.start_new(view, cx),
                    Action::Open => self.documents.ask_open(view),
                    Action::Save => self.documents.save(view, cx),
                    _ => self.documents.ask_save_as(view),
                }
            }
            Action::Quit => {
                self.documents.quit(&mut DocumentContext { stage, notices: &mut self.notices, egui: context })
            }
        }
        context.request_repaint();
    }

    /// The controls that all views share, at the top of the side panel.
    fn controls(&mut self, ui: &mut Ui) {
        let title = RichText::new("carom").heading().color(style::colour(theme::ACCENT));
        let has_new = self.stage.shown_document().is_some_and(|document| document.blank().is_some());
        let right = |ui: &mut Ui| {
            (
                ui.button("Help").clicked(),
                has_new && ui.button("New").on_hover_text(keys::tooltip(Action::New)).clicked(),
            )
        };
        let (_, (help, new)) = egui::Sides::new().height(26.0).show(ui, |ui| ui.label(title), right);
        self.shows_help |= help;
        if new {
            self.perform(Action::New, ui.ctx());
        }
        let Stage { paused, bvh, .. } = self.stage;
        let shown = self.stage.shown();
        let views =
            Vec::from_iter(self.stage.choices().map(|show| (self.stage.name_of(show).to_owned(), show == shown)));
        if views.len() > 1 {
            let row = views.iter().enumerate();
            self.buttons(
                ui,
                row.map(|(index, (name, is_shown))| (style::toggle_button(name, *is_shown), Action::Show(index))),
            );
        }
        let buttons = [
            (style::toggle_button(if paused { "Play" } else { "Pause" }, paused), Action::TogglePause),
            (style::button("Step"), Action::Step),
            (style::button("Reset"), Action::Reset),
            (style::button("Fit"), Action::Fit),
            (style::toggle_button("BVH", bvh), Action::ToggleBvh),
            (style::toggle_button("Grid", self.stage.has_grid()), Action::ToggleGrid),
        ];
        self.buttons(ui, buttons);
    }

    fn file_controls(&mut self, ui: &mut Ui) {
        let Some(edits) = self.stage.shown_document().map(|document| document.edits()) else { return };
        let buttons = [
            (style::button("Open"), Action::Open),
            (style::toggle_button("Save", edits.unsaved), Action::Save),
            (style::button("Save as"), Action::SaveAs),
            (style::button("Undo").enabled(edits.can_undo), Action::Undo),
            (style::button("Redo").enabled(edits.can_redo), Action::Redo),
        ];
        self.buttons(ui, buttons);
    }

    fn buttons<'a>(
        &mut self,
        ui: &mut Ui,
        buttons: impl IntoIterator<Item = (style::Button<'a>, Action), IntoIter: ExactSizeIterator>,
    ) {
        let row = buttons.into_iter().map(|(button, action)| (button.tooltip(keys::tooltip(action)), action));
        if let Some(action) = style::button_row(ui, row) {
            self.perform(action, ui.ctx());
        }
    }

    fn status_bar(&mut self, ui: &mut Ui) {
        let hint = self.panels.of(self.stage.shown()).hint(&self.stage);
        let line = self.notices.status(ui).unwrap_or_else(|| RichText::new(keys::localised(&hint)).weak());
        let slowed = self.clock.reduced_speed().map_or_else(String::new, |pace| format!("Slowed to {pace:.2}×  ·  "));
        let frame_stats = format!("{slowed}{}", self.frame_stats);
        let frame_stats = egui::Label::new(RichText::new(frame_stats).weak()).sense(egui::Sense::CLICK);
        let (_, frame_stats) = egui::Sides::new().height(ui.available_height()).shrink_left().truncate().show(
            ui,
            |ui| ui.label(line),
            |ui| ui.add(frame_stats).on_hover_text(keys::tooltip(Action::TogglePlot)),
        );
        if frame_stats.clicked() {
            self.perform(Action::TogglePlot, ui.ctx());
        }
    }
}

/// Fills the window outside `view`. The egui panels there are transparent, because egui's own fill takes ten times as
/// long on a software adapter: longer than drawing the pool table.
fn paint_panel_background(canvas: &mut Canvas, view: Viewport) {
    canvas.set_camera(Camera::pixels(canvas.viewport()));
    let (min, max, end) = (view.rect().min(), view.rect().max(), canvas.size().as_dvec2());
    let sides = [
        [0.0, 0.0, min.x, end.y],
        [max.x, 0.0, end.x, end.y],
        [min.x, 0.0, max.x, min.y],
        [min.x, max.y, max.x, end.y],
    ];
    for [left, top, right, bottom] in sides.into_iter().filter(|it| it[0] < it[2] && it[1] < it[3]) {
        canvas.rect(Rect::spanning(dvec2(left, top), dvec2(right, bottom)), theme::SURFACE);
    }
}

#[cfg(test)]
impl Gui {
    /// A windowless test harness on the sample views, showing the one called `name`. The stage advances only when a
    /// test advances it.
    pub fn harness(name: &str) -> egui_kittest::Harness<'static, Self> {
        let mut stage = Stage::with_samples(crate::views::PoolView::sample());
        stage.show(stage.choices().find(|&show| stage.name_of(show) == name).unwrap());
        let gui = Self::new(stage);
        let builder = egui_kittest::Harness::builder().with_size([1400.0, 900.0]);
        let mut harness = builder.build_ui_state(|ui, gui: &mut Self| gui.ui(ui), gui);
        style::apply(&harness.ctx);
        harness.run_steps(2);
        harness
    }

    /// Runs frames until all pending files have loaded.
    pub fn finish_loading(harness: &mut egui_kittest::Harness<'static, Self>) {
        let start = Instant::now();
        while harness.state().documents.is_loading() {
            assert!(start.elapsed() < Duration::from_secs(60), "a file never opened");
            harness.step();
        }
        harness.run_steps(2);
    }
}
