use super::overlay::{paint_bvh, paint_depth_legend};
use super::{Ground, View, theme};
use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Rect};
use crate::map::{Impact, Map, Shot};

const SOLID: Colour = Colour::hex(0x66758f);

/// A map's boxes, and shots fired at them.
#[derive(Clone, Debug)]
pub struct BoxesView {
    map: Map,
    shots: Vec<(Shot, Option<Impact>)>,
    containers: Vec<usize>,
    levels: usize,
    home: Rect,
}

impl BoxesView {
    /// Fires `shots` at `map`, and shows both.
    pub fn new(map: Map, shots: Vec<Shot>) -> Self {
        let origins = shots.iter().map(|shot| Rect::spanning(shot.origin(), shot.origin()));
        let bounds = origins.fold(map.bounds(), |bounds, origin| bounds.union(&origin));
        let containers: Vec<usize> = (0..map.rects().len()).filter(|&number| !map.is_solid(number)).collect();
        Self {
            shots: shots.into_iter().map(|shot| (shot, map.fire(&shot))).collect(),
            levels: containers.iter().map(|&number| map.depth(number) + 1).max().unwrap_or(0),
            home: Rect::around(bounds.centre(), bounds.size() * 0.58),
            containers,
            map,
        }
    }

    /// The map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Each shot, and where it stops.
    pub fn shots(&self) -> &[(Shot, Option<Impact>)] {
        &self.shots
    }
}

impl View for BoxesView {
    fn ground(&self) -> Ground {
        Ground::Chart
    }

    fn home(&self) -> Rect {
        self.home
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        let (map, pixel) = (&self.map, canvas.pixel_ratio() / canvas.camera().scale());
        map.bvh().overlapping(&canvas.camera().visible(), |index| {
            // A wall thinner than a pixel would fade away.
            let rect = map.rects()[map.number(index)];
            canvas.rect(rect.union(&Rect::around(rect.centre(), glam::DVec2::splat(pixel / 2.0))), SOLID);
        });
        for (shot, impact) in &self.shots {
            match impact {
                Some(impact) => {
                    canvas.line(shot.origin(), impact.point, Stroke::new(1.0, theme::ACCENT.with_alpha(170)))
                }
                None => canvas.ray(shot.ray(), Stroke::new(1.0, theme::MUTED.with_alpha(170))),
            }
        }
        for (shot, impact) in &self.shots {
            canvas.disc(shot.origin(), 3.0 * pixel, theme::TEXT);
            impact.inspect(|impact| canvas.disc(impact.point, 2.5 * pixel, theme::ACCENT));
        }
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        if bvh {
            let levels = paint_bvh(canvas, self.map.bvh());
            paint_depth_legend(canvas, 0, "BVH depth", levels);
        } else if self.levels > 0 {
            for &number in &self.containers {
                canvas.outline(
                    self.map.rects()[number],
                    Stroke::new(1.0, theme::depth(self.map.depth(number)).with_alpha(130)),
                );
            }
            paint_depth_legend(canvas, 0, "Depth in the file", self.levels);
        }
    }
}
