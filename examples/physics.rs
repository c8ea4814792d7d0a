//! Plays a ball with backspin into another on cloth, and prints what happens. It needs no features.

use carom::glam::{dvec2, dvec3};
use carom::physics::{Ball, Cloth, Event, Pockets, WorldBuilder};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let ball = |x, y| Ball { radius: 0.028575, mass: 0.17, ..Ball::at(dvec2(x, y)) };
    let mut world = WorldBuilder::new(dvec2(2.54, 1.27))
        .cloth(Cloth::default(), Cloth::ROLLING)
        .pockets(Pockets::Standard)
        .balls([ball(1.94, 0.67), ball(2.24, 0.97)])
        .build()?;

    world.record_events(true);
    world.set_motion(0, dvec2(1.0, 1.0), dvec3(-35.0, 35.0, 0.0))?;
    world.settle()?;

    for Event { time, ball, position, kind } in world.drain_events() {
        println!("{time:6.3} s  ball {ball} at {position:.3}  {kind:.2?}");
    }
    println!("Pocketed: {:?}", world.balls().map(|ball| ball.pocketed).collect::<Vec<_>>());
    Ok(())
}
