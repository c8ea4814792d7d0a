//! Plans each epoch: its length, its cell size and its number of workers. These choices change the engine's speed and
//! never its results, so heuristics are safe.

use super::dynamics::Dynamics;
use crate::physics::model::{Body, Model, State};

/// Up to this many balls, testing every pair beats a grid.
const MAX_BALLS_WITHOUT_GRID: usize = 32;

/// How many balls are sampled to plan an epoch.
const SAMPLE_SIZE: usize = 256;

/// The reach in mean ball spacings, chosen so that one grid row of a ball's neighbours about fills one SIMD vector.
const REACH_IN_SPACINGS: f64 = 0.85;

/// The minimum reach, in radii of a fairly large ball.
const MIN_REACH_IN_RADII: f64 = 1.4;

/// An epoch's length, as a fraction of the time that a fairly fast ball stays within reach. About one ball in three
/// hundred then becomes an outlier.
const EPOCH_FRACTION: f64 = 0.67;

/// An occupancy above this means that the balls are clustered, and the cells are too large.
const MAX_OCCUPANCY: f64 = 3.0;

/// How far the strip boundaries move after a failure, in strip heights.
const BOUNDARY_SHIFT: f64 = 0.2;

/// The fewest balls that are worth a thread.
const MIN_BALLS_PER_THREAD: usize = 8000;

/// An interval of time whose events are all found through one grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Epoch {
    pub start: f64,
    pub end: f64,
    /// How far any part of a ball may get from its start position, along each axis, before the ball counts as an
    /// outlier. `None` for no grid.
    pub reach: Option<f64>,
    /// The occupancy (the mean number of balls in a ball's cell) above which the epoch is planned again.
    pub max_occupancy: f64,
    /// How many workers run the epoch, one for each strip of the table.
    pub workers: usize,
    /// How far the strip boundaries lie below their evenly spaced positions, in strip heights.
    pub boundary_shift: f64,
    /// How far a ball may extend past a strip boundary.
    pub margin: f64,
    /// How far past its strip's boundaries a worker also simulates balls.
    pub halo: f64,
}

/// Plans epochs, and adapts to how the earlier ones went.
#[derive(Clone, Debug)]
pub struct Planner {
    /// The spacing of the balls if they were spread evenly, and the current estimate of their real spacing.
    even_spacing: f64,
    spacing: f64,
    largest_radius: f64,
    /// The depth of the halo's outer part, which keeps errors at its edge away from the strip boundary, in reaches.
    halo_buffer: f64,
    boundary_shift: f64,
    /// Exponential backoff: the epochs left to run on one worker before trying several again, and that count after the
    /// next failure.
    backoff_left: u32,
    next_backoff: u32,
    /// Overrides the choice of a grid and of the number of workers, so that tests can show that they change no result.
    #[cfg(test)]
    pub forced_workers: Option<Option<usize>>,
}

impl Planner {
    pub fn new<M: Model>(dynamics: &Dynamics<M>, bodies: &[Body<M>]) -> Self {
        let spacing = (dynamics.table.size().element_product() / bodies.len() as f64).sqrt();
        Self {
            even_spacing: spacing,
            spacing,
            largest_radius: bodies.iter().map(|body| body.radius).fold(0.0, f64::max),
            halo_buffer: 8.0,
            boundary_shift: 0.0,
            backoff_left: 0,
            next_backoff: 1,
            #[cfg(test)]
            forced_workers: None,
        }
    }

    /// Plans the epoch that starts at `now`.
    pub fn plan<M: Model>(&mut self, dynamics: &Dynamics<M>, bodies: &[Body<M>], now: f64, may_split: bool) -> Epoch {
        let mut epoch = Epoch {
            start: now,
            end: dynamics.restart_time,
            workers: 1,
            boundary_shift: self.boundary_shift,
            ..Epoch::default()
        };
        let use_grid = bodies.len() > MAX_BALLS_WITHOUT_GRID;
        #[cfg(test)]
        let use_grid = self.forced_workers.map_or(use_grid, |workers| workers.is_some());
        if !use_grid {
            return epoch;
        }
        let sample =
            || bodies.iter().step_by(bodies.len().div_ceil(SAMPLE_SIZE)).filter(|body| body.state != State::Pocketed);
        let min_reach =
            MIN_REACH_IN_RADII * high_quantile(sample().map(|body| body.radius)).unwrap_or(self.largest_radius);
        let reach = min_reach.max(REACH_IN_SPACINGS * self.spacing);
        let exit_rate = |body: &Body<M>| body.path(now).velocity.abs().max_element() / (reach - body.radius);
        let exit_rate = high_quantile(sample().filter(|body| body.radius < reach).map(exit_rate)).unwrap_or(0.0);
        epoch.end = (now + EPOCH_FRACTION / exit_rate).max(now.next_up()).min(dynamics.restart_time);
        epoch.reach = Some(reach);
        epoch.max_occupancy = if reach > min_reach { MAX_OCCUPANCY } else { f64::INFINITY };
        epoch.margin = self.largest_radius + 2.0 * reach;
        epoch.halo = 2.0 * epoch.margin + self.halo_buffer * reach;
        let may_split = may_split && self.backoff_left == 0;
        self.backoff_left = self.backoff_left.saturating_sub(1);
        if may_split && bodies.len() >= 2 * MIN_BALLS_PER_THREAD {
            let max_strips = (dynamics.table.size().y / (4.0 * epoch.halo)) as usize;
            epoch.workers =
                rayon::current_num_threads().min(bodies.len() / MIN_BALLS_PER_THREAD).min(max_strips).max(1);
        }
        #[cfg(test)]
        if may_split {
            epoch.workers = self.forced_workers.flatten().unwrap_or(epoch.workers);
        }
        epoch
    }

    /// Records the `occupancy` of the grid of `epoch`. Returns true if the epoch should be planned again.
    pub fn record_occupancy(&mut self, epoch: &Epoch, occupancy: f64) -> bool {
        let too_dense = occupancy > epoch.max_occupancy;
        if too_dense {
            self.spacing *= (1.5 / occupancy).sqrt();
        } else if occupancy < 1.5 {
            self.spacing = self.even_spacing.min(1.1 * self.spacing);
        }
        too_dense
    }

    /// Records that parallel workers agreed up to the end of an epoch.
    pub fn record_success(&mut self) {
        (self.next_backoff, self.halo_buffer) = (1, (0.998 * self.halo_buffer).max(4.0));
        self.boundary_shift *= 0.99;
    }

    /// Records that the workers' results were discarded, and whether a wider halo might have prevented that.
    pub fn record_failure(&mut self, halo_too_thin: bool) {
        (self.backoff_left, self.next_backoff) = (self.next_backoff, (2 * self.next_backoff).min(64));
        if halo_too_thin {
            self.halo_buffer *= 1.5;
        } else {
            // The cause is likely to stay near that boundary for a while, so move the boundaries.
            self.boundary_shift = if self.boundary_shift > 0.0 { -BOUNDARY_SHIFT } else { BOUNDARY_SHIFT };
        }
    }
}

/// The value that one in sixteen of a sample exceeds.
fn high_quantile(sample: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = [0.0; SAMPLE_SIZE];
    let count = values.iter_mut().zip(sample).map(|(slot, value)| *slot = value).count();
    let index = count.checked_sub(1)? - count / 16;
    Some(*values[..count].select_nth_unstable_by(index, f64::total_cmp).1)
}
