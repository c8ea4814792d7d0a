//! Nine-ball's rack and rules.

use super::Factory;
use crate::pool::{End, Rules, Tally, Verdict};

const NINE: usize = 9;

/// Nine balls, hit in order, until the nine falls.
pub struct NineBall;

impl Factory for NineBall {
    fn name(&self) -> &'static str {
        "nine-ball"
    }

    fn rack(&self) -> &'static [&'static [u32]] {
        &[&[1], &[2, 3], &[4, 9, 5], &[6, 7], &[8]]
    }

    fn rules(&self) -> &'static dyn Rules {
        &Self
    }
}

impl Rules for NineBall {
    fn summary(&self) -> &'static str {
        "Always hit the lowest ball first. Potting the nine on a fair shot wins."
    }

    fn may_hit(&self, ball: usize, left: &[usize]) -> bool {
        left.first() == Some(&ball)
    }

    fn judge(&self, shot: &Tally, left: &[usize], _: bool) -> Verdict {
        let (foul, nine_fell) = (shot.standard_foul(self, left), shot.potted.contains(&NINE));
        let respot = (nine_fell && foul.is_some()).then_some(NINE);
        Verdict { foul, respot, end: (nine_fell && foul.is_none()).then_some(End::Won) }
    }
}
