//! What a shot did, read from the engine's events, and how a game's rules judge it.

use crate::physics::{Event, EventKind};

/// What happened in one shot. Balls are named by their index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    /// The first ball that the cue ball touched.
    pub first_hit: Option<usize>,
    /// Whether any ball hit a cushion after that.
    pub cushion_after_hit: bool,
    /// The balls that fell, in order, except the cue ball.
    pub potted: Vec<usize>,
    /// Whether the cue ball fell.
    pub scratch: bool,
}

impl Tally {
    /// Records the next event of a shot that struck ball `cue`.
    pub fn record(&mut self, event: &Event, cue: usize) {
        match event.kind {
            EventKind::Ball { other, .. } if event.ball == cue || other == cue => {
                self.first_hit.get_or_insert(if other == cue { event.ball } else { other });
            }
            EventKind::Cushion { .. } => self.cushion_after_hit |= self.first_hit.is_some(),
            EventKind::Pocket { .. } if event.ball == cue => self.scratch = true,
            EventKind::Pocket { .. } => self.potted.push(event.ball),
            _ => {}
        }
    }

    /// The foul, if any, by the rules that most games have in common. `left` are the balls that were on the table.
    pub fn standard_foul(&self, rules: &dyn Rules, left: &[usize]) -> Option<Foul> {
        match self.first_hit {
            _ if self.scratch => Some(Foul::Scratch),
            None => Some(Foul::NoHit),
            Some(ball) if !rules.may_hit(ball, left) => Some(Foul::WrongBall),
            Some(_) => (self.potted.is_empty() && !self.cushion_after_hit).then_some(Foul::NoCushion),
        }
    }
}

/// A shot that costs a stroke and gives ball in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Foul {
    #[error("the cue ball went in")]
    Scratch,
    #[error("no ball was hit")]
    NoHit,
    #[error("the wrong ball was hit first")]
    WrongBall,
    #[error("no ball reached a cushion or a pocket after the hit")]
    NoCushion,
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum End {
    /// The player has won.
    Won,
    /// The player has lost, for this reason.
    Lost(Loss),
}

/// Why a game is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Loss {
    #[error("the black went in too early")]
    BlackEarly,
    #[error("the black went in on a foul")]
    BlackOnFoul,
    #[error("the table has no room for the cue ball")]
    NoRoom,
}

/// The rules' judgement of a shot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Verdict {
    /// The foul, if it was one.
    pub foul: Option<Foul>,
    /// A ball that fell and goes back on the foot spot.
    pub respot: Option<usize>,
    /// How the game ends, if it does.
    pub end: Option<End>,
}

/// The rules of a game for one player. `left` is always the balls other than the cue ball that were on
/// the table before the shot, in ascending order.
pub trait Rules {
    /// The rules in a sentence or two, for the player.
    fn summary(&self) -> &'static str;

    /// Whether the cue ball may touch `ball` first.
    fn may_hit(&self, ball: usize, left: &[usize]) -> bool;

    /// Judges a shot that has come to rest.
    fn judge(&self, shot: &Tally, left: &[usize], is_break: bool) -> Verdict;
}
