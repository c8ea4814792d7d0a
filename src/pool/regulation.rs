//! The regulation table and balls, and racking them.

use super::{Config, Paint};
use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impact, Impacts, Pockets, WorldBuilder};
use glam::{DVec2, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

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

/// Where the cue ball and the rack's apex go, as fractions of the table's size.
const HEAD_SPOT: DVec2 = dvec2(0.25, 0.5);
pub const FOOT_SPOT: DVec2 = dvec2(0.75, 0.5);

/// A nine-foot table with cloth and six pockets.
pub fn table() -> WorldBuilder {
    WorldBuilder::new(SIZE).cloth(Cloth::default(), Cloth::ROLLING).impacts(IMPACTS).pockets(Pockets::Standard)
}

/// Puts the cue ball on the head spot of `table`, and racks balls with these numbers from the foot spot.
pub fn rack(table: WorldBuilder, rows: &[&[u32]]) -> Config {
    let (size, mut random) = (table.size(), Pcg64Mcg::seed_from_u64(8));
    let mut balls = vec![(0, size * HEAD_SPOT)];
    for (row, numbers) in rows.iter().enumerate() {
        for (column, &number) in numbers.iter().enumerate() {
            let site = dvec2(row as f64 * 0.75f64.sqrt(), column as f64 - (numbers.len() - 1) as f64 / 2.0);
            let jitter = dvec2(random.random(), random.random()) - 0.5;
            let offset =
                if row == 0 { DVec2::ZERO } else { site * (2.0 * RADIUS + RACK_GAP) + jitter * (0.6 * RACK_GAP) };
            // Rounding to micrometres keeps a saved file readable.
            balls.push((number, ((size * FOOT_SPOT + offset) * 1e6).round() / 1e6));
        }
    }
    balls.sort_by_key(|&(number, _)| number);
    let world = table
        .balls(balls.iter().map(|&(_, position)| Ball { radius: RADIUS, mass: MASS, ..Ball::at(position) }))
        .build()
        .expect("the rack's gaps are wider than its jitter");
    Config::new(world, CLOTH_COLOUR, balls.iter().map(|&(number, _)| paint(number)))
}

/// How a regulation set paints a ball of this number. 0 is the cue ball.
pub fn paint(number: u32) -> Paint {
    match number {
        0 => Paint::plain(Colour::WHITE),
        _ => {
            Paint { colour: Colour::hex(COLOURS[(number as usize - 1) % 8]), number: Some(number), striped: number > 8 }
        }
    }
}
