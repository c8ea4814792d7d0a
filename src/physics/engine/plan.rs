//! How long the next window is, how fine its grid, and how it is shared out. These choices change the speed of the
//! engine and never its results, so they are free to be guesses.

use super::rules::Rules;
use crate::physics::model::{Body, Model, State};

/// Up to this many balls, testing every pair beats a grid.
const FEW_BALLS: usize = 32;

/// How many balls are looked at to plan a window.
const SAMPLE: usize = 256;

/// A ball's reach in mean spacings, such that a row of its neighbours about fills one SIMD vector.
const REACH_IN_SPACINGS: f64 = 0.85;

/// The least reach, in radii of a fairly large ball.
const REACH_IN_RADII: f64 = 1.4;

/// The share of its time within reach that a fairly fast ball is given. It leaves about one ball in three hundred to stray.
const TIME_SHARE: f64 = 0.67;

/// A ball shares its cell with more than this many, itself included, only if the balls are bunched.
const BUNCHED: f64 = 3.0;

/// How far seams move to get clear of trouble, in bands.
const SEAM_SHIFT: f64 = 0.2;

/// The fewest balls that are worth a thread.
const BALLS_PER_THREAD: usize = 8000;

/// A stretch of time whose events are found through one grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub start: f64,
    pub end: f64,
    /// How far from its first position a ball may extend, along each axis, without straying. `None` for no grid.
    pub reach: Option<f64>,
    /// The crowding of the grid at which it is better to plan again.
    pub most_crowding: f64,
    /// How many bands share the table.
    pub bands: usize,
    /// How far the seams lie below their even places, in bands.
    pub shift: f64,
    /// How far past a seam a ball may extend.
    pub margin: f64,
    /// How far past its seams a band takes in balls.
    pub halo: f64,
}

/// What past windows have taught.
#[derive(Clone, Debug)]
pub struct Planner {
    /// The spacing of the balls if they were spread evenly, and as they are.
    even_spacing: f64,
    spacing: f64,
    largest_radius: f64,
    /// The depth of the part of a halo that shields the seam from the band's edge, in reaches.
    shield: f64,
    shift: f64,
    /// How many windows to run as one band before trying several again, and how many after the next failure.
    wait: u32,
    patience: u32,
    /// Overrides the choice of a grid and of the number of bands, to show that they change nothing.
    #[cfg(test)]
    pub forced_bands: Option<Option<usize>>,
}

impl Planner {
    pub fn new<M: Model>(rules: &Rules<M>, bodies: &[Body<M>]) -> Self {
        let spacing = (rules.table.size().element_product() / bodies.len() as f64).sqrt();
        Self {
            even_spacing: spacing,
            spacing,
            largest_radius: bodies.iter().map(|body| body.radius).fold(0.0, f64::max),
            shield: 8.0,
            shift: 0.0,
            wait: 0,
            patience: 1,
            #[cfg(test)]
            forced_bands: None,
        }
    }

    /// Plans the window that starts at `now`.
    pub fn plan<M: Model>(&mut self, rules: &Rules<M>, bodies: &[Body<M>], now: f64, may_split: bool) -> Window {
        let mut window = Window { start: now, end: rules.restart, bands: 1, shift: self.shift, ..Window::default() };
        let gridded = bodies.len() > FEW_BALLS;
        #[cfg(test)]
        let gridded = self.forced_bands.map_or(gridded, |bands| bands.is_some());
        if !gridded {
            return window;
        }
        let sample =
            || bodies.iter().step_by(bodies.len().div_ceil(SAMPLE)).filter(|body| body.state != State::Pocketed);
        let least_reach =
            REACH_IN_RADII * high_quantile(sample().map(|body| body.radius)).unwrap_or(self.largest_radius);
        let reach = least_reach.max(REACH_IN_SPACINGS * self.spacing);
        let haste = |body: &Body<M>| body.path(now).velocity.abs().max_element() / (reach - body.radius);
        let haste = high_quantile(sample().filter(|body| body.radius < reach).map(haste)).unwrap_or(0.0);
        window.end = (now + TIME_SHARE / haste).max(now.next_up()).min(rules.restart);
        window.reach = Some(reach);
        window.most_crowding = if reach > least_reach { BUNCHED } else { f64::INFINITY };
        window.margin = self.largest_radius + 2.0 * reach;
        window.halo = 2.0 * window.margin + self.shield * reach;
        let may_split = may_split && self.wait == 0;
        self.wait = self.wait.saturating_sub(1);
        if may_split && bodies.len() >= 2 * BALLS_PER_THREAD {
            let room = (rules.table.size().y / (4.0 * window.halo)) as usize;
            window.bands = rayon::current_num_threads().min(bodies.len() / BALLS_PER_THREAD).min(room).max(1);
        }
        #[cfg(test)]
        if may_split {
            window.bands = self.forced_bands.flatten().unwrap_or(window.bands);
        }
        window
    }

    /// Learns how many balls shared a ball's cell in `window`, on average. True if it should be planned again.
    pub fn note_crowding(&mut self, window: &Window, crowding: f64) -> bool {
        let bunched = crowding > window.most_crowding;
        if bunched {
            self.spacing *= (1.5 / crowding).sqrt();
        } else if crowding < 1.5 {
            self.spacing = self.even_spacing.min(1.1 * self.spacing);
        }
        bunched
    }

    /// Learns that the bands of a window agreed to its end.
    pub fn note_agreement(&mut self) {
        (self.patience, self.shield) = (1, (0.998 * self.shield).max(4.0));
        self.shift *= 0.99;
    }

    /// Learns that the bands' work had to be thrown away, and whether a wider halo might have saved it.
    pub fn note_failure(&mut self, halo_too_thin: bool) {
        (self.wait, self.patience) = (self.patience, (2 * self.patience).min(64));
        if halo_too_thin {
            self.shield *= 1.5;
        } else {
            // Whatever upset a seam is likely to stay there for a while.
            self.shift = if self.shift > 0.0 { -SEAM_SHIFT } else { SEAM_SHIFT };
        }
    }
}

/// The value that one in sixteen of a sample exceeds.
fn high_quantile(sample: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = [0.0; SAMPLE];
    let count = values.iter_mut().zip(sample).map(|(slot, value)| *slot = value).count();
    let index = count.checked_sub(1)? - count / 16;
    Some(*values[..count].select_nth_unstable_by(index, f64::total_cmp).1)
}
