//! Shapes cover their true area, and each pixel gets its true coverage.

use super::*;
use carom::canvas::{Ball, Finish, Stroke};
use carom::geom::{Ray, Rect};
use carom::glam::{DMat3, dvec2};
use std::f64::consts::{PI, TAU};

/// Within 1%, or for a tiny shape within the rounding of its few pixels to bytes.
#[track_caller]
fn assert_area(image: &Image, area: f64) {
    let lit = image.pixels().iter().filter(|pixel| pixel.g > 0).count().max(4) as f64;
    let tolerance = (0.01 * area).max(0.5 * lit.sqrt().max(lit.min(6.0)) / 255.0);
    assert!((covered_area(image) - area).abs() <= tolerance, "drew {} of {area}", covered_area(image));
}

/// Sizes from a tenth of a pixel to 100 pixels, each at a random position within a pixel of the middle of 256.
fn sizes() -> impl Iterator<Item = (f64, DVec2)> {
    let mut random = seeded_rng();
    (0..=60).map(move |step| (0.1 * 1000f64.powf(f64::from(step) / 60.0), random_point(&mut random, 127.0, 128.0)))
}

fn random_matrix(random: &mut Pcg64, size: f64, centre: DVec2) -> DMat3 {
    let scale = dvec2(if random.random() { size } else { -size }, size * random.random_range(0.2..1.0));
    DMat3::from_scale_angle_translation(scale, random.random_range(0.0..TAU), centre)
        * DMat3::from_angle(random.random_range(0.0..TAU))
}

#[test]
fn discs_cover_their_area() {
    for (radius, centre) in sizes() {
        assert_area(&picture(256, |canvas| canvas.disc(centre, radius, WHITE)), PI * radius * radius);
    }
}

#[test]
fn rings_cover_their_area() {
    for ((radius, centre), width) in sizes().zip([0.6, 1.0, 3.0].into_iter().cycle()) {
        let area = PI * ((radius + width / 2.0).powi(2) - (radius - width / 2.0).max(0.0).powi(2));
        assert_area(&picture(256, |canvas| canvas.ring(centre, radius, Stroke::new(width, WHITE))), area);
    }
    assert_area(&picture(256, |canvas| canvas.ring(dvec2(1e9, 128.0), 1e9 - 50.3, Stroke::new(2.0, WHITE))), 512.0);
}

#[test]
fn balls_cover_their_area() {
    for (radius, centre) in sizes() {
        // Lighting changes the colour, so this reads how much of a transparent background is covered.
        let image = picture(256, |canvas| {
            canvas.clear(canvas.size(), WHITE.with_alpha(0));
            canvas.ball(&Ball::new(centre, radius, Colour::hex(0x3050c0)));
        });
        let (covered, area) =
            (image.pixels().iter().map(|p| f64::from(p.a) / 255.0).sum::<f64>(), PI * radius * radius);
        assert!((covered - area).abs() <= (0.01 * area).max(0.01), "drew {covered} of {area}");
    }
}

#[test]
fn ellipses_cover_their_area() {
    let mut random = seeded_rng();
    for (size, centre) in sizes() {
        let matrix = random_matrix(&mut random, size, centre);
        assert_area(&picture(256, |canvas| canvas.ellipse_under(matrix, WHITE)), PI * matrix.determinant().abs());
        let (radii, angle) = (dvec2(120.0, size), random.random_range(0.0..TAU));
        assert_area(&picture(256, |canvas| canvas.ellipse(centre, radii, angle, WHITE)), PI * 120.0 * size);
    }
    let needle = picture(1024, |canvas| canvas.ellipse(DVec2::splat(512.0), dvec2(600.0, 5.0), 0.7, WHITE));
    assert_area(&needle, PI * 3000.0);
}

#[test]
fn rectangles_outlines_and_slabs_cover_their_area() {
    for (size, centre) in sizes() {
        let (rect, width, height) = (Rect::around(centre, dvec2(size, 0.6 * size)), 2.0 * size, 1.2 * size);
        assert_area(&picture(256, |canvas| canvas.rect(rect, WHITE)), width * height);
        let rounded = picture(256, |canvas| canvas.slab(rect, 0.2 * size, Finish::Flat, WHITE));
        assert_area(&rounded, width * height - (4.0 - PI) * (0.2 * size).powi(2));
        for stroke in [0.4, 1.0, 4.5] {
            let area = (width + stroke) * (height + stroke) - (width - stroke).max(0.0) * (height - stroke).max(0.0);
            assert_area(&picture(256, |canvas| canvas.outline(rect, Stroke::new(stroke, WHITE))), area);
        }
    }
}

#[test]
fn lines_and_rays_cover_their_area_at_every_angle() {
    for (turn, (length, centre)) in sizes().enumerate() {
        let to = centre + DVec2::from_angle(turn as f64 * TAU / 24.0) * length;
        for width in [0.5, 1.0, 6.0] {
            assert_area(&picture(256, |canvas| canvas.line(centre, to, Stroke::new(width, WHITE))), length * width);
        }
    }
    for (direction, length) in [(dvec2(-0.0, 1e-300), 156.0), (dvec2(-3e300, 0.0), 100.0), (dvec2(4.0, 3.0), 195.0)] {
        let ray = Ray::new(DVec2::splat(100.0), direction).unwrap();
        assert_area(&picture(256, |canvas| canvas.ray(ray, Stroke::new(2.0, WHITE))), 2.0 * length);
    }
}

