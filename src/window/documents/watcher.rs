//! Reloads a file on a background thread each time that another program finishes changing it.

use crate::files::{Problem, Source};
use crate::views::background_task::BackgroundTask;
use crate::window::recovery::Fingerprint;
use notify_debouncer_mini::notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify_debouncer_mini::notify::{
    self, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How much longer a file that fails to parse must stay unchanged before its error is shown.
const ERROR_DELAY: Duration = Duration::from_secs(1);

/// The result of reading and parsing a file, with the file's fingerprint at the time.
pub struct FileRead<T> {
    pub fingerprint: Option<Fingerprint>,
    pub outcome: Result<T, Problem>,
}

impl<T: Send + 'static> FileRead<T> {
    /// Reads and parses `path` on background threads. It is an error if the file changes during the read.
    pub fn start(
        path: PathBuf,
        parse: impl FnOnce(&Source) -> Result<T, Problem> + Send + 'static,
    ) -> BackgroundTask<Self> {
        BackgroundTask::start(move || {
            let (fingerprint, source) = (Fingerprint::of(&path), Source::read(&path));
            let outcome = if Fingerprint::of(&path) == fingerprint {
                source.and_then(|source| parse(&source))
            } else {
                let problem = Problem::new(format!("{} changed while it was being read", path.display()));
                Err(problem.with_help("open it again once it is written"))
            };
            Self { fingerprint, outcome }
        })
    }
}

/// The state of the program that writes the file, as inferred from the latest file system event.
#[derive(Clone, Copy, Debug, PartialEq)]
enum WriterState {
    /// The writer renamed a complete file into place.
    Replaced,
    /// The writer closed the file, though it may reopen it to append.
    Closed,
    /// The writer has the file open. Only Linux reports this.
    Open,
    Unknown,
}

impl WriterState {
    /// The state after an event of `kind`, or `None` if the event implies nothing about the writer.
    fn after(kind: EventKind) -> Option<Self> {
        match kind {
            EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)) => Some(Self::Replaced),
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => Some(Self::Closed),
            EventKind::Modify(ModifyKind::Data(_)) | EventKind::Create(_) if cfg!(target_os = "linux") => {
                Some(Self::Open)
            }
            EventKind::Modify(ModifyKind::Metadata(_)) => None,
            _ => Some(Self::Unknown),
        }
    }

    /// How long the file must stay unchanged before it is read.
    fn debounce_delay(self) -> Duration {
        Duration::from_millis(match self {
            Self::Replaced => 20,
            Self::Closed => 300,
            Self::Unknown => 1000,
            Self::Open => 10_000,
        })
    }
}

/// Watches one file for changes. Dropping the watcher ends its thread.
pub struct FileWatcher<T> {
    latest: Arc<Mutex<Option<FileRead<T>>>>,
    _watcher: Option<RecommendedWatcher>,
}

impl<T: Send + 'static> FileWatcher<T> {
    /// Watches `path`, whose fingerprint was `last_read` when it was last read. Calls `wake` when a new result is
    /// ready.
    pub fn start(
        path: PathBuf,
        last_read: Option<Fingerprint>,
        parse: impl Fn(&Source) -> Result<T, Problem> + Copy + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let ((sender, events), latest) = (channel(), Arc::new(Mutex::new(None)));
        // If watching fails, the file is not reloaded, but a save still detects that it has changed.
        let (watcher, slot) = (watch_folder(&path, sender), latest.clone());
        std::thread::spawn(move || {
            reload_loop(&path, last_read, &events, parse, |result| {
                *slot.lock().expect("nothing panics under this lock") = Some(result);
                wake();
            })
        });
        Self { latest, _watcher: watcher }
    }

    /// The newest result since the last call, if there is one.
    pub fn take(&self) -> Option<FileRead<T>> {
        self.latest.lock().ok()?.take()
    }
}

/// Sends the writer's state after each event on `path`. Watches the folder, because editors save by replacing the file.
fn watch_folder(path: &Path, sender: Sender<Option<WriterState>>) -> Option<RecommendedWatcher> {
    let resolved = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
    let name = resolved.file_name()?.to_owned();
    let handle = move |event: notify::Result<Event>| match event {
        Ok(event) if event.paths.last().is_some_and(|path| path.file_name() != Some(&name)) => {}
        event => _ = sender.send(event.ok().and_then(|event| WriterState::after(event.kind))),
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let mut watcher = RecommendedWatcher::new(handle, config).ok()?;
    watcher.watch(resolved.parent()?, RecursiveMode::NonRecursive).ok()?;
    Some(watcher)
}

/// Debounces `events`, and reads `path` whenever it has changed. Returns when the sender is dropped.
fn reload_loop<T: Send + 'static>(
    path: &Path,
    mut last_read: Option<Fingerprint>,
    events: &Receiver<Option<WriterState>>,
    parse: impl Fn(&Source) -> Result<T, Problem> + Copy + Send + 'static,
    deliver: impl Fn(FileRead<T>),
) {
    // The first wait times out even with no event, as the file may have changed before watching began.
    let (mut writer, mut wait, mut failed_read) = (WriterState::Unknown, WriterState::Unknown.debounce_delay(), None);
    loop {
        match events.recv_timeout(std::mem::replace(&mut wait, Duration::MAX)) {
            Ok(state) => {
                writer = state.unwrap_or(writer);
                (wait, failed_read) = (writer.debounce_delay(), None);
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout)
                if Fingerprint::of(path).is_none_or(|fingerprint| Some(fingerprint) == last_read) => {}
            Err(RecvTimeoutError::Timeout) => {
                let is_confirmed = failed_read.is_some();
                let read = || BackgroundTask::finish(&mut Some(FileRead::start(path.into(), parse)), Duration::MAX);
                match failed_read.take().or_else(read) {
                    Some(result) if result.outcome.is_ok() || is_confirmed => {
                        last_read = result.fingerprint;
                        deliver(result);
                    }
                    // A file that is still open and does not parse is unfinished, not broken.
                    _ if writer == WriterState::Open => {}
                    result => (wait, failed_read) = (ERROR_DELAY, result),
                }
            }
        }
    }
}
