//! Draws on a real adapter and compares the pixels with answers worked out another way.
#![cfg(feature = "gpu")]

mod coverage;
mod far_away;
mod limits;
mod order;
mod writing;

use carom::canvas::Canvas;
use carom::geom::{Colour, Polygon};
use carom::glam::{DVec2, UVec2};
use carom::gpu::{Gpu, Image, Offscreen};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::sync::{LazyLock, Mutex};

const WHITE: Colour = Colour::WHITE;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// Shared, so that each shader is compiled once.
static OFFSCREEN: LazyLock<Mutex<Offscreen>> = LazyLock::new(|| Mutex::new(Offscreen::new(&GPU)));

/// A square picture of what `paint` draws on black.
fn picture(side: u32, paint: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = Canvas::new(UVec2::splat(side), Colour::BLACK);
    paint(&mut canvas);
    OFFSCREEN.lock().unwrap().image(&canvas).unwrap()
}

/// The area in pixels that white covers.
fn ink(image: &Image) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel.g)).sum::<f64>() / 255.0
}

/// The largest difference in any channel of any pixel.
fn difference(a: &Image, b: &Image) -> u8 {
    let bytes = |image: &Image| bytemuck::cast_slice::<_, u8>(image.pixels()).to_vec();
    bytes(a).into_iter().zip(bytes(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

fn seeded() -> Pcg64 {
    Pcg64::seed_from_u64(7)
}

fn random_point(random: &mut Pcg64, low: f64, high: f64) -> DVec2 {
    DVec2::new(random.random_range(low..high), random.random_range(low..high))
}

/// A spiky ring about the origin, within radius 1, with a square hole.
fn star(random: &mut Pcg64, corners: u32) -> Polygon {
    let angle = |corner| f64::from(corner) / f64::from(corners) * std::f64::consts::TAU;
    let outline = (0..corners).map(|corner| DVec2::from_angle(angle(corner)) * random.random_range(0.5..1.0));
    let hole = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|corner| corner * 0.2);
    Polygon::with_holes(outline.collect(), vec![hole.into()]).unwrap()
}
