use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{error::Error, fmt, ops::Range, sync::Arc};

/// The maximum length of a message in bytes. A longer one, which quotes a long name, is cut in the middle.
const MAX_MESSAGE: usize = 1000;

/// The longest word that gets a spelling suggestion. The edit distance takes quadratic time.
const MAX_TYPO: usize = 64;

/// A model read from a file, with warnings about anything that was corrected.
#[derive(Clone, Debug)]
pub struct Loaded<T> {
    /// The model.
    pub value: T,
    /// Warnings to show the user.
    pub warnings: Vec<Problem>,
}

/// An error or a warning about a file. It displays as the cause, the marked line and the fix.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    is_warning: bool,
    is_omission: bool,
    message: String,
    help: Option<String>,
    excerpt: Option<Box<Excerpt>>,
    source: Option<Cause>,
}

/// The underlying error of a problem. It is ignored in comparisons, since its text is in the message.
#[derive(Clone, Debug)]
struct Cause(Arc<dyn Error + Send + Sync>);

impl PartialEq for Cause {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A marked part of one line of a file.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub excerpt: String,
    pub mark: Range<usize>,
}

impl Problem {
    /// An error that has no place in a file. [`Source::error`](super::Source::error) makes one that has.
    pub fn new(message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        if message.len() > MAX_MESSAGE {
            let cut = message.floor_char_boundary(MAX_MESSAGE / 2)
                ..message.ceil_char_boundary(message.len() - MAX_MESSAGE / 2);
            message.replace_range(cut, "…");
        }
        Self { is_warning: false, is_omission: false, message, help: None, excerpt: None, source: None }
    }

    /// An error with the message of `source`, which it keeps.
    pub fn caused_by(source: impl Error + Send + Sync + 'static) -> Self {
        Self::new(source.to_string()).with_source(source)
    }

    /// Keeps the error that it came from, for [`Error::source`].
    pub fn with_source(self, source: impl Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Cause(Arc::new(source))), ..self }
    }

    pub(super) fn at(self, excerpt: Excerpt) -> Self {
        Self { excerpt: Some(Box::new(excerpt)), ..self }
    }

    /// Adds what the user should do about it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the nearest of `known` words, if `word` looks like a typo for it.
    pub fn with_suggestion<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typos = known.into_iter().filter(|known| is_typo(word, known));
        match typos.map(|known| (edits(word, known), known)).min() {
            Some((_, nearest)) => self.with_help(format!("did you mean {nearest:?}?")),
            None => self,
        }
    }

    /// Makes it a warning.
    pub fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Makes it a warning that the model leaves out something that the file has.
    pub fn into_omission(self) -> Self {
        Self { is_omission: true, ..self.into_warning() }
    }

    /// Whether it is such a warning. Saving the model over the file would lose what it marks.
    pub fn is_omission(&self) -> bool {
        self.is_omission
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line it points at, from 1.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            let mark = AnnotationKind::Primary.span(excerpt.mark.clone());
            Snippet::source(&excerpt.excerpt).path(&excerpt.file).line_start(excerpt.line).annotation(mark)
        });
        let help = self.help.as_ref().map(|help| Level::HELP.message(help));
        let report = Group::with_title(level.primary_title(&self.message)).elements(snippet).elements(help);
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl Error for Problem {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.source.as_ref().map(|cause| &*cause.0 as _)
    }
}

/// Whether `word` is close enough to `known` to be a typo of it.
pub(super) fn is_typo(word: &str, known: &str) -> bool {
    let most = known.len().div_ceil(4);
    word.len() <= MAX_TYPO && known.len().abs_diff(word.len()) <= most && edits(word, known) <= most
}

fn edits(word: &str, known: &str) -> usize {
    strsim::damerau_levenshtein(&known.to_lowercase(), &word.to_lowercase())
}
