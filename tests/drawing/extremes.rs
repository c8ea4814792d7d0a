//! Extreme and invalid lengths, and very large counts.

use super::*;
use carom::canvas::{Ball, Finish, Label, Stroke};
use carom::geom::Rect;
use carom::glam::{DMat3, dvec2};

const LENGTHS: [f64; 9] = [0.0, -3.0, 1e-300, 1e-9, 1e6, 1e39, f64::MAX, f64::INFINITY, f64::NAN];

#[test]
fn both_paths_agree_at_extreme_lengths() {
    let (at, colour) = (dvec2(9.3, 6.8), Colour::hex(0xc08040));
    let rect = Rect::around(at, dvec2(5.0, 3.0));
    for length in LENGTHS {
        let (stroke, radii) = (Stroke::new(length, colour), dvec2(length, 3.0));
        let shapes: [&dyn Fn(&mut Canvas); 11] = [
            &|canvas| canvas.disc(at, length, colour),
            &|canvas| canvas.ball(&Ball::new(at, length, colour)),
            &|canvas| canvas.ellipse(at, radii, 0.3, colour),
            &|canvas| canvas.digits(DMat3::from_scale_angle_translation(radii, 0.3, at), 8, colour),
            &|canvas| canvas.text(at, "R", Label::new(length, colour)),
            &|canvas| canvas.ring(at, 4.0, stroke),
            &|canvas| canvas.line(at, at + 4.0, stroke),
            &|canvas| canvas.outline(Rect::spanning(at, DVec2::MAX), stroke),
            &|canvas| canvas.slab(rect, length, Finish::Soft { blur: length }, colour),
            &|canvas| canvas.slab(rect, 2.0, Finish::Cloth { weave: length }, colour),
            &|canvas| canvas.slab(rect, 2.0, Finish::Wood { rail: length }, colour),
        ];
        for (shape, paint) in shapes.into_iter().enumerate() {
            println!("shape {shape}, of length {length:?}");
            let image = picture(19, paint);
            assert!(length >= 0.0 || covered_area(&image) == 0.0 || matches!(shape, 2..=4) && length < 0.0);
        }
    }
}

#[test]
fn any_pixel_ratio_draws_and_only_one_above_zero_draws_strokes() {
    for ratio in LENGTHS {
        let strokes = picture(19, |canvas| {
            canvas.set_pixel_ratio(ratio);
            canvas.grid_labels(WHITE);
            canvas.clear(canvas.size(), Colour::BLACK);
            canvas.ring(DVec2::splat(9.0), 1.0, Stroke::new(4.0, WHITE));
            canvas.outline(Rect::around(DVec2::splat(9.0), DVec2::ONE), Stroke::new(4.0, WHITE));
        });
        assert_eq!(covered_area(&strokes) > 0.0, ratio > 1.0, "{ratio:?}");
    }
}

#[test]
fn a_pixel_can_have_more_edges_than_the_software_adapter_loop_limit() {
    let circle = Polygon::regular(300_000).unwrap();
    for (centre, diameter) in [(2.5, 0.2), (2.5, 0.9), (2.0, 1.9)] {
        let matrix = DMat3::from_scale_angle_translation(DVec2::splat(diameter), 0.0, DVec2::splat(centre));
        let drawn = picture(5, |canvas| canvas.polygon(&circle, matrix, WHITE));
        let disc = picture(5, |canvas| canvas.disc(DVec2::splat(centre), diameter / 2.0, WHITE));
        assert!(difference(&drawn, &disc) <= 1, "{diameter}");
    }
}

#[test]
fn a_sliver_of_many_edges_covers_its_area() {
    let matrix = DMat3::from_scale_angle_translation(dvec2(1000.0, 0.2), 0.0, DVec2::splat(500.5));
    let image = picture(1000, |canvas| canvas.polygon(&Polygon::regular(10_000).unwrap(), matrix, WHITE));
    assert!((covered_area(&image) - 50.0 * std::f64::consts::PI).abs() < 1.0);
}

#[test]
fn a_long_ellipse_ends_at_its_tip() {
    for radii in [dvec2(13.0, 3000.0), dvec2(13.0, 30_000.0), dvec2(40.0, 30_000.0)] {
        // The picture holds a cap of the ellipse, which is a segment of the unit disc stretched.
        let image = picture(24, |canvas| canvas.ellipse(dvec2(12.1, 17.0 - radii.y), radii, 0.0, WHITE));
        let angle = 2.0 * (1.0 - 17.0 / radii.y).acos();
        let cap = radii.element_product() * (angle - angle.sin()) / 2.0;
        assert!((covered_area(&image) - cap).abs() < 0.2, "{radii}: {} for {cap}", covered_area(&image));
    }
}
