//! Fields, numbers and comments, which plain files and tables share.

use crate::map::MAX_COUNT;

/// Enough fields for a box that holds all the others.
pub(super) const MAX_FIELDS: usize = MAX_COUNT + 5;

/// The fix for a number that could be read in two ways.
pub(super) const NUMBER_HELP: &str =
    "write decimals with a point and no thousands marks, and use one kind of separator";

/// What a spreadsheet writes in a cell that has no value. These are fields, and start no comment.
const CELL_ERRORS: [&str; 8] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

/// A field of a row.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub text: &'a str,
    /// The number that it spells, which need not be finite.
    pub number: Option<f64>,
}

impl<'a> Field<'a> {
    /// A number may have a decimal comma or a typographic minus.
    pub fn new(text: &'a str) -> Self {
        let normalised = || fast_float2::parse(text.replace(',', ".").replace(['−', '–', '‑'], "-")).ok();
        Self { text, number: fast_float2::parse(text).ok().or_else(normalised) }
    }

    /// Its value, if that is a whole number from 0 up. Spreadsheets write 7 as `7.0`.
    #[inline]
    pub fn whole(&self) -> Option<usize> {
        self.number.filter(|&number| f64::from(number as u32) == number).map(|number| number as u32 as usize)
    }
}

/// Takes the first line off `text`. Of a `\r\n`, the `\n` is left as a blank line.
pub(super) fn take_line<'a>(text: &mut &'a str) -> &'a str {
    let end = text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
    let line = &text[..end];
    *text = text.get(end + 1..).unwrap_or(&text[end..]);
    line
}

/// The lines of `text`, as [`take_line`] gives them.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || (!text.is_empty()).then(|| take_line(&mut text)))
}

/// `line` up to its comment.
pub(super) fn before_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|&(at, _)| !CELL_ERRORS.iter().any(|it| line[at..].starts_with(it)));
    comment.map_or(line, |(at, _)| &line[..at])
}

/// White space, including zero-width characters and the Ctrl+Z that ends a DOS file.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Whether `c` can stand between two fields.
pub(super) fn is_separator(c: char) -> bool {
    is_space(c) || matches!(c, ',' | ';' | '"')
}

/// Whether `line` has a field.
pub(super) fn is_filled(line: &str) -> bool {
    !before_comment(line).chars().all(is_separator)
}

/// Whether `text` starts with digits grouped in thousands, like `12,345`, with `mark` as the separator.
pub(super) fn may_be_thousands(text: &str, mark: char) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = |text: &str| text.len() - text.trim_start_matches(is_digit).len();
    let parts = text.trim_start_matches(|c| !is_digit(c)).split_once(mark);
    parts.is_some_and(|(a, b)| {
        a.len() <= 3 && digits(a) == a.len() && !a.starts_with('0') && digits(b) == 3 && !b.contains(['e', 'E'])
    })
}

/// Where in `text` its slice `part` starts.
#[inline]
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The slice of `text` between the end of its slice `before` and the start of its slice `after`.
pub(super) fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    &text[offset(text, before) + before.len()..offset(text, after)]
}
