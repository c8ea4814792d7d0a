//! The games, one in each file.

mod classic;
mod eight_ball;
mod nine_ball;

pub use classic::Classic;
pub use eight_ball::EightBall;
pub use nine_ball::NineBall;

use super::{Rules, regulation};
use crate::physics::WorldBuilder;

/// Makes a table, a rack and rules that belong together.
pub trait Factory {
    /// The game's name on the command line.
    fn name(&self) -> &'static str;

    /// The table, with no balls.
    fn table(&self) -> WorldBuilder {
        regulation::table()
    }

    /// The balls' numbers, row by row from the apex. They run from 1 with no gap, and each is that ball's index.
    fn rack(&self) -> &'static [&'static [u32]];

    /// The rules.
    fn rules(&self) -> &'static dyn Rules;
}
