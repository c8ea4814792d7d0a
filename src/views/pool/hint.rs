//! Searches for a hint on background threads.

use crate::pool::{Advice, Match, advise};
use crate::views::background_task::BackgroundTask;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A search in progress. Dropping it cancels the search.
#[derive(Debug)]
pub struct HintSearch {
    task: Option<BackgroundTask<Option<Advice>>>,
    stop: Arc<AtomicBool>,
}

impl HintSearch {
    pub fn start(game: &Match, seed: u64) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let (game, flag) = (game.clone(), stop.clone());
        Self { task: Some(BackgroundTask::start(move || advise(&game, seed, &flag))), stop }
    }

    /// Takes the result if the search has ended. With `wait`, blocks until it has. `Some(None)` means no shot was
    /// found.
    pub fn take_result(&mut self, wait: bool) -> Option<Option<Advice>> {
        BackgroundTask::finish(&mut self.task, if wait { Duration::MAX } else { Duration::ZERO })
    }
}

impl Drop for HintSearch {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

#[test]
fn a_search_does_not_need_the_global_thread_pool() {
    let game = crate::pool::Game::NineBall;
    let game = Match::new(game.config(), game);
    // Block every thread of the global pool, which frames use, until the answer arrives or the test times out.
    let gate = Arc::new(std::sync::RwLock::new(()));
    let (guard, (sender, answer), worker_gate) = (gate.write().unwrap(), std::sync::mpsc::channel(), gate.clone());
    rayon::spawn_broadcast(move |_| drop(worker_gate.read()));
    std::thread::spawn(move || sender.send(HintSearch::start(&game, 1).take_result(true)));
    let answer = answer.recv_timeout(Duration::from_secs(60));
    drop(guard);
    assert!(matches!(answer, Ok(Some(Some(_)))));
}
