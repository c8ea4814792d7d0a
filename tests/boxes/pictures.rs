//! What the layers and the overlay draw.

use super::{flat_map, rect, view_of};
use carom::canvas::{Camera, Canvas, Patch, Viewport, YAxis};
use carom::geom::{Colour, Rect};
use carom::glam::{DVec2, UVec2, dvec2, uvec2};
use carom::gpu::{Gpu, Image, Offscreen, Renderer};
use carom::map::{MapBuilder, Shot};
use carom::overlay::{Overlay, Tree, depth_colour};
use carom::views::boxes::{Layer, Layers};
use carom::views::{BoxesView, View};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::sync::{LazyLock, Mutex};

const SIDE: u32 = 256;

/// The blue channel of a solid's colour.
const SOLID: u8 = 0x8f;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
static OFFSCREEN: LazyLock<Mutex<Offscreen>> = LazyLock::new(|| Mutex::new(Offscreen::new(&GPU)));

fn camera(world: Rect) -> Camera {
    Camera::fit(world, YAxis::Up, Viewport::whole(UVec2::splat(SIDE)))
}

fn paint(view: &mut BoxesView, camera: Camera) -> Canvas {
    let mut canvas = Canvas::new(UVec2::splat(SIDE), Colour::BLACK);
    canvas.set_camera(camera);
    view.paint(&mut canvas);
    view.paint_overlay(&mut canvas, false);
    canvas
}

fn draw(canvas: &Canvas) -> Image {
    OFFSCREEN.lock().unwrap().image(canvas).unwrap()
}

fn colour_at(image: &Image, camera: &Camera, point: DVec2) -> Colour {
    let pixel = camera.to_pixels(point).as_uvec2();
    image.pixel(pixel.x, pixel.y)
}

#[test]
fn a_patch_shows_each_pixel_as_given() {
    let (mut canvas, coverage) = (Canvas::new(uvec2(12, 12), Colour::BLACK), |x, y| (x * x + 3 * y + 6) as u32 % 8);
    canvas.patch(dvec2(-2.0, 3.0), &Patch::from_fn(coverage), Colour::WHITE);
    for (at, pixel) in draw(&canvas).pixels().iter().enumerate() {
        let (x, y) = (at % 12 + 2, (at / 12).wrapping_sub(3));
        let expected = if x < 8 && y < 8 { f64::from(coverage(x, y)) / 7.0 * 255.0 } else { 0.0 };
        assert!((f64::from(pixel.g) - expected).abs() <= 1.0, "{x} {y}");
    }
}

#[test]
fn many_small_boxes_light_the_pixels_that_they_cover_after_any_pan() {
    let mut random = Pcg64::seed_from_u64(3);
    let mut point = |limit: f64| dvec2(random.random_range(0.0..limit), random.random_range(0.0..limit));
    let rects: Vec<Rect> = (0..40_000).map(|_| Rect::around(point(400.0), point(1.0) + 0.5)).collect();
    let mut view = BoxesView::new(flat_map(rects.iter().copied()), Vec::new());
    let mut camera = camera(rect(50.0, 50.0, 306.0, 306.0));
    for step in [dvec2(0.0, 0.0), dvec2(37.0, -5.0), dvec2(-101.0, 70.0)] {
        camera.pan(step);
        let mut areas = vec![0.0; (SIDE * SIDE) as usize];
        for pixel_rect in rects.iter().map(|it| Rect::spanning(camera.to_pixels(it.min()), camera.to_pixels(it.max())))
        {
            let span = |axis: usize| pixel_rect.min()[axis] as u32..SIDE.min(pixel_rect.max()[axis].ceil() as u32);
            for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
                let pixel = Rect::around(uvec2(x, y).as_dvec2() + 0.5, DVec2::splat(0.5));
                areas[(y * SIDE + x) as usize] +=
                    pixel_rect.intersection(&pixel).map_or(0.0, |it| it.size().element_product());
            }
        }
        let canvas = paint(&mut view, camera);
        assert!(canvas.list().immediate_instances() < 100);
        // Small boxes are moved to whole pixels, so single pixels may differ but the total may not.
        let lit = Vec::from_iter(draw(&canvas).pixels().iter().map(|pixel| f64::from(pixel.b) / f64::from(SOLID)));
        assert!(lit.iter().zip(&areas).all(|(&lit, &area)| area > 0.0 || lit < 0.05));
        let expected = 1.0 - (-areas.iter().sum::<f64>() / areas.len() as f64).exp();
        assert!((lit.iter().sum::<f64>() / lit.len() as f64 - expected).abs() < 0.02);
    }
}

