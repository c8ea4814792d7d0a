//! The state of one ball.

use crate::geom::Rect;
use glam::{DVec2, DVec3};

/// A ball at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ball {
    /// Its centre.
    pub position: DVec2,
    /// Length per second.
    pub velocity: DVec2,
    /// Radians per second, with z into the table. Always zero without cloth.
    pub spin: DVec3,
    /// Its radius.
    pub radius: f64,
    /// Its mass.
    pub mass: f64,
    /// Whether it has fallen into a pocket. It then keeps the position where it fell, and touches nothing.
    pub pocketed: bool,
}

impl Ball {
    /// A ball of mass 1 and radius 10, at rest.
    pub const fn at(position: DVec2) -> Self {
        Self { position, velocity: DVec2::ZERO, spin: DVec3::ZERO, radius: 10.0, mass: 1.0, pocketed: false }
    }

    /// Its kinetic energy, translational and rotational, as a solid sphere.
    #[inline]
    pub fn energy(&self) -> f64 {
        let rotational = 0.4 * self.radius * self.radius * self.spin.length_squared();
        0.5 * self.mass * (self.velocity.length_squared() + rotational)
    }

    /// Its bounding box.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::around(self.position, DVec2::splat(self.radius))
    }

    /// The velocity of the point on its surface that lies in the unit `direction` from the centre.
    #[inline]
    pub(super) fn surface_velocity(&self, direction: DVec3) -> DVec3 {
        self.velocity.extend(0.0) + self.spin.cross(direction) * self.radius
    }
}
