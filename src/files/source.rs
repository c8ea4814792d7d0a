use super::problem::{Place, Problem};
use std::{borrow::Cow, fs::File, io::Read, path::Path};

/// The most that a file may hold.
const MAX_BYTES: u64 = 2 << 30;

/// How much of a long line a problem keeps on each side of its mark, in bytes.
const EXCERPT_REACH: usize = 2000;

/// A named text to read a model from.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Text that is already in memory. Messages call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file as UTF-8, or as what its byte-order mark says.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let name = path.as_ref().display().to_string();
        let unreadable = |cause: std::io::Error| Problem::new(format!("cannot read {name}: {cause}"));
        let too_large = || Problem::new(format!("{name} is larger than the limit of 2 GiB"));
        let file = File::open(path).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        if length > MAX_BYTES {
            return Err(too_large());
        }
        // A pipe has no length, so the read is capped as well.
        let mut bytes = Vec::with_capacity(length as usize + 1);
        if file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES {
            return Err(too_large());
        }
        let text = match encoding_rs::UTF_8.decode(&bytes).0 {
            // Plain UTF-8 keeps its buffer: a copy would double the memory for a large map.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("it decoded unchanged"),
            text => text.into_owned(),
        };
        Ok(Self::new(name, text))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// An error that marks `part`, a slice of [`Self::text`], as far as the end of its first line.
    /// It counts the lines above, so it takes time in proportion to the file.
    pub fn error(&self, part: &str, message: impl Into<String>) -> Problem {
        let text = self.text.as_str();
        let start = text.floor_char_boundary(part.as_ptr().addr().wrapping_sub(text.as_ptr().addr()));
        let (before, after) = text.split_at(start);
        let ends = |pattern: &str| before.matches(pattern).count();
        let line = 1 + ends("\n") + ends("\r") - ends("\r\n");
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let left = &left[left.floor_char_boundary(left.len().saturating_sub(EXCERPT_REACH))..];
        let right = after.split(['\n', '\r']).next().unwrap_or_default();
        let right = &right[..right.floor_char_boundary(EXCERPT_REACH)];
        let mark = left.len()..left.len() + right.floor_char_boundary(part.len());
        Problem::new(message).at(Place { file: self.name.clone(), line, excerpt: [left, right].concat(), mark })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_line_whatever_ends_the_lines() {
        for end in ["\n", "\r\n", "\r"] {
            let source = Source::new("a.txt", ["one", "", "é bad word", "four"].join(end));
            let at = source.text().find("bad").unwrap();
            let shown = source.error(&source.text()[at..at + 3], "no good").with_help("mend it").to_string();
            assert!(shown.starts_with("error: no good\n --> a.txt:3:3\n"), "{shown}");
            assert!(shown.contains("3 | é bad word\n  |   ^^^\n") && shown.ends_with("help: mend it"), "{shown}");
        }
    }

    #[test]
    fn utf16_and_byte_order_marks_read_as_the_clean_text() {
        let folder = tempfile::tempdir().unwrap();
        let utf16: Vec<u8> = "\u{feff}1 é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, "\u{feff}1 é".into(), "1 é".into()] {
            let path = folder.path().join("a.txt");
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(Source::read(&path).unwrap().text(), "1 é");
        }
    }
}
