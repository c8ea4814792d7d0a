//! A retained layer gives the picture of its shapes drawn one by one, and costs less.

use super::*;
use carom::canvas::{
    Ball, Camera, Disc, Dot, Drawable, FilledPolygon, FilledRect, Label, Layer, Line, Outline, Ring, Stroke, Text,
    Viewport, YAxis,
};
use carom::geom::Rect;
use carom::glam::DMat3;

const SIDE: u32 = 300;

type Shape = Box<dyn Drawable + Send + Sync>;

/// Shapes of every kind that a cell can keep, within 100 units of `origin`.
fn shapes(origin: DVec2) -> Vec<Shape> {
    let mut random = seeded_rng();
    let polygons = [Polygon::square(), star(&mut random, 7), star(&mut random, 90)];
    let shape = |index: usize| -> Shape {
        let (centre, radius) = (origin + random_point(&mut random, -100.0, 100.0), random.random_range(0.3..4.0));
        let colour = Colour::hex(random.random()).with_alpha(random.random_range(150..=255));
        let (rect, stroke) =
            (Rect::around(centre, dvec2(radius, 2.0)), Stroke::new(random.random_range(0.5..4.0), colour));
        match index % 8 {
            0 => Box::new(Disc { centre, radius, colour }),
            1 => Box::new(Dot { centre, radius, colour }),
            2 => Box::new(Ring { centre, radius, stroke }),
            3 => Box::new(FilledRect::new(rect, colour)),
            4 => Box::new(Outline { rect, stroke }),
            5 => Box::new(Line { from: centre, to: centre + random_point(&mut random, -30.0, 30.0), stroke }),
            6 => Box::new(Ball::new(centre, radius + 3.0, colour)),
            _ => {
                let world_from_polygon =
                    DMat3::from_scale_angle_translation(DVec2::splat(2.0 * radius), radius, centre);
                Box::new(FilledPolygon { polygon: polygons[index % 3].clone(), world_from_polygon, colour })
            }
        }
    };
    (0..1600).map(shape).collect()
}

fn camera(centre: DVec2, half_size: f64) -> Camera {
    Camera::fit(Rect::around(centre, DVec2::splat(half_size)), YAxis::Up, Viewport::whole(UVec2::splat(SIDE)))
}

fn canvas(camera: Camera, paint: impl FnOnce(&mut Canvas)) -> Canvas {
    let mut canvas = Canvas::new(UVec2::splat(SIDE), Colour::BLACK);
    canvas.set_camera(camera);
    paint(&mut canvas);
    canvas
}

/// A polygon's level of detail may differ, by a few levels along its edges.
#[track_caller]
fn assert_alike(a: &Canvas, b: &Canvas) {
    for (a, b) in draw_both_paths(a).iter().zip(&draw_both_paths(b)) {
        assert!(covered_area(a) > 100.0 && difference(a, b) <= 10, "{}", difference(a, b));
    }
}

#[test]
fn a_layer_looks_like_its_shapes_at_any_pan_and_zoom_and_at_a_billion() {
    for origin in [DVec2::ZERO, dvec2(1e9, -1e9)] {
        let (layer, all, mut random) = (Layer::from_iter(shapes(origin)), shapes(origin), seeded_rng());
        for half_size in [170.0, 110.0, 100.0, 37.0, 9.0, 2.5] {
            let camera = camera(origin + random_point(&mut random, -40.0, 40.0), half_size);
            let retained = canvas(camera, |canvas| canvas.layer(&layer));
            assert_eq!(retained.list().immediate_instances(), 0);
            assert_alike(&retained, &canvas(camera, |canvas| canvas.draw_all(&all)));
        }
    }
}

#[test]
fn a_layer_under_a_matrix_looks_like_its_shapes_under_that_camera() {
    let (all, camera) = (shapes(DVec2::ZERO), camera(dvec2(1e9, 5.0), 120.0));
    let layer = Layer::from_iter(shapes(DVec2::ZERO));
    for (scale, angle) in [(dvec2(1.5, 1.5), 0.7), (dvec2(2.0, -0.8), 0.0)] {
        let matrix = DMat3::from_scale_angle_translation(scale, angle, dvec2(1e9 + 7.0, 0.0));
        let local = camera.under(matrix).unwrap();
        assert!(local.to_pixels(DVec2::ONE).distance(camera.to_pixels(matrix.transform_point2(DVec2::ONE))) < 1e-5);
        assert_alike(
            &canvas(camera, |canvas| canvas.layer_under(&layer, matrix)),
            &canvas(local, |canvas| canvas.draw_all(&all)),
        );
    }
    assert_eq!(canvas(camera, |canvas| canvas.layer_under(&layer, DMat3::ZERO)).list().instances(), 0);
}

#[test]
fn labels_in_a_layer_keep_their_size() {
    let text = |k: u32| Text {
        at: dvec2((k % 40).into(), (k / 40).into()),
        text: k.to_string(),
        label: Label::new(11.0, WHITE),
    };
    let (all, camera) = (Vec::from_iter((0..1600).map(text)), camera(DVec2::splat(20.3), 3.3));
    assert_alike(
        &canvas(camera, |canvas| canvas.layer(&all.iter().cloned().collect())),
        &canvas(camera, |canvas| canvas.draw_all(&all)),
    );
}

