//! What a frame of `carom boxes` costs while the camera pans and zooms: `cargo bench --bench debugger -- MAP...`.

use carom::canvas::{Camera, Canvas};
use carom::files::{Source, map::read_map};
use carom::glam::{DVec2, dvec2};
use carom::gpu::{Gpu, Offscreen};
use carom::views::{BoxesView, Show, Stage, Views};
use std::{error::Error, time::Instant};

const FRAMES: usize = 21;

/// How far the camera is zoomed in from the whole map.
const ZOOMS: [f64; 5] = [1.0, 2.0, 5.0, 15.0, 100.0];

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::headless()?;
    let mut offscreen = Offscreen::new(&gpu);
    println!("{}: median ms to pan at zooms of {ZOOMS:?}, and to zoom from the whole map", gpu.describe());
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let boxes = BoxesView::new(read_map(&Source::read(&path)?)?.value, Vec::new());
        let mut stage = Stage::new(Views { boxes, ..Views::samples() }, Show::Boxes);
        let (mut canvas, middle) = (Canvas::new(stage.viewport.size, stage.background), stage.viewport.rect().centre());
        let mut median = |zoom: f64, step: &dyn Fn(&mut Camera, DVec2)| -> Result<f64, Box<dyn Error>> {
            stage.fit(None);
            stage.steer(middle, |camera| camera.zoom(zoom, middle));
            let mut times = Vec::new();
            for _ in 0..FRAMES {
                let start = Instant::now();
                stage.steer(middle, |camera| step(camera, middle));
                stage.paint(&mut canvas, stage.viewport.size, true);
                offscreen.draw(&canvas)?;
                gpu.wait()?;
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            times.sort_by(f64::total_cmp);
            Ok(times[FRAMES / 2])
        };
        print!("{path:<32}");
        for zoom in ZOOMS {
            print!("{:7.1}", median(zoom, &|camera, _| camera.pan(dvec2(9.0, 4.0)))?);
        }
        println!("{:10.1}", median(1.0, &|camera, middle| camera.zoom(1.02, middle))?);
    }
    Ok(())
}
