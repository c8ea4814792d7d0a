//! The heat map's layer.

use super::layers::Legends;
use super::pointer::round_to;
use super::{BoxesView, scale_colour};
use crate::canvas::Canvas;
use crate::geom::Rect;
use crate::map::Heat;
use glam::dvec2;

/// How many shades there are. Neighbours of one shade are drawn as one rectangle.
const SHADES: usize = 32;

/// How many of them the legend names.
const NAMED: u32 = 6;

impl BoxesView {
    /// The heat map of the hierarchy that is [followed](Self::follows_built), measured when first asked for.
    pub fn heat(&mut self) -> &Heat {
        let (built, survey) = (self.follows_built(), &self.survey);
        self.cache.heat[usize::from(built)].get_or_insert_with(|| {
            let area = self.heat_area.or(survey.file().map().bvh().bounds()).expect("a map has a solid");
            Heat::measure(survey.hierarchy(built).map(), area)
        })
    }

    /// The area that the heat map covers, if it is not that of the solids.
    pub fn heat_area(&self) -> Option<Rect> {
        self.heat_area
    }

    /// Spends the heat map's cells on `area`, or on all the solids.
    pub fn measure_heat_over(&mut self, area: Option<Rect>) {
        (self.heat_area, self.cache.heat) = (area, Default::default());
    }

    pub(super) fn paint_heat(&mut self, canvas: &mut Canvas) {
        let (heat, camera) = (self.heat(), *canvas.camera());
        // On whole pixels, or the background would show in the seams.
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

    pub(super) fn name_heat(&mut self, canvas: &mut Canvas, legends: &mut Legends) {
        let ((least, most), owner) = (self.heat().range(), self.survey.hierarchy(self.follows_built()).owner());
        let shares = (0..if least < most { NAMED } else { 1 }).map(|stop| f64::from(stop) / f64::from(NAMED - 1));
        let places = if most - least < 10.0 { 1.0 } else { 0.0 };
        let entries = shares.map(|share| (scale_colour(share), round_to(least + share * (most - least), places)));
        legends.add(canvas, format_args!("Box tests for a ray from here, in {owner} hierarchy"), entries);
    }
}
