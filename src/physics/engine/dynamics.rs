//! The time and the effect of each event, for one body or a pair.

use crate::geom::Rect;
use crate::physics::contact::Path;
use crate::physics::impact::{self, Rebound};
use crate::physics::model::{Body, Burst, Model};
use crate::physics::table::Fixture;
use crate::physics::{EventKind, Impact, Impacts, Table};
use std::sync::Arc;

/// An impact counts as rapid, a sign of inelastic collapse, if the gap that it closed was under this many radii.
const COLLAPSE_GAP: f64 = 1e-3;

/// After this many rapid impacts, a ball's impacts become elastic. An inelastic cluster would otherwise collide
/// infinitely often in a finite time.
const COLLAPSE_LIMIT: u8 = 32;

/// A ball has no clearance at all if the gaps that it closes are under this many radii.
pub const JAM_GAP: f64 = 1e-9;

/// A burst is first tested for a jam after this many impacts of one ball. A test visits every ball, so each one that
/// finds no jam doubles the count.
pub const FIRST_BURST_LIMIT: usize = 256;

/// Everything besides the bodies that determines their events.
#[derive(Clone, Debug)]
pub struct Dynamics<M> {
    pub model: M,
    pub table: Arc<Table>,
    pub impacts: Impacts,
    /// A cached [`Table::tolerance`].
    pub tolerance: f64,
    /// When the model's clock next restarts. No event is predicted beyond this time.
    pub restart_time: f64,
    /// An impact extends a burst if the gap that it closed was under this many radii.
    pub burst_gap: f64,
    /// The impacts of one ball after which a burst is tested for a jam.
    pub burst_limit: usize,
}

impl<M: Model> Dynamics<M> {
    pub fn new(model: M, table: Arc<Table>, impacts: Impacts) -> Self {
        // Rapid impacts are made elastic, so in a confined space they would go on when losses should have ended them.
        // Lossy tables therefore test for a jam at the wider gap.
        let is_lossy = M::ACCELERATES || impacts.ball.restitution < 1.0 || impacts.cushion.restitution < 1.0;
        let burst_gap = if is_lossy { COLLAPSE_GAP } else { JAM_GAP };
        Self {
            model,
            tolerance: table.tolerance(),
            table,
            impacts,
            restart_time: 0.0,
            burst_gap,
            burst_limit: FIRST_BURST_LIMIT,
        }
    }

    /// The time of impact of `a` and `b`, if it is by `horizon`. The horizon only saves work, and never alters the
    /// time.
    #[inline(always)]
    pub fn collision_time(&self, a: &Body<M>, b: &Body<M>, horizon: f64) -> Option<f64> {
        let start = a.updated_at.max(b.updated_at);
        let end = if M::ACCELERATES { self.phase_end(a).min(self.phase_end(b)) } else { self.restart_time };
        self.contact_time([a.path(start), b.path(start)], a.radius + b.radius, start, end, horizon)
    }

    /// The time and index of the first fixture that `body` hits between `now` and `horizon`. A tie goes to the lowest
    /// index.
    #[inline(always)]
    pub fn next_fixture(&self, body: &Body<M>, now: f64, horizon: f64) -> Option<(f64, usize)> {
        let [low, high] = body.path(now).extent(horizon - now, M::ACCELERATES);
        let (low, high) = (low - (body.radius + self.tolerance), high + (body.radius + self.tolerance));
        if self.table.is_clear_of_fixtures(low, high) {
            None
        } else {
            self.first_fixture(body, &Rect::spanning(low, high), horizon)
        }
    }

    fn first_fixture(&self, body: &Body<M>, area: &Rect, horizon: f64) -> Option<(f64, usize)> {
        let mut first: Option<(f64, usize)> = None;
        self.table.fixtures_near(area, |index, fixture| {
            let time = self.fixture_time(body, fixture, first.map_or(horizon, |(time, _)| time));
            first = time.map(|time| (time, index)).filter(|&found| first.is_none_or(|first| found < first)).or(first);
        });
        first
    }

