//! The panel that plots recent frame times, split into their parts.

use super::style::{colour, plot};
use crate::timing::{FrameTimes, Times};
use crate::views::theme;
use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart};
use std::collections::VecDeque;

/// The panel's height in points.
pub const HEIGHT: f32 = 150.0;

/// How many frames the plot shows.
const FRAMES: usize = 120;

/// The top of the y axis, as a multiple of the 90th-percentile frame time, so that one stall does not flatten the plot.
const HEADROOM: f64 = 1.5;

/// The times of recent frames. The plot requests no repaints, so it does not keep an idle window drawing.
#[derive(Default)]
pub struct FramePlot {
    frames: VecDeque<FrameTimes>,
    /// How the GPU's part is timed.
    pub method: &'static str,
}

impl FramePlot {
    pub fn record(&mut self, frame: FrameTimes) {
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
    }

    pub fn ui(&self, ui: &mut Ui) {
        ui.horizontal_top(|ui| {
            self.legend(ui);
            ui.add_space(8.0);
            ui.vertical(|ui| self.bars(ui));
        });
    }

    /// Each part's median and 99th percentile, in the order in which the bars stack.
    fn legend(&self, ui: &mut Ui) {
        egui::Grid::new("frame parts").min_row_height(14.0).min_col_width(48.0).spacing([6.0, 3.0]).show(ui, |ui| {
            ["ms", "median", "99%"].into_iter().for_each(|heading| _ = ui.weak(heading));
            ui.end_row();
            let mut row = |name: RichText, of: &dyn Fn(&FrameTimes) -> f64| {
                let Times { count, median, p99, .. } = Times::of(self.frames.iter().map(of));
                ui.label(name);
                [median, p99].into_iter().filter(|_| count > 0).for_each(|ms| _ = ui.label(format!("{ms:.2}")));
                ui.end_row();
            };
            row("frame".into(), &|frame| frame.total);
            for part in (0..=FrameTimes::PARTS.len()).rev() {
                row(RichText::new(name(part)).color(part_colour(part)), &|frame| part_ms(frame, part));
            }
        });
    }

    fn bars(&self, ui: &mut Ui) {
        let mut totals: Vec<f64> = self.frames.iter().map(|frame| frame.total).collect();
        totals.sort_by(f64::total_cmp);
        let top = HEADROOM * totals.get(totals.len() * 9 / 10).map_or(1.0, |&total| total.max(0.1));
        let caption = format!("The last {FRAMES} frames, from 0 to {top:.1} ms. GPU times: {}", self.method);
        ui.add(egui::Label::new(RichText::new(caption).small().weak()).truncate());
        plot("frames", ui.available_height()).show_background(false).show(ui, |plot| {
            plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max([-0.5, 0.0], [FRAMES as f64 - 0.5, top]));
            for part in 0..=FrameTimes::PARTS.len() {
                let bars = (FRAMES - self.frames.len()..).zip(&self.frames).map(|(index, frame)| {
                    let below = (0..part).map(|lower| part_ms(frame, lower)).sum();
                    Bar::new(index as f64, part_ms(frame, part)).base_offset(below).width(0.8).fill(part_colour(part))
                });
                plot.bar_chart(BarChart::new(name(part), bars.collect()).allow_hover(false));
            }
        });
    }
}

/// The milliseconds that `frame` spent in `part`. The index after the four timed parts gives the remainder: laying out
/// the panels, and presenting.
fn part_ms(frame: &FrameTimes, part: usize) -> f64 {
    frame.parts().get(part).copied().unwrap_or_else(|| (frame.total - frame.parts().iter().sum::<f64>()).max(0.0))
}

fn name(part: usize) -> &'static str {
    FrameTimes::PARTS.get(part).unwrap_or(&"other")
}

fn part_colour(part: usize) -> Color32 {
    colour([3, 0, 2, 1].get(part).map_or(theme::MUTED, |&level| theme::depth(level)))
}

#[cfg(test)]
mod tests {
    use super::super::gui::Gui;
    use super::*;
    use egui_kittest::kittest::Queryable;

    #[test]
    fn the_panel_summarises_recent_frames_and_requests_no_repaint() {
        let mut harness = Gui::harness("Scene");
        let height = harness.state().stage.viewport.size.y;
        harness.key_press(egui::Key::F3);
        harness.run();
        assert_eq!(harness.state().stage.viewport.size.y, height - HEIGHT as u32);
        let plot = harness.state_mut().frame_plot.as_mut().unwrap();
        for paint in (0..2 * FRAMES).map(|frame| frame as f64) {
            plot.record(FrameTimes { total: paint + 7.25, simulate: 1.0, paint, upload: 2.0, gpu: 4.0 });
        }
        // `run` panics if the panel keeps requesting repaints.
        harness.run();
        for (figure, times) in [("180.00", 1), ("238.00", 1), ("187.25", 1), ("0.25", 2)] {
            assert_eq!(harness.query_all_by_label(figure).count(), times, "{figure}");
        }
    }
}
