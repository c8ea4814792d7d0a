use super::{Config, Paint};
use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impact, Impacts, Pockets, WorldBuilder};
use glam::{DVec2, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use std::{fmt, str::FromStr};

// A nine-foot table, in metres and kilograms.
const SIZE: DVec2 = dvec2(2.54, 1.27);
const RADIUS: f64 = 0.028575;
const MASS: f64 = 0.170;
const IMPACTS: Impacts = Impacts {
    ball: Impact { restitution: 0.95, friction: 0.05 },
    cushion: Impact { restitution: 0.85, friction: 0.2 },
};
const CLOTH_COLOUR: Colour = Colour::hex(0x1a7a4c);

/// Balls 1 to 8. Those from 9 up are striped in the same order.
const COLOURS: [u32; 8] = [0xf5c518, 0x1f4fc4, 0xd92b27, 0x5c2d91, 0xf27a1a, 0x0f8a47, 0x7d1f2a, 0x141416];

/// The mean gap between racked balls, in metres. As in a real rack, the gaps differ, and set the order of the impacts.
const RACK_GAP: f64 = 4e-5;

/// A standard game's table and rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Fifteen balls in a triangle, with the black in the middle.
    EightBall,
    /// Nine balls in a diamond, with the nine in the middle.
    NineBall,
}

/// A name that is no [`Game`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the games are eight-ball and nine-ball")]
pub struct UnknownGame;

impl Game {
    /// Every game.
    pub const ALL: [Self; 2] = [Self::EightBall, Self::NineBall];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::EightBall => "eight-ball",
            Self::NineBall => "nine-ball",
        }
    }

    /// The balls' numbers, row by row from the apex.
    fn rack(self) -> &'static [&'static [u32]] {
        match self {
            Self::EightBall => &[&[1], &[9, 2], &[3, 8, 10], &[11, 7, 14, 4], &[5, 13, 15, 6, 12]],
            Self::NineBall => &[&[1], &[2, 3], &[4, 9, 5], &[6, 7], &[8]],
        }
    }

    /// The table, ready for the break: the cue ball on the head spot, and the rack's apex on the foot spot. Each ball's
    /// index is its number, and the rack is the same every time.
    pub fn config(self) -> Config {
        let mut random = Pcg64Mcg::seed_from_u64(8);
        let mut balls = vec![(0, SIZE * dvec2(0.25, 0.5))];
        for (row, numbers) in self.rack().iter().enumerate() {
            for (place, &number) in numbers.iter().enumerate() {
                let site = dvec2(row as f64 * 0.75f64.sqrt(), place as f64 - (numbers.len() - 1) as f64 / 2.0);
                let play = dvec2(random.random(), random.random()) - 0.5;
                let offset =
                    if row == 0 { DVec2::ZERO } else { site * (2.0 * RADIUS + RACK_GAP) + play * (0.6 * RACK_GAP) };
                // Whole micrometres read well in a saved file.
                balls.push((number, ((SIZE * dvec2(0.75, 0.5) + offset) * 1e6).round() / 1e6));
            }
        }
        balls.sort_by_key(|&(number, _)| number);
        let world = WorldBuilder::new(SIZE)
            .cloth(Cloth::default(), Cloth::ROLLING)
            .impacts(IMPACTS)
            .pockets(Pockets::Standard)
            .balls(balls.iter().map(|&(_, position)| Ball { radius: RADIUS, mass: MASS, ..Ball::at(position) }))
            .build()
            .expect("the rack's gaps are wider than its play");
        Config::new(world, CLOTH_COLOUR, balls.iter().map(|&(number, _)| paint(number)))
    }
}

fn paint(number: u32) -> Paint {
    match number {
        0 => Paint::plain(Colour::WHITE),
        _ => {
            Paint { colour: Colour::hex(COLOURS[(number as usize - 1) % 8]), number: Some(number), striped: number > 8 }
        }
    }
}

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(text: &str) -> Result<Self, UnknownGame> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(text)).ok_or(UnknownGame)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
