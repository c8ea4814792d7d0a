use super::problem::{Excerpt, Problem};
use encoding_rs::{Encoding, UTF_8};
use std::io::{self, Read};
use std::{borrow::Cow, fs::File, path::Path};

/// The most that a file may hold.
const MAX_BYTES: u64 = 2 << 30;

/// How many bytes are checked for being text before memory is allocated for the rest.
const FIRST_BYTES: u64 = 1 << 16;

/// How much of a long line an error keeps on each side of its mark, in bytes.
const EXCERPT_MARGIN: usize = 2000;

/// The magic numbers of image formats.
const IMAGES: [(&[u8], &str); 4] =
    [(b"\x89PNG", "PNG"), (b"\xff\xd8\xff", "JPEG"), (b"GIF87a", "GIF"), (b"GIF89a", "GIF")];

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

    /// Reads a file as UTF-8, or as what its byte-order mark says. It refuses one that is not text or is over 2 GiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let name = path.as_ref().display().to_string();
        let bytes = read_bytes(path.as_ref())
            .map_err(|cause| Problem::new(format!("cannot read {name}: {cause}")).with_source(cause))?;
        if let Some((_, kind)) = IMAGES.iter().find(|(start, _)| bytes.starts_with(start)) {
            let help = "carom writes pictures, and opens none: give it a config, a map, shots or a scene";
            return Err(Problem::new(format!("{name} is a {kind} image")).with_help(help));
        }
        let text = match UTF_8.decode(&bytes).0 {
            // Plain UTF-8 keeps its buffer: a copy would double the memory for a large map.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("it decoded unchanged"),
            text => text.into_owned(),
        };
        let source = Self::new(name, text);
        let Some((_, zero)) = source.text.match_indices('\0').next() else { return Ok(source) };
        let problem = source.error(zero, "this is not text, or is UTF-16 with no byte-order mark");
        Err(problem.with_help("save it as plain text or CSV in UTF-8, or unpack it if it is compressed"))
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
        let left = &left[left.floor_char_boundary(left.len().saturating_sub(EXCERPT_MARGIN))..];
        let right = after.split(['\n', '\r']).next().unwrap_or_default();
        let right = &right[..right.floor_char_boundary(EXCERPT_MARGIN)];
        let mark = left.len()..left.len() + right.floor_char_boundary(part.len());
        Problem::new(message).at(Excerpt { file: self.name.clone(), line, excerpt: [left, right].concat(), mark })
    }
}

/// A file's bytes, or as many as show that it is not text. A pipe has no length, and may have no end.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |length| match length {
        ..=MAX_BYTES => Ok(length),
        _ => Err(io::Error::other("it is larger than the limit of 2 GiB")),
    };
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let (expected, mut chunk) = (within_limit(file.metadata()?.len())?, FIRST_BYTES);
    loop {
        bytes.try_reserve_exact(chunk as usize)?;
        let is_all = (file.by_ref().take(chunk).read_to_end(&mut bytes)? as u64) < chunk;
        let length = within_limit(bytes.len() as u64)?;
        if is_all || (length == FIRST_BYTES && bytes.contains(&0) && Encoding::for_bom(&bytes).is_none()) {
            return Ok(bytes);
        }
        // Without the spare byte, the vector would double once more just to find the end of the file.
        chunk = if length <= expected { expected } else { MAX_BYTES.min(2 * length) } + 1 - length;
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