#[test]
fn boxes_that_tile_the_plane_leave_no_hole_however_small_they_are_drawn() {
    let cell = |at: u32| Rect::around(uvec2(at % 400, at / 400).as_dvec2(), DVec2::splat(0.5));
    let mut view = BoxesView::new(flat_map((0..160_000).map(cell)), Vec::new());
    for half_size in [90.0, 230.0, 700.0, 3000.0, 9000.0] {
        let camera = camera(Rect::around(DVec2::splat(200.0), DVec2::splat(half_size)));
        let (image, inside) = (draw(&paint(&mut view, camera)), view.map().bounds().grown(-1.5 / camera.scale()));
        let pixels = (0..SIDE * SIDE).map(|at| uvec2(at % SIDE, at / SIDE));
        for pixel in pixels.filter(|pixel| inside.contains_point(camera.to_world(pixel.as_dvec2() + 0.5))) {
            assert!(image.pixel(pixel.x, pixel.y).b >= SOLID - 2, "a hole at {pixel}, with a half size of {half_size}");
        }
    }
}

#[test]
fn a_tiny_container_far_from_the_origin_is_outlined_exactly_and_never_vanishes() {
    let mut view = view_of("0 60 60 60.0000001 60.0000001 1\n1 60 60 60.00000005 60.00000005");
    view.layers = Layers::only(&[Layer::Containers]);
    let tiny = view.map().rects()[0];
    for halvings in 0..36 {
        let camera = camera(Rect::around(tiny.centre(), DVec2::splat(1e-7 * 2f64.powi(halvings))));
        let image = draw(&paint(&mut view, camera));
        let total_red: f64 = image.pixels()[60 * SIDE as usize..].iter().map(|pixel| f64::from(pixel.r)).sum();
        // A stroke one pixel wide, round a square of this side.
        let side = 128.0 / 2f64.powi(halvings);
        let area = (side + 1.0).powi(2) - (side - 1.0).max(0.0).powi(2);
        assert!((total_red / area / (f64::from(depth_colour(0).r) * 190.0 / 255.0) - 1.0).abs() < 0.04, "{halvings}");
    }
}

#[test]
fn each_layer_draws_only_its_own_features() {
    let mut view = view_of("0 0 0 8 8 1 2 3 4\n1 7 1 10 2\n1 1 1 3 3\n1 2 2 4 4\n0 1 5 6 7 5\n1 4 5.5 5 6.5");
    view.set_shots(vec![Shot::new(dvec2(2.0, 6.0), 0.0, true).unwrap()]);
    let camera = camera(rect(-1.0, -1.0, 15.0, 15.0));
    let points = [(1.5, 1.5), (6.0, 6.0), (9.0, 1.5), (2.5, 2.5), (3.0, 6.0), (4.5, 6.0)].map(DVec2::from);
    let mut marked = |layers: Layers| {
        view.layers = layers;
        let image = draw(&paint(&mut view, camera));
        points.map(|point| u8::from(colour_at(&image, &camera, point) != Colour::BLACK))
    };
    assert_eq!(marked(Layers::only(&[Layer::Solids])), [1, 0, 1, 1, 0, 1]);
    assert_eq!(marked(Layers::only(&[Layer::Containers])), [0, 1, 0, 0, 0, 0]);
    assert_eq!(marked(Layers::only(&[Layer::Errors])), [0, 0, 1, 0, 0, 0]);
    assert_eq!(marked(Layers::only(&[Layer::Pairs])), [0, 0, 0, 1, 0, 0]);
    assert_eq!(marked(Layers::only(&[Layer::Shots])), [0, 0, 0, 0, 1, 0]);
    assert_eq!(marked(Layers::only(&[Layer::Hits])), [0, 0, 0, 0, 0, 1]);
    assert_eq!(marked(Layers::only(&[Layer::Heat])), [1; 6]);
    let mut roots = Layers::only(&[Layer::Containers]);
    roots.depths = 0..=0;
    assert_eq!(marked(roots), [0; 6]);
}

