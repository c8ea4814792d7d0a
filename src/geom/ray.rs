use glam::DVec2;

/// A half-line with a finite origin and a finite direction that is not zero, and need not have length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: DVec2,
    direction: DVec2,
}

impl Ray {
    /// The ray, or `None` if a coordinate is not finite or the direction is zero.
    #[inline]
    pub fn new(origin: DVec2, direction: DVec2) -> Option<Self> {
        (origin.is_finite() && direction.is_finite() && direction != DVec2::ZERO).then_some(Self { origin, direction })
    }

    /// Where it starts.
    #[inline]
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// Where it heads.
    #[inline]
    pub fn direction(&self) -> DVec2 {
        self.direction
    }

    /// The point `t` directions from the origin.
    #[inline]
    pub fn at(&self, t: f64) -> DVec2 {
        self.origin + self.direction * t
    }
}