#[test]
fn replacing_a_part_changes_only_that_part_and_records_no_other_again() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static RECORDED: AtomicUsize = AtomicUsize::new(0);
    struct Counted(Disc);
    impl Drawable for Counted {
        fn record(&self, to: &mut carom::canvas::Recorder) {
            RECORDED.fetch_add(1, Relaxed);
            self.0.record(to);
        }
        fn extent(&self) -> carom::canvas::Extent {
            self.0.extent()
        }
    }
    let disc =
        |k: u32, rgb| Disc { centre: dvec2((k % 50).into(), (k / 50).into()), radius: 0.4, colour: Colour::hex(rgb) };
    let (mut layer, mut camera) =
        (Layer::from_iter((0..2500).map(|k| Counted(disc(k, 0xffffff)))), camera(DVec2::splat(25.0), 30.0));
    // Enough parts that they are found through an index.
    let parts = Vec::from_iter((0..100).map(|k| layer.push([disc(k, 0xff0000)])));
    canvas(camera, |canvas| canvas.layer(&layer));
    let recorded = RECORDED.load(Relaxed);
    layer.replace(parts[3], (1000..2200).map(|k| disc(k, 0x0000ff)));
    camera.zoom(1.1, DVec2::splat(150.0));
    let [image, _] = draw_both_paths(&canvas(camera, |canvas| canvas.layer(&layer)));
    let colour_of =
        |k| image.pixel(camera.to_pixels(disc(k, 0).centre).x as u32, camera.to_pixels(disc(k, 0).centre).y as u32);
    assert_eq!([2, 3, 1500].map(colour_of), [0xff0000, 0xffffff, 0x0000ff].map(Colour::hex));
    assert_eq!(RECORDED.load(Relaxed), recorded);
}

#[test]
fn shapes_off_screen_or_under_a_pixel_take_few_instances_and_keep_their_brightness_and_order() {
    let mut random = seeded_rng();
    let mut speck =
        |rgb| Disc { centre: random_point(&mut random, 0.0, 100.0), radius: 0.06, colour: Colour::hex(rgb) };
    let mut all = Vec::from_iter((0..300_000).map(|k| speck(if k < 150_000 { 0xff0000 } else { 0x00ff00 })));
    all.insert(150_000, Disc { centre: DVec2::splat(20.0), radius: 6.0, colour: Colour::hex(0x0000ff) });
    let white = Vec::from_iter((0..300_000).map(|_| speck(0xffffff)));
    for (all, half_sizes) in [(all, &[1.0, 55.0, 70.0][..]), (white, &[60.0, 3000.0, 30_000.0])] {
        let layer = Layer::from_iter(all.iter().copied());
        for &half_size in half_sizes {
            let camera = camera(DVec2::splat(50.0), half_size);
            let retained = canvas(camera, |canvas| canvas.layer(&layer));
            assert!(retained.list().instances() < 20_000, "{} at {half_size}", retained.list().instances());
            let wanted = OFFSCREENS.lock().unwrap()[1].image(&canvas(camera, |canvas| canvas.draw_all(&all))).unwrap();
            for image in draw_both_paths(&retained) {
                // The sums of each channel over blocks of 10 by 10 pixels.
                for corner in (0..900).map(|block| (block % 30 * 10, block / 30 * 10)) {
                    let sum = |image: &Image| -> carom::glam::DVec3 {
                        let pixels = (0..100).map(|at| image.pixel(corner.0 + at % 10, corner.1 + at / 10));
                        pixels.map(|it| carom::glam::dvec3(it.r.into(), it.g.into(), it.b.into())).sum()
                    };
                    assert!(
                        (sum(&image) - sum(&wanted)).abs().max_element() < 700.0,
                        "{corner:?} at {half_size}: {} {}",
                        sum(&image),
                        sum(&wanted)
                    );
                }
            }
        }
    }
}

#[test]
fn one_odd_shape_among_many_neither_vanishes_nor_spoils_the_bounds() {
    let dot = |centre, radius| Dot { centre, radius, colour: WHITE };
    for radius in [50.0, 1e15] {
        let odd = [dot(DVec2::ZERO, radius), dot(DVec2::NAN, 1.0)];
        let layer = Layer::from_iter(std::iter::repeat_n(dot(DVec2::ZERO, 1.0), 2000).chain(odd));
        let [image, _] = draw_both_paths(&canvas(camera(DVec2::ZERO, 1.0), |canvas| canvas.layer(&layer)));
        assert_eq!((image.pixel(190, 150), layer.bounds()), (WHITE, Some(Rect::ZERO)));
    }
}

#[test]
fn tiny_polygons_in_a_layer_cover_their_own_area() {
    let (triangle, place) = (Polygon::regular(3).unwrap(), |k: u32| dvec2((k % 120).into(), (k / 120).into()) * 2.0);
    let copy = |k| FilledPolygon {
        polygon: triangle.clone(),
        world_from_polygon: DMat3::from_translation(place(k)),
        colour: WHITE,
    };
    let retained = canvas(camera(DVec2::splat(120.0), 150.0), |canvas| canvas.layer(&(0..14_400).map(copy).collect()));
    assert!(retained.list().instances() < 3000);
    assert!((covered_area(&draw_both_paths(&retained)[0]) / (14_400.0 * triangle.area()) - 1.0).abs() < 0.03);
}
