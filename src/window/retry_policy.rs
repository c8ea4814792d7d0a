//! When to retry after a GPU failure. The views' content is not stored on the GPU, so a new device can always take
//! over.

use std::time::{Duration, Instant};

/// After this long without a failure, earlier ones are forgotten.
const RESET_AFTER: Duration = Duration::from_secs(10);

/// The delay before each retry but the first. A driver may need a while after the machine wakes from sleep.
const RETRY_DELAY: Duration = Duration::from_millis(500);
const MAX_RETRIES: u32 = 20;

/// Counts recent failures, and decides whether and when to retry.
#[derive(Default)]
pub struct RetryPolicy {
    last_failure: Option<Instant>,
    failures: u32,
    draw_failures: u32,
}

impl RetryPolicy {
    /// Records a failure, either while drawing or while opening a device. Returns whether to retry.
    pub fn record_failure(&mut self, while_drawing: bool, now: Instant) -> bool {
        if self.last_failure.is_some_and(|last_failure| now - last_failure > RESET_AFTER) {
            *self = Self::default();
        }
        *self = Self {
            last_failure: Some(now),
            failures: self.failures + 1,
            draw_failures: self.draw_failures + u32::from(while_drawing),
        };
        self.failures <= MAX_RETRIES
    }

    /// How long to wait before opening a new device.
    pub fn delay(&self, now: Instant) -> Duration {
        self.last_failure
            .filter(|_| self.failures > 1)
            .map_or(Duration::ZERO, |last_failure| RETRY_DELAY.saturating_sub(now - last_failure))
    }

    /// Whether drawing has failed on a new device too, so that the content being drawn is the likely cause.
    pub fn suspects_content(&self) -> bool {
        self.draw_failures > 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn occasional_failures_are_retried_at_once_and_repeated_ones_hit_the_limit() {
        let (mut retry_policy, start) = (RetryPolicy::default(), Instant::now());
        for night in (0..100).map(|day| start + Duration::from_secs(86_400 * day)) {
            assert!(
                retry_policy.record_failure(true, night)
                    && retry_policy.delay(night).is_zero()
                    && !retry_policy.suspects_content()
            );
        }
        let now = start + Duration::from_secs(86_400 * 100);
        assert_eq!((0..99).take_while(|_| retry_policy.record_failure(false, now)).count(), 20);
        assert!(retry_policy.delay(now) == RETRY_DELAY && !retry_policy.suspects_content());
    }
}
