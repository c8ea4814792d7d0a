//! Large frames and small adapters.

use super::precision::paint_everything;
use super::*;
use carom::geom::Rect;
use carom::glam::{DMat3, dvec2, uvec2};
use carom::gpu::{Error, wgpu};

#[test]
fn two_million_shapes_all_draw() {
    // One for each pixel, so a single lost shape leaves a hole.
    let image = picture(1450, |canvas| {
        for corner in (0..1450 * 1450).map(|i| dvec2(f64::from(i % 1450), f64::from(i / 1450))) {
            canvas.rect(Rect::spanning(corner, corner + 1.0), WHITE);
        }
    });
    assert!(image.pixels().iter().all(|&pixel| pixel == WHITE));
}

#[test]
fn an_adapter_with_minimal_limits_splits_its_buffers_and_draws_the_same() {
    let limits = wgpu::Limits { max_buffer_size: 50_000, ..wgpu::Limits::downlevel_webgl2_defaults() };
    let small = Gpu::with_limits(Gpu::headless().unwrap().adapter, limits).unwrap();
    let paint = |canvas: &mut Canvas| {
        let mut random = seeded_rng();
        for _ in 0..2 {
            for _ in 0..7000 {
                canvas.disc(random_point(&mut random, 0.0, 256.0), 2.0, Colour::hex(random.random()));
            }
            paint_everything(canvas, DVec2::ZERO);
            canvas.set_camera(carom::canvas::Camera::pixels(canvas.viewport()));
        }
    };
    let (mut canvas, mut offscreen) = (Canvas::new(uvec2(256, 256), Colour::BLACK), Offscreen::new(&small));
    paint(&mut canvas);
    let stats = offscreen.draw(&canvas).unwrap();
    assert!(stats.instances > 14_000 && stats.draw_calls >= canvas.list().draw_calls() + 4);
    assert_eq!(offscreen.image(&canvas).unwrap(), picture(256, paint));
}

#[test]
fn an_adapter_with_compute_shaders_but_small_buffers_is_not_given_tiles() {
    let limits = wgpu::Limits { max_buffer_size: 200_000, ..Default::default() };
    let small = Gpu::with_limits(Gpu::headless().unwrap().adapter, limits).unwrap();
    let image = Offscreen::new(&small).with_path(DrawPath::Tiled).image(&Canvas::new(uvec2(8, 8), WHITE));
    assert_eq!(image.unwrap().pixel(7, 7), WHITE);
}

#[test]
fn shapes_of_alternating_kinds_share_one_draw_call() {
    let (shapes, mut random) = ([Polygon::square(), Polygon::regular(20).unwrap()], seeded_rng());
    let mut canvas = Canvas::new(uvec2(256, 256), Colour::BLACK);
    for shape in shapes.iter().cycle().take(1000) {
        let at = random_point(&mut random, 0.0, 256.0);
        canvas.polygon(shape, DMat3::from_scale_angle_translation(DVec2::splat(9.0), at.x, at), WHITE);
    }
    let stats = Offscreen::new(&GPU).with_path(DrawPath::Instanced).draw(&canvas).unwrap();
    assert_eq!((stats.instances, stats.draw_calls, canvas.list().draw_calls()), (1000, 1, 1));
}

#[test]
fn many_different_polygons_each_keep_their_own_points() {
    let mut random = seeded_rng();
    let stars: Vec<Polygon> = (0..1024).map(|_| star(&mut random, 70)).collect();
    let image = picture(512, |canvas| {
        for (star, index) in stars.iter().zip(0..) {
            let at = dvec2(f64::from(index % 32), f64::from(index / 32)) * 16.0 + 8.0;
            canvas.polygon(star, DMat3::from_scale_angle_translation(DVec2::splat(7.0), 0.0, at), WHITE);
        }
    });
    for (star, index) in stars.iter().zip(0..) {
        let cell = (0..256).map(|i| f64::from(image.pixel(index % 32 * 16 + i % 16, index / 32 * 16 + i / 16).g));
        assert!((cell.sum::<f64>() / 255.0 - star.area() * 49.0).abs() < 0.1, "star {index}");
    }
}

#[test]
fn a_picture_that_no_texture_can_hold_is_an_error() {
    for size in [uvec2(0, 10), uvec2(10, 1 << 20)] {
        let refused = Offscreen::new(&GPU).draw(&Canvas::new(size, Colour::BLACK));
        assert!(matches!(refused, Err(Error::Size { .. })));
    }
}

#[test]
fn a_destroyed_device_is_an_error_and_so_is_a_call_that_wgpu_refuses() {
    let (gpu, canvas) = (Gpu::headless().unwrap(), Canvas::new(uvec2(8, 8), WHITE));
    let mut offscreen = Offscreen::new(&gpu);
    assert_eq!(offscreen.image(&canvas).unwrap().pixel(7, 7), WHITE);
    gpu.queue.write_texture(offscreen.texture().as_image_copy(), &[], Default::default(), offscreen.texture().size());
    assert!(matches!(gpu.wait(), Err(Error::Device(cause)) if cause.to_string().contains("write_texture")));
    gpu.device.destroy();
    assert!(matches!(offscreen.image(&canvas), Err(Error::Lost)));
}

#[test]
fn the_first_draw_on_a_destroyed_device_is_an_error() {
    for path in [DrawPath::Instanced, DrawPath::Tiled] {
        let (gpu, canvas) = (Gpu::headless().unwrap(), Canvas::new(uvec2(8, 8), WHITE));
        let mut offscreen = Offscreen::new(&gpu).with_path(path);
        gpu.device.destroy();
        assert!(matches!(offscreen.draw(&canvas), Err(Error::Lost)));
    }
}

#[test]
#[should_panic = "a bug of our own"]
fn a_panic_on_a_working_device_is_not_hidden() {
    GPU.guard(|| panic!("a bug of our own")).ok();
}
