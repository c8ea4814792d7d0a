//! The impulses that keep a set of contacts from closing: a non-negative least squares problem, solved by conjugate
//! gradients with an active set. An iteration takes time in proportion to the number of contacts.

use crate::memory::refill;
use glam::DVec2;

/// A solve may take this many iterations, and some more for each contact.
const ITERATIONS: usize = 2000;
const ITERATIONS_PER_CONTACT: usize = 10;

/// A ball that touches another ball or a cushion.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub ball: usize,
    /// `None` for a cushion.
    pub other: Option<usize>,
    /// The unit vector from the point of contact to the centre of `ball`.
    pub normal: DVec2,
}

impl Contact {
    /// How fast the contact opens if the balls have `velocities`, and each cushion moves inwards at `cushion_speed`.
    fn parting_speed(&self, velocities: &[DVec2], cushion_speed: f64) -> f64 {
        match self.other {
            Some(other) => self.normal.dot(velocities[self.ball] - velocities[other]),
            None => self.normal.dot(velocities[self.ball]) - cushion_speed,
        }
    }
}

/// What to solve for.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub contacts: &'a [Contact],
    pub masses: &'a [f64],
    /// How fast the cushions move inwards.
    pub cushion_speed: f64,
    /// The closing speed that counts as none.
    pub tolerance: f64,
    /// The solver gives up once the change of velocities is sure to have more kinetic energy than this.
    pub max_energy: f64,
}

/// The solver's working memory.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    contacts: Vec<ContactState>,
    /// What a unit step along the search direction adds to each ball's velocity.
    response: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, Default)]
struct ContactState {
    impulse: f64,
    /// The closing speed, or 0 if the contact opens and has no impulse to take back.
    residual: f64,
    direction: f64,
}

impl Solver {
    /// Changes `velocities` as little as it can, weighted by mass, so that no contact closes. Returns whether it
    /// converged. With fixed cushions every iteration lowers the energy, so an unfinished solve adds none.
    pub fn solve(&mut self, problem: &Problem, velocities: &mut [DVec2]) -> bool {
        refill(&mut self.contacts, problem.contacts.len(), ContactState::default(), 0);
        let (mut energy, mut last_norm) = (0.0, f64::INFINITY);
        for _ in 0..ITERATIONS + ITERATIONS_PER_CONTACT * problem.contacts.len() {
            // The squared residuals of the active contacts (those with an impulse), and of the others.
            let (mut active_norm, mut inactive_norm, mut max_residual) = (0.0, 0.0, 0.0_f64);
            for (state, contact) in self.contacts.iter_mut().zip(problem.contacts) {
                let closing = -contact.parting_speed(velocities, problem.cushion_speed);
                state.residual = if state.impulse > 0.0 { closing } else { closing.max(0.0) };
                *(if state.impulse > 0.0 { &mut active_norm } else { &mut inactive_norm }) +=
                    state.residual * state.residual;
                max_residual = max_residual.max(state.residual.abs());
            }
            if max_residual <= problem.tolerance {
                return true;
            }
            // Expanding the active set restarts the conjugate directions, so wait until inactive contacts hold most of
            // the error.
            let expands_set = inactive_norm > active_norm;
            let beta = if expands_set { 0.0 } else { active_norm / last_norm };
            for state in &mut self.contacts {
                let moves = expands_set || state.impulse > 0.0;
                state.direction = if moves { state.residual + beta * state.direction } else { 0.0 };
            }
            let slope: f64 = self.contacts.iter().map(|state| state.residual * state.direction).sum();
            let curvature = self.compute_response(problem);
            let step_to_zero = |state: &ContactState| (state.direction < 0.0).then(|| -state.impulse / state.direction);
            let max_step = self.contacts.iter().filter_map(step_to_zero).fold(f64::INFINITY, f64::min);
            let step = (slope / curvature).clamp(0.0, max_step);
            energy += step * (slope - 0.5 * step * curvature);
            if !energy.is_finite() || energy > problem.max_energy {
                return false;
            }
            for state in &mut self.contacts {
                let deactivates = step == max_step && step_to_zero(state) == Some(step);
                state.impulse = if deactivates { 0.0 } else { (state.impulse + step * state.direction).max(0.0) };
            }
            velocities.iter_mut().zip(&self.response).for_each(|(velocity, response)| *velocity += *response * step);
            last_norm = if expands_set || step == max_step || step == 0.0 { f64::INFINITY } else { active_norm };
        }
        false
    }

    /// Finds the balls' response to the search direction, and returns twice its kinetic energy.
    fn compute_response(&mut self, problem: &Problem) -> f64 {
        refill(&mut self.response, problem.masses.len(), DVec2::ZERO, 0);
        for (state, contact) in self.contacts.iter().zip(problem.contacts) {
            self.response[contact.ball] += contact.normal * state.direction;
            if let Some(other) = contact.other {
                self.response[other] -= contact.normal * state.direction;
            }
        }
        let mut curvature = 0.0;
        for (response, &mass) in self.response.iter_mut().zip(problem.masses) {
            *response /= mass;
            curvature += mass * response.length_squared();
        }
        curvature
    }
}
