//! Draws on a real adapter and compares the pixels with answers worked out another way.

mod cameras;
mod coverage;
mod draw_paths;
mod extremes;
mod layers;
mod limits;
mod order;
mod passes;
mod precision;
mod text;
mod winding;

use crate::common::GPU;
use carom::canvas::Canvas;
use carom::geom::{Colour, Polygon};
use carom::glam::{DVec2, UVec2, dvec2};
use carom::gpu::{DrawPath, Gpu, Image, Offscreen, wgpu};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::sync::{LazyLock, Mutex};

const WHITE: Colour = Colour::WHITE;

/// An instanced and a tiled renderer, shared so that each shader is compiled once.
static OFFSCREENS: LazyLock<Mutex<[Offscreen; 2]>> = LazyLock::new(|| {
    Mutex::new([DrawPath::Instanced, DrawPath::Tiled].map(|path| Offscreen::new(&GPU).with_path(path)))
});

/// How far the two paths may differ in a channel. Each rounds every blend, and not in the same way.
const PATH_TOLERANCE: u8 = 6;

/// A square picture of what `paint` draws on black.
fn picture(side: u32, paint: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = Canvas::new(UVec2::splat(side), Colour::BLACK);
    paint(&mut canvas);
    let [instanced, _] = draw_both_paths(&canvas);
    instanced
}

/// Draws `canvas` by instancing and in tiles, and asserts that the two agree.
fn draw_both_paths(canvas: &Canvas) -> [Image; 2] {
    let [(_, instanced), (stats, tiled)] = OFFSCREENS
        .lock()
        .unwrap()
        .each_mut()
        .map(|offscreen| (offscreen.draw(canvas).unwrap(), Image::read(&GPU, offscreen.texture()).unwrap()));
    assert!(stats.tiled);
    assert!(difference(&instanced, &tiled) <= PATH_TOLERANCE, "the paths differ by {}", difference(&instanced, &tiled));
    [instanced, tiled]
}

/// A texture to draw on, which can be read back.
fn target(size: UVec2, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureView {
    texture(size, format, 1, usage | wgpu::TextureUsages::COPY_SRC)
}

fn texture(
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    GPU.device.create_texture(&descriptor).create_view(&Default::default())
}

/// The area in pixels that white covers.
fn covered_area(image: &Image) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel.g)).sum::<f64>() / 255.0
}

/// The largest difference in any channel of any pixel, after premultiplying by alpha.
fn difference(a: &Image, b: &Image) -> u8 {
    let shown =
        |&Colour { r, g, b, a }: &Colour| [r, g, b, 255].map(|it| ((u32::from(it) * u32::from(a) + 127) / 255) as u8);
    let [a, b] = [a, b].map(|image| image.pixels().iter().flat_map(shown));
    a.zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

fn seeded_rng() -> Pcg64 {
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

/// Compares every pixel with the fraction of a 32 x 32 grid of points in it that are `inside`.
#[track_caller]
fn assert_pixels(image: &Image, tolerance: f64, inside: impl Fn(DVec2) -> bool) {
    for (x, y) in (0..image.size().y).flat_map(|y| (0..image.size().x).map(move |x| (x, y))) {
        let samples = (0..1024).map(|i| dvec2(f64::from(i % 32) + 0.5, f64::from(i / 32) + 0.5) / 32.0);
        let fraction = samples.filter(|&offset| inside(dvec2(x.into(), y.into()) + offset)).count() as f64 / 1024.0;
        let drawn = f64::from(image.pixel(x, y).g) / 255.0;
        assert!((drawn - fraction).abs() <= tolerance, "pixel {x}, {y} is {drawn}, not {fraction}");
    }
}
