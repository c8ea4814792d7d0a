//! A shot search on another thread.

use crate::pool::{Advice, Match, advise};
use crate::views::background::BackgroundTask;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A search in progress. Dropping it calls the search off.
#[derive(Debug)]
pub struct Advisor {
    search: Option<BackgroundTask<Option<Advice>>>,
    stop: Arc<AtomicBool>,
}

impl Advisor {
    pub fn start(game: &Match, seed: u64) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let (game, flag) = (game.clone(), stop.clone());
        Self { search: Some(BackgroundTask::start(move || advise(&game, seed, &flag))), stop }
    }

    /// Takes the answer, if it is in or the caller will `wait` for it.
    pub fn answer(&mut self, wait: bool) -> Option<Option<Advice>> {
        BackgroundTask::finish(&mut self.search, if wait { Duration::MAX } else { Duration::ZERO })
    }
}

impl Drop for Advisor {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_search_leaves_the_frames_threads_alone() {
    let game = crate::pool::Game::NineBall;
    let game = Match::new(game.config(), game);
    // Every thread that a frame would use is held until the answer is in, or plainly never will be.
    let gate = Arc::new(std::sync::RwLock::new(()));
    let (shut, (sender, answer), held) = (gate.write().unwrap(), std::sync::mpsc::channel(), gate.clone());
    rayon::spawn_broadcast(move |_| drop(held.read()));
    std::thread::spawn(move || sender.send(Advisor::start(&game, 1).answer(true)));
    let answer = answer.recv_timeout(Duration::from_secs(60));
    drop(shut);
    assert!(matches!(answer, Ok(Some(Some(_)))));
}
