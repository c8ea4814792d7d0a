//! Gravity and friction that suit a table, whose unit of length the file does not name.

use crate::files::{Problem, json::Value};
use crate::geom::round::round_to;
use crate::physics::{Ball, Cloth, World};
use glam::DVec2;

/// The friction of a table with no cloth, unless it gives its own.
pub const DEFAULT_DRAG: f64 = 0.1;

/// A table is taken to be in metres if its length is within the first limit, or its largest radius within the second.
/// In inches, even a toy table and a marble exceed them.
const LONGEST_IN_METRES: f64 = 15.0;
const LARGEST_RADIUS_IN_METRES: f64 = 0.15;

/// The length in metres that any other table is taken to have: a nine-foot table's.
const REGULATION_LENGTH: f64 = 2.54;

/// A shot that rolls for more seconds than this gets a warning.
const LONGEST_SHOT: f64 = 120.0;

/// The frame rate that a loss for each frame is usually meant for.
const FRAMES_PER_SECOND: f64 = 60.0;

/// The friction to suggest when the file's would be too low even as a loss for each frame.
const SUGGESTED_DRAG: f64 = 0.5;

/// Earth's gravity in the unit of length of a table of `size` with these balls.
pub fn default_gravity(size: DVec2, balls: &[Ball]) -> f64 {
    let (length, in_metres) = (size.max_element(), Cloth::default().gravity);
    if length <= LONGEST_IN_METRES || balls.iter().all(|ball| ball.radius <= LARGEST_RADIUS_IN_METRES) {
        return in_metres;
    }
    // No number in a config may be larger.
    (in_metres * (length / REGULATION_LENGTH)).min(1e30)
}

/// A warning at `place` if the friction is so low that it was probably meant as a loss for each frame.
pub fn warn_of_low_friction(world: &World, place: Value) -> Option<Problem> {
    let friction = world.parameters().friction;
    if world.parameters().cloth.is_some() || friction == 0.0 || friction >= DEFAULT_DRAG {
        return None;
    }
    // The shot covers one table length a second, and plain balls stop at a twentieth of the smallest radius a second.
    let speed = world.table().size().max_element();
    let resting_speed = world.balls().map(|ball| ball.radius).fold(f64::INFINITY, f64::min) / 20.0;
    let seconds = |friction: f64| (speed / resting_speed).ln() / friction;
    if seconds(friction) <= LONGEST_SHOT {
        return None;
    }
    let per_frame = round_to(-FRAMES_PER_SECOND * (-friction).ln_1p(), 2);
    let (better, reason) = if per_frame >= DEFAULT_DRAG {
        (per_frame, format!("for that loss at {FRAMES_PER_SECOND} frames a second, write"))
    } else {
        (SUGGESTED_DRAG, "try".to_owned())
    };
    let time = match seconds(friction) {
        time if time < 1e6 => format!("{time:.0}"),
        time => format!("{time:.1e}"),
    };
    let problem = place.error(format!("with this friction, a shot at speed {speed} rolls for {time} s"));
    let help = format!(
        "friction is a rate for each second, not each frame: {reason} {better}, which stops it in {:.0} s",
        seconds(better)
    );
    Some(problem.with_help(help).into_warning())
}
