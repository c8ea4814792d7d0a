//! Far from the origin and deep in a zoom, the picture stays exact.

use super::*;
use carom::canvas::{Ball, Camera, Finish, Label, Stroke, YAxis};
use carom::geom::{Ray, Rect};
use carom::glam::{DMat3, dvec2};

/// One of every shape, within 10 units of `origin`.
pub fn paint_everything(canvas: &mut Canvas, origin: DVec2) {
    canvas.set_camera(Camera::fit(Rect::around(origin, DVec2::splat(10.0)), YAxis::Up, canvas.viewport()));
    let (at, stroke) = (|x, y| origin + dvec2(x, y), Stroke::new(1.5, Colour::hex(0x80ffc0)));
    let matrix = |x, y, size| DMat3::from_scale_angle_translation(DVec2::splat(size), 0.4, at(x, y));
    canvas.slab(Rect::spanning(at(-9.5, -9.5), at(9.5, -2.5)), 1.0, Finish::Wood { rail: 2.0 }, Colour::hex(0x704020));
    canvas.disc(at(-6.1, 6.3), 2.2, Colour::hex(0xff8040));
    canvas.ellipse(at(0.2, 6.1), dvec2(3.0, 1.0), 0.5, Colour::hex(0x4080ff));
    canvas.ball(&Ball::new(at(6.3, 6.2), 2.5, Colour::hex(0xd02020)));
    canvas.rect(Rect::spanning(at(-8.3, -1.1), at(-4.6, 2.2)), WHITE.with_alpha(128));
    canvas.outline(Rect::spanning(at(-7.3, -2.1), at(-3.6, 1.2)), stroke);
    canvas.line(at(-9.0, -9.0), at(3.0, -4.0), stroke);
    canvas.ray(Ray::new(at(1.0, 1.0), dvec2(3.0, -1.0)).unwrap(), stroke);
    canvas.polygon(&star(&mut seeded_rng(), 60), matrix(1.0, 0.0, 4.0), Colour::hex(0xffe040).with_alpha(200));
    canvas.polygon(&Polygon::square(), matrix(7.0, 1.0, 2.0), WHITE);
    canvas.digits(matrix(5.0, -6.0, 3.0), 42, WHITE);
    canvas.text(at(-6.0, -6.1), "carom", Label::new(20.0, WHITE));
}

#[test]
fn the_picture_is_the_same_at_a_billion() {
    let near = picture(256, |canvas| paint_everything(canvas, DVec2::ZERO));
    let far = picture(256, |canvas| paint_everything(canvas, dvec2(1e9, -1e9)));
    assert!(covered_area(&near) > 5000.0 && difference(&near, &far) <= 1, "{}", difference(&near, &far));
}

#[test]
fn a_polygon_whose_own_points_are_far_away_is_as_exact() {
    let draw = |origin: DVec2| {
        let triangle = Polygon::new([dvec2(3.0, 4.5), dvec2(60.25, 9.0), dvec2(20.0, 58.5)].map(|p| p + origin));
        picture(64, |canvas| canvas.polygon(&triangle.unwrap(), DMat3::from_translation(-origin), WHITE))
    };
    assert!(difference(&draw(DVec2::ZERO), &draw(DVec2::splat(1e9))) <= 1);
}

#[test]
fn the_edge_of_a_huge_shape_is_exact() {
    // Each of these fills what lies left of x = 20.25.
    let expected = picture(64, |canvas| canvas.rect(Rect::spanning(DVec2::ZERO, dvec2(20.25, 64.0)), WHITE));
    for size in [1e6, 1e9, 1e12] {
        let centre = dvec2(20.25 - size, 32.0);
        let matrix = DMat3::from_scale_angle_translation(DVec2::splat(2.0 * size), 0.0, centre);
        let shapes: [&dyn Fn(&mut Canvas); 5] = [
            &|canvas| canvas.rect(Rect::around(centre, DVec2::splat(size)), WHITE),
            &|canvas| canvas.outline(Rect::around(centre, DVec2::splat(size / 2.0)), Stroke::new(size, WHITE)),
            &|canvas| canvas.disc(centre, size, WHITE),
            &|canvas| canvas.ellipse(centre, dvec2(size, 2.0 * size), 0.0, WHITE),
            &|canvas| canvas.polygon(&Polygon::square(), matrix, WHITE),
        ];
        for (shape, paint) in shapes.into_iter().enumerate() {
            assert!(difference(&picture(64, paint), &expected) <= 2, "shape {shape} at {size}");
        }
    }
}

#[test]
fn huge_lines_and_outlines_keep_their_width() {
    let stroke = Stroke::new(1.0, WHITE);
    let short = picture(64, |canvas| canvas.line(dvec2(-10.0, -5.0), dvec2(100.0, 50.0), stroke));
    let long = picture(64, |canvas| canvas.line(dvec2(-2e11, -1e11), dvec2(2e11, 1e11), stroke));
    assert!(covered_area(&short) > 60.0 && difference(&short, &long) <= 1);
    let outline =
        picture(64, |canvas| canvas.outline(Rect::spanning(dvec2(10.3, -1e300), dvec2(1e300, 1e300)), stroke));
    assert!((covered_area(&outline) - 64.0).abs() < 0.3);
}

#[test]
fn at_extreme_zoom_a_slab_keeps_its_opening_and_its_roundness() {
    let square = Rect::around(DVec2::ZERO, DVec2::ONE);
    let covers = |x: f64, y: f64, rounding, finish| {
        let image = picture(4, |canvas| {
            canvas.set_camera(Camera::fit(Rect::around(dvec2(x, y), DVec2::splat(1e-9)), YAxis::Up, canvas.viewport()));
            canvas.slab(square, rounding, finish, WHITE);
        });
        image.pixel(2, 2) == WHITE
    };
    for (x, y) in [-0.9, 0.1, 0.9].into_iter().flat_map(|x| [(x, -0.9), (x, 0.1), (x, 0.9)]) {
        assert_eq!(covers(x, y, 0.0, Finish::Wood { rail: 0.2 }), (x, y) != (0.1, 0.1));
        assert_eq!(covers(x, y, 1.0, Finish::Flat), x.hypot(y) < 1.0);
    }
}
