//! When a moving ball first touches something.
//!
//! One rule holds throughout: a path makes contact only if it goes on to sink deeper than the table's slack, and then
//! at the moment it touches, or at once if it touches already. So a ball may graze, or run along a rail, and rounding
//! never makes that an impact; and no position is ever nudged.

use super::table::Face;
use glam::DVec2;
use polycool::Cubic;

/// Closing speeds below this share of the balls' own speeds are rounding.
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

    /// The Bézier control points of the first `duration`, whose triangle holds that part of the path.
    #[inline]
    fn hull(&self, duration: f64) -> [DVec2; 3] {
        [self.position, self.position + self.velocity * (0.5 * duration), self.position_at(duration)]
    }

    /// The least and greatest corners of a box round the first `duration`. It is cheaper if it never `curves`.
    #[inline]
    pub fn extent(&self, duration: f64, curves: bool) -> [DVec2; 2] {
        let (start, end) = (self.position, self.position + self.velocity * duration);
        let [a, b, c] = if curves { self.hull(duration) } else { [start, start, end] };
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// How this path looks from `other`.
    #[inline]
    pub fn relative_to(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    /// The closing speed that rounding alone could give it.
    #[inline]
    pub fn noise(&self) -> f64 {
        SPEED_NOISE * self.velocity.abs().element_sum()
    }

    /// When it comes within `reach` of the origin, if it does not accelerate and closes faster than `noise`.
    #[inline]
    pub fn straight_into_circle(&self, reach: f64, slack: f64, noise: f64) -> Option<f64> {
        let (closing, speed2) = (-self.position.dot(self.velocity), self.velocity.length_squared());
        let (distance2, reach2) = (self.position.length_squared(), reach * reach);
        // The cross product gives the miss distance without the cancellation that b² - ac suffers from far away.
        let miss2 = self.position.perp_dot(self.velocity).powi(2);
        let sinks = miss2 < speed2 * (reach2.min(distance2) - 2.0 * reach * slack);
        (sinks & (closing > noise * reach))
            .then(|| (distance2 - reach2).max(0.0) / (closing + (speed2 * reach2 - miss2).sqrt()))
    }

    /// Whether it surely stays further than `reach` from the origin for `duration`. Much cheaper than finding when.
    #[inline]
    pub fn stays_clear(&self, reach: f64, duration: f64) -> bool {
        let [a, b, c] = self.hull(duration);
        let beyond = |axis: DVec2| {
            let least = axis.dot(a).min(axis.dot(b)).min(axis.dot(c));
            least > 0.0 && least * least > reach * reach * axis.length_squared()
        };
        let across = (c - a).perp();
        beyond(a) || beyond(c) || beyond(across) || beyond(-across)
    }

    /// When it comes within `reach` of the origin, if that is before `duration`.
    ///
    /// The squared distance is a quartic. Closed forms fail when its leading terms vanish, so this brackets the first
    /// descent between the turning points, and solves there.
    pub fn curving_into_circle(&self, reach: f64, slack: f64, duration: f64) -> Option<f64> {
        let Self { position: p, velocity: v, acceleration: a } = *self;
        let half_slope = Cubic::new([p.dot(v), v.dot(v) + p.dot(a), 1.5 * v.dot(a), 0.5 * a.dot(a)]);
        let excess = |time: f64| self.position_at(time).length_squared() - reach * reach;
        let (mut from, mut high) = (0.0, excess(0.0));
        for to in half_slope.roots_between(0.0, duration, 1e-10 * duration).into_iter().chain([duration]) {
            let low = excess(to);
            if low < high.min(0.0) - 2.0 * reach * slack {
                return Some(if high > 0.0 { self.entry_between(from, to, reach) } else { from });
            }
            (from, high) = (to, low);
        }
        None
    }

    /// The one moment between `outside` and `inside` at distance `reach`: Newton's method, kept within the bracket.
    fn entry_between(&self, mut outside: f64, mut inside: f64, reach: f64) -> f64 {
        let mut time = outside;
        loop {
            let position = self.position_at(time);
            let distance = position.length();
            let gap = distance - reach;
            *(if gap > 0.0 { &mut outside } else { &mut inside }) = time;
            let newton = time - gap * distance / position.dot(self.velocity_at(time));
            if newton == time || gap.abs() <= 4.0 * f64::EPSILON * self.position.abs().max_element().max(reach) {
                return time;
            }
            time = if outside < newton && newton < inside { newton } else { outside.midpoint(inside) };
            if time == outside || time == inside {
                return time;
            }
        }
    }

    /// When a ball of `radius` on this path meets the front of `face` between its ends, if that is before `duration`.
    pub fn onto_face(&self, face: &Face, radius: f64, slack: f64, duration: f64) -> Option<f64> {
        let project = |axis: DVec2, offset: f64| Parabola {
            value: axis.dot(self.position - face.start) - offset,
            slope: axis.dot(self.velocity),
            bend: axis.dot(self.acceleration),
        };
        let (gap, along) = (project(face.normal, radius), project(face.along(), 0.0));
        let (mut touch, until) = gap.descent(slack, self.noise(), duration)?;
        if !(0.0..=face.length).contains(&along.at(touch)) {
            // It crosses the face's line beyond an end, and may yet slip past that end while barely below the line.
            let past_end = Parabola { value: along.value - face.length, ..along };
            let entries = [along.falls_through_zero(-1.0), past_end.falls_through_zero(1.0)];
            touch = entries.into_iter().filter(|time| (touch..=until).contains(time)).reduce(f64::min)?;
        }
        (gap.at(touch) > -radius).then_some(touch)
    }
}

/// value + slope t + bend t² / 2.
#[derive(Clone, Copy)]
struct Parabola {
    value: f64,
    slope: f64,
    bend: f64,
}

impl Parabola {
    fn at(&self, time: f64) -> f64 {
        self.value + (self.slope + 0.5 * self.bend * time) * time
    }

    /// When it, times `sign`, goes from above zero to below. Not finite if it never does.
    fn falls_through_zero(&self, sign: f64) -> f64 {
        let (value, slope, bend) = (sign * self.value, sign * self.slope, sign * self.bend);
        let root = (slope * slope - 2.0 * bend * value).sqrt();
        if slope < 0.0 { 2.0 * value / (root - slope) } else { -(slope + root) / bend }
    }

    /// The part of `duration` in which it is below zero and falling, if it sinks by more than `slack` there.
    fn descent(&self, slack: f64, noise: f64, duration: f64) -> Option<(f64, f64)> {
        let turn = || (-self.slope / self.bend).clamp(0.0, duration);
        let (from, to) = match self.bend {
            0.0 if self.slope >= -noise => return None,
            0.0 => (0.0, duration),
            ..0.0 => (turn(), duration),
            _ => (0.0, turn()),
        };
        let high = self.at(from);
        let touch = || if high > 0.0 { self.falls_through_zero(1.0).max(from) } else { from };
        (self.at(to) < high.min(0.0) - slack).then(|| (touch(), to))
    }
}
