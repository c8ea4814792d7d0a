use super::Map;
use crate::bvh::Hit;
use crate::geom::Ray;
use glam::DVec2;
use rayon::prelude::*;

/// A ray as a shots file gives it: an origin, a slope, and one of the two ways along that line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "ShotFields", try_from = "ShotFields"))]
pub struct Shot {
    origin: DVec2,
    slope: f64,
    forwards: bool,
}

/// Where a shot meets a box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    /// The number of the solid box.
    pub number: usize,
    /// The first point of the shot that lies in it.
    pub point: DVec2,
}

/// The result of firing a set of shots at a map.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Volley {
    /// By shot: its nearest hit.
    pub impacts: Vec<Option<Impact>>,
    /// By box number: how many shots hit it.
    pub counts: Vec<usize>,
}

impl Volley {
    /// The box that was hit most, if any was hit. A tie goes to the lowest number.
    pub fn most_hit(&self) -> Option<usize> {
        (0..self.counts.len()).rev().max_by_key(|&number| self.counts[number]).filter(|&number| self.counts[number] > 0)
    }
}

/// The serialised form of a [`Shot`], which is validated on deserialisation.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct ShotFields {
    origin: DVec2,
    slope: Option<f64>,
    forwards: bool,
}

#[cfg(feature = "serde")]
impl TryFrom<ShotFields> for Shot {
    type Error = &'static str;

    fn try_from(ShotFields { origin, slope, forwards }: ShotFields) -> Result<Self, Self::Error> {
        Self::new(origin, slope.unwrap_or(f64::INFINITY), forwards).ok_or("a shot needs a finite origin")
    }
}

#[cfg(feature = "serde")]
impl From<Shot> for ShotFields {
    fn from(shot: Shot) -> Self {
        Self { origin: shot.origin, slope: shot.slope(), forwards: shot.forwards }
    }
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
        // Scaling by a power of two is exact. With the larger part from 2 to 4, `t` stays in range on any map.
        let scaled = |slope: f64| DVec2::new(1.0, slope) / f64::from_bits(slope.to_bits() & EXPONENT).max(1.0);
        let direction = 2.0 * self.slope().map_or(DVec2::Y, scaled);
        Ray::new(self.origin, if self.forwards { direction } else { -direction }).expect("both are finite")
    }
}

impl Map {
    /// Where `shot` meets the nearest solid box. A tie goes to the lowest number.
    pub fn fire(&self, shot: &Shot) -> Option<Impact> {
        let ray = shot.ray();
        self.impact(&ray, self.bvh().nearest_hit(&ray)?)
    }

    /// Fires every shot, on all threads. Each counts for the nearest solid box or, to `pierce`, for all in its way.
    pub fn volley(&self, shots: &[Shot], pierce: bool) -> Volley {
        let rays: Vec<Ray> = shots.iter().map(Shot::ray).collect();
        let hits = self.bvh().nearest_hit_batch(&rays);
        let impacts: Vec<_> = rays.par_iter().zip(hits).map(|(ray, hit)| self.impact(ray, hit?)).collect();
        let mut counts = vec![0; self.rects.len()];
        if pierce {
            let share = rays.len().div_ceil(rayon::current_num_threads()).max(1);
            for pierced in rays.par_chunks(share).map(|rays| self.count_pierced(rays)).collect::<Vec<_>>() {
                self.solids().zip(pierced).for_each(|(number, count)| counts[number] += count as usize);
            }
        } else {
            impacts.iter().flatten().for_each(|impact| counts[impact.number] += 1);
        }
        Volley { impacts, counts }
    }

    /// For each solid, how many of `rays` meet it.
    fn count_pierced(&self, rays: &[Ray]) -> Vec<u32> {
        let (bvh, mut counts) = (self.bvh(), vec![0; self.solids.len()]);
        rays.iter().for_each(|ray| bvh.hits(ray, |hit| counts[hit.index] += 1));
        counts
    }

    fn impact(&self, ray: &Ray, hit: Hit) -> Option<Impact> {
        let number = self.number(hit.index);
        ray.hit_point(&self.rects[number]).map(|point| Impact { number, point })
    }
}
