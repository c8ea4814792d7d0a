//! Runs long tasks on background threads while the window keeps drawing.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The background threads of the whole process. They are not rayon's global pool, or a frame's parallel loops would
/// queue behind a job's.
static POOLS: Pools = Pools::new();

/// Thread pools that are kept for reuse. Another is built only when a job starts while all are busy.
///
/// Jobs that overlap must not share a pool. A rayon thread that waits in a parallel loop runs other queued jobs on top
/// of its own, which deadlocks when both need one `OnceLock`, as a map's analysis and its heat map do.
struct Pools {
    idle: Mutex<Vec<Arc<ThreadPool>>>,
}

impl Pools {
    const fn new() -> Self {
        Self { idle: Mutex::new(Vec::new()) }
    }

    fn start<T: Send + 'static>(&'static self, work: impl FnOnce() -> T + Send + 'static) -> BackgroundTask<T> {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let pool = idle().pop().unwrap_or_else(|| {
            let builder = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
            // Without a handler, a job's panic would abort. `BackgroundTask::finish` propagates the panic instead.
            Arc::new(builder.panic_handler(drop).build().expect("threads can be started"))
        });
        let (sender, receiver) = channel();
        pool.clone().spawn(move || {
            let result = work();
            idle().push(pool);
            sender.send(result).ok();
        });
        BackgroundTask(receiver)
    }
}

/// A task running on background threads. If it is dropped, the task runs to its end and blocks nothing else.
#[derive(Debug)]
pub(crate) struct BackgroundTask<T>(Receiver<T>);

impl<T: Send + 'static> BackgroundTask<T> {
    /// Starts `work`. Its parallel loops run on background threads too.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        POOLS.start(work)
    }

    /// Takes the result out of `work`, if the task ends within `timeout`.
    pub fn finish(work: &mut Option<Self>, timeout: Duration) -> Option<T> {
        match work.as_ref()?.0.recv_timeout(timeout) {
            Ok(result) => work.take().and(Some(result)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => panic!("work on another thread panicked"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn result<T: Send + 'static>(work: BackgroundTask<T>) -> T {
        BackgroundTask::finish(&mut Some(work), Duration::from_secs(60)).expect("the job ends")
    }

    #[test]
    fn jobs_in_turn_run_on_the_same_threads() {
        static POOLS: Pools = Pools::new();
        let threads = (0..100).flat_map(|_| result(POOLS.start(|| rayon::broadcast(|_| std::thread::current().id()))));
        assert_eq!(threads.collect::<HashSet<_>>().len(), rayon::current_num_threads());
    }

    #[test]
    fn an_abandoned_job_that_holds_all_its_threads_does_not_block_the_next() {
        static POOLS: Pools = Pools::new();
        let gate = Arc::new(std::sync::RwLock::new(()));
        let (guard, job_gate) = (gate.write().unwrap(), gate.clone());
        drop(POOLS.start(move || rayon::broadcast(|_| drop(job_gate.read()))));
        assert_eq!(result(POOLS.start(|| rayon::broadcast(|_| ()).len())), rayon::current_num_threads());
        drop(guard);
    }
}
