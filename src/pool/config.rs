use super::{Shot, ShotError};
use crate::geom::Colour;
use crate::physics::{Ball, Invalid, Pockets, World, WorldBuilder};
use glam::DVec2;

/// How a ball is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    /// Its colour, or its stripe's.
    pub colour: Colour,
    /// The number on it.
    pub number: Option<u32>,
    /// Whether it is white with a coloured stripe.
    pub striped: bool,
}

impl Paint {
    /// One colour, with no number.
    pub const fn plain(colour: Colour) -> Self {
        Self { colour, number: None, striped: false }
    }

    /// As in a regulation set, in which 9 and up are striped and 0 is the cue ball.
    pub fn numbered(number: u32) -> Self {
        super::regulation::paint(number)
    }
}

/// What a config file describes: a world, and how its table and balls look.
#[derive(Clone, Debug)]
pub struct Config {
    /// The table and its balls.
    pub world: World,
    /// The colour of the playing surface.
    pub table_colour: Colour,
    paints: Vec<Paint>,
    /// The cue ball, and where it started.
    cue: Option<(usize, DVec2)>,
}

impl Config {
    /// Paints the balls of `world` in order. Any that `paints` does not reach are white.
    pub fn new(world: World, table_colour: Colour, paints: impl IntoIterator<Item = Paint>) -> Self {
        let mut paints: Vec<Paint> = paints.into_iter().take(world.balls().len()).collect();
        paints.resize(world.balls().len(), Paint::plain(Colour::WHITE));
        let cue = paints.iter().position(|paint| paint.colour == Colour::WHITE).unwrap_or(0);
        let cue = (cue < paints.len()).then(|| (cue, world.ball(cue).position));
        Self { world, table_colour, paints, cue }
    }

    /// How each ball is painted, in the world's order.
    pub fn paints(&self) -> &[Paint] {
        &self.paints
    }

    /// The first white ball, or else the first ball; `None` if the table has none.
    pub fn cue_ball(&self) -> Option<usize> {
        self.cue.map(|(ball, _)| ball)
    }

    /// Strikes the cue ball, after [`Self::return_cue_ball`].
    pub fn strike(&mut self, shot: Shot) -> Result<(), ShotError> {
        let ball = self.return_cue_ball()?;
        shot.strike(&mut self.world, ball)
    }

    /// Puts the cue ball, if it is pocketed, on its starting spot or the nearest free one. Returns its index.
    pub fn return_cue_ball(&mut self) -> Result<usize, ShotError> {
        let (ball, start) = self.cue.ok_or(ShotError::NoCueBall)?;
        if self.world.ball(ball).pocketed {
            let spot = self.world.nearest_free_spot(ball, start).ok_or(ShotError::NoFreeSpot)?;
            self.world.place(ball, spot)?;
        }
        Ok(ball)
    }

    /// The balls that are on the table, at rest, each with its paint.
    pub fn still_balls(&self) -> Vec<(Ball, Paint)> {
        let still = |ball: Ball| Ball { radius: ball.radius, mass: ball.mass, ..Ball::at(ball.position) };
        let painted = self.world.balls().zip(&self.paints).filter(|(ball, _)| !ball.pocketed);
        painted.map(|(ball, &paint)| (still(ball), paint)).collect()
    }

    /// The same table with other balls. Any that overlap are moved apart.
    pub fn with_balls(&self, balls: &[(Ball, Paint)]) -> Result<Self, Invalid> {
        let table = self.world.table();
        let pockets = if table.has_jaws() { Pockets::Standard } else { Pockets::Circles(table.pockets().into()) };
        let builder = WorldBuilder::new(table.size()).laws(*self.world.laws()).pockets(pockets);
        let (world, _) = builder.balls(balls.iter().map(|&(ball, _)| ball)).build_apart()?;
        Ok(Self::new(world, self.table_colour, balls.iter().map(|&(_, paint)| paint)))
    }
}
