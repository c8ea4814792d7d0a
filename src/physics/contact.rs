//! Time of impact of a moving ball with a circle or a cushion face.
//!
//! One rule holds throughout: a path makes contact only if it goes on to penetrate deeper than the table's tolerance.
//! The contact is then at the moment it touches, or at once if it touches already. So a ball may graze, or run along a
//! rail, without rounding making that an impact, and no position is ever corrected.

use super::table::Face;
use glam::DVec2;
use polycool::Cubic;

/// Closing speeds below this fraction of the balls' own speeds are rounding error.
const SPEED_NOISE: f64 = 1e-14;

/// Motion under constant acceleration, from time 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Path {
    /// The path of something that stays at `position`.
    pub fn fixed(position: DVec2) -> Self {
        Self { position, ..Self::default() }
    }

    #[inline]
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity + self.acceleration * time
    }

    /// The Bézier control points of the first `duration`, whose triangle contains that part of the path.
    #[inline]
    fn control_points(&self, duration: f64) -> [DVec2; 3] {
        [self.position, self.position + self.velocity * (0.5 * duration), self.position_at(duration)]
    }

    /// The minimum and maximum corners of a box round the first `duration`. Cheaper if `accelerates` is false.
    #[inline]
    pub fn extent(&self, duration: f64, accelerates: bool) -> [DVec2; 2] {
        let (start, end) = (self.position, self.position + self.velocity * duration);
        let [a, b, c] = if accelerates { self.control_points(duration) } else { [start, start, end] };
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// This path relative to `other`.
    #[inline]
    pub fn relative_to(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    /// The closing speed that rounding alone could give this path.
    #[inline]
    pub fn speed_noise(&self) -> f64 {
        SPEED_NOISE * self.velocity.abs().element_sum()
    }

    /// When a path with no acceleration comes within `radius` of the origin, if it closes faster than `speed_noise`.
    #[inline]
    pub fn linear_time_to_circle(&self, radius: f64, tolerance: f64, speed_noise: f64) -> Option<f64> {
        let (closing, speed2) = (-self.position.dot(self.velocity), self.velocity.length_squared());
        let (distance2, radius2) = (self.position.length_squared(), radius * radius);
        // The cross product gives the miss distance without the cancellation that b² - ac suffers from far away.
        let miss2 = self.position.perp_dot(self.velocity).powi(2);
        let penetrates = miss2 < speed2 * (radius2.min(distance2) - 2.0 * radius * tolerance);
        (penetrates & (closing > speed_noise * radius))
            .then(|| (distance2 - radius2).max(0.0) / (closing + (speed2 * radius2 - miss2).sqrt()))
    }

    /// A conservative test that the path stays further than `radius` from the origin for `duration`. Much cheaper than
    /// finding the time of impact.
    #[inline]
    pub fn stays_clear(&self, radius: f64, duration: f64) -> bool {
        let [a, b, c] = self.control_points(duration);
        let beyond = |axis: DVec2| {
            let nearest = axis.dot(a).min(axis.dot(b)).min(axis.dot(c));
            nearest > 0.0 && nearest * nearest > radius * radius * axis.length_squared()
        };
        let across = (c - a).perp();
        beyond(a) || beyond(c) || beyond(across) || beyond(-across)
    }

    /// When the path comes within `radius` of the origin, if that is before `duration`.
    ///
    /// The squared distance is a quartic. Closed forms fail when its leading terms vanish, so this brackets the first
    /// descent between the turning points, and solves there.
    pub fn curved_time_to_circle(&self, radius: f64, tolerance: f64, duration: f64) -> Option<f64> {
        let Self { position: p, velocity: v, acceleration: a } = *self;
        let half_slope = Cubic::new([p.dot(v), v.dot(v) + p.dot(a), 1.5 * v.dot(a), 0.5 * a.dot(a)]);
        let squared_gap = |time: f64| self.position_at(time).length_squared() - radius * radius;
        let (mut from, mut high) = (0.0, squared_gap(0.0));
        for to in half_slope.roots_between(0.0, duration, 1e-10 * duration).into_iter().chain([duration]) {
            let low = squared_gap(to);
            if low < high.min(0.0) - 2.0 * radius * tolerance {
                return Some(if high > 0.0 { self.entry_between(from, to, radius) } else { from });
            }
            (from, high) = (to, low);
        }
        None
    }

    /// The one moment between `outside` and `inside` at distance `radius`: Newton's method, kept within the bracket.
    fn entry_between(&self, mut outside: f64, mut inside: f64, radius: f64) -> f64 {
        let mut time = outside;
        loop {
            let position = self.position_at(time);
            let distance = position.length();
            let gap = distance - radius;
            *(if gap > 0.0 { &mut outside } else { &mut inside }) = time;
            let newton = time - gap * distance / position.dot(self.velocity_at(time));
            if newton == time || gap.abs() <= 4.0 * f64::EPSILON * self.position.abs().max_element().max(radius) {
                return time;
            }
            time = if outside < newton && newton < inside { newton } else { outside.midpoint(inside) };
            if time == outside || time == inside {
                return time;
            }
        }
    }

    /// When a ball of `radius` on this path hits the front of `face` between its ends, if that is before `duration`.
    pub fn time_to_face(&self, face: &Face, radius: f64, tolerance: f64, duration: f64) -> Option<f64> {
        let project = |axis: DVec2, offset: f64| Parabola {
            value: axis.dot(self.position - face.start) - offset,
            slope: axis.dot(self.velocity),
            curvature: axis.dot(self.acceleration),
        };
        let (gap, along) = (project(face.normal, radius), project(face.along(), 0.0));
        let (mut touch, until) = gap.descent(tolerance, self.speed_noise(), duration)?;
        if !(0.0..=face.length).contains(&along.at(touch)) {
            // The ball crosses the face's line beyond an end, and may still slip past that end while barely below the
            // line.
            let past_end = Parabola { value: along.value - face.length, ..along };
            let entries = [along.falls_through_zero(-1.0), past_end.falls_through_zero(1.0)];
            touch = entries.into_iter().filter(|time| (touch..=until).contains(time)).reduce(f64::min)?;
        }
        (gap.at(touch) > -radius).then_some(touch)
    }
}

/// value + slope t + curvature t² / 2.
#[derive(Clone, Copy)]
struct Parabola {
    value: f64,
    slope: f64,
    curvature: f64,
}

impl Parabola {
    fn at(&self, time: f64) -> f64 {
        self.value + (self.slope + 0.5 * self.curvature * time) * time
    }

    /// When the parabola, multiplied by `sign`, goes from above zero to below. Not finite if it never does.
    fn falls_through_zero(&self, sign: f64) -> f64 {
        let (value, slope, curvature) = (sign * self.value, sign * self.slope, sign * self.curvature);
        let root = (slope * slope - 2.0 * curvature * value).sqrt();
        if slope < 0.0 { 2.0 * value / (root - slope) } else { -(slope + root) / curvature }
    }

    /// The part of `duration` in which the parabola is below zero and falling, if it falls by more than `tolerance`
    /// there.
    fn descent(&self, tolerance: f64, speed_noise: f64, duration: f64) -> Option<(f64, f64)> {
        let turn = || (-self.slope / self.curvature).clamp(0.0, duration);
        let (from, to) = match self.curvature {
            0.0 if self.slope >= -speed_noise => return None,
            0.0 => (0.0, duration),
            ..0.0 => (turn(), duration),
            _ => (0.0, turn()),
        };
        let high = self.at(from);
        let touch = || if high > 0.0 { self.falls_through_zero(1.0).max(from) } else { from };
        (self.at(to) < high.min(0.0) - tolerance).then(|| (touch(), to))
    }
}
