//! The tiled path compared with instancing, and the choice between them.

use super::*;
use crate::common::{SHOWS, sample_stage};
use carom::canvas::{Ball, Camera, Disc, Finish, Label, Markings, Patch, Stroke, Viewport};
use carom::geom::Rect;
use carom::glam::{DMat3, DQuat, dvec2, uvec2};
use carom::gpu::{Renderer, wgpu};

/// One shape of any kind, size and opacity, somewhere near the picture.
pub fn random_shape(canvas: &mut Canvas, random: &mut Pcg64) {
    let at = random_point(random, -0.1, 1.1) * canvas.size().as_dvec2();
    // Integer positions put edges exactly on the borders of pixels and tiles.
    let at = if random.random_bool(0.2) { (at / 4.0).round() * 4.0 } else { at };
    let radius = if random.random_bool(0.2) { 8.0 } else { 2f64.powf(random.random_range(-2.0..6.5)) };
    let colour = Colour::hex(random.random()).with_alpha(if random.random() { 255 } else { random.random() });
    let (half_size, angle) = (dvec2(1.0, random.random_range(0.1..2.0)) * radius, random.random_range(0.0..6.3));
    let (rect, stroke) = (Rect::around(at, half_size), Stroke::new(random.random_range(0.2..6.0), colour));
    let grain = radius * random.random_range(0.05..0.5);
    let finishes =
        [Finish::Flat, Finish::Soft { blur: grain }, Finish::Cloth { weave: grain }, Finish::Wood { rail: grain }];
    match random.random_range(0..14) {
        0 => canvas.disc(at, radius, colour),
        1 => canvas.ring(at, radius, stroke),
        2 => canvas.ellipse(at, half_size, angle, colour),
        3 => canvas.rect(rect, colour),
        4 => canvas.outline(rect, stroke),
        5 => canvas.line(at, at + DVec2::from_angle(angle) * 4.0 * radius, stroke),
        6 => canvas.text(at, "R8%", Label::new(radius, colour)),
        7 => canvas.patch(at, &Patch::from_fn(|x, y| (x ^ y) as u32), colour),
        8 => {
            let (markings, orientation) = (Markings::StripeAndSpot, DQuat::from_rotation_x(angle));
            canvas.ball(&Ball { markings, orientation, ..Ball::new(at, radius, colour) });
        }
        9 => {
            let corners = random.random_range(8..40);
            canvas.polygon(&star(random, corners), DMat3::from_scale_angle_translation(half_size, angle, at), colour);
        }
        finish => canvas.slab(rect, radius * random.random::<f64>(), finishes[finish - 10], colour),
    }
}

#[test]
fn both_paths_agree_on_random_canvases() {
    let mut random = seeded_rng();
    for shapes in [1, 3, 10, 60].repeat(40) {
        let size = uvec2(random.random_range(1..200), random.random_range(1..120));
        let mut canvas = Canvas::new(size, Colour::hex(random.random()));
        for _ in 0..shapes {
            if random.random_bool(0.1) {
                let [origin, size] =
                    [0.5, 1.0].map(|max| (random_point(&mut random, 0.0, max) * size.as_dvec2()).as_uvec2());
                canvas.set_camera(Camera::pixels(Viewport { origin, size }));
            }
            random_shape(&mut canvas, &mut random);
        }
        let [instanced, tiled] = draw_both_paths(&canvas);
        assert!(shapes > 1 || difference(&instanced, &tiled) <= 2);
    }
}

#[test]
fn a_pile_of_ellipses_and_polygons_takes_few_dispatches() {
    let (mut canvas, mut random) = (Canvas::new(uvec2(40, 40), Colour::BLACK), seeded_rng());
    for _ in 0..1500 {
        let mut random_matrix = || {
            DMat3::from_scale_angle_translation(dvec2(4.0, 2.0), random.random(), random_point(&mut random, 15.0, 25.0))
        };
        let (first, second) = (random_matrix(), random_matrix());
        canvas.ellipse_under(first, Colour::hex(random.random()));
        canvas.polygon(&star(&mut random, 9), second, Colour::hex(random.random()));
    }
    draw_both_paths(&canvas);
    assert!(OFFSCREENS.lock().unwrap()[1].draw(&canvas).unwrap().draw_calls <= 2);
}

