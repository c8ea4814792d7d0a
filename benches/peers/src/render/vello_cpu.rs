//! vello_cpu, with its context, path and pixmap reused.

use carom::bench::FrameTimes;
use carom::bench::render::{ARROW, RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::Error;
use vello_cpu::kurbo::{Affine, BezPath, Circle, Rect, Shape};
use vello_cpu::{Pixmap, RenderContext, RenderSettings, Resources, peniko::Color};

/// How far in pixels a circle's path may stray from it.
const TOLERANCE: f64 = 0.1;

/// The numbers of worker threads to try: none, one a core, and the default, which leaves a core for the caller.
pub fn thread_counts() -> impl Iterator<Item = u16> {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u16);
    std::collections::BTreeSet::from([0, RenderSettings::default().num_threads, cores]).into_iter()
}

pub struct VelloCpu {
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
    circle: BezPath,
    arrow: BezPath,
}

impl VelloCpu {
    pub fn new(num_threads: u16) -> Self {
        let (width, height, mut arrow) = (SIZE.x as u16, SIZE.y as u16, BezPath::new());
        arrow.move_to((ARROW[0][0], ARROW[0][1]));
        ARROW[1..].iter().for_each(|&[x, y]| arrow.line_to((x, y)));
        arrow.close_path();
        let context = RenderContext::new_with(width, height, RenderSettings { num_threads, ..Default::default() });
        Self { context, resources: Resources::new(), target: Pixmap::new(width, height), circle: BezPath::new(), arrow }
    }
}

impl RenderBackend for VelloCpu {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        let Self { context, circle, arrow, .. } = self;
        context.reset();
        for &(centre, radius, colour) in &shapes.discs {
            circle.truncate(0);
            circle.extend(Circle::new((centre.x, centre.y), radius.into()).path_elements(TOLERANCE));
            context.set_paint(rgb(colour));
            context.fill_path(circle);
        }
        // Four thin fills take a fast path for rectangles, and beat a stroke.
        for &(min, size, colour) in &shapes.outlines {
            let rect = Rect::from_origin_size((min.x, min.y), (size.x.into(), size.y.into()));
            let (outer, inner) = (rect.inflate(0.5, 0.5), rect.inflate(-0.5, -0.5));
            context.set_paint(rgb(colour));
            context.fill_rect(&Rect { y1: inner.y0, ..outer });
            context.fill_rect(&Rect { y0: inner.y1, ..outer });
            context.fill_rect(&Rect { x0: outer.x0, x1: inner.x0, ..inner });
            context.fill_rect(&Rect { x0: inner.x1, x1: outer.x1, ..inner });
        }
        for &(matrix, colour) in &shapes.arrows {
            context.set_transform(Affine::new(matrix.to_cols_array().map(f64::from)));
            context.set_paint(rgb(colour));
            context.fill_path(arrow);
        }
        context.flush();
        context.render(&mut self.target, &mut self.resources);
        Ok(FrameTimes::default())
    }

    /// Premultiplied colours on a transparent background equal the colours on black.
    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.target.data().iter().map(|pixel| Colour::rgb(pixel.r, pixel.g, pixel.b)).collect())
    }
}

fn rgb(colour: Colour) -> Color {
    Color::from_rgb8(colour.r, colour.g, colour.b)
}
