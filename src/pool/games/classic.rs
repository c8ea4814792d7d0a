//! Classic pool's rack and rules.

use super::{EightBall, Factory};
use crate::pool::{End, Foul, Rules, Tally, Verdict};

/// Pot every ball, in any order. It is the game for any table that a config describes.
pub struct Classic;

impl Factory for Classic {
    fn name(&self) -> &'static str {
        "classic"
    }

    fn rack(&self) -> &'static [&'static [u32]] {
        EightBall.rack()
    }

    fn rules(&self) -> &'static dyn Rules {
        &Self
    }
}

impl Rules for Classic {
    fn summary(&self) -> &'static str {
        "Pot all the balls, in any order, in as few strokes as you can."
    }

    fn may_hit(&self, _: usize, _: &[usize]) -> bool {
        true
    }

    fn judge(&self, shot: &Tally, left: &[usize], _: bool) -> Verdict {
        let is_cleared = !left.is_empty() && shot.potted.len() == left.len();
        Verdict { foul: shot.scratch.then_some(Foul::Scratch), respot: None, end: is_cleared.then_some(End::Won) }
    }
}