#[test]
fn opaque_colours_and_halves_are_exact_in_tiles() {
    let mut canvas = Canvas::new(uvec2(64, 64), Colour::BLACK.with_alpha(0));
    for value in 0..=255 {
        let (corner, colour) =
            (dvec2((value % 16).into(), (value / 16).into()) * 3.0, Colour::rgb(value, !value, value / 3));
        canvas.rect(Rect::spanning(corner, corner + 3.0), colour);
    }
    canvas.rect(Rect::spanning(dvec2(50.0, 0.0), dvec2(51.5, 9.0)), WHITE);
    let [_, image] = draw_both_paths(&canvas);
    for value in 0..=255 {
        assert_eq!(
            image.pixel(u32::from(value % 16) * 3, u32::from(value / 16) * 3),
            Colour::rgb(value, !value, value / 3)
        );
    }
    assert_eq!((image.pixel(51, 1), image.pixel(60, 60).a), (WHITE.with_alpha(128), 0));
}

#[test]
fn a_tile_can_have_more_shapes_than_the_software_adapter_loop_limit() {
    let (mut canvas, pixel) = (Canvas::new(uvec2(8, 4), Colour::BLACK), Rect::spanning(DVec2::ZERO, DVec2::ONE));
    (0..150_000).for_each(|_| canvas.rect(pixel, Colour::hex(0xff0000)));
    canvas.rect(pixel, WHITE);
    assert_eq!(OFFSCREENS.lock().unwrap()[1].image(&canvas).unwrap().pixel(0, 0), WHITE);
}

#[test]
fn many_shapes_at_once_give_the_picture_of_one_call_for_each() {
    let mut random = seeded_rng();
    let disc =
        |_| Disc { centre: random_point(&mut random, -9.0, 209.0), radius: 3.0, colour: Colour::hex(random.random()) };
    let discs = Vec::from_iter((0..20_000).map(disc));
    let between_two = |canvas: &mut Canvas, paint: &dyn Fn(&mut Canvas)| {
        canvas.ball(&Ball::new(DVec2::splat(100.0), 90.0, WHITE));
        paint(canvas);
        canvas.ball(&Ball::new(DVec2::splat(50.0), 30.0, WHITE));
    };
    let wanted = picture(200, |canvas| between_two(canvas, &|canvas| discs.iter().for_each(|disc| canvas.draw(disc))));
    assert!(picture(200, |canvas| between_two(canvas, &|canvas| canvas.draw_all(&discs))) == wanted);
}

#[test]
fn the_inside_of_a_huge_triangle_is_solid() {
    let triangle = Polygon::new([dvec2(-900.3, 20.0), dvec2(31_000.7, -9000.1), dvec2(29_000.9, 11_000.3)]).unwrap();
    let mut canvas = Canvas::new(uvec2(100, 60), Colour::BLACK);
    canvas.polygon(&triangle, DMat3::IDENTITY, WHITE);
    assert!(draw_both_paths(&canvas).iter().flat_map(Image::pixels).all(|&pixel| pixel == WHITE));
}

/// A 1080p picture of `count` small discs.
fn discs(count: usize) -> Canvas {
    let (mut canvas, mut random) = (Canvas::new(uvec2(1920, 1080), Colour::BLACK), seeded_rng());
    (0..count).for_each(|_| canvas.disc(random_point(&mut random, 0.0, 1080.0), 3.0, Colour::hex(random.random())));
    canvas
}

