//! The panel that plots where the last frames' time went.

use super::style::{colour, plot};
use crate::timing::{FrameTimes, Times};
use crate::views::theme;
use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart};
use std::collections::VecDeque;

/// The panel's height in points.
pub const HEIGHT: f32 = 150.0;

/// How many frames it shows.
const FRAMES: usize = 120;

/// The plot's height over that of a frame at the 90th percentile, so that one stall does not flatten the rest.
const HEADROOM: f64 = 1.5;

/// The frames since the panel was opened. It asks for none itself, so it stands still when the window does.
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
                row(RichText::new(name(part)).color(ink(part)), &|frame| share(frame, part));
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
                let bars = (FRAMES - self.frames.len()..).zip(&self.frames).map(|(place, frame)| {
                    let below = (0..part).map(|lower| share(frame, lower)).sum();
                    Bar::new(place as f64, share(frame, part)).base_offset(below).width(0.8).fill(ink(part))
                });
                plot.bar_chart(BarChart::new(name(part), bars.collect()).allow_hover(false));
            }
        });
    }
}

/// After the four parts comes the rest of the frame: laying out the panels, and presenting.
fn share(frame: &FrameTimes, part: usize) -> f64 {
    frame.parts().get(part).copied().unwrap_or_else(|| (frame.total - frame.parts().iter().sum::<f64>()).max(0.0))
}

fn name(part: usize) -> &'static str {
    FrameTimes::PARTS.get(part).unwrap_or(&"other")
}

fn ink(part: usize) -> Color32 {
    colour([3, 0, 2, 1].get(part).map_or(theme::MUTED, |&level| theme::depth(level)))
}

#[cfg(test)]
mod tests {
    use super::super::console::Console;
    use super::*;
    use egui_kittest::kittest::Queryable;

    #[test]
    fn the_panel_sums_up_the_last_frames_and_asks_for_no_more() {
        let mut harness = Console::harness("Scene");
        let height = harness.state().stage.viewport.size.y;
        harness.key_press(egui::Key::F3);
        harness.run();
        assert_eq!(harness.state().stage.viewport.size.y, height - HEIGHT as u32);
        let plot = harness.state_mut().frame_plot.as_mut().unwrap();
        for paint in (0..2 * FRAMES).map(|frame| frame as f64) {
            plot.record(FrameTimes { total: paint + 7.25, simulate: 1.0, paint, upload: 2.0, gpu: 4.0 });
        }
        // This fails if the panel keeps asking to be drawn.
        harness.run();
        for (figure, times) in [("180.00", 1), ("238.00", 1), ("187.25", 1), ("0.25", 2)] {
            assert_eq!(harness.query_all_by_label(figure).count(), times, "{figure}");
        }
    }
}