#[test]
fn polygons_cover_their_area_whether_instanced_or_rasterised_into_masks() {
    let mut random = seeded_rng();
    for polygon in
        [Polygon::regular(3).unwrap(), Polygon::regular(8).unwrap(), star(&mut random, 9), star(&mut random, 300)]
    {
        for (size, centre) in sizes() {
            let matrix = random_matrix(&mut random, size, centre);
            let image = picture(256, |canvas| canvas.polygon(&polygon, matrix, WHITE));
            assert_area(&image, polygon.area() * matrix.determinant().abs());
        }
    }
}

#[test]
fn each_pixel_of_a_disc_has_exact_coverage() {
    for radius in [0.7, 2.3, 11.0, 14.0] {
        let centre = dvec2(16.3, 15.6);
        let image = picture(32, |canvas| canvas.disc(centre, radius, WHITE));
        assert_pixels(&image, if radius < 12.0 { 0.012 } else { 0.05 }, |point| point.distance(centre) <= radius);
    }
}

#[test]
fn each_pixel_of_an_ellipse_has_nearly_exact_coverage() {
    let mut random = seeded_rng();
    for size in [3.0, 9.0, 20.0, 22.0, 23.0] {
        let matrix = random_matrix(&mut random, size, dvec2(24.3, 23.6));
        let (image, inverse) = (picture(48, |canvas| canvas.ellipse_under(matrix, WHITE)), matrix.inverse());
        assert_pixels(&image, 0.15, |point| inverse.transform_point2(point).length() <= 1.0);
    }
}

#[test]
fn each_pixel_of_a_polygon_has_exact_coverage() {
    let mut random = seeded_rng();
    for (corners, size) in [(5, 12.0), (40, 30.0)] {
        let (polygon, matrix) = (star(&mut random, corners), random_matrix(&mut random, size, dvec2(20.3, 19.6)));
        let (image, inverse) = (picture(40, |canvas| canvas.polygon(&polygon, matrix, WHITE)), matrix.inverse());
        assert_pixels(&image, 0.02, |point| polygon.contains(inverse.transform_point2(point)));
    }
}

#[test]
fn a_translucent_polygon_or_outline_shows_no_seam() {
    let (disc, translucent) = (Polygon::regular(500).unwrap(), WHITE.with_alpha(100));
    let matrix = DMat3::from_scale_angle_translation(DVec2::splat(500.0), 0.0, DVec2::splat(256.0));
    let image = picture(512, |canvas| canvas.polygon(&disc, matrix, translucent));
    for (x, y) in (0..512).flat_map(|y| (0..512).map(move |x| (x, y))) {
        let inside = dvec2(x.into(), y.into()).distance(DVec2::splat(255.5)) < 248.0;
        assert!(!inside || image.pixel(x, y).g == 100, "pixel {x}, {y} is {:?}", image.pixel(x, y));
    }
    let rect = Rect::spanning(dvec2(6.3, 7.7), dvec2(20.1, 24.9));
    let image = picture(32, |canvas| canvas.outline(rect, Stroke::new(3.0, WHITE)));
    assert_pixels(&image, 0.03, |point| {
        rect.grown(1.5).contains_point(point) && !rect.grown(-1.5).contains_point(point)
    });
}

#[test]
fn a_self_crossing_outline_fills_by_the_non_zero_rule() {
    let pentagram = Polygon::new((0..5).map(|corner| DVec2::from_angle(f64::from(corner) * 2.0 * TAU / 5.0) * 30.0));
    let image =
        picture(64, |canvas| canvas.polygon(&pentagram.unwrap(), DMat3::from_translation(DVec2::splat(32.0)), WHITE));
    assert_eq!(image.pixel(32, 32), WHITE);
}

#[test]
fn empty_and_nan_shapes_draw_nothing() {
    let image = picture(32, |canvas| {
        let (middle, square, stroke) = (DVec2::splat(16.0), Polygon::square(), Stroke::new(2.0, WHITE));
        for bad in [0.0, -1.0, f64::NAN] {
            canvas.disc(middle, bad, WHITE);
            canvas.ball(&Ball::new(middle, bad, WHITE));
            canvas.line(DVec2::ZERO, middle, Stroke::new(bad, WHITE));
            canvas.outline(Rect::around(middle, DVec2::ONE), Stroke::new(bad, WHITE));
        }
        for bad in [0.0, f64::NAN] {
            let matrix = DMat3::from_cols_array(&[9.0, 0.0, 0.0, 0.0, bad, 0.0, 16.0, 16.0, 1.0]);
            canvas.polygon(&square, matrix, WHITE);
            canvas.ellipse_under(matrix, WHITE);
            canvas.text_under(matrix, "text", WHITE);
        }
        canvas.disc(dvec2(16.0, f64::NAN), 5.0, WHITE);
        canvas.line(middle, middle, stroke);
        canvas.line(middle, dvec2(f64::NAN, 3.0), stroke);
        canvas.line(dvec2(3.0, f64::NAN), middle, stroke);
        canvas.rect(Rect::spanning(dvec2(3.5, 3.5), dvec2(3.5, 9.0)), WHITE);
    });
    assert_eq!(covered_area(&image), 0.0);
}
