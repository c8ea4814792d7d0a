//! Colour, blending, order and clipping.

use super::*;
use carom::canvas::{Ball, Camera, Stroke, Viewport, YAxis};
use carom::geom::Rect;
use carom::glam::{DMat3, dvec2, uvec2};
use carom::gpu::{Renderer, wgpu};

/// Covers the middle of a 16-pixel picture with the nth kind of flat shape.
fn cover(canvas: &mut Canvas, shape: u32, colour: Colour) {
    let middle = DVec2::splat(8.0);
    let matrix = DMat3::from_scale_angle_translation(DVec2::splat(9.0), 0.3, middle);
    match shape {
        0 => canvas.disc(middle, 5.0, colour),
        1 => canvas.ellipse(middle, dvec2(6.0, 4.0), 1.0, colour),
        2 => canvas.rect(Rect::around(middle, DVec2::splat(4.0)), colour),
        3 => canvas.outline(Rect::around(middle, DVec2::ONE), Stroke::new(6.0, colour)),
        4 => canvas.line(DVec2::ZERO, middle * 2.0, Stroke::new(5.0, colour)),
        _ => canvas.polygon(&Polygon::regular(12).unwrap(), matrix, colour),
    }
}

#[test]
fn opaque_colours_come_out_unchanged() {
    let mut random = seeded_rng();
    for shape in (0..6).cycle().take(60) {
        let colour = Colour::hex(random.random());
        assert_eq!(picture(16, |canvas| cover(canvas, shape, colour)).pixel(8, 8), colour);
    }
}

#[test]
fn half_of_white_on_black_is_128() {
    let image = picture(4, |canvas| canvas.rect(Rect::spanning(DVec2::ZERO, dvec2(1.501, 4.0)), WHITE));
    assert_eq!(image.pixel(1, 1), Colour::rgb(128, 128, 128));
}

#[test]
fn translucent_shapes_of_every_kind_blend_in_the_order_of_the_calls() {
    let mut random = seeded_rng();
    for _ in 0..40 {
        let shapes =
            [(); 6].map(|()| (random.random_range(0..6), Colour::hex(random.random()).with_alpha(random.random())));
        let image = picture(16, |canvas| shapes.iter().for_each(|&(shape, colour)| cover(canvas, shape, colour)));
        let over = |below: f64, &(_, colour): &(u32, Colour)| {
            below + (f64::from(colour.r) - below) * f64::from(colour.a) / 255.0
        };
        assert!((f64::from(image.pixel(8, 8).r) - shapes.iter().fold(0.0, over)).abs() <= 3.0, "{shapes:?}");
    }
}

#[test]
fn a_ball_shows_its_own_colour_and_a_dark_side() {
    let colour = Colour::hex(0x123456);
    let image = picture(100, |canvas| canvas.ball(&Ball::new(DVec2::splat(50.0), 48.0, colour)));
    let near = |pixel: &&Colour| pixel.r.abs_diff(colour.r) < 12 && pixel.b.abs_diff(colour.b) < 12;
    assert!(image.pixels().iter().filter(near).count() > 2000);
    assert!(image.pixel(36, 31).r > 200 && image.pixel(72, 78).b < colour.b);
}

#[test]
fn a_camera_draws_only_in_its_viewport_and_y_may_run_up() {
    let viewport = Viewport { origin: uvec2(8, 16), size: uvec2(16, 100) };
    let image = picture(32, |canvas| {
        canvas.set_camera(Camera::pixels(viewport));
        canvas.disc(DVec2::ZERO, 1000.0, WHITE);
    });
    assert!(covered_area(&image) == 256.0 && image.pixel(8, 16) == WHITE && image.pixel(23, 31) == WHITE);
    let image = picture(32, |canvas| {
        canvas.set_camera(Camera::fit(Rect::around(DVec2::ZERO, DVec2::ONE), YAxis::Up, canvas.viewport()));
        canvas.rect(Rect::spanning(DVec2::ZERO, DVec2::ONE), WHITE);
    });
    assert!(covered_area(&image) == 256.0 && image.pixel(31, 0) == WHITE);
}

#[test]
fn a_transparent_background_keeps_the_colours_of_translucent_shapes() {
    let colour = Colour::hex(0xff8000).with_alpha(128);
    let image = picture(16, |canvas| {
        canvas.clear(canvas.size(), Colour::BLACK.with_alpha(0));
        cover(canvas, 0, colour);
    });
    assert_eq!((image.pixel(8, 8), image.pixel(0, 0).a), (colour, 0));
}

#[test]
fn an_srgb_target_gets_the_same_opaque_colours() {
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let target = target(uvec2(16, 16), format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let (background, colour) = (Colour::hex(0x0a3c78), Colour::hex(0xc86414));
    let mut canvas = Canvas::new(uvec2(16, 16), background);
    cover(&mut canvas, 0, colour);
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, format);
    renderer.draw(&canvas, &target).unwrap();
    let image = Image::read(&GPU, target.texture()).unwrap();
    for (drawn, wanted) in [(image.pixel(0, 0), background), (image.pixel(8, 8), colour)] {
        let off = [drawn.r.abs_diff(wanted.r), drawn.g.abs_diff(wanted.g), drawn.b.abs_diff(wanted.b)];
        assert!(off.iter().all(|&off| off <= 1), "{drawn} is not {wanted}");
    }
}

#[test]
fn many_faint_layers_reach_their_true_colour_on_both_paths() {
    let (background, mut random) = (Colour::hex(0x203040), seeded_rng());
    for ((alpha, layers), shape) in [(1, 600), (2, 40), (5, 100), (17, 300), (40, 9), (63, 50)].into_iter().zip(0..) {
        let colour = Colour::hex(random.random());
        let mut canvas = Canvas::new(uvec2(16, 16), background);
        (0..layers).for_each(|_| cover(&mut canvas, shape, colour.with_alpha(alpha)));
        let wanted = colour.mix(background, (1.0 - f64::from(alpha) / 255.0).powi(layers));
        for drawn in draw_both_paths(&canvas).map(|image| image.pixel(8, 8)) {
            let off = [drawn.r.abs_diff(wanted.r), drawn.g.abs_diff(wanted.g), drawn.b.abs_diff(wanted.b)];
            assert!(off.iter().all(|&off| off <= 2), "{drawn} is not {wanted}, at an alpha of {alpha}");
        }
    }
}

#[test]
fn opaque_specks_pile_up_as_faint_layers_do() {
    let mut canvas = Canvas::new(uvec2(8, 8), Colour::BLACK);
    (0..2000).for_each(|_| canvas.disc(DVec2::splat(4.5), 0.02, WHITE));
    let wanted = 255.0 * (1.0 - (1.0 - std::f64::consts::PI * 0.02 * 0.02).powi(2000));
    assert!(draw_both_paths(&canvas).iter().all(|image| (f64::from(image.pixel(4, 4).g) - wanted).abs() <= 2.0));
}

#[test]
fn only_a_pile_of_faint_shapes_takes_the_extra_pass() {
    let draw_calls = |alpha: u8, spacing: f64| {
        let mut canvas = Canvas::new(uvec2(256, 256), Colour::BLACK);
        (0..20).for_each(|index| {
            canvas.disc(DVec2::splat(6.0 + spacing * f64::from(index)), 4.0, WHITE.with_alpha(alpha))
        });
        OFFSCREENS.lock().unwrap()[0].draw(&canvas).unwrap().draw_calls
    };
    assert_eq!([draw_calls(255, 0.0), draw_calls(5, 12.0), draw_calls(5, 0.0)], [1, 1, 2]);
}
