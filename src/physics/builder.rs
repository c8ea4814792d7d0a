//! Builds a world, and validates every number in it.

use super::{Ball, Cloth, Impacts, Parameters, Part, Pockets, Quantity, Table, World, WorldError, spacing};
use glam::{DVec2, DVec3};
use std::ops::RangeInclusive;

/// The most balls that a world may have.
pub const MAX_BALLS: usize = 10_000_000;

/// The minimum radius, as a fraction of the table's length. A smaller ball would be lost in the rounding of its
/// position.
const MIN_RADIUS_FRACTION: f64 = 1e-9;

/// The values that a number may take, and their description for error messages. The bounds keep every product in the
/// engine finite.
pub(super) struct ValidRange(pub RangeInclusive<f64>, pub &'static str);

pub(super) const POSITIVE: ValidRange = ValidRange(1e-30..=1e30, "above 0 (from 1e-30 to 1e30)");
pub(super) const NOT_NEGATIVE: ValidRange = ValidRange(0.0..=1e30, "0 or more (up to 1e30)");
const FINITE: ValidRange = ValidRange(-1e30..=1e30, "between -1e30 and 1e30");
const FRACTION: ValidRange = ValidRange(0.0..=1.0, "from 0 to 1");

/// Builds a [`World`], and is the only way to make one. It starts as a frictionless, elastic box with no pockets and no
/// balls.
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    size: DVec2,
    parameters: Parameters,
    pockets: Pockets,
    balls: Vec<Ball>,
}

impl WorldBuilder {
    /// A table whose playing surface reaches from the origin to `size`.
    pub fn new(size: DVec2) -> Self {
        Self { size, parameters: Parameters::default(), pockets: Pockets::Circles(Vec::new()), balls: Vec::new() }
    }

    /// The size of the playing surface.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// Sets friction, cloth and impacts at once.
    pub fn parameters(self, parameters: Parameters) -> Self {
        Self { parameters, ..self }
    }

    /// Sets [`Parameters::friction`].
    pub fn friction(self, friction: f64) -> Self {
        Self { parameters: Parameters { friction, ..self.parameters }, ..self }
    }

    /// Covers the table with `cloth`, whose coefficient of rolling resistance is `rolling`.
    pub fn cloth(self, cloth: Cloth, rolling: f64) -> Self {
        Self { parameters: Parameters { cloth: Some(cloth), friction: rolling, ..self.parameters }, ..self }
    }

    /// Sets the restitution and friction of impacts.
    pub fn impacts(self, impacts: Impacts) -> Self {
        Self { parameters: Parameters { impacts, ..self.parameters }, ..self }
    }

    /// Sets the pockets.
    pub fn pockets(self, pockets: Pockets) -> Self {
        Self { pockets, ..self }
    }

    /// Adds a ball. One that starts over a pocket is pocketed.
    pub fn ball(self, ball: Ball) -> Self {
        self.balls([ball])
    }

    /// Adds balls.
    pub fn balls(mut self, balls: impl IntoIterator<Item = Ball>) -> Self {
        if self.balls.is_empty() {
            // Collecting a vector's own iterator keeps its memory, where extending would copy it.
            self.balls = balls.into_iter().collect();
        } else {
            self.balls.extend(balls);
        }
        self
    }

    /// The world, if every number is in range and no ball overlaps another or a cushion.
    pub fn build(self) -> Result<World, WorldError> {
        let table = self.table()?;
        spacing::first_overlap(&table, &self.balls).map_or(Ok(()), Err)?;
        Ok(self.finish(table))
    }

    /// Like [`Self::build`], but moves balls that overlap apart, as little as it can. Also returns their indices.
    pub fn build_apart(mut self) -> Result<(World, Vec<usize>), WorldError> {
        let table = self.table()?;
        let moved = spacing::separate(&table, &mut self.balls)?;
        Ok((self.finish(table), moved))
    }

    fn finish(mut self, table: Table) -> World {
        if !table.pockets().is_empty() {
            self.balls
                .iter_mut()
                .for_each(|ball| ball.pocketed |= table.pocket_under(ball.position, ball.radius).is_some());
        }
        World::new(table, self.parameters, &self.balls)
    }

