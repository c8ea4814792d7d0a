//! Recovery copies of unsaved edits, which outlive carom however it ends.
//!
//! The window's thread takes a [`Snapshot`] of each edited document, and a thread of its own writes that to disk.
//! There is one copy for each document format.

mod copy;

pub use copy::{Origin, RecoveryCopy, Stamp};

use crate::files::Problem;
use crate::views::{Document, Snapshot};
use etcetera::BaseStrategy;
use std::collections::HashMap;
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

/// Where this user's recovery copies go, if they have a home folder.
pub fn user_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("carom").join("recovery"))
}

/// What the writer does with a format's copy.
enum Job {
    Write(Origin, Snapshot),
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
    jobs: Sender<(Format, Job)>,
    /// It returns the outcome of the last write for each copy that is left.
    writer: JoinHandle<HashMap<Format, io::Result<()>>>,
    copied: HashMap<Format, Copied>,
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
    pub fn keep(&mut self, document: &dyn Document, origin: impl FnOnce() -> Origin, now: Instant) -> Option<Instant> {
        let (format, revision) = (document.format().0, document.revision());
        if let Some(copied @ &Copied { next: Some(next), .. }) = self.copied.get(format) {
            if copied.revision == revision && (revision.is_some() || copied.frame == self.frame) {
                return None;
            } else if now < next {
                return Some(next);
            }
        }
        self.submit(document, Job::Write(origin(), document.snapshot()), now);
        None
    }

    /// Takes over `copy`, which `document` has just been restored from.
    pub fn adopt(&mut self, document: &dyn Document, copy: RecoveryCopy) {
        self.submit(document, Job::Adopt(copy), Instant::now());
    }

    fn submit(&mut self, document: &dyn Document, job: Job, now: Instant) {
        let copied = Copied { revision: document.revision(), frame: self.frame, next: Some(now + INTERVAL) };
        self.copied.insert(document.format().0, copied);
        self.jobs.send((document.format().0, job)).ok();
    }

    /// Removes the copy of the document of `format`, if it has one.
    pub fn remove(&mut self, format: Format) {
        if self.copied.remove(format).is_some() {
            self.jobs.send((format, Job::Remove)).ok();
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
        let lines: Vec<String> = self.writer.join().ok()?.into_iter().map(tell).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// Does the jobs in `queue` until its sender is dropped. Returns the last outcome for each format that has edits left.
fn run_jobs(
    folder: Option<&Path>,
    queue: &Receiver<(Format, Job)>,
    report: impl Fn(&io::Error),
) -> HashMap<Format, io::Result<()>> {
    let (mut copies, mut outcomes) = (HashMap::new(), HashMap::new());
    while let Ok(first) = queue.recv() {
        let mut jobs = std::iter::once(first).chain(queue.try_iter()).collect::<Vec<_>>().into_iter();
        while let Some((format, job)) = jobs.next() {
            let copy: &mut Option<RecoveryCopy> = copies.entry(format).or_default();
            match job {
                // A slow disk gets only the newest snapshot.
                Job::Write(..) if jobs.as_slice().iter().any(|later| later.0 == format) => {}
                Job::Write(origin, snapshot) => {
                    let outcome = write(folder, format, copy, origin, snapshot);
                    outcomes.insert(format, outcome.inspect_err(&report));
                }
                Job::Adopt(adopted) => copy.replace(adopted).into_iter().for_each(RecoveryCopy::delete),
                Job::Remove => {
                    copy.take().into_iter().for_each(RecoveryCopy::delete);
                    outcomes.remove(format);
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
