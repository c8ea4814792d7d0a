//! Generates a box of random balls.

use super::builder::{NOT_NEGATIVE, POSITIVE, ValidRange};
use super::{Ball, MAX_BALLS, World, WorldBuilder, WorldError, lattice::Lattice};
use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use std::f64::consts::{PI, TAU};

/// The radius if none is given and the box is large enough.
const DEFAULT_RADIUS: f64 = 30.0;

/// The free space round each ball, as a fraction of its radius. A row that touched from wall to wall would be jammed.
const CLEARANCE: f64 = 1e-3;

/// A square box of frictionless, elastic balls at random positions and velocities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crowd {
    /// How many balls.
    pub count: usize,
    /// The largest radius. If `None`: 30, or less to keep the box at most half covered.
    pub radius: Option<f64>,
    /// The side of the box.
    pub size: f64,
    /// The largest radius over the smallest, from 1 to 1000. Radii are uniform between them, and mass is proportional
    /// to area.
    pub spread: f64,
    /// The root mean square speed. Speeds follow Maxwell's distribution.
    pub speed: f64,
    /// The same seed gives the same world.
    pub seed: u64,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { count: 20, radius: None, size: 600.0, spread: 1.0, speed: 150.0, seed: 1 }
    }
}

/// Why a [`Crowd`] cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
#[non_exhaustive]
pub enum CrowdError {
    #[error("the {name} must be {must_be}")]
    Number { name: &'static str, must_be: &'static str },
    #[error("{count} balls of radius {radius} do not fit in a box of size {size}: at most {fits} do")]
    DoesNotFit { count: usize, radius: f64, size: f64, fits: usize },
    #[error(transparent)]
    World(#[from] WorldError),
}

impl Crowd {
    /// The largest radius that its balls get.
    pub fn largest_radius(&self) -> f64 {
        self.radius.unwrap_or_else(|| {
            let half_covering = self.size * (0.5 / (PI * self.count.max(1) as f64)).sqrt();
            // Two or three balls cannot cover half a square and still move freely.
            let spacing = Lattice::widest_spaced(self.count.min(MAX_BALLS)).spacing();
            DEFAULT_RADIUS.min(half_covering).min(0.48 * self.size * spacing / (1.0 + spacing))
        })
    }

    /// A speed that suits its count and size. It is lower for a large crowd, whose small balls would
    /// otherwise collide thousands of times a second each.
    pub fn default_speed(&self) -> f64 {
        Self::default().speed * (Self { radius: None, ..*self }.largest_radius() / DEFAULT_RADIUS).powf(0.75)
    }

    /// Places the balls, in time that depends only on their count, up to the densest packing in rows.
    pub fn build(&self) -> Result<World, CrowdError> {
        self.check()?;
        let (Self { count, size, .. }, radius) = (*self, self.largest_radius());
        let padded_radius = radius * (1.0 + CLEARANCE);
        let fits = if 2.0 * padded_radius < size {
            Lattice::capacity(2.0 * padded_radius / (size - 2.0 * padded_radius), 4 * count + 1)
        } else {
            0
        };
        if count > fits {
            return Err(CrowdError::DoesNotFit { count, radius, size, fits });
        }
        // Leaving random sites empty, and jittering the rest, hides the lattice.
        let lattice = Lattice::widest_spaced((fits * 3 / 4).max(count));
        let cell = 0.5 * size * lattice.spacing() / (1.0 + lattice.spacing());
        let mut random = Pcg64Mcg::seed_from_u64(self.seed);
        let mut balls = Vec::with_capacity(count);
        for (passed, site) in lattice.sites().enumerate() {
            if random.random_range(0..lattice.len() - passed) < count - balls.len() {
                let scale = 1.0 - random.random::<f64>() * (1.0 - 1.0 / self.spread);
                let jitter = direction(&mut random) * (random.random::<f64>().sqrt() * (cell - scale * padded_radius));
                let velocity = direction(&mut random) * (-random.random_range(f64::EPSILON..1.0).ln()).sqrt();
                let position = cell + site * (size - 2.0 * cell) + jitter;
                balls.push(Ball { velocity, radius: scale * radius, mass: scale * scale, ..Ball::at(position) });
            }
        }
        let mean_square = balls.iter().map(|ball| ball.velocity.length_squared()).sum::<f64>() / count as f64;
        balls.iter_mut().for_each(|ball| ball.velocity *= self.speed / mean_square.sqrt());
        Ok(WorldBuilder::new(DVec2::splat(size)).balls(balls).build()?)
    }

    fn check(&self) -> Result<(), CrowdError> {
        if self.count > MAX_BALLS {
            return Err(WorldError::TooManyBalls { count: self.count }.into());
        }
        let numbers = [
            ("size", self.size, POSITIVE),
            ("radius", self.radius.unwrap_or(DEFAULT_RADIUS), POSITIVE),
            ("spread", self.spread, ValidRange(1.0..=1000.0, "from 1 to 1000")),
            ("speed", self.speed, NOT_NEGATIVE),
        ];
        let invalid = numbers.into_iter().find(|(_, value, allowed)| !allowed.0.contains(value));
        invalid.map_or(Ok(()), |(name, _, ValidRange(_, must_be))| Err(CrowdError::Number { name, must_be }))
    }
}

fn direction(random: &mut Pcg64Mcg) -> DVec2 {
    DVec2::from_angle(random.random::<f64>() * TAU)
}
