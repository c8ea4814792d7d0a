//! Seven-segment digits.

use super::Canvas;
use crate::geom::{Colour, Polygon};
use glam::{DAffine2, DMat3, DVec2, dvec2};
use std::sync::LazyLock;

/// The segments that each digit lights, from the lowest bit: top, then clockwise, then the middle.
const LIT: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];

/// Lengths in digit heights: a stroke's thickness, the gap at each end of it, and the step to the next digit.
const THICKNESS: f64 = 0.15;
const GAP: f64 = 0.018;
const PITCH: f64 = 0.72;

/// The length of a segment from joint to joint.
const SEGMENT: f64 = (1.0 - THICKNESS) / 2.0;

static DIGITS: LazyLock<[Polygon; 10]> = LazyLock::new(|| {
    LIT.map(|lit| {
        let rings = (0..7).filter(|segment| lit >> segment & 1 == 1).map(segment).collect();
        Polygon::from_oriented_rings(rings).expect("segments have area")
    })
});

/// One segment's outline, a bar with pointed ends, in a digit of height 1 about the origin with y up.
fn segment(index: usize) -> Vec<DVec2> {
    let (x, y) = [(0.0, 1.0), (0.5, 0.5), (0.5, -0.5), (0.0, -1.0), (-0.5, -0.5), (-0.5, 0.5), (0.0, 0.0)][index];
    let along = if x == 0.0 { DVec2::X } else { DVec2::Y };
    let (tip, side) = (SEGMENT / 2.0 - GAP, THICKNESS / 2.0);
    let half = [dvec2(tip - side, -side), dvec2(tip, 0.0), dvec2(tip - side, side)];
    half.into_iter().chain(half.map(|p| -p)).map(|p| dvec2(x, y) * SEGMENT + along.rotate(p)).collect()
}

impl Canvas {
    /// Draws `number` in seven-segment digits, transformed by an affine matrix. In local space, the digits are 1 high
    /// and centred on the origin, with their tops towards +y.
    pub fn digits(&mut self, world_from_digits: DMat3, number: u64, colour: Colour) {
        let (pixel_from_digits, count) = (self.camera().pixel_from(world_from_digits), digit_count(number));
        let mut rest = number;
        for place in 0..count {
            let x = (f64::from(count - 1) / 2.0 - f64::from(place)) * PITCH;
            // A 1 has only its right-hand segments; in the middle of its place it looks evenly spaced.
            let digit = &DIGITS[(rest % 10) as usize];
            let shift = DAffine2::from_translation(dvec2(x - digit.bounds().centre().x, 0.0));
            self.recorder().polygon(digit, pixel_from_digits * shift, colour);
            rest /= 10;
        }
    }

    /// The width of what [`Self::digits`] draws for `number`, in local space.
    pub fn digits_width(number: u64) -> f64 {
        f64::from(digit_count(number) - 1) * PITCH + SEGMENT + THICKNESS
    }
}

fn digit_count(number: u64) -> u32 {
    number.max(1).ilog10() + 1
}