#[test]
fn a_polled_view_does_not_wait_for_its_heat_map_and_ends_on_the_same_picture() {
    let [mut polled, mut waiting] = [(); 2].map(|()| view_of("0 0 0 8 8 1 2\n1 1 1 3 3\n1 4 5 5 7"));
    let camera = camera(rect(0.0, 0.0, 8.0, 8.0));
    polled.poll();
    [&mut polled, &mut waiting].into_iter().for_each(|view| view.layers = Layers::only(&[Layer::Heat]));
    paint(&mut polled, camera);
    assert!(polled.heat().is_none());
    // The measurement that this poll starts is out of date before it ends.
    assert!(polled.poll());
    [&mut polled, &mut waiting].into_iter().for_each(|view| view.measure_heat_over(Some(rect(2.0, 2.0, 6.0, 3.0))));
    while polled.poll() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(paint(&mut polled, camera).list() == paint(&mut waiting, camera).list());
}

#[test]
fn a_container_that_sticks_out_is_drawn_where_its_parent_is_out_of_sight() {
    let mut view = view_of("0 0 0 1 1 1\n0 50 50 60 60 2\n1 0 0 1 1");
    view.layers = Layers::only(&[Layer::Containers]);
    let camera = camera(rect(47.0, 47.0, 63.0, 63.0));
    assert_ne!(colour_at(&draw(&paint(&mut view, camera)), &camera, dvec2(55.0, 50.0)), Colour::BLACK);
}

#[test]
fn many_small_containers_are_drawn_only_when_zoomed_in_or_at_a_single_depth() {
    let mut builder = MapBuilder::default();
    for cell in (0..10_000).map(|at| Rect::around(uvec2(at % 100, at / 100).as_dvec2(), DVec2::splat(0.4))) {
        let solid = builder.push(cell, []);
        builder.push(cell, [solid]);
    }
    let mut view = BoxesView::new(builder.build().unwrap(), Vec::new());
    view.layers = Layers::only(&[Layer::Containers]);
    let outlines = |view: &mut BoxesView, side: f64| {
        let canvas = paint(view, camera(rect(-0.5, -0.5, side - 0.5, side - 0.5)));
        // The legend adds fewer than 50.
        canvas.list().instances() / 50 * 50
    };
    assert_eq!([outlines(&mut view, 100.0), outlines(&mut view, 8.0)], [0, 50]);
    view.layers.depths = 0..=0;
    assert_eq!(outlines(&mut view, 100.0), 10_000);
}

#[test]
fn the_overlay_draws_a_foreign_tree_over_what_the_pass_holds() {
    /// Squares about the origin, each half the size of its parent, without end.
    struct Halves;
    impl Tree for Halves {
        fn walk(&self, visit: &mut dyn FnMut(Rect, usize) -> bool) {
            (0..).find(|&depth| !visit(Rect::around(DVec2::ZERO, DVec2::splat(0.5f64.powi(depth as i32))), depth));
        }
    }
    let (size, camera, navy) = (UVec2::splat(SIDE), camera(rect(-2.0, -2.0, 2.0, 2.0)), Colour::hex(0x000080));
    let mut offscreen = Offscreen::new(&GPU);
    offscreen.draw(&Canvas::new(size, Colour::BLACK)).unwrap();
    let (target, mut encoder) = (offscreen.texture(), GPU.device.create_command_encoder(&Default::default()));
    let host = Renderer::new(&GPU.device, &GPU.queue, target.format());
    let mut pass = host.begin_pass(&mut encoder, &target.create_view(&Default::default()), navy);
    let stats = Overlay::new(&GPU.device, &GPU.queue, target.format()).draw(&mut pass, size, &[(&Halves, camera)]);
    drop(pass);
    GPU.queue.submit([encoder.finish()]);
    let image = Image::read(&GPU, target).unwrap();
    assert_eq!((stats.unwrap().instances, colour_at(&image, &camera, dvec2(0.75, 0.0))), (3, navy));
    for (depth, x) in [(0, 1.0), (1, 0.5)] {
        let expected = navy.mix(depth_colour(depth), 220.0 / 255.0);
        assert!(colour_at(&image, &camera, dvec2(x, 0.0)).g.abs_diff(expected.g) <= 1);
    }
}
