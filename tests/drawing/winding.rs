//! Outlines that cross or retrace themselves fill by the non-zero rule, with no cracks.

use super::*;
use carom::glam::DMat3;

fn assert_non_zero(polygon: &Polygon, side: u32, tolerance: f64) {
    let mut canvas = Canvas::new(UVec2::splat(side), Colour::BLACK);
    canvas.polygon(polygon, DMat3::IDENTITY, WHITE);
    draw_both_paths(&canvas).iter().for_each(|image| assert_pixels(image, tolerance, |point| polygon.contains(point)));
}

#[test]
fn two_halves_that_wind_opposite_ways_leave_no_crack() {
    let corners = [(1.0, 1.0), (7.0, 7.0), (7.0, 1.0), (1.0, 1.0), (7.0, 7.0), (1.0, 7.0)].map(DVec2::from);
    assert_non_zero(&Polygon::new(corners).unwrap(), 8, 0.0);
}

#[test]
fn random_scribbles_have_exact_coverage() {
    let mut random = seeded_rng();
    for corners in [4, 5, 9, 30] {
        assert_non_zero(&Polygon::new((0..corners).map(|_| random_point(&mut random, 0.0, 24.0))).unwrap(), 24, 0.05);
    }
}

#[test]
fn rings_that_overlap_or_repeat_count_once() {
    let triangle = |shift: f64| Vec::from([(1.3, 1.2), (10.6, 2.1), (4.4, 10.7)].map(|it| DVec2::from(it) + shift));
    let reversed = |ring: Vec<DVec2>| ring.into_iter().rev().collect();
    assert_non_zero(&Polygon::from_rings(vec![triangle(0.0); 3]).unwrap(), 12, 0.02);
    assert_non_zero(&Polygon::from_rings(vec![triangle(0.0), reversed(triangle(0.8))]).unwrap(), 12, 0.03);
}

#[test]
fn a_scribble_with_too_many_crossings_to_resolve_has_no_dark_pixels() {
    let mut random = seeded_rng();
    let scribble = Polygon::new((0..1200).map(|_| random_point(&mut random, -2.0, 14.0))).unwrap();
    assert_non_zero(&scribble, 12, 0.2);
}
