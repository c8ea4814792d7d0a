//! Jams: clusters of touching balls that the cushions hold from opposite sides, whose impacts would never end.
//!
//! No count of impacts can distinguish a jam from a burst that ends, since a light ball between a cushion and a heavy
//! one takes as many as one likes. So a long [`Burst`] only prompts a test of the geometry. If the cluster has a motion
//! that opens all its contacts, elastic impacts find one in a finite number, and nothing is changed. If it has none,
//! its velocities are projected onto the cone of motions that close no contact. On cloth, friction at the contacts and
//! the minimum parting speed void that guarantee, so there a burst during which time barely advances is a jam too.

mod cluster;
mod solver;

use super::dynamics::{Dynamics, JAM_GAP};
use crate::memory::refill;
use crate::physics::Ball;
use crate::physics::model::{Body, Burst, Model};
use cluster::Cluster;
use glam::DVec2;
use solver::{Problem, Solver};

/// After a projection, speeds under this fraction of the previous highest are set to zero. Rounding, or spin that
/// presses a ball into a contact, can jam a cluster again before any ball has had clearance. Each repeat uses the next
/// fraction, and the last stops every ball.
const NEGLIGIBLE_SPEEDS: [f64; Burst::MAX_JAMS + 1] = [1e-12, 1e-8, 1e-4, f64::INFINITY];

/// A projection leaves closing speeds under this fraction of the highest speed: above rounding, yet too slow for an
/// impact.
const PROJECTION_TOLERANCE: f64 = 2e-15;

/// How nearly the balls must keep clear of cushions that advance at speed 1, for the cluster to count as free.
const SQUEEZE_TOLERANCE: f64 = 1e-7;

/// Finds and resolves jams. It holds only working memory.
#[derive(Clone, Debug, Default)]
pub struct JamResolver {
    cluster: Cluster,
    solver: Solver,
    masses: Vec<f64>,
    velocities: Vec<DVec2>,
    /// The velocity at which each ball's spin would roll it.
    spins: Vec<DVec2>,
}

impl JamResolver {
    /// Whether the cluster of ball `seed` is jammed at `now`, `since_last` seconds after the last test.
    pub fn detect<M: Model>(
        &mut self,
        dynamics: &Dynamics<M>,
        bodies: &[Body<M>],
        seed: usize,
        now: f64,
        since_last: f64,
    ) -> bool {
        let ball = |index: usize| bodies[index].ball(&dynamics.model, now);
        let mut gap = dynamics.burst_gap;
        self.cluster.find(&dynamics.table, bodies.len(), ball, seed, gap);
        // A lone ball between elastic cushions loses nothing, whatever impacts between balls would.
        if gap > JAM_GAP
            && self.cluster.members.len() == 1
            && !M::ACCELERATES
            && dynamics.impacts.cushion.restitution == 1.0
        {
            gap = JAM_GAP;
            self.cluster.find(&dynamics.table, bodies.len(), ball, seed, gap);
        }
        let radius = bodies[seed].radius;
        let has_stalled = dynamics.burst_limit == Burst::MAX_IMPACTS
            && since_last * dynamics.model.min_parting_speed(radius) < JAM_GAP * radius;
        (M::ACCELERATES && has_stalled) || (!self.can_slide_clear() && !self.yields_to_squeeze(gap))
    }

    /// Whether the cluster can leave all its cushions by moving as one. That is the common case, and needs no solver.
    fn can_slide_clear(&self) -> bool {
        let normals =
            self.cluster.contacts.iter().filter(|contact| contact.other.is_none()).map(|contact| contact.normal);
        let (low, high) = normals.clone().fold((DVec2::ONE, -DVec2::ONE), |(low, high), n| (low.min(n), high.max(n)));
        normals.into_iter().all(|normal| normal.dot(low + high) > 0.5)
    }

    /// Whether the balls could make way if every cushion moved inwards at speed 1. Masses play no part in that.
    ///
    /// A chain that is bent by a small angle makes way at a speed of about 1 / angle, and is about angle² radii shorter
    /// than a straight one. So a chain within `gap` radii of straight needs a mean squared speed of over 1 / `gap`.
    fn yields_to_squeeze(&mut self, gap: f64) -> bool {
        let count = self.cluster.members.len();
        refill(&mut self.masses, count, 1.0, 0);
        refill(&mut self.velocities, count, DVec2::ZERO, 0);
        let problem = Problem {
            contacts: &self.cluster.contacts,
            masses: &self.masses,
            cushion_speed: 1.0,
            tolerance: SQUEEZE_TOLERANCE,
            max_energy: 0.5 * count as f64 / gap,
        };
        self.solver.solve(&problem, &mut self.velocities)
    }

    /// Removes the motion and spin that its contacts forbid from the cluster that was last detected. The clock must
    /// read 0. Calls `stopped` with each ball that this stops.
    pub fn resolve<M: Model>(&mut self, model: &M, bodies: &mut [Body<M>], mut stopped: impl FnMut(usize, &Ball)) {
        let Cluster { members, contacts, .. } = &self.cluster;
        let balls = members.iter().map(|&index| bodies[index].ball(model, 0.0));
        let jams = members.iter().map(|&index| bodies[index].burst.jams()).min().unwrap_or(0);
        self.masses.clear();
        self.masses.extend(balls.clone().map(|ball| ball.mass));
        self.velocities.clear();
        self.velocities.extend(balls.clone().map(|ball| ball.velocity));
        // The cloth turns spin into motion, so spin that points into a contact would close it again.
        self.spins.clear();
        self.spins.extend(balls.map(|ball| ball.spin.truncate().perp() * ball.radius));
        let problem =
            Problem { contacts, masses: &self.masses, cushion_speed: 0.0, tolerance: 0.0, max_energy: f64::INFINITY };
        for velocities in [&mut self.velocities, &mut self.spins] {
            project(&mut self.solver, &problem, velocities, NEGLIGIBLE_SPEEDS[jams]);
        }
        for ((&index, &velocity), &spin) in members.iter().zip(&self.velocities).zip(&self.spins) {
            let body = &mut bodies[index];
            let before = body.ball(model, 0.0);
            let spin = (DVec2::ZERO - spin.perp() / before.radius).extend(before.spin.z);
            body.set(model, &Ball { velocity, spin, ..before }, 0.0);
            body.burst = Burst::after_jams(jams + 1);
            if before.velocity != DVec2::ZERO && body.velocity == DVec2::ZERO && M::acceleration(body) == DVec2::ZERO {
                stopped(index, &before);
            }
        }
    }
}

/// Replaces `velocities` with the nearest that close no contact, and zeroes components under the fraction `negligible`
/// of the highest.
fn project(solver: &mut Solver, problem: &Problem, velocities: &mut [DVec2], negligible: f64) {
    let highest = |velocities: &[DVec2]| velocities.iter().map(|v| v.abs().max_element()).fold(0.0, f64::max);
    let threshold = negligible * highest(velocities);
    // The first pass rounds at the scale of the speeds that it removes, and the second at the scale of those that
    // remain.
    for _ in 0..2 {
        solver.solve(&Problem { tolerance: PROJECTION_TOLERANCE * highest(velocities), ..*problem }, velocities);
        for velocity in &mut *velocities {
            *velocity = velocity.map(|speed| if speed.abs() > threshold { speed } else { 0.0 });
        }
    }
}
