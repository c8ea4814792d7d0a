//! The table's geometry: cushions, pockets, and queries against them.

use crate::{bvh::Bvh, geom::Rect};
use glam::{DVec2, dvec2};

// The standard table, in radii of the largest ball. With balls of 2.25 inches, the mouths are 4.5 and 5 inches wide.
const CUSHION_DEPTH: f64 = 1.75;
const CORNER_NOSE_GAP: f64 = 2.0 * std::f64::consts::SQRT_2;
const SIDE_NOSE_GAP: f64 = 20.0 / 9.0;
// How far a jaw runs along the rail for each unit of depth: it meets the nose at 142 or at 104 degrees.
const CORNER_JAW_SLOPE: f64 = 1.28;
const SIDE_JAW_SLOPE: f64 = 0.25;
// Each circle covers the far ends of both its jaws, so no ball, however small, can leave between them.
const CORNER_POCKET: Pocket = Pocket { centre: dvec2(-1.125, -1.125), radius: 2.2 };
const SIDE_POCKET: Pocket = Pocket { centre: dvec2(0.0, -2.1), radius: 1.9 };

/// A circle that captures any ball no larger than itself whose centre enters it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pocket {
    /// Its centre.
    pub centre: DVec2,
    /// Its radius.
    pub radius: f64,
}

impl Pocket {
    /// Whether the centre of a ball of `radius` can get inside, with unbroken cushions round a table of `size`.
    pub fn in_reach(&self, size: DVec2, radius: f64) -> bool {
        self.centre.distance(self.nearest_approach(size, radius)) < self.radius
    }

    /// The closest that the centre of a ball of `radius` can get to the pocket's centre, with those cushions.
    pub fn nearest_approach(&self, size: DVec2, radius: f64) -> DVec2 {
        self.centre.min(size - radius).max(DVec2::splat(radius))
    }

    /// Whether a ball of `radius` is small enough to fall in.
    pub fn takes(&self, radius: f64) -> bool {
        radius <= self.radius
    }
}

/// The pockets that a table is to have.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Pockets {
    /// Six pockets with jaws, in regulation proportion to the largest ball.
    Standard,
    /// These circles, or none, with the cushions left unbroken.
    Circles(Vec<Pocket>),
}

/// One cushion, as a convex outline that runs clockwise round the table on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cushion {
    /// The back of the first jaw, the two ends of the nose, and the back of the second jaw. The nose lies on the edge
    /// of the playing surface. Unbroken cushions have mitres in place of jaws.
    pub outline: [DVec2; 4],
}

/// A straight part of a cushion. Balls are on the side that `normal` points to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub start: DVec2,
    pub normal: DVec2,
    pub length: f64,
}

impl Face {
    fn between(start: DVec2, end: DVec2) -> Self {
        let length = start.distance(end);
        Self { start, normal: ((end - start) / length).perp(), length }
    }

    /// The unit vector from its start to its end.
    pub fn along(&self) -> DVec2 {
        -self.normal.perp()
    }

    /// Whether `point` projects onto the face between its ends.
    pub fn spans(&self, point: DVec2) -> bool {
        (0.0..=self.length).contains(&self.along().dot(point - self.start))
    }

    /// The face's end point.
    pub fn end(&self) -> DVec2 {
        self.start + self.along() * self.length
    }
}

/// A static shape that a ball can hit, and the index of the cushion or pocket that it belongs to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fixture {
    Face(Face, usize),
    /// The point where a nose meets a jaw.
    Knuckle(DVec2, usize),
    Pocket(Pocket, usize),
}

impl Fixture {
    fn bounds(&self) -> Rect {
        match *self {
            Self::Face(face, _) => Rect::spanning(face.start, face.end()),
            Self::Knuckle(point, _) => Rect::spanning(point, point),
            Self::Pocket(pocket, _) => Rect::around(pocket.centre, DVec2::splat(pocket.radius)),
        }
    }
}

/// The playing surface, from the origin to [`Self::size`], with its cushions and pockets.
#[derive(Clone, Debug)]
pub struct Table {
    size: DVec2,
    cushion_depth: f64,
    cushions: Vec<Cushion>,
    pockets: Vec<Pocket>,
    has_jaws: bool,
    fixtures: Vec<Fixture>,
    tree: Bvh,
    /// How far in from the rails the pockets reach.
    border: f64,
}

impl Table {
    /// The table for balls up to `radius`, or `None` if it is too small for standard pockets of that scale.
    pub(super) fn new(size: DVec2, pockets: Pockets, radius: f64) -> Option<Self> {
        let corners = Rect::spanning(DVec2::ZERO, size).corners();
        let rails = [0, 1, 2, 3].map(|side| Face::between(corners[side], corners[(side + 1) % 4]));
        let has_jaws = pockets == Pockets::Standard;
        let (cushions, pockets) = match pockets {
            Pockets::Standard => cut_pockets(&rails, radius)?,
            Pockets::Circles(circles) => {
                let unbroken = |rail: &Face| cushion(rail, radius, [0.0, rail.length], [1.0; 2]);
                (rails.iter().map(unbroken).collect(), circles)
            }
        };
        let mut fixtures = Vec::new();
        for (index, &Cushion { outline: [back, start, end, far_back] }) in cushions.iter().enumerate() {
            fixtures.push(Fixture::Face(Face::between(start, end), index));
            if has_jaws {
                fixtures
                    .extend([(back, start), (end, far_back)].map(|(a, b)| Fixture::Face(Face::between(a, b), index)));
                fixtures.extend([start, end].map(|point| Fixture::Knuckle(point, index)));
            }
        }
        fixtures.extend(pockets.iter().enumerate().map(|(index, &pocket)| Fixture::Pocket(pocket, index)));
        let tree = Bvh::new(&fixtures.iter().map(Fixture::bounds).collect::<Vec<_>>());
        let inset = |pocket: &Pocket| pocket.centre.min(size - pocket.centre).min_element() + pocket.radius;
        let border = pockets.iter().map(inset).fold(0.0, f64::max);
        Some(Self { size, cushion_depth: CUSHION_DEPTH * radius, cushions, pockets, has_jaws, fixtures, tree, border })
    }

