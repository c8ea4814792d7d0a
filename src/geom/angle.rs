use glam::DVec2;

/// The unit vector at `degrees` from +x towards +y. It is exact along the axes, as sines of radians are not.
#[inline]
pub fn direction(degrees: f64) -> DVec2 {
    let quarters = (degrees % 360.0 / 90.0).round();
    let rest = DVec2::from_angle((degrees % 360.0 - 90.0 * quarters).to_radians());
    // Adding zero turns -0.0 into 0.0.
    [rest, rest.perp(), -rest, -rest.perp()][(quarters as i32 & 3) as usize] + 0.0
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
    }
}
