//! vello_cpu, with its context, paths and pixmap reused.

use super::geometry::{Calls, paint_sparse_strips};
use carom::bench::FrameTimes;
use carom::bench::render::{RenderBackend, SIZE, Shapes};
use carom::geom::Colour;
use carom::gpu::Error;
use vello_cpu::{Glyph, Pixmap, RenderContext, RenderSettings, Resources, peniko::FontData};

/// The numbers of worker threads to try: none, one a core, and the default, which leaves a core for the caller.
pub fn thread_counts() -> impl Iterator<Item = u16> {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u16);
    std::collections::BTreeSet::from([0, RenderSettings::default().num_threads, cores]).into_iter()
}

pub struct VelloCpu {
    scene: RenderContext,
    resources: Resources,
    calls: Calls,
    font: FontData,
    caches_glyphs: bool,
    target: Pixmap,
}

impl VelloCpu {
    pub fn new(num_threads: u16, caches_glyphs: bool) -> Self {
        let (width, height) = (SIZE.x as u16, SIZE.y as u16);
        let scene = RenderContext::new_with(width, height, RenderSettings { num_threads, ..Default::default() });
        let (resources, calls, font) = (Resources::new(), Calls::new(), Calls::font());
        Self { scene, resources, calls, font, caches_glyphs, target: Pixmap::new(width, height) }
    }
}

impl RenderBackend for VelloCpu {
    fn draw(&mut self, shapes: &Shapes) -> Result<FrameTimes, Error> {
        paint_sparse_strips!(&mut *self, shapes);
        self.scene.flush();
        self.scene.render(&mut self.target, &mut self.resources);
        Ok(FrameTimes::default())
    }

    /// Premultiplied colours on a transparent background equal the colours on black.
    fn pixels(&self) -> Result<Vec<Colour>, Error> {
        Ok(self.target.data().iter().map(|pixel| Colour::rgb(pixel.r, pixel.g, pixel.b)).collect())
    }
}
