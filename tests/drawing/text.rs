//! Text, digits and the grid.

use super::*;
use carom::canvas::{Align, Ball, Camera, Label, Markings, YAxis};
use carom::geom::Rect;
use carom::glam::{DMat3, DQuat, dvec2};

/// The first and last column with a lit pixel.
fn columns(image: &Image) -> (u32, u32) {
    let mut lit = (0..image.size().x).filter(|&x| (0..image.size().y).any(|y| image.pixel(x, y).g > 0));
    (lit.next().unwrap(), lit.next_back().unwrap())
}

#[test]
fn digits_light_the_standard_segments() {
    let probes =
        [('a', 50, 16), ('b', 67, 33), ('c', 67, 67), ('d', 50, 84), ('e', 33, 67), ('f', 33, 33), ('g', 50, 50)];
    let segments = ["abcdef", "", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
    for (digit, expected) in (0..).zip(segments) {
        let upright = DMat3::from_scale_angle_translation(dvec2(80.0, -80.0), 0.0, DVec2::splat(50.0));
        let image = picture(100, |canvas| canvas.digits(upright, digit, WHITE));
        if digit == 1 {
            assert_eq!(columns(&image), (44, 55), "a 1 is one centred stroke");
        } else {
            let lit: String =
                probes.iter().filter(|&&(_, x, y)| image.pixel(x, y).g > 200).map(|probe| probe.0).collect();
            assert_eq!(lit, expected, "digit {digit}");
        }
    }
}

#[test]
fn a_number_matches_digits_width_and_reads_from_the_left() {
    let upright = DMat3::from_scale_angle_translation(dvec2(40.0, -40.0), 0.0, DVec2::splat(64.0));
    let image = picture(128, |canvas| canvas.digits(upright, 800, WHITE));
    let (first, last) = columns(&image);
    assert!((f64::from(last - first) - Canvas::digits_width(800) * 40.0).abs() <= 1.5);
    assert!(image.pixel(35, 64) == WHITE && image.pixel(93, 64) == Colour::BLACK, "only the 8 has a middle bar");
}

#[test]
fn text_is_aligned_and_measured() {
    for (align, start) in [(Align::Left, 0.0), (Align::Centre, 0.5), (Align::Right, 1.0)] {
        let (label, mut width) = (Label::new(24.0, WHITE).aligned(align), 0.0);
        let image = picture(256, |canvas| {
            width = canvas.text_width("H é H", label);
            canvas.text(DVec2::splat(128.0), "H é H", label);
        });
        let (first, last) = columns(&image);
        let left = 128.0 - start * width;
        assert!((f64::from(first) - left).abs() < 4.0 && (f64::from(last) - left - width).abs() < 4.0);
    }
}

#[test]
fn a_glyph_has_its_hole_and_the_same_area_at_any_size() {
    let draw =
        |size: f64| picture(512, |c| c.text(DVec2::splat(256.0), 'O', Label::new(size, WHITE).aligned(Align::Centre)));
    let (small, large) = (draw(10.0), draw(500.0));
    assert_eq!(large.pixel(256, 256), Colour::BLACK);
    assert!((covered_area(&small) * 2500.0 / covered_area(&large) - 1.0).abs() < 0.02);
}

#[test]
fn a_balls_number_turns_with_it() {
    let draw = |orientation| {
        let ball = Ball { markings: Markings::Spot, orientation, ..Ball::new(DVec2::splat(50.0), 48.0, WHITE) };
        picture(100, |canvas| {
            canvas.clear(canvas.size(), WHITE);
            canvas.ball_number(&ball, 1);
        })
    };
    let centroid = |image: Image| {
        let dark = (0..10_000).filter(|i| image.pixel(i % 100, i / 100).g < 128);
        let positions: Vec<DVec2> = dark.map(|i| dvec2((i % 100).into(), (i / 100).into())).collect();
        positions.iter().sum::<DVec2>() / positions.len() as f64
    };
    let facing = centroid(draw(DQuat::IDENTITY));
    // Rolling along +x turns a ball about -y, and carries its top towards +x.
    let rolled = centroid(draw(DQuat::from_rotation_y(-0.5)));
    assert!((rolled - facing).distance(dvec2(46.0 * 0.5f64.sin(), 0.0)) < 1.5, "{facing} {rolled}");
    assert!(centroid(draw(DQuat::from_rotation_y(std::f64::consts::PI))).distance(facing) < 0.5);
}

#[test]
fn the_grid_keeps_its_density_at_any_zoom_and_its_axes_at_the_origin() {
    for size in [1e-9, 3e-3, 1.0, 47.0, 1e30] {
        let image = picture(400, |canvas| {
            let world = Rect::spanning(DVec2::splat(-0.2512 * size), DVec2::splat(0.7488 * size));
            canvas.set_camera(Camera::fit(world, YAxis::Down, canvas.viewport()));
            canvas.grid(WHITE);
        });
        assert!(image.pixel(100, 5) == WHITE && image.pixel(5, 100) == WHITE);
        let row = (0..400).min_by_key(|&y| image.pixel(5, y).g).unwrap();
        let lines = (0..400).filter(|&x| image.pixel(x, row).g > image.pixel(5, row).g).count();
        assert!((10..=28).contains(&lines), "{lines} lines at {size}");
    }
}
