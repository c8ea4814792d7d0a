//! A table with its balls' paint, and any saved game: the contents of a config file.

use super::{Game, Shot, ShotError, Verdict};
use crate::geom::Colour;
use crate::physics::{Ball, Pockets, World, WorldBuilder, WorldError};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// How a ball is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

/// The state of a game apart from its table and balls. [`Match::resume`](super::Match::resume) continues from it.
#[derive(Clone, Debug)]
pub struct SavedGame {
    /// The game being played.
    pub game: Game,
    /// The number of shots played, including one that is under way.
    pub shots: u32,
    /// The score.
    pub strokes: u32,
    /// The balls potted, in the order in which they fell.
    pub potted: Vec<usize>,
    /// The verdict on the last shot. It is the default while balls move.
    pub verdict: Verdict,
    /// The table that classic pool racks again from, unless that is the saved position itself.
    pub layout: Option<Arc<Config>>,
}

/// What a config file describes: a world, how its table and balls look, and perhaps a game in progress.
#[derive(Clone, Debug)]
pub struct Config {
    /// The table and its balls.
    pub world: World,
    /// The colour of the playing surface.
    pub table_colour: Colour,
    /// The game that the balls are in the middle of.
    pub game: Option<SavedGame>,
    paints: Vec<Paint>,
    /// The cue ball, and where it started.
    cue: Option<(usize, DVec2)>,
}

impl Config {
    /// Paints the balls of `world` in order. Any beyond the end of `paints` are white.
    pub fn new(world: World, table_colour: Colour, paints: impl IntoIterator<Item = Paint>) -> Self {
        let mut paints: Vec<Paint> = paints.into_iter().take(world.balls().len()).collect();
        paints.resize(world.balls().len(), Paint::plain(Colour::WHITE));
        let cue = paints.iter().position(|paint| paint.colour == Colour::WHITE).unwrap_or(0);
        let cue = (cue < paints.len()).then(|| (cue, world.ball(cue).position));
        Self { world, table_colour, game: None, paints, cue }
    }

    /// How each ball is painted, in the world's order.
    pub fn paints(&self) -> &[Paint] {
        &self.paints
    }

    /// The first white ball, or else the first ball; `None` if the table has none.
    pub fn cue_ball(&self) -> Option<usize> {
        self.cue.map(|(ball, _)| ball)
    }

    /// Where a pocketed cue ball returns to. At first it is where that ball starts.
    pub fn cue_spot(&self) -> Option<DVec2> {
        self.cue.map(|(_, spot)| spot)
    }

    /// Sets [`Self::cue_spot`].
    pub fn set_cue_spot(&mut self, spot: DVec2) {
        self.cue = self.cue.map(|(ball, _)| (ball, spot));
    }

    /// The table that classic pool starts from: the one that its game keeps, or else its own.
    pub fn layout(&self) -> Arc<Self> {
        let kept = self.game.as_ref().and_then(|game| game.layout.clone());
        kept.unwrap_or_else(|| Arc::new(Self::new(self.world.clone(), self.table_colour, self.paints.clone())))
    }

    /// Whether `other` has the same table, whatever its balls.
    pub fn has_same_table(&self, other: &Self) -> bool {
        let describe = |it: &Self| (it.world.table().size(), it.pockets(), *it.world.parameters(), it.table_colour);
        describe(self) == describe(other)
    }

    /// Whether `other` has the same table, balls and cue spot, whatever its game.
    pub fn has_same_position(&self, other: &Self) -> bool {
        self.has_same_table(other)
            && (self.cue, &self.paints) == (other.cue, &other.paints)
            && self.world.balls().eq(other.world.balls())
    }

    fn pockets(&self) -> Pockets {
        let table = self.world.table();
        if table.has_jaws() { Pockets::Standard } else { Pockets::Circles(table.pockets().into()) }
    }

    /// Strikes the cue ball, after [`Self::return_cue_ball`].
    pub fn strike(&mut self, shot: Shot) -> Result<(), ShotError> {
        let ball = self.return_cue_ball()?;
        shot.strike(&mut self.world, ball)
    }

    /// Puts the cue ball, if it is pocketed, on [`Self::cue_spot`] or the nearest free one. Returns its index.
    pub fn return_cue_ball(&mut self) -> Result<usize, ShotError> {
        let (ball, start) = self.cue.ok_or(ShotError::NoCueBall)?;
        if self.world.ball(ball).pocketed {
            let spot = self.world.nearest_free_spot(ball, start).ok_or(ShotError::NoFreeSpot)?;
            self.world.place(ball, spot)?;
        }
        Ok(ball)
    }

    /// Every ball, pocketed or not, at rest and with its paint.
    pub fn still_balls(&self) -> Vec<(Ball, Paint)> {
        let still = |ball: Ball| Ball { velocity: DVec2::ZERO, spin: DVec3::ZERO, ..ball };
        self.world.balls().map(still).zip(self.paints.iter().copied()).collect()
    }

    /// The same table with other balls. Any that overlap are moved apart, and a listed pocket that none of them can
    /// reach is left out, as when a config is read.
    pub fn with_balls(&self, balls: &[(Ball, Paint)]) -> Result<Self, WorldError> {
        let (size, mut pockets) = (self.world.table().size(), self.pockets());
        if let Pockets::Circles(listed) = &mut pockets {
            listed.retain(|pocket| balls.iter().any(|(ball, _)| pocket.in_reach(size, ball.radius)));
        }
        let builder = WorldBuilder::new(size).parameters(*self.world.parameters()).pockets(pockets);
        let (world, _) = builder.balls(balls.iter().map(|&(ball, _)| ball)).build_apart()?;
        Ok(Self::new(world, self.table_colour, balls.iter().map(|&(_, paint)| paint)))
    }
}
