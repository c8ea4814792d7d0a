//! A file that a view shows.

use super::watch::Watch;
use crate::files::{Loaded, Problem, Source};
use crate::views::{Content, Document};
use crate::window::recovery::Stamp;
use std::path::{Path, PathBuf};

/// What a file is to its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// What the view edits and saves.
    Content,
    /// A file that goes with that, as shots do with a map.
    Attachment,
}

impl Role {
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

/// A file that a view holds, watched for changes.
pub struct OpenFile {
    pub path: PathBuf,
    /// The file as it was when the view last read or wrote it.
    pub held: Option<Stamp>,
    pub watch: Watch<Loaded<Content>>,
}

impl OpenFile {
    /// Starts to watch `path`, which the view holds as it was at `held`. A new reading repaints `context`.
    pub fn new(
        path: PathBuf,
        held: Option<Stamp>,
        parse: impl Fn(&Source) -> Result<Loaded<Content>, Problem> + Copy + Send + 'static,
        context: &egui::Context,
    ) -> Self {
        let context = context.clone();
        Self { watch: Watch::start(path.clone(), held, parse, move || context.request_repaint()), path, held }
    }

    /// Whether `path` is this file, with nothing in it that the view has not read.
    pub fn is_held_at(&self, path: &Path) -> bool {
        path.canonicalize().ok() == self.path.canonicalize().ok() && Stamp::of(path) == self.held
    }

    /// Its name without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }
}
