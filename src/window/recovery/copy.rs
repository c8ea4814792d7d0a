//! A recovery copy on disk.
//!
//! A copy is two files: the content, in the document's own format, and a record that names the original file. The
//! process that owns the copy locks the record, and the OS releases the lock however the process ends.

use crate::files::save;
use crate::views::Snapshot;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const RECORD_EXTENSION: &str = "record";
const CONTENT_EXTENSION: &str = "copy";

/// The format version of [`Record`]. Copies with any other version are ignored.
const VERSION: u32 = 1;

/// A file's modification time and length, used to detect that it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    modified: Duration,
    length: u64,
}

impl Fingerprint {
    /// The fingerprint of `path`, if that is a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Some(Self { modified, length: metadata.len() })
    }
}

/// The file that a copy's edits belong to, if any, and its fingerprint when the edits began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Not a `PathBuf`, which serde refuses unless it is UTF-8.
    path: Option<OsString>,
    #[serde(rename = "stamp")]
    fingerprint: Option<Fingerprint>,
}

impl Origin {
    /// The origin of edits to `file`. The path is made absolute, as the next run may start in another folder.
    pub fn new(file: Option<(&Path, Option<Fingerprint>)>) -> Self {
        let path = file.map(|(path, _)| std::path::absolute(path).unwrap_or_else(|_| path.into()).into());
        Self { path, fingerprint: file.and_then(|(_, fingerprint)| fingerprint) }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_ref().map(Path::new)
    }

    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    version: u32,
    /// The name of the document's format, such as "map".
    format: String,
    origin: Origin,
}

/// A recovery copy that this process has locked. Dropping it leaves the files for a later run to offer.
#[derive(Debug)]
pub struct RecoveryCopy {
    record: Record,
    record_path: PathBuf,
    _lock: File,
}

impl RecoveryCopy {
    /// Starts a copy in `folder`, with no content yet.
    pub(super) fn create(folder: &Path, format: &str, origin: Origin) -> io::Result<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let record_path = folder.join(format!("{format}-{time}-{}.{RECORD_EXTENSION}", std::process::id()));
        let record = Record { version: VERSION, format: format.into(), origin };
        let (text, mut lock) = (serde_json::to_vec(&record)?, File::create_new(&record_path)?);
        // The record is written only once it is locked, so no other process can mistake it for an orphan.
        let written = lock.lock().and_then(|()| lock.write_all(&text)).and_then(|()| lock.sync_all());
        written.inspect_err(|_| _ = fs::remove_file(&record_path))?;
        Ok(Self { record, record_path, _lock: lock })
    }

    /// Locks and returns the copies in `folder` whose process has exited, oldest first.
    pub fn orphans(folder: &Path) -> Vec<Self> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let records = paths.filter(|path| path.extension().is_some_and(|extension| extension == RECORD_EXTENSION));
        let (mut copies, empty): (Vec<_>, Vec<_>) =
            records.filter_map(Self::claim).partition(|copy| copy.content_path().try_exists().unwrap_or(true));
        empty.into_iter().for_each(Self::delete);
        copies.sort_by_cached_key(Self::modified);
        copies
    }

    fn claim(record_path: PathBuf) -> Option<Self> {
        // NFS grants an exclusive lock only on a file that is open for writing.
        let lock = File::options().read(true).write(true).open(&record_path).ok()?;
        lock.try_lock().ok()?;
        let record: Record = serde_json::from_reader(io::BufReader::new(&lock)).ok()?;
        (record.version == VERSION).then_some(Self { record, record_path, _lock: lock })
    }

    /// The name of the document's format.
    pub fn format(&self) -> &str {
        &self.record.format
    }

    pub fn origin(&self) -> &Origin {
        &self.record.origin
    }

    /// The file that holds the document with its edits.
    pub fn content_path(&self) -> PathBuf {
        self.record_path.with_extension(CONTENT_EXTENSION)
    }

    /// How long ago the content was last written.
    pub fn age(&self) -> Duration {
        self.modified().and_then(|time| time.elapsed().ok()).unwrap_or_default()
    }

    fn modified(&self) -> Option<SystemTime> {
        self.content_path().metadata().ok()?.modified().ok()
    }

    /// Replaces the content atomically.
    pub(super) fn write(&self, snapshot: Snapshot) -> io::Result<()> {
        save(self.content_path(), |out| snapshot.write(out)).map_err(|problem| io::Error::other(problem.message()))
    }

    /// Deletes both files. The record is deleted last, so that content is never left without a record.
    pub fn delete(self) {
        fs::remove_file(self.content_path()).ok();
        fs::remove_file(&self.record_path).ok();
    }
}
