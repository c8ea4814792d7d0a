//! A shot search on another thread.

use crate::pool::{Advice, Match, advise};
use crate::views::aside::Aside;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A search in progress. Dropping it calls the search off.
#[derive(Debug)]
pub struct Advisor {
    search: Option<Aside<Option<Advice>>>,
    stop: Arc<AtomicBool>,
}

impl Advisor {
    pub fn start(game: &Match, seed: u64) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let (game, flag) = (game.clone(), stop.clone());
        Self { search: Some(Aside::start(move || advise(&game, seed, &flag))), stop }
    }

    /// Takes the answer, if it is in or the caller will `wait` for it.
    pub fn answer(&mut self, wait: bool) -> Option<Option<Advice>> {
        Aside::finish(&mut self.search, if wait { Duration::MAX } else { Duration::ZERO })
    }
}

impl Drop for Advisor {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
