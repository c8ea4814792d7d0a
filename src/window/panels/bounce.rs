//! The bounce view's settings, and its plots of energy and speeds.

use super::Panel;
use crate::physics::Crowd;
use crate::views::{BounceView, GasStatistics, Stage, theme};
use crate::window::panels::view_of_mut;
use crate::window::style::{colour, labelled_value, plot, section};
use egui::{Slider, SliderClamping, Ui};
use egui_plot::{Bar, BarChart, Line, PlotPoints};

/// Up to this many balls, the box is refilled while a slider is still being dragged.
const MAX_LIVE_REFILL_COUNT: usize = 20_000;

const PLOT_HEIGHT: f32 = 76.0;

pub struct BouncePanel {
    /// The sliders' values. They differ from the view's during a drag, or if the balls do not fit.
    wanted: Crowd,
    refused: Option<(Crowd, String)>,
}

impl BouncePanel {
    pub fn new(view: &BounceView) -> Self {
        Self { wanted: *view.crowd(), refused: None }
    }

    /// Refills the box if the sliders' values have changed.
    fn refill(&mut self, ui: &mut Ui, view: &mut BounceView) {
        self.refused.take_if(|(crowd, _)| *crowd != self.wanted);
        let is_due = self.wanted.count <= MAX_LIVE_REFILL_COUNT || !ui.input(|input| input.pointer.any_down());
        if self.wanted != *view.crowd() && self.refused.is_none() && is_due {
            match BounceView::new(self.wanted) {
                Ok(refilled) => *view = refilled,
                Err(error) => self.refused = Some((self.wanted, error.to_string())),
            }
        }
        if let Some((_, reason)) = &self.refused {
            ui.colored_label(ui.visuals().error_fg_color, reason);
        }
    }

    fn sliders(&mut self, ui: &mut Ui) {
        let crowd = &mut self.wanted;
        let (mut radius, old_default_speed) = (crowd.largest_radius(), crowd.default_speed());
        let sliders = [
            ("Count", Slider::new(&mut crowd.count, 1..=1_000_000)),
            ("Radius", Slider::new(&mut radius, crowd.size / 6000.0..=crowd.size / 6.0)),
            ("Spread", Slider::new(&mut crowd.spread, 1.0..=20.0)),
            ("Speed", Slider::new(&mut crowd.speed, crowd.size / 6000.0..=crowd.size * 5.0)),
        ];
        let mut radius_set = false;
        egui::Grid::new("crowd").show(ui, |ui| {
            for (name, slider) in sliders {
                ui.weak(name);
                // A value from the command line may lie outside a slider's range.
                let slider = slider.logarithmic(true).clamping(SliderClamping::Edits).update_while_editing(false);
                radius_set |= ui.add(slider).changed() && name == "Radius";
                ui.end_row();
            }
        });
        // The speed follows the count, as it does on the command line.
        crowd.speed *= crowd.default_speed() / old_default_speed;
        let mut automatic = crowd.radius.is_none() && !radius_set;
        ui.checkbox(&mut automatic, "Choose the radius to suit the count");
        crowd.radius = (!automatic).then_some(radius);
    }
}

impl Panel for BouncePanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = view_of_mut::<BounceView>(stage);
        section(ui, "Balls");
        self.sliders(ui);
        self.refill(ui, view);
        labelled_value(ui, "Impacts between balls", view.world().collisions().balls);
        energy(ui, view.statistics());
        speeds(ui, view.statistics());
    }

    fn key_help(&self) -> &'static [(&'static str, &'static str)] {
        &[("Drag from a ball", "Catch it, and fling it")]
    }

    fn hint(&self, _: &Stage) -> String {
        "Drag from a ball to fling it. The wheel zooms, and Shift+drag pans.".into()
    }
}

fn energy(ui: &mut Ui, statistics: &GasStatistics) {
    let [time, latest] = statistics.energies().next_back().unwrap_or_default();
    section(ui, "Energy over time");
    let line = Line::new("energy", PlotPoints::from_iter(statistics.energies())).color(colour(theme::ACCENT));
    plot("energy", PLOT_HEIGHT).include_y(1.3 * latest).include_x(time.max(5.0)).show(ui, |plot| plot.line(line));
    labelled_value(ui, &format!("At {time:.1} s"), format_args!("{latest:.6e}"));
}

fn speeds(ui: &mut Ui, statistics: &GasStatistics) {
    section(ui, "Speeds, and Maxwell's curve");
    let bar = |[speed, density]: [f64; 2]| Bar::new(speed, density).width(0.85 * statistics.bin_width());
    let bars = BarChart::new("speeds", statistics.speeds().map(bar).collect()).color(colour(theme::depth(1)));
    let steps = (0..=3 * GasStatistics::BINS).map(|step| step as f64 / 3.0 * statistics.bin_width());
    let curve = Line::new("Maxwell", PlotPoints::from_iter(steps.map(|speed| [speed, statistics.maxwell(speed)])));
    plot("speeds", PLOT_HEIGHT).show(ui, |plot| {
        plot.bar_chart(bars.allow_hover(false));
        plot.line(curve.color(colour(theme::ACCENT)));
    });
    labelled_value(
        ui,
        "Speed at the right edge",
        egui::emath::format_with_decimals_in_range(GasStatistics::BINS as f64 * statistics.bin_width(), 0..=1),
    );
}