    /// The width and height of the playing surface, between the cushions' noses.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// The cushions, clockwise from the top left: six with jaws, or four unbroken ones.
    pub fn cushions(&self) -> &[Cushion] {
        &self.cushions
    }

    /// How far the cushions reach behind their noses.
    pub fn cushion_depth(&self) -> f64 {
        self.cushion_depth
    }

    /// The pockets. Standard ones run clockwise from the top left, each just before the cushion of the same index.
    pub fn pockets(&self) -> &[Pocket] {
        &self.pockets
    }

    /// Whether it has the standard pockets, which are gaps between the cushions.
    pub fn has_jaws(&self) -> bool {
        self.has_jaws
    }

    /// Whether some pocket can take a ball of `radius`.
    pub fn can_pocket(&self, radius: f64) -> bool {
        self.has_jaws || self.pockets.iter().any(|pocket| pocket.takes(radius) && pocket.in_reach(self.size, radius))
    }

    /// Whether `point` is on the playing surface or between a pocket's jaws.
    pub fn holds(&self, point: DVec2) -> bool {
        let in_mouth = |index: usize| {
            let [_, _, a, b] = self.cushions[index].outline;
            let [c, d, _, _] = self.cushions[(index + 1) % self.cushions.len()].outline;
            [(a, b), (b, c), (c, d), (d, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) >= 0.0)
        };
        Rect::spanning(DVec2::ZERO, self.size).contains_point(point)
            || self.has_jaws && (0..self.cushions.len()).any(in_mouth)
    }

    /// The first pocket that a ball of `radius` at `centre` falls into.
    pub fn pocket_under(&self, centre: DVec2, radius: f64) -> Option<usize> {
        let mut first = None;
        self.fixtures_near(&Rect::spanning(centre, centre), |_, fixture| match *fixture {
            Fixture::Pocket(pocket, index)
                if pocket.takes(radius) && pocket.centre.distance(centre) < pocket.radius =>
            {
                first = Some(index.min(first.unwrap_or(index)));
            }
            _ => {}
        });
        first
    }

    /// The rounding error of positions on this table. Shallower overlaps count as touching.
    #[inline]
    pub(super) fn tolerance(&self) -> f64 {
        64.0 * f64::EPSILON * self.size.max_element()
    }

    pub(super) fn fixture(&self, index: usize) -> &Fixture {
        &self.fixtures[index]
    }

    /// Whether the box from `low` to `high` is in the open middle of the table, where there is no fixture.
    #[inline]
    pub(super) fn is_clear_of_fixtures(&self, low: DVec2, high: DVec2) -> bool {
        low.min(self.size - high).min_element() > self.border
    }

    /// Calls `found` with each fixture that may lie in `area`, and its index, in no fixed order.
    pub(super) fn fixtures_near(&self, area: &Rect, mut found: impl FnMut(usize, &Fixture)) {
        if !self.is_clear_of_fixtures(area.min(), area.max()) {
            self.tree.overlapping(area, |index| found(index, &self.fixtures[index]));
        }
    }
}

/// The cushion whose nose spans `ends` along `rail`, with jaws of `slopes`.
fn cushion(rail: &Face, radius: f64, ends: [f64; 2], slopes: [f64; 2]) -> Cushion {
    let depth = CUSHION_DEPTH * radius;
    let [start, end] = ends.map(|distance| rail.start + rail.along() * distance);
    let back = |slope: f64| (rail.along() * slope - rail.normal) * depth;
    Cushion { outline: [start + back(-slopes[0]), start, end, end + back(slopes[1])] }
}

/// A pocket at each corner, and one in the middle of the two longer rails.
fn cut_pockets(rails: &[Face; 4], radius: f64) -> Option<(Vec<Cushion>, Vec<Pocket>)> {
    let (mut cushions, mut pockets) = (Vec::new(), Vec::new());
    let first_long = usize::from(rails[1].length > rails[0].length);
    for (side, rail) in rails.iter().enumerate() {
        let mut pocket = |shape: Pocket, distance: f64| {
            let offset = rail.along() * (distance + shape.centre.x * radius) + rail.normal * (shape.centre.y * radius);
            pockets.push(Pocket { centre: rail.start + offset, radius: shape.radius * radius });
        };
        let mut nose = |ends: [f64; 2], slopes: [f64; 2]| {
            (ends[1] - ends[0] > 0.01 * radius).then(|| cushions.push(cushion(rail, radius, ends, slopes)))
        };
        let (start, end) = (CORNER_NOSE_GAP * radius, rail.length - CORNER_NOSE_GAP * radius);
        pocket(CORNER_POCKET, 0.0);
        if side % 2 == first_long {
            let (middle, gap) = (rail.length / 2.0, SIDE_NOSE_GAP * radius);
            pocket(SIDE_POCKET, middle);
            nose([start, middle - gap], [CORNER_JAW_SLOPE, SIDE_JAW_SLOPE])?;
            nose([middle + gap, end], [SIDE_JAW_SLOPE, CORNER_JAW_SLOPE])?;
        } else {
            nose([start, end], [CORNER_JAW_SLOPE; 2])?;
        }
    }
    Some((cushions, pockets))
}
