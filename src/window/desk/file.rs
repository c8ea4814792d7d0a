//! A file that a view shows, watched for changes.

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEvent, DebouncedEventBatch, Debouncer, new_debouncer};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

/// How long a file must be left alone before it is read again, so that a save in progress is not.
const SETTLING: Duration = Duration::from_millis(150);

/// When a file was last written, and its length. Unlike reading the file, getting this does not wake the watcher.
type Stamp = Option<(SystemTime, u64)>;

pub struct OpenFile {
    pub path: PathBuf,
    /// The file as it was last read or written, and as it was last noticed.
    held: Stamp,
    seen: Stamp,
    events: Receiver<()>,
    _watcher: Option<Debouncer<RecommendedWatcher>>,
}

impl OpenFile {
    /// Starts to watch `path`, whose present content the view holds. A change repaints `context`.
    pub fn new(path: PathBuf, context: &egui::Context) -> Self {
        let ((sender, events), context) = (channel(), context.clone());
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let name = real.file_name().map(ToOwned::to_owned);
        let wake = move |batch: DebounceEventResult| {
            let is_other = |event: &DebouncedEvent| event.path.file_name() != name.as_deref();
            if !matches!(batch, Ok(DebouncedEventBatch::Events(events)) if events.iter().all(is_other)) {
                sender.send(()).ok();
                context.request_repaint();
            }
        };
        // Editors save by replacing a file, so it is the folder that is watched. Where that is refused, the file
        // is not reloaded, but a save still notices that it has changed.
        let mut watcher = new_debouncer(SETTLING, wake).ok();
        watcher.take_if(|it| {
            real.parent().is_none_or(|folder| it.watcher().watch(folder, RecursiveMode::NonRecursive).is_err())
        });
        Self { held: stamp(&path), seen: stamp(&path), path, events, _watcher: watcher }
    }

    /// Whether the file has changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        let now = if self.events.try_iter().count() > 0 { stamp(&self.path) } else { None };
        now.is_some() && std::mem::replace(&mut self.seen, now) != now
    }

    /// Notes that the view holds the content that [`Self::take_change`] noticed.
    pub fn mark_reloaded(&mut self) {
        self.held = self.seen;
    }

    /// Whether `path` is this file, with nothing in it that the view has not read.
    pub fn is_held_at(&self, path: &Path) -> bool {
        path.canonicalize().ok() == self.path.canonicalize().ok() && stamp(path) == self.held
    }

    /// Its name without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
