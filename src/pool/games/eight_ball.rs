//! Eight-ball's rack and rules.

use super::Factory;
use crate::pool::{End, Loss, Rules, Tally, Verdict};

const BLACK: usize = 8;

/// Fifteen balls, with the black last.
pub struct EightBall;

impl Factory for EightBall {
    fn name(&self) -> &'static str {
        "eight-ball"
    }

    fn rack(&self) -> &'static [&'static [u32]] {
        &[&[1], &[9, 2], &[3, 8, 10], &[11, 7, 14, 4], &[5, 13, 15, 6, 12]]
    }

    fn rules(&self) -> &'static dyn Rules {
        &Self
    }
}

impl Rules for EightBall {
    fn summary(&self) -> &'static str {
        "Pot all the balls, and the black last. Potting it early, or on a foul, loses."
    }

    fn may_hit(&self, ball: usize, left: &[usize]) -> bool {
        ball != BLACK || left == [BLACK]
    }

    fn judge(&self, shot: &Tally, left: &[usize], is_break: bool) -> Verdict {
        let (foul, black_fell) = (shot.standard_foul(self, left), shot.potted.contains(&BLACK));
        let end = match foul {
            _ if !black_fell || is_break => None,
            _ if left != [BLACK] => Some(End::Lost(Loss::BlackEarly)),
            Some(_) => Some(End::Lost(Loss::BlackOnFoul)),
            None => Some(End::Won),
        };
        Verdict { foul, respot: (black_fell && is_break).then_some(BLACK), end }
    }
}