fn is_software() -> bool {
    GPU.adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

#[test]
fn auto_picks_tiles_only_for_a_heavy_load_on_a_software_adapter() {
    let mut offscreen = Offscreen::new(&GPU);
    assert!(!offscreen.draw(&discs(100)).unwrap().tiled);
    assert_eq!(offscreen.draw(&discs(20_000)).unwrap().tiled, is_software());
}

#[test]
fn a_gradual_warm_up_draws_every_frame_and_ends_in_tiles() {
    let (canvas, format) = (discs(30_000), wgpu::TextureFormat::Rgba8Unorm);
    let (target, [wanted, _]) = (target(canvas.size(), format, Renderer::TARGET_USAGES), draw_both_paths(&canvas));
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, format);
    renderer.warm_up_gradually();
    let frames = [(); 3].map(|()| {
        let stats = renderer.draw(&canvas, &target).unwrap();
        assert!(difference(&Image::read(&GPU, target.texture()).unwrap(), &wanted) <= PATH_TOLERANCE);
        (renderer.is_warming_up(), stats.tiled)
    });
    assert_eq!(frames, [(false, false), (is_software(), false), (false, is_software())]);
}

#[test]
fn what_tiles_cannot_draw_is_drawn_by_instancing() {
    use wgpu::{TextureFormat::*, TextureUsages};
    let mut canvas = Canvas::new(uvec2(8, 4), Colour::BLACK);
    let mut check = |format, usage, shapes: usize| {
        for _ in 0..shapes {
            canvas.disc(DVec2::ONE, 1.0, Colour::hex(0xff0000));
            canvas.rect(Rect::around(DVec2::ONE, DVec2::ONE), WHITE);
        }
        let (mut renderer, target) =
            (Renderer::new(&GPU.device, &GPU.queue, format), target(canvas.size(), format, usage));
        renderer.set_path(DrawPath::Tiled);
        assert!(!renderer.draw(&canvas, &target).unwrap().tiled);
        assert_eq!(Image::read(&GPU, target.texture()).unwrap().pixel(0, 0), WHITE);
    };
    check(Bgra8Unorm, TextureUsages::RENDER_ATTACHMENT, 1);
    check(Bgra8UnormSrgb, Renderer::TARGET_USAGES, 1);
    check(Bgra8Unorm, Renderer::TARGET_USAGES, 40_000);
}

#[test]
fn both_paths_agree_on_every_view() {
    use carom::views::Deadline;
    for name in SHOWS {
        let (size, mut stage) = (uvec2(811, 457), sample_stage(name));
        let mut canvas = Canvas::new(size, stage.background);
        (stage.viewport, stage.bvh) = (Viewport::whole(size), true);
        stage.advance(1.5, Deadline::NEVER);
        stage.paint(&mut canvas, size, true);
        assert!(canvas.list().instances() > 20);
        draw_both_paths(&canvas);
    }
}

#[test]
fn canvases_that_are_encoded_before_one_submit_each_keep_their_own_picture() {
    let (format, mut random) = (wgpu::TextureFormat::Bgra8Unorm, seeded_rng());
    let canvases = [40, 64, 24].map(|side| {
        let mut canvas = Canvas::new(UVec2::splat(side), Colour::hex(random.random()));
        canvas.disc(random_point(&mut random, 5.0, 20.0), 6.0, WHITE);
        let matrix = DMat3::from_scale_angle_translation(dvec2(9.0, 9.0), 0.0, random_point(&mut random, 5.0, 20.0));
        canvas.polygon(&star(&mut random, side), matrix, Colour::hex(random.random()));
        canvas
    });
    for (index, path) in [DrawPath::Instanced, DrawPath::Tiled].into_iter().enumerate() {
        let mut renderer = Renderer::new(&GPU.device, &GPU.queue, format);
        renderer.set_path(path);
        // The second round reuses the first one's buffers.
        for _ in 0..2 {
            let targets = canvases.each_ref().map(|canvas| target(canvas.size(), format, Renderer::TARGET_USAGES));
            let pairs = || canvases.iter().zip(&targets);
            GPU.queue
                .submit(Vec::from_iter(pairs().map(|(canvas, target)| renderer.encode(canvas, target).unwrap().0)));
            for (canvas, target) in pairs() {
                assert!(Image::read(&GPU, target.texture()).unwrap() == draw_both_paths(canvas)[index], "{path:?}");
            }
        }
    }
}
