//! Cameras that are turned, or whose axes have different scales.

use super::*;
use carom::canvas::{Camera, Dot, Finish, Stroke, Viewport, YAxis};
use carom::geom::Rect;

/// Turned, stretched, and both.
fn cameras() -> [Camera; 3] {
    let (viewport, middle) = (Viewport::whole(UVec2::splat(40)), DVec2::splat(20.0));
    [(1.0, 0.6), (0.55, 0.0), (0.55, 2.0)].map(|(aspect, angle)| {
        let mut camera = Camera::stretch(Rect::around(DVec2::ZERO, dvec2(2.0, 2.0 / aspect)), YAxis::Up, viewport);
        camera.turn(angle, middle);
        camera
    })
}

/// Compares what `paint` draws under each camera with the pixel positions for which `inside` is true.
#[track_caller]
fn check(tolerance: f64, paint: impl Fn(&mut Canvas), inside: impl Fn(&Camera, DVec2) -> bool) {
    for camera in cameras() {
        let image = picture(40, |canvas| {
            canvas.set_camera(camera);
            paint(canvas);
        });
        assert_pixels(&image, tolerance, |pixel| inside(&camera, pixel));
    }
}

#[test]
fn fills_follow_the_camera() {
    let (centre, rect) = (dvec2(0.1, 0.2), Rect::spanning(dvec2(-1.2, -0.9), dvec2(1.1, 1.3)));
    check(0.15, |canvas| canvas.disc(centre, 1.4, WHITE), |camera, at| camera.to_world(at).distance(centre) <= 1.4);
    check(0.03, |canvas| canvas.rect(rect, WHITE), |camera, at| rect.contains_point(camera.to_world(at)));
    let is_in_rounded = |camera: &Camera, at| rect.grown(-0.5).distance_to(camera.to_world(at)) <= 0.5;
    check(0.04, |canvas| canvas.slab(rect, 0.5, Finish::Flat, WHITE), is_in_rounded);
}

#[test]
fn strokes_and_dots_keep_their_size_in_pixels() {
    let (centre, rect, stroke) =
        (dvec2(0.1, 0.2), Rect::around(DVec2::ZERO, DVec2::splat(1.2)), Stroke::new(3.0, WHITE));
    let dot = Dot { centre, radius: 6.0, colour: WHITE };
    check(0.02, |canvas| canvas.draw(&dot), |camera, at| camera.to_pixels(centre).distance(at) <= 6.0);
    check(
        0.03,
        |canvas| canvas.outline(rect, stroke),
        |camera, at| {
            let scales = dvec2(camera.axes().x_axis.length(), camera.axes().y_axis.length());
            ((camera.to_world(at).abs() - 1.2) * scales).max_element().abs() <= 1.5
        },
    );
    for camera in cameras() {
        // A stroke along a convex curve covers the curve's length times its width.
        let on_circle =
            |step: u32| camera.to_pixels(DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 999.0) * 1.5);
        let length: f64 = (0..999).map(|step| on_circle(step).distance(on_circle(step + 1))).sum();
        let image = picture(40, |canvas| {
            canvas.set_camera(camera);
            canvas.ring(DVec2::ZERO, 1.5, stroke);
        });
        assert!((covered_area(&image) / (3.0 * length) - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_pattern_turns_with_the_camera() {
    let draw = |angle: f64| {
        picture(64, |canvas| {
            let mut camera = Camera::fit(Rect::around(DVec2::ZERO, DVec2::ONE), YAxis::Down, canvas.viewport());
            camera.turn(angle, DVec2::splat(32.0));
            canvas.set_camera(camera);
            canvas.slab(
                Rect::around(DVec2::ZERO, dvec2(0.9, 0.6)),
                0.0,
                Finish::Wood { rail: 0.3 },
                Colour::hex(0x906030),
            );
        })
    };
    let (upright, turned) = (draw(0.0), draw(std::f64::consts::FRAC_PI_2));
    assert!(
        (0..64 * 64).all(|at| upright.pixel(at % 64, at / 64).r.abs_diff(turned.pixel(63 - at / 64, at % 64).r) <= 3)
    );
}