    fn fixture_time(&self, body: &Body<M>, fixture: &Fixture, horizon: f64) -> Option<f64> {
        let (start, end) = (body.updated_at, self.phase_end(body));
        let path = body.path(start);
        let circle = |centre, distance| self.contact_time([path, Path::fixed(centre)], distance, start, end, horizon);
        match *fixture {
            Fixture::Face(face, _) => {
                let time = start + path.time_to_face(&face, body.radius, self.tolerance, end - start)?;
                (time <= horizon).then_some(time)
            }
            Fixture::Knuckle(point, _) => circle(point, body.radius),
            Fixture::Pocket(pocket, _) if pocket.takes(body.radius) => circle(pocket.centre, pocket.radius),
            Fixture::Pocket(..) => None,
        }
    }

    #[inline]
    fn phase_end(&self, body: &Body<M>) -> f64 {
        body.next_transition(&self.model).min(self.restart_time)
    }

    /// When two paths that are valid from `start` to `end` come within `distance`, if that is by `horizon`.
    #[inline(always)]
    fn contact_time(&self, [a, b]: [Path; 2], distance: f64, start: f64, end: f64, horizon: f64) -> Option<f64> {
        let path = b.relative_to(&a);
        let delay = if !M::ACCELERATES || path.acceleration == glam::DVec2::ZERO {
            path.linear_time_to_circle(distance, self.tolerance, a.speed_noise() + b.speed_noise())?
        } else if path.stays_clear(distance + self.tolerance, end.min(horizon) - start) {
            return None;
        } else {
            path.curved_time_to_circle(distance, self.tolerance, end - start)?
        };
        (start + delay <= end.min(horizon)).then_some(start + delay)
    }

    /// Collides two bodies at `time`. Returns their closing speed, by the model's clock.
    #[inline(always)]
    pub fn collide(&self, a: &mut Body<M>, b: &mut Body<M>, time: f64) -> f64 {
        let (mut first, mut second) = (a.ball(&self.model, time), b.ball(&self.model, time));
        let normal = (second.position - first.position) * (1.0 / (a.radius + b.radius));
        let speed = (first.velocity - second.velocity).dot(normal);
        let rebound = self.rebound(self.impacts.ball, speed, time, [&mut *a, &mut *b]);
        impact::between_balls(&mut first, &mut second, normal, rebound);
        a.set(&self.model, &first, time);
        b.set(&self.model, &second, time);
        speed
    }

    /// Bounces `body` off a fixture at `time`, or pockets it. Speeds in the result are by the model's clock.
    pub fn collide_with_fixture(&self, body: &mut Body<M>, fixture: usize, time: f64) -> EventKind {
        let mut ball = body.ball(&self.model, time);
        let (normal, cushion) = match *self.table.fixture(fixture) {
            Fixture::Face(face, cushion) => (-face.normal, cushion),
            Fixture::Knuckle(point, cushion) => ((point - ball.position) / ball.radius, cushion),
            Fixture::Pocket(_, pocket) => {
                ball.pocketed = true;
                body.set(&self.model, &ball, time);
                return EventKind::Pocket { pocket, velocity: ball.velocity };
            }
        };
        let speed = ball.velocity.dot(normal);
        impact::with_cushion(&mut ball, normal, self.rebound(self.impacts.cushion, speed, time, [&mut *body]));
        body.set(&self.model, &ball, time);
        EventKind::Cushion { cushion, speed }
    }

    /// Updates each body's counters for an impact at closing `speed`, and chooses the rebound.
    #[inline]
    fn rebound<const N: usize>(&self, impact: Impact, speed: f64, time: f64, bodies: [&mut Body<M>; N]) -> Rebound {
        // A contact with no closing speed means that spin is pressing the ball into it.
        let (mut collapsing, mut radius) = (speed <= 0.0, f64::INFINITY);
        for body in bodies {
            let gap = speed * (time - body.updated_at);
            body.rapid_impacts = if gap < COLLAPSE_GAP * body.radius {
                body.rapid_impacts.saturating_add(1)
            } else {
                body.rapid_impacts / 2
            };
            let has_clearance = gap >= self.burst_gap * body.radius + self.tolerance;
            body.burst = if has_clearance { Burst::default() } else { body.burst.extended() };
            collapsing |= body.rapid_impacts > COLLAPSE_LIMIT;
            radius = radius.min(body.radius);
        }
        // A constant 0 lets the compiler remove the friction code from the plain model's loop.
        let friction = if M::ACCELERATES { impact.friction } else { 0.0 };
        let (restitution, min_speed) =
            if collapsing { (1.0, self.model.min_parting_speed(radius)) } else { (impact.restitution, 0.0) };
        Rebound { impact: Impact { restitution, friction }, min_speed }
    }
}
