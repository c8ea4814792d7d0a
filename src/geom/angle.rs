use glam::DVec2;

/// Adding and then subtracting this rounds to an integer, which is also left in the low bits of the sum.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// The Taylor series of cos x and sin x / x, in powers of x². Within 45 degrees, the rest is below 1e-17.
const SERIES: [DVec2; 9] = {
    let (mut terms, mut power) = ([DVec2::ONE; 9], 1);
    while power < terms.len() {
        let (last, n) = (terms[power - 1], 2.0 * power as f64);
        terms[power] = DVec2::new(-last.x / (n * (n - 1.0)), -last.y / (n * (n + 1.0)));
        power += 1;
    }
    terms
};

/// The unit vector at `degrees` from +x towards +y. It is exact along the axes, as sines of radians are not.
/// It calls on no maths library, so it is quick and gives the same bits on any machine.
#[inline]
pub fn direction(degrees: f64) -> DVec2 {
    const QUARTERS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let degrees = if degrees.abs() < 1e12 { degrees } else { degrees % 360.0 };
    let quarters = degrees * (1.0 / 90.0) + ROUNDER;
    let x = (degrees - 90.0 * (quarters - ROUNDER)).to_radians();
    // Estrin's scheme, which has a shorter dependency chain than Horner's.
    let ([one, a, b, c, d, e, f, g, h], x2, x4) = (SERIES, x * x, (x * x) * (x * x));
    let tail = (a + b * x2 + (c + d * x2) * x4) + (e + f * x2 + (g + h * x2) * x4) * (x4 * x4);
    let rest = (one + tail * x2) * DVec2::new(1.0, x);
    // Adding zero turns -0.0 into 0.0.
    QUARTERS[quarters.to_bits() as usize % 4].rotate(rest) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_are_exact_on_the_axes_and_right_between_them() {
        assert_eq!([0.0, 90.0, -180.0, 630.0].map(direction), [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]);
        for degrees in (-800..800).step_by(7).map(f64::from) {
            assert!(direction(degrees).distance(DVec2::from_angle(degrees.to_radians())) < 1e-14);
        }
        for degrees in (-4500..4500).map(|hundredths| f64::from(hundredths) / 100.0) {
            assert!(direction(degrees).distance(DVec2::from_angle(degrees.to_radians())) < 2e-16);
        }
        assert_eq!([9e11 + 30.0, 9e15 + 30.0].map(direction), [direction(30.0); 2]);
    }
}
