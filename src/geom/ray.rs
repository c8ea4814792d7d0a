use super::Rect;
use glam::DVec2;

/// A half-line with a finite origin and a finite direction that is not zero, and need not have length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "RayFields"))]
pub struct Ray {
    origin: DVec2,
    direction: DVec2,
}

/// The serialised form of a [`Ray`], which is validated on deserialisation.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct RayFields {
    origin: DVec2,
    direction: DVec2,
}

#[cfg(feature = "serde")]
impl TryFrom<RayFields> for Ray {
    type Error = &'static str;

    fn try_from(RayFields { origin, direction }: RayFields) -> Result<Self, Self::Error> {
        Self::new(origin, direction).ok_or("a ray needs finite coordinates, and a direction that is not zero")
    }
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

    /// The point `origin + t * direction`.
    #[inline]
    pub fn at(&self, t: f64) -> DVec2 {
        self.origin + self.direction * t
    }

    /// The least `t` at which the ray is in `rect`: 0 from inside, and `None` for a miss. Grazing counts.
    /// The ray ends where `t` leaves the range of f64.
    #[inline(always)]
    pub fn hit(&self, rect: &Rect) -> Option<f64> {
        let (enter_x, exit_x) = self.between(rect, 0);
        let (enter_y, exit_y) = self.between(rect, 1);
        let enter = greater(greater(enter_x, enter_y), 0.0);
        ((enter <= exit_x) & (enter <= exit_y) & (enter <= f64::MAX)).then_some(enter)
    }

    /// The first point of the ray in `rect`. Unlike [`Self::at`], it lies exactly on the face that was hit.
    pub fn hit_point(&self, rect: &Rect) -> Option<DVec2> {
        let t = self.hit(rect)?;
        let mut point = self.at(t).clamp(rect.min(), rect.max());
        for axis in (0..2).filter(|&axis| self.between(rect, axis).0 == t) {
            point[axis] = self.origin[axis].clamp(rect.min()[axis], rect.max()[axis]);
        }
        Some(point)
    }

    /// The slab test: the interval of `t` in which the ray is within `rect`'s extent along `axis`.
    #[inline(always)]
    fn between(&self, rect: &Rect, axis: usize) -> (f64, f64) {
        let (origin, step, min, max) = (self.origin[axis], self.direction[axis], rect.min()[axis], rect.max()[axis]);
        if step == 0.0 {
            let enter = if min <= origin && origin <= max { f64::NEG_INFINITY } else { f64::INFINITY };
            return (enter, -enter);
        }
        let (a, b) = (arrival(min, origin, step), arrival(max, origin, step));
        (if a < b { a } else { b }, greater(a, b))
    }
}

/// The `t` at which `origin + step * t` is `face`.
///
/// Dividing rounds once, so a ray through a corner reaches both faces at the same `t`. Multiplying by the
/// reciprocal would not: 49 * (1 / 49) is less than 1.
#[inline(always)]
fn arrival(face: f64, origin: f64, step: f64) -> f64 {
    if (face - origin).abs() <= f64::MAX {
        return (face - origin) / step;
    }
    std::hint::cold_path();
    (face * 0.5 - origin * 0.5) / step * 2.0
}

/// `f64::max` in one instruction, for numbers that are not NaN. Of 0.0 and -0.0 it gives `b`.
#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
