//! Recovery copies of unsaved edits, which outlive carom however it ends.
//!
//! The window's thread takes a [`Snapshot`] of each edited document, and a thread of its own writes that to disk.
//! There is one copy for each view.

mod copy;

pub use copy::{Origin, RecoveryCopy, Stamp};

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

/// The least time between two copies of a document. The rest of the five seconds that the manual allows is for writing.
const INTERVAL: Duration = Duration::from_secs(1);

/// The name of a document's format.
type Format = &'static str;

/// By view, the format of each copy that is left and how its last write went.
type Outcomes = BTreeMap<usize, (Format, io::Result<()>)>;

/// Where this user's recovery copies go, if they have a home folder.
pub fn user_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("carom").join("recovery"))
}

/// What the writer does with a view's copy.
enum Job {
    Write(Format, Origin, Snapshot),
    /// Use this copy from now on.
    Adopt(RecoveryCopy),
    Remove,
}

/// A document as it was when its latest copy was taken.
struct Copied {
    revision: Option<u64>,
    frame: u64,
    /// When the next copy may be taken, or `None` if it is wanted at once.
    next: Option<Instant>,
}

/// Keeps the copies of this process's documents.
pub struct Recovery {
    jobs: Sender<(usize, Job)>,
    writer: JoinHandle<Outcomes>,
    copied: HashMap<usize, Copied>,
    frame: u64,
    /// Why the first write that failed did so.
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
        Self { jobs, writer, copied: HashMap::new(), frame: 0, failure, has_warned: false }
    }

    /// Notes a frame, in which a document that has no revision number may have changed.
    pub fn note_frame(&mut self) {
        self.frame += 1;
    }

    /// Has `document` copied if it has changed. If its last copy is too recent, returns when to call this again.
    pub fn keep(
        &mut self,
        view: usize,
        document: &dyn Document,
        origin: impl FnOnce() -> Origin,
        now: Instant,
    ) -> Option<Instant> {
        let (format, revision) = (document.format().0, document.revision());
        if let Some(copied @ &Copied { next: Some(next), .. }) = self.copied.get(&view) {
            if copied.revision == revision && (revision.is_some() || copied.frame == self.frame) {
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
        let copied = Copied { revision: document.revision(), frame: self.frame, next: Some(now + INTERVAL) };
        self.copied.insert(view, copied);
        self.jobs.send((view, job)).ok();
    }

    /// Removes the copy of `view`, if it has one.
    pub fn remove(&mut self, view: usize) {
        if self.copied.remove(&view).is_some() {
            self.jobs.send((view, Job::Remove)).ok();
        }
    }

    /// Makes the next [`Self::keep`] of each document take a copy, whatever its last one was.
    pub fn make_due(&mut self) {
        self.copied.values_mut().for_each(|copied| copied.next = None);
    }

    /// The warning that copies cannot be written. It is given only once.
    pub fn take_warning(&mut self) -> Option<Problem> {
        let cause = self.failure.get().filter(|_| !self.has_warned)?;
        self.has_warned = true;
        let problem = Problem::new(format!("your unsaved edits have no recovery copy: {cause}"));
        Some(problem.with_help("saving still works, so save often").into_warning())
    }

    /// Waits until all is written. Returns what became of the unsaved edits, if there are any.
    pub fn finish(self) -> Option<String> {
        drop(self.jobs);
        let tell = |(format, outcome)| match outcome {
            Ok(()) => format!("The unsaved edits to the {format} are kept, and will be offered at the next start."),
            Err(error) => format!("The latest edits to the {format} could not be kept: {error}"),
        };
        let lines: Vec<String> = self.writer.join().ok()?.into_values().map(tell).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// Does the jobs in `queue` until its sender is dropped.
fn run_jobs(folder: Option<&Path>, queue: &Receiver<(usize, Job)>, report: impl Fn(&io::Error)) -> Outcomes {
    let (mut copies, mut outcomes) = (HashMap::new(), Outcomes::new());
    while let Ok(first) = queue.recv() {
        let mut jobs = std::iter::once(first).chain(queue.try_iter()).collect::<Vec<_>>().into_iter();
        while let Some((view, job)) = jobs.next() {
            let copy: &mut Option<RecoveryCopy> = copies.entry(view).or_default();
            match job {
                // A slow disk gets only the newest snapshot.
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