    /// Validates everything except overlaps, and makes the table.
    fn table(&self) -> Result<Table, WorldError> {
        check(Part::Table, Quantity::Size, self.size.to_array(), POSITIVE)?;
        check_parameters(&self.parameters)?;
        if let Pockets::Circles(pockets) = &self.pockets {
            for (index, pocket) in pockets.iter().enumerate() {
                check(Part::Pocket(index), Quantity::Position, pocket.centre.to_array(), FINITE)?;
                check(Part::Pocket(index), Quantity::Radius, [pocket.radius], POSITIVE)?;
            }
        }
        if self.balls.len() > MAX_BALLS {
            return Err(WorldError::TooManyBalls { count: self.balls.len() });
        }
        let mut balls = self.balls.iter().enumerate();
        balls.clone().try_for_each(|(index, ball)| check_ball(index, ball, self.size, &self.parameters))?;
        let radii = balls.clone().map(|(index, ball)| (index, ball.radius));
        let (largest, radius) = radii.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, self.size.min_element() / 30.0));
        let table = Table::new(self.size, self.pockets.clone(), radius)
            .ok_or(WorldError::NoRoomForPockets { ball: largest })?;
        let off_table = balls.find(|(_, ball)| !ball.pocketed && !table.holds(ball.position));
        off_table.map_or(Ok(table), |(ball, _)| Err(WorldError::OffTable { ball }))
    }
}

fn check<const N: usize>(
    part: Part,
    quantity: Quantity,
    values: [f64; N],
    allowed: ValidRange,
) -> Result<(), WorldError> {
    let ValidRange(range, must_be) = allowed;
    if values.iter().all(|value| range.contains(value)) {
        Ok(())
    } else {
        Err(WorldError::Number { part, quantity, must_be })
    }
}

fn check_parameters(parameters: &Parameters) -> Result<(), WorldError> {
    check(Part::Table, Quantity::Friction, [parameters.friction], NOT_NEGATIVE)?;
    if let Some(cloth) = parameters.cloth {
        check(Part::Cloth, Quantity::SlidingFriction, [cloth.sliding], POSITIVE)?;
        check(Part::Cloth, Quantity::SpinDecay, [cloth.spin_decay], NOT_NEGATIVE)?;
        check(Part::Cloth, Quantity::Gravity, [cloth.gravity], POSITIVE)?;
    }
    for (part, impact) in
        [(Part::BallImpact, parameters.impacts.ball), (Part::CushionImpact, parameters.impacts.cushion)]
    {
        check(part, Quantity::Restitution, [impact.restitution], FRACTION)?;
        check(part, Quantity::Friction, [impact.friction], NOT_NEGATIVE)?;
        if impact.friction > 0.0 && parameters.cloth.is_none() {
            return Err(WorldError::NeedsCloth { part, quantity: Quantity::Friction });
        }
    }
    Ok(())
}

/// Checks one ball's own numbers, for a table of `size`.
pub(super) fn check_ball(index: usize, ball: &Ball, size: DVec2, parameters: &Parameters) -> Result<(), WorldError> {
    let part = Part::Ball(index);
    check(part, Quantity::Position, ball.position.to_array(), FINITE)?;
    check(part, Quantity::Velocity, ball.velocity.to_array(), FINITE)?;
    check(part, Quantity::Spin, ball.spin.to_array(), FINITE)?;
    check(part, Quantity::Mass, [ball.mass], POSITIVE)?;
    check(part, Quantity::Radius, [ball.radius], POSITIVE)?;
    let large_enough = MIN_RADIUS_FRACTION * size.max_element()..=f64::MAX;
    check(
        part,
        Quantity::Radius,
        [ball.radius],
        ValidRange(large_enough, "at least a billionth of the table's length"),
    )?;
    if 2.0 * ball.radius > size.min_element() {
        return Err(WorldError::TooWide { ball: index });
    }
    if ball.spin != DVec3::ZERO && parameters.cloth.is_none() {
        return Err(WorldError::NeedsCloth { part, quantity: Quantity::Spin });
    }
    Ok(())
}
