//! What a view must offer for its content to be opened, saved and edited as a file.

use crate::files::{Loaded, Problem, Source};
use std::any::Any;
use std::fmt;
use std::io::{self, Write};

/// Parses a file for a [`Document`], on any thread.
pub type Parser = fn(&Source) -> Result<Loaded<Content>, Problem>;

/// Like a [`Parser`], but returns `None` for a file that is not an attachment.
pub type AttachmentParser = fn(&Source) -> Option<Result<Loaded<Content>, Problem>>;

/// A parsed file. Only the kind of [`Document`] that parsed it knows its type.
#[derive(Debug)]
pub struct Content(Box<dyn Any + Send>);

impl Content {
    /// Erases the type of `value`.
    pub fn loaded(value: impl Any + Send, warnings: Vec<Problem>) -> Loaded<Self> {
        Loaded { value: Self(Box::new(value)), warnings }
    }

    /// The value that was given to [`Self::loaded`].
    ///
    /// # Panics
    /// If that was not a `T`.
    pub fn into_inner<T: Any>(self) -> T {
        *self.0.downcast().expect("a document installs only what its own parsers made")
    }
}

/// A [`Document`]'s content at one moment, which any thread can write as a file.
pub struct Snapshot(Box<Serialiser>);

type Serialiser = dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send;

impl Snapshot {
    /// A snapshot that is written by calling `write`.
    pub fn new(write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static) -> Self {
        Self(Box::new(write))
    }

    /// Writes the file.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        self.0(out)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

/// The content of a view, as a file that the user edits.
pub trait Document {
    /// The format's name, such as "map", and its file extensions, the default first.
    fn format(&self) -> (&'static str, &'static [&'static str]);

    /// The template for a new document, if the user can start one.
    fn blank(&self) -> Option<Source> {
        None
    }

    /// The parser of the document's files. Slow work belongs there, since [`Self::install`] runs on the window's
    /// thread.
    fn parser(&self) -> Parser;

    /// The parser of attachments: files that go with the content and do not replace it, as shots do with a map.
    fn attachment_parser(&self) -> AttachmentParser {
        |_| None
    }

    /// Loads the content that either parser produced.
    fn install(&mut self, content: Content);

    /// Replaces the content with a file's, and returns the warnings. On an error nothing changes.
    fn open(&mut self, source: &Source) -> Result<Vec<Problem>, Problem> {
        let loaded = self.parser()(source)?;
        self.install(loaded.value);
        Ok(loaded.warnings)
    }

    /// Loads an attachment. Returns `None`, and changes nothing, if `source` is not one.
    fn attach(&mut self, source: &Source) -> Option<Result<Vec<Problem>, Problem>> {
        Some(self.attachment_parser()(source)?.map(|loaded| {
            self.install(loaded.value);
            loaded.warnings
        }))
    }

    /// The content as it is now. Slow work belongs in the snapshot, since this runs on the window's thread.
    fn snapshot(&self) -> Snapshot;

    /// A number that changes whenever the snapshot would. With `None`, the content is assumed to change in every frame.
    fn revision(&self) -> Option<u64> {
        None
    }

    /// Writes the content, so that opening it gives the same again.
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.snapshot().write(out)
    }

    /// What `existing` holds that [`Self::write`] would not write, such as "comments". Saving over it would lose that.
    fn would_drop(&self, existing: &Source) -> Option<&'static str>;

    /// What there is to undo, redo and save.
    fn edits(&self) -> Edits;

    /// Notes that the content as it is now has been saved.
    fn mark_saved(&mut self);

    /// Notes that the content, which has just been installed, is not what its file holds.
    fn mark_unsaved(&mut self);

    /// Undoes the last step.
    fn undo(&mut self);

    /// Redoes the last undone step.
    fn redo(&mut self);
}

/// The state of a [`Document`]'s history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// Whether there is a step to undo.
    pub can_undo: bool,
    /// Whether there is a step to redo.
    pub can_redo: bool,
    /// Whether closing would lose work.
    pub unsaved: bool,
}
