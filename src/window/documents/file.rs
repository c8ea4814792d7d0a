//! A file that is open in a view.

use super::watcher::FileWatcher;
use crate::files::{Loaded, Problem, Source};
use crate::views::{Content, Document};
use crate::window::recovery::Fingerprint;
use std::path::{Path, PathBuf};

/// How a view uses a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    /// The file that the view edits and saves.
    Content,
    /// A read-only companion file, such as a map's shots.
    Attachment,
}

impl FileRole {
    /// A parser for `document`'s files of this role.
    pub fn parser(
        self,
        document: &dyn Document,
    ) -> impl Fn(&Source) -> Result<Loaded<Content>, Problem> + Copy + Send + use<> {
        let (content, attachment) = (document.parser(), document.attachment_parser());
        move |source| match self {
            Self::Content => content(source),
            Self::Attachment => attachment(source).unwrap_or_else(|| {
                Err(Problem::new(format!("{} is no longer a file of the same kind", source.name())))
            }),
        }
    }
}

/// An open file, watched for changes.
pub struct OpenFile {
    pub path: PathBuf,
    /// The file's fingerprint when the view last read or wrote it.
    pub loaded_fingerprint: Option<Fingerprint>,
    pub watcher: FileWatcher<Loaded<Content>>,
}

impl OpenFile {
    /// Starts watching `path`, and repaints `context` whenever the file has been read again.
    pub fn new(
        path: PathBuf,
        loaded_fingerprint: Option<Fingerprint>,
        parse: impl Fn(&Source) -> Result<Loaded<Content>, Problem> + Copy + Send + 'static,
        context: &egui::Context,
    ) -> Self {
        let context = context.clone();
        Self {
            watcher: FileWatcher::start(path.clone(), loaded_fingerprint, parse, move || context.request_repaint()),
            path,
            loaded_fingerprint,
        }
    }

    /// Whether `path` is this file, and is unchanged since the view last read or wrote it.
    pub fn is_unchanged_at(&self, path: &Path) -> bool {
        path.canonicalize().ok() == self.path.canonicalize().ok() && Fingerprint::of(path) == self.loaded_fingerprint
    }

    /// The file name, without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }
}
