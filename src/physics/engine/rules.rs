//! When each event is due and what it does, for bodies taken alone or in pairs.

use crate::geom::Rect;
use crate::physics::contact::Path;
use crate::physics::impact::{self, Rebound};
use crate::physics::model::{Body, Burst, Model};
use crate::physics::table::Fixture;
use crate::physics::{EventKind, Impact, Impacts, Table};
use std::sync::Arc;

/// An impact is part of a rattle if the gap that it closed was under this many radii.
const RATTLE_GAP: f64 = 1e-3;

/// After this many, impacts turn elastic. An inelastic cluster would otherwise collide endlessly in a finite time.
const RATTLE_LIMIT: u8 = 32;

/// A ball has no room at all if the gaps that it closes are under this many radii.
pub const JAM_GAP: f64 = 1e-9;

/// A burst is first tested for a jam after this many impacts of one ball. A test visits every ball, so each one that
/// finds no jam doubles the count.
pub const FIRST_BURST_LIMIT: usize = 256;

/// All that decides a body's events.
#[derive(Clone, Debug)]
pub struct Rules<M> {
    pub model: M,
    pub table: Arc<Table>,
    pub impacts: Impacts,
    /// The table's slack.
    pub slack: f64,
    /// When the clock starts again. Nothing is predicted beyond.
    pub restart: f64,
    /// An impact extends a burst if the gap that it closed was under this many radii.
    pub burst_gap: f64,
    /// The impacts of one ball after which a burst is tested for a jam.
    pub burst_limit: usize,
}

impl<M: Model> Rules<M> {
    pub fn new(model: M, table: Arc<Table>, impacts: Impacts) -> Self {
        // A rattle is kept elastic, so in a confined space it would outlast the losses that should have ended it.
        let is_lossy = M::CURVES || impacts.ball.restitution < 1.0 || impacts.cushion.restitution < 1.0;
        let burst_gap = if is_lossy { RATTLE_GAP } else { JAM_GAP };
        Self { model, slack: table.slack(), table, impacts, restart: 0.0, burst_gap, burst_limit: FIRST_BURST_LIMIT }
    }

    /// When `a` and `b` collide, if that is by `horizon`. The horizon only saves work, and never alters the time.
    #[inline(always)]
    pub fn collision_time(&self, a: &Body<M>, b: &Body<M>, horizon: f64) -> Option<f64> {
        let start = a.since.max(b.since);
        let end = if M::CURVES { self.phase_end(a).min(self.phase_end(b)) } else { self.restart };
        self.meeting([a.path(start), b.path(start)], a.radius + b.radius, start, end, horizon)
    }

    /// The first fixture that `body` meets between `now` and `horizon`, and when. A tie goes to the lowest index.
    #[inline(always)]
    pub fn next_fixture(&self, body: &Body<M>, now: f64, horizon: f64) -> Option<(f64, usize)> {
        let [low, high] = body.path(now).extent(horizon - now, M::CURVES);
        let (low, high) = (low - (body.radius + self.slack), high + (body.radius + self.slack));
        if self.table.is_open(low, high) { None } else { self.first_fixture(body, &Rect::spanning(low, high), horizon) }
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
        let (start, end) = (body.since, self.phase_end(body));
        let path = body.path(start);
        let circle = |centre, reach| self.meeting([path, Path::fixed(centre)], reach, start, end, horizon);
        match *fixture {
            Fixture::Face(face, _) => {
                let time = start + path.onto_face(&face, body.radius, self.slack, end - start)?;
                (time <= horizon).then_some(time)
            }
            Fixture::Knuckle(point, _) => circle(point, body.radius),
            Fixture::Pocket(pocket, _) if pocket.takes(body.radius) => circle(pocket.centre, pocket.radius),
            Fixture::Pocket(..) => None,
        }
    }

    #[inline]
    fn phase_end(&self, body: &Body<M>) -> f64 {
        body.next_change(&self.model).min(self.restart)
    }

    /// When two paths that hold from `start` to `end` come within `reach`, if that is by `horizon`.
    #[inline(always)]
    fn meeting(&self, [a, b]: [Path; 2], reach: f64, start: f64, end: f64, horizon: f64) -> Option<f64> {
        let path = b.relative_to(&a);
        let delay = if !M::CURVES || path.acceleration == glam::DVec2::ZERO {
            path.straight_into_circle(reach, self.slack, a.noise() + b.noise())?
        } else if path.stays_clear(reach + self.slack, end.min(horizon) - start) {
            return None;
        } else {
            path.curving_into_circle(reach, self.slack, end - start)?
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
    pub fn meet_fixture(&self, body: &mut Body<M>, fixture: usize, time: f64) -> EventKind {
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

    /// Counts an impact at closing `speed` against each body's record, and decides how it ends.
    #[inline]
    fn rebound<const N: usize>(&self, impact: Impact, speed: f64, time: f64, bodies: [&mut Body<M>; N]) -> Rebound {
        // Touching with no closing speed, a ball can only be pressed there by its spin.
        let (mut rattling, mut radius) = (speed <= 0.0, f64::INFINITY);
        for body in bodies {
            let gap = speed * (time - body.since);
            body.rattle = if gap < RATTLE_GAP * body.radius { body.rattle.saturating_add(1) } else { body.rattle / 2 };
            let has_room = gap >= self.burst_gap * body.radius + self.slack;
            body.burst = if has_room { Burst::default() } else { body.burst.extended() };
            rattling |= body.rattle > RATTLE_LIMIT;
            radius = radius.min(body.radius);
        }
        // Telling the compiler that plain balls have no friction takes that code out of their loop.
        let friction = if M::CURVES { impact.friction } else { 0.0 };
        let (restitution, least_speed) =
            if rattling { (1.0, self.model.least_parting_speed(radius)) } else { (impact.restitution, 0.0) };
        Rebound { impact: Impact { restitution, friction }, least_speed }
    }
}
