use crate::files::{Problem, json::Value};
use crate::physics::{Ball, Part, Quantity, WorldError};
use crate::pool::Config;
use glam::{DVec2, dvec2};

/// The items of a list, which may be wrapped as `{"ball": [..]}`, or as `{"ball": {..}}` if there is one.
pub fn items<'a>(value: Option<Value<'a>>, wrapper: &str) -> Result<Vec<Value<'a>>, Problem> {
    match value {
        None => Ok(Vec::new()),
        Some(value) if value.is_list() => value.list(),
        Some(value) => match value.fields([wrapper]) {
            Ok([Some(inner)]) if inner.is_list() => inner.list(),
            Ok([Some(only)]) => Ok(vec![only]),
            _ => value.list(),
        },
    }
}

/// An `{x, y}` that needs both.
pub fn point(value: Value) -> Result<DVec2, Problem> {
    match value.fields(["x", "y"]) {
        Ok([Some(x), Some(y)]) => Ok(dvec2(x.number()?, y.number()?)),
        Err(problem) if !value.is_list() => Err(problem),
        _ => Err(value.must_be(r#"an object with both "x" and "y", such as {"x": 50, "y": 20}"#)),
    }
}

/// A whole number, 0 or more.
pub fn whole(value: Value) -> Result<u32, Problem> {
    let number = value.number().ok().filter(|&number| f64::from(number as u32) == number);
    number.map(|number| number as u32).ok_or_else(|| value.must_be("a whole number, 0 or more"))
}

/// The key under which a config gives `quantity`.
fn key_of(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Size => "size",
        Quantity::Friction => "friction",
        Quantity::SlidingFriction => "sliding",
        Quantity::SpinDecay => "spin_decay",
        Quantity::Gravity => "gravity",
        Quantity::Restitution => "restitution",
        Quantity::Position => "position",
        Quantity::Velocity => "velocity",
        Quantity::Spin => "spin",
        Quantity::Mass => "mass",
        Quantity::Radius => "radius",
    }
}

/// The JSON values that each part of the world was read from, so that errors can point at them.
pub struct Locations<'a> {
    pub root: Value<'a>,
    pub parts: Vec<(Part, Option<Value<'a>>)>,
    pub pockets: Vec<Value<'a>>,
    /// The whole list. A ball's value is looked up on demand, since there may be a million.
    pub balls: Option<Value<'a>>,
}

impl<'a> Locations<'a> {
    /// The value under `key` of `part`, or else the closest enclosing value.
    pub fn find(&self, part: Part, key: &str) -> Value<'a> {
        let owner = match part {
            Part::Ball(index) => items(self.balls, "ball").map_or(self.root, |balls| balls[index]),
            Part::Pocket(index) => self.pockets[index],
            _ => self.parts.iter().find_map(|&(known, value)| value.filter(|_| known == part)).unwrap_or(self.root),
        };
        owner.get(key).unwrap_or(owner)
    }

    /// Turns the builder's error for a table of `size` into a problem that marks the offending value.
    pub fn explain(&self, invalid: &WorldError, size: DVec2) -> Problem {
        let at = |part, key| self.find(part, key).error(invalid.to_string()).with_source(invalid.clone());
        // The message names the key that the user wrote.
        let at_key = |part, quantity| {
            let key = key_of(quantity);
            let message = invalid.to_string().replacen(&format!("the {quantity}"), &format!("\"{key}\""), 1);
            self.find(part, key).error(message).with_source(invalid.clone())
        };
        match *invalid {
            WorldError::Number { part, quantity, .. } => at_key(part, quantity),
            WorldError::NeedsCloth { part, quantity } => {
                at_key(part, quantity).with_help(r#"add "cloth": {} to the table, or remove this"#)
            }
            WorldError::TooWide { ball } => at(Part::Ball(ball), "radius")
                .with_help("give it a smaller \"radius\" (the default is 10), or the table a larger \"size\""),
            WorldError::NoRoomForPockets { ball } => at(Part::Ball(ball), "radius")
                .with_help(r#"give it a smaller "radius", or give the table "pockets": [] or a list of its own"#),
            WorldError::OffTable { ball } => at(Part::Ball(ball), "position")
                .with_help(format!("\"position\" needs x from 0 to {} and y from 0 to {}", size.x, size.y)),
            WorldError::NoRoom { ball } => at(Part::Ball(ball), "position")
                .with_help("use fewer or smaller balls, spread them out, or give the table a larger \"size\""),
            _ => self.root.error(invalid.to_string()),
        }
    }

    /// One warning for each kind of correction made to the balls, marking the first affected. `marked` are the balls
    /// that the file says are pocketed, in order.
    pub fn warn_of_balls(&self, config: &Config, moved: &[usize], marked: &[usize]) -> impl Iterator<Item = Problem> {
        let (world, table) = (&config.world, config.world.table());
        let those = |amiss: &dyn Fn(usize, Ball) -> bool| -> Vec<usize> {
            world.balls().enumerate().filter(|&(index, ball)| amiss(index, ball)).map(|(index, _)| index).collect()
        };
        let no_pocket_takes = |index, ball: Ball| {
            let is_to_pot = !ball.pocketed && Some(index) != config.cue_ball();
            is_to_pot && !table.pockets().is_empty() && !table.can_pocket(ball.radius)
        };
        let warn = |balls: &[usize], key, message: &str, help| {
            let (&first, rest) = balls.split_first()?;
            let who =
                if rest.is_empty() { format!("ball {first}") } else { format!("ball {first} and {} more", rest.len()) };
            Some(self.find(Part::Ball(first), key).error(message.replace("{}", &who)).with_help(help).into_warning())
        };
        let warnings = [
            warn(
                moved,
                "position",
                "{} had to be moved, so as not to overlap a ball or a cushion",
                "leave each ball its radius of room",
            ),
            warn(
                &those(&|index, ball| ball.pocketed && marked.binary_search(&index).is_err()),
                "position",
                "{} fell into a pocket at the start",
                "move it off the pocket",
            ),
            warn(
                &those(&no_pocket_takes),
                "radius",
                "the game cannot be finished: no pocket can take {}",
                "make a pocket at least as large as the ball, and within reach of its centre",
            ),
        ];
        warnings.into_iter().flatten()
    }
}
