//! The heat map's layer.

use super::layers::Legends;
use super::{BoxesView, Layer, scale_colour};
use crate::canvas::Canvas;
use crate::geom::{Rect, round::round_to};
use crate::map::Heat;
use crate::views::background_task::BackgroundTask;
use glam::dvec2;
use std::{sync::Arc, time::Duration};

/// How many shades there are. Neighbouring cells of one shade are drawn as one rectangle.
const SHADES: usize = 32;

/// How many shades the legend labels.
const LEGEND_STOPS: u32 = 6;

impl BoxesView {
    /// The heat map of the hierarchy that is [followed](Self::follows_built), once it is measured. A polled view
    /// measures it in the background, and any other view when it is first painted.
    pub fn heat(&self) -> Option<&Heat> {
        self.cache.heat[usize::from(self.follows_built())].get()
    }

    /// A job that measures the heat map. If the map changes meanwhile, the result goes to a cache that is no longer
    /// read.
    fn heat_job(&self) -> impl FnOnce() + Send + use<> {
        let (built, analysis, area) = (self.follows_built(), Arc::clone(&self.analysis), self.heat_area);
        let heat = Arc::clone(&self.cache.heat[usize::from(built)]);
        move || {
            let mut area = area.or(analysis.file().map().bvh().bounds()).expect("a map has a solid");
            // Solids that all lie on one line leave no area for cells.
            if area.size().min_element() == 0.0 {
                area = area.grown(Some(area.half_size().max_element() / 8.0).filter(|&it| it > 0.0).unwrap_or(1.0));
            }
            heat.get_or_init(|| Heat::measure(analysis.hierarchy(built).map(), area));
        }
    }

    /// Starts measuring the heat map if it is needed, and returns whether another frame is needed to show it.
    pub(super) fn poll_heat(&mut self) -> bool {
        let has_ended = BackgroundTask::finish(&mut self.heat_task, Duration::ZERO).is_some();
        if self.layers.has(Layer::Heat) && self.heat().is_none() && self.heat_task.is_none() {
            self.heat_task = Some(BackgroundTask::start(self.heat_job()));
        }
        has_ended || self.heat_task.is_some()
    }

    /// The area that the heat map covers, or `None` for the bounds of the solids.
    pub fn heat_area(&self) -> Option<Rect> {
        self.heat_area
    }

    /// Measures the heat map again over `area`, or with `None` over all the solids.
    pub fn measure_heat_over(&mut self, area: Option<Rect>) {
        (self.heat_area, self.cache.heat) = (area, Default::default());
    }

    pub(super) fn paint_heat(&self, canvas: &mut Canvas) {
        if !self.is_polled {
            self.heat_job()();
        }
        let (Some(heat), camera) = (self.heat(), *canvas.camera()) else { return };
        // Corners are rounded to pixels, or the background would show in the seams.
        let corner = |column: usize, row: usize| camera.to_pixels(heat.point(dvec2(column as f64, row as f64))).round();
        canvas.in_pixels(|canvas| {
            for (row, costs) in heat.costs().chunks(heat.size().x as usize).enumerate() {
                let mut column = 0;
                for run in costs.chunk_by(|&a, &b| heat.bin(a, SHADES) == heat.bin(b, SHADES)) {
                    let colour = scale_colour(heat.bin(run[0], SHADES) as f64 / (SHADES - 1) as f64);
                    canvas.rect(Rect::spanning(corner(column, row), corner(column + run.len(), row + 1)), colour);
                    column += run.len();
                }
            }
        });
    }

    pub(super) fn add_heat_legend(&self, canvas: &mut Canvas, legends: &mut Legends) {
        let Some((min, max)) = self.heat().map(Heat::range) else {
            return legends.add(canvas, "Box tests for a ray", [(scale_colour(0.0), "measuring...")].into_iter());
        };
        let owner = self.analysis.hierarchy(self.follows_built()).owner();
        let fractions =
            (0..if min < max { LEGEND_STOPS } else { 1 }).map(|stop| f64::from(stop) / f64::from(LEGEND_STOPS - 1));
        let decimals = i32::from(max - min < 10.0);
        let entries =
            fractions.map(|fraction| (scale_colour(fraction), round_to(min + fraction * (max - min), decimals)));
        legends.add(canvas, format_args!("Box tests for a ray from here, in {owner} hierarchy"), entries);
    }
}
