//! Long work, done while the window goes on drawing.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// Work under way on other threads. If it is dropped, they finish for nobody.
#[derive(Debug)]
pub(super) struct Aside<T>(Receiver<T>);

impl<T: Send + 'static> Aside<T> {
    /// Starts `work`. It gets a thread pool of its own, or a frame's parallel loops would queue behind its.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        std::thread::spawn(move || sender.send(pool.expect("threads can be started").install(work)).ok());
        Self(receiver)
    }

    /// Takes the result out of `work`, if that ends within `patience`.
    pub fn finish(work: &mut Option<Self>, patience: Duration) -> Option<T> {
        match work.as_ref()?.0.recv_timeout(patience) {
            Ok(result) => work.take().and(Some(result)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => panic!("work on another thread panicked"),
        }
    }
}
