//! Reads a file again, off the window's thread, each time that another program has finished changing it.

use crate::files::{Problem, Source};
use crate::views::background::BackgroundTask;
use crate::window::recovery::Stamp;
use notify_debouncer_mini::notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify_debouncer_mini::notify::{
    self, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How much longer a file that does not parse must be left alone before its error is shown.
const ERROR_DELAY: Duration = Duration::from_secs(1);

/// What a file held.
pub struct Reading<T> {
    pub stamp: Option<Stamp>,
    pub outcome: Result<T, Problem>,
}

impl<T: Send + 'static> Reading<T> {
    /// Reads and parses `path` on background threads. It is an error if the file changes during the read.
    pub fn start(
        path: PathBuf,
        parse: impl FnOnce(&Source) -> Result<T, Problem> + Send + 'static,
    ) -> BackgroundTask<Self> {
        BackgroundTask::start(move || {
            let (stamp, source) = (Stamp::of(&path), Source::read(&path));
            let outcome = if Stamp::of(&path) == stamp {
                source.and_then(|source| parse(&source))
            } else {
                let problem = Problem::new(format!("{} changed while it was being read", path.display()));
                Err(problem.with_help("open it again once it is written"))
            };
            Self { stamp, outcome }
        })
    }
}

/// What the latest event says of the program that writes the file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Writer {
    /// It moved a whole file into place.
    Replaced,
    /// It closed the file, though it may open it again to append.
    Closed,
    /// It has the file open. Only Linux tells.
    Open,
    Unknown,
}

impl Writer {
    /// The state after an event of `kind`, or `None` if that says nothing of the writer.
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

    /// How long the file must be left alone before it is read.
    fn quiet_time(self) -> Duration {
        Duration::from_millis(match self {
            Self::Replaced => 20,
            Self::Closed => 300,
            Self::Unknown => 1000,
            Self::Open => 10_000,
        })
    }
}

/// A watch on one file. Dropping it ends its thread.
pub struct Watch<T> {
    latest: Arc<Mutex<Option<Reading<T>>>>,
    _watcher: Option<RecommendedWatcher>,
}

impl<T: Send + 'static> Watch<T> {
    /// Watches `path`, which was last read at `seen`. `wake` is called whenever there is a new reading to take.
    pub fn start(
        path: PathBuf,
        seen: Option<Stamp>,
        parse: impl Fn(&Source) -> Result<T, Problem> + Copy + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let ((sender, events), latest) = (channel(), Arc::new(Mutex::new(None)));
        // Where watching is refused the file is not reloaded, but a save still notices that it has changed.
        let (watcher, slot) = (listen(&path, sender), latest.clone());
        std::thread::spawn(move || {
            follow(&path, seen, &events, parse, |reading| {
                *slot.lock().expect("nothing panics under this lock") = Some(reading);
                wake();
            })
        });
        Self { latest, _watcher: watcher }
    }

    /// The newest reading since this was last called.
    pub fn take(&self) -> Option<Reading<T>> {
        self.latest.lock().ok()?.take()
    }
}

/// Sends what each event on `path` says of its writer. Editors save by replacing a file, so its folder is watched.
fn listen(path: &Path, sender: Sender<Option<Writer>>) -> Option<RecommendedWatcher> {
    let real = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
    let name = real.file_name()?.to_owned();
    let handle = move |event: notify::Result<Event>| match event {
        Ok(event) if event.paths.last().is_some_and(|path| path.file_name() != Some(&name)) => {}
        event => _ = sender.send(event.ok().and_then(|event| Writer::after(event.kind))),
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let mut watcher = RecommendedWatcher::new(handle, config).ok()?;
    watcher.watch(real.parent()?, RecursiveMode::NonRecursive).ok()?;
    Some(watcher)
}

/// Reads `path` whenever `events` have stopped and it has changed, until their sender is dropped.
fn follow<T: Send + 'static>(
    path: &Path,
    mut seen: Option<Stamp>,
    events: &Receiver<Option<Writer>>,
    parse: impl Fn(&Source) -> Result<T, Problem> + Copy + Send + 'static,
    deliver: impl Fn(Reading<T>),
) {
    // The first wait ends without an event, as the file may have changed before the watch began.
    let (mut writer, mut wait, mut broken) = (Writer::Unknown, Writer::Unknown.quiet_time(), None);
    loop {
        match events.recv_timeout(std::mem::replace(&mut wait, Duration::MAX)) {
            Ok(news) => {
                writer = news.unwrap_or(writer);
                (wait, broken) = (writer.quiet_time(), None);
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) if Stamp::of(path).is_none_or(|stamp| Some(stamp) == seen) => {}
            Err(RecvTimeoutError::Timeout) => {
                let is_confirmed = broken.is_some();
                let read = || BackgroundTask::finish(&mut Some(Reading::start(path.into(), parse)), Duration::MAX);
                match broken.take().or_else(read) {
                    Some(reading) if reading.outcome.is_ok() || is_confirmed => {
                        seen = reading.stamp;
                        deliver(reading);
                    }
                    // A file that is still open and does not parse is unfinished, not broken.
                    _ if writer == Writer::Open => {}
                    reading => (wait, broken) = (ERROR_DELAY, reading),
                }
            }
        }
    }
}
