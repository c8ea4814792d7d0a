use glam::DVec2;

/// The point of the segment from `from` to `to` that is nearest to `point`. The ends may be one point.
#[inline]
pub fn nearest_on_segment(point: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let (along, length) = (to - from).normalize_and_length();
    from + along * along.dot(point - from).clamp(0.0, length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn the_nearest_point_is_the_foot_or_an_end() {
        let nearest = |x, y| nearest_on_segment(dvec2(x, y), dvec2(1.0, 1.0), dvec2(9.0, 7.0));
        assert!(nearest(2.0, 8.0).distance(dvec2(5.0, 4.0)) < 1e-14);
        assert!(nearest(-5.0, 0.0) == dvec2(1.0, 1.0) && nearest(20.0, 7.0).distance(dvec2(9.0, 7.0)) < 1e-14);
        assert_eq!(nearest_on_segment(DVec2::ZERO, DVec2::ONE, DVec2::ONE), DVec2::ONE);
    }
}
