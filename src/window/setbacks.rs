//! What to do when drawing fails. The views' content is not on the device, so another can always take over.

use std::time::{Duration, Instant};

/// After this long without a failure, earlier ones are forgotten.
const CALM: Duration = Duration::from_secs(10);

/// How long to wait before each try but the first, and how many there are: a driver may need a while after sleep.
const PAUSE: Duration = Duration::from_millis(500);
const MOST_TRIES: u32 = 20;

/// The failures since the last calm.
#[derive(Default)]
pub struct Setbacks {
    latest: Option<Instant>,
    all: u32,
    in_drawing: u32,
}

impl Setbacks {
    /// Counts a failure to draw, or else to open a device. Returns whether to try again.
    pub fn count(&mut self, in_drawing: bool, now: Instant) -> bool {
        if self.latest.is_some_and(|latest| now - latest > CALM) {
            *self = Self::default();
        }
        *self = Self { latest: Some(now), all: self.all + 1, in_drawing: self.in_drawing + u32::from(in_drawing) };
        self.all <= MOST_TRIES
    }

    /// How long it is until a device may be opened.
    pub fn wait(&self, now: Instant) -> Duration {
        self.latest.filter(|_| self.all > 1).map_or(Duration::ZERO, |latest| PAUSE.saturating_sub(now - latest))
    }

    /// Whether a fresh device has failed too, so that the picture itself is the likely cause.
    pub fn blames_the_picture(&self) -> bool {
        self.in_drawing > 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_each_night_is_mended_at_once_and_a_run_of_them_ends() {
        let (mut setbacks, start) = (Setbacks::default(), Instant::now());
        for night in (0..100).map(|day| start + Duration::from_secs(86_400 * day)) {
            assert!(setbacks.count(true, night) && setbacks.wait(night).is_zero() && !setbacks.blames_the_picture());
        }
        let now = start + Duration::from_secs(86_400 * 100);
        assert_eq!((0..99).take_while(|_| setbacks.count(false, now)).count(), 20);
        assert!(setbacks.wait(now) == PAUSE && !setbacks.blames_the_picture());
    }
}
