use super::Map;
use crate::bvh::Hit;
use crate::geom::Ray;
use glam::DVec2;

/// A ray as a shots file gives it: an origin, a slope, and one of the two ways along that line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    origin: DVec2,
    slope: f64,
    forwards: bool,
}

/// Where a shot stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// The number of the solid box.
    pub number: usize,
    /// The first point of the shot that lies in it.
    pub point: DVec2,
}

impl Shot {
    /// The shot, or `None` if `origin` is not finite. A slope that is not finite is vertical.
    pub fn new(origin: DVec2, slope: f64, forwards: bool) -> Option<Self> {
        let slope = if slope.is_finite() { slope } else { f64::INFINITY };
        origin.is_finite().then_some(Self { origin, slope, forwards })
    }

    /// Where it starts.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// Its slope, or `None` if it is vertical.
    pub fn slope(&self) -> Option<f64> {
        self.slope.is_finite().then_some(self.slope)
    }

    /// Whether it heads towards +x or, if vertical, towards +y.
    pub fn forwards(&self) -> bool {
        self.forwards
    }

    /// Its ray. The direction keeps the slope exactly, so its length is not 1.
    pub fn ray(&self) -> Ray {
        const EXPONENT: u64 = f64::INFINITY.to_bits();
        let direction = self.slope().map_or(DVec2::Y, |slope| {
            // Dividing by a power of two is exact, and keeps `t` in range however steep the slope.
            DVec2::new(1.0, slope) / f64::from_bits(slope.to_bits() & EXPONENT).max(1.0)
        });
        Ray::new(self.origin, if self.forwards { direction } else { -direction }).expect("both are finite")
    }
}

impl Map {
    /// Where `shot` meets the nearest solid box. A tie goes to the lowest number.
    pub fn fire(&self, shot: &Shot) -> Option<Impact> {
        let ray = shot.ray();
        self.impact(&ray, self.bvh().nearest_hit(&ray)?)
    }

    fn impact(&self, ray: &Ray, hit: Hit) -> Option<Impact> {
        let number = self.number(hit.index);
        ray.hit_point(&self.rects[number]).map(|point| Impact { number, point })
    }
}
