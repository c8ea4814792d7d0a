//! Balls on a table, moved from one exact event to the next.
//!
//! The origin is the top left of the playing surface, y runs down and z points into the table. Time is in seconds,
//! and lengths and masses are in any unit.
//!
//! ```
//! use carom::glam::dvec2;
//! use carom::physics::{Ball, WorldBuilder};
//!
//! let mut world = WorldBuilder::new(dvec2(600.0, 300.0))
//!     .ball(Ball { velocity: dvec2(80.0, 0.0), ..Ball::at(dvec2(100.0, 150.0)) })
//!     .ball(Ball::at(dvec2(200.0, 150.0)))
//!     .build()?;
//! world.advance(2.0);
//! assert_eq!(world.ball(0).position, dvec2(180.0, 150.0));
//! assert_eq!(world.ball(1).position, dvec2(280.0, 150.0));
//! # Ok::<(), carom::physics::WorldError>(())
//! ```

mod ball;
mod builder;
mod clearance;
mod contact;
mod crowd;
mod engine;
mod error;
mod event;
mod impact;
mod lattice;
mod model;
mod parameters;
mod patience;
mod scatter;
mod spacing;
mod table;
mod world;

pub use ball::Ball;
pub use builder::{MAX_BALLS, WorldBuilder};
pub use crowd::{Crowd, CrowdError};
pub use error::{Part, Quantity, WorldError};
pub use event::{Collisions, Event, EventKind};
pub use parameters::{Cloth, Impact, Impacts, Parameters};
pub use patience::{Patience, RestOutOfReach};
pub use table::{Cushion, Pocket, Pockets, Table};
pub use world::{NeverRests, World};
