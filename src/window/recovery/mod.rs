//! Recovery copies of unsaved edits, which survive a crash or any other exit.
//!
//! The main thread takes a [`Snapshot`] of each edited document, and a writer thread saves it to disk. Each view has at
//! most one copy.

mod copy;

pub use copy::{Fingerprint, Origin, RecoveryCopy};

use crate::files::Problem;
use crate::views::{Document, Snapshot};
use etcetera::BaseStrategy;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The minimum time between two copies of a document. The rest of the five seconds that the manual promises is for
/// writing.
const MIN_INTERVAL: Duration = Duration::from_secs(1);

/// The name of a document's format.
type Format = &'static str;

/// For each view that still has a copy, its format and the result of its last write.
type Outcomes = BTreeMap<usize, (Format, io::Result<()>)>;

/// Where this user's recovery copies go, if they have a home folder.
pub fn default_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("carom").join("recovery"))
}

/// A request to the writer thread about one view's copy.
enum Job {
    Write(Format, Origin, Snapshot),
    /// Use this copy from now on.
    Adopt(RecoveryCopy),
    Remove,
}

/// A document's state when it was last copied.
struct LastCopy {
    revision: Option<u64>,
    frame: u64,
    /// The earliest time for the next copy, or `None` to force one at once.
    next: Option<Instant>,
}

/// Maintains the recovery copies of this process's documents.
pub struct Recovery {
    jobs: Sender<(usize, Job)>,
    writer: JoinHandle<Outcomes>,
    last_copies: HashMap<usize, LastCopy>,
    frame: u64,
    /// The error message of the first failed write.
    failure: Arc<OnceLock<String>>,
    has_warned: bool,
}

impl Recovery {
    /// Starts the thread that writes to `folder`. It calls `wake` when a write first fails.
    pub fn start(folder: Option<PathBuf>, wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, queue), failure) = (channel(), Arc::new(OnceLock::new()));
        let first_failure = failure.clone();
        let writer = std::thread::spawn(move || {
            run_jobs(folder.as_deref(), &queue, |error| _ = first_failure.set(error.to_string()).map(|()| wake()))
        });
        Self { jobs, writer, last_copies: HashMap::new(), frame: 0, failure, has_warned: false }
    }

    /// Counts a frame. A document with no revision number is assumed to change on every frame.
    pub fn note_frame(&mut self) {
        self.frame += 1;
    }

    /// Queues a copy of `document` if it has changed. If the last copy is too recent, returns when to call this again.
    pub fn update_copy(
        &mut self,
        view: usize,
        document: &dyn Document,
        origin: impl FnOnce() -> Origin,
        now: Instant,
    ) -> Option<Instant> {
        let (format, revision) = (document.format().0, document.revision());
        if let Some(last_copy @ &LastCopy { next: Some(next), .. }) = self.last_copies.get(&view) {
            if last_copy.revision == revision && (revision.is_some() || last_copy.frame == self.frame) {
                return None;
            } else if now < next {
                return Some(next);
            }
        }
        self.submit(view, document, Job::Write(format, origin(), document.snapshot()), now);
        None
    }

    /// Takes over `copy`, which `document` has just been restored from.
    pub fn adopt(&mut self, view: usize, document: &dyn Document, copy: RecoveryCopy) {
        self.submit(view, document, Job::Adopt(copy), Instant::now());
    }

    fn submit(&mut self, view: usize, document: &dyn Document, job: Job, now: Instant) {
        let last_copy = LastCopy { revision: document.revision(), frame: self.frame, next: Some(now + MIN_INTERVAL) };
        self.last_copies.insert(view, last_copy);
        self.jobs.send((view, job)).ok();
    }

    /// Removes the copy of `view`, if it has one.
    pub fn remove(&mut self, view: usize) {
        if self.last_copies.remove(&view).is_some() {
            self.jobs.send((view, Job::Remove)).ok();
        }
    }

    /// Makes the next [`Self::update_copy`] of each document take a copy, even if the last is recent or up to date.
    pub fn force_next_copy(&mut self) {
        self.last_copies.values_mut().for_each(|last_copy| last_copy.next = None);
    }

    /// The warning that copies cannot be written, if a write has failed. Returned only once.
    pub fn take_warning(&mut self) -> Option<Problem> {
        let cause = self.failure.get().filter(|_| !self.has_warned)?;
        self.has_warned = true;
        let problem = Problem::new(format!("your unsaved edits have no recovery copy: {cause}"));
        Some(problem.with_help("saving still works, so save often").into_warning())
    }

    /// Waits for all writes. Returns a message on whether the unsaved edits were kept, if there are any.
    pub fn finish(self) -> Option<String> {
        drop(self.jobs);
        let describe = |(format, outcome)| match outcome {
            Ok(()) => format!("The unsaved edits to the {format} are kept, and will be offered at the next start."),
            Err(error) => format!("The latest edits to the {format} could not be kept: {error}"),
        };
        let lines: Vec<String> = self.writer.join().ok()?.into_values().map(describe).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// The writer thread: runs the jobs in `queue` until its sender is dropped.
fn run_jobs(folder: Option<&Path>, queue: &Receiver<(usize, Job)>, report: impl Fn(&io::Error)) -> Outcomes {
    let (mut copies, mut outcomes) = (HashMap::new(), Outcomes::new());
    while let Ok(first) = queue.recv() {
        let mut jobs = std::iter::once(first).chain(queue.try_iter()).collect::<Vec<_>>().into_iter();
        while let Some((view, job)) = jobs.next() {
            let copy: &mut Option<RecoveryCopy> = copies.entry(view).or_default();
            match job {
                // Skip a snapshot that a later job supersedes, so that a slow disk does not fall behind.
                Job::Write(..) if jobs.as_slice().iter().any(|later| later.0 == view) => {}
                Job::Write(format, origin, snapshot) => {
                    let outcome = write(folder, format, copy, origin, snapshot);
                    outcomes.insert(view, (format, outcome.inspect_err(&report)));
                }
                Job::Adopt(adopted) => copy.replace(adopted).into_iter().for_each(RecoveryCopy::delete),
                Job::Remove => {
                    copy.take().into_iter().for_each(RecoveryCopy::delete);
                    outcomes.remove(&view);
                }
            }
        }
    }
    outcomes
}

/// Writes `snapshot` to `copy`, which is first replaced by a new one if it belongs to another file.
fn write(
    folder: Option<&Path>,
    format: Format,
    copy: &mut Option<RecoveryCopy>,
    origin: Origin,
    snapshot: Snapshot,
) -> io::Result<()> {
    copy.take_if(|copy| *copy.origin() != origin).into_iter().for_each(RecoveryCopy::delete);
    if let Some(copy) = copy {
        return copy.write(snapshot);
    }
    let folder = folder.ok_or_else(|| io::Error::other("there is no home folder"))?;
    let in_folder = |cause| io::Error::other(format!("cannot write in {}: {cause}", folder.display()));
    copy.insert(RecoveryCopy::create(folder, format, origin).map_err(in_folder)?).write(snapshot)
}
