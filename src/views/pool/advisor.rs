//! A shot search on another thread.

use crate::pool::{Advice, Match, advise};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::task::Poll;

/// A search in progress. Dropping it calls the search off.
#[derive(Debug)]
pub struct Advisor {
    answer: Receiver<Option<Advice>>,
    stop: Arc<AtomicBool>,
}

impl Advisor {
    pub fn start(game: &Match, seed: u64) -> Self {
        let ((sender, answer), stop) = (channel(), Arc::new(AtomicBool::new(false)));
        let (game, flag) = (game.clone(), stop.clone());
        // Nobody listens once the search is called off.
        std::thread::spawn(move || sender.send(advise(&game, seed, &flag)).ok());
        Self { answer, stop }
    }

    /// The answer, if it is in or the caller will `wait` for it.
    pub fn answer(&self, wait: bool) -> Poll<Option<Advice>> {
        match if wait { Ok(self.answer.recv().ok().flatten()) } else { self.answer.try_recv() } {
            Err(TryRecvError::Empty) => Poll::Pending,
            answer => Poll::Ready(answer.ok().flatten()),
        }
    }
}

impl Drop for Advisor {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
