//! Text into lines and fields, however it was typed or saved.

use crate::map::MAX_COUNT;

/// Enough fields for a box that holds all the others.
const MAX_FIELDS: usize = MAX_COUNT + 5;

/// What a spreadsheet writes in a cell that has no value. These are fields, and start no comment.
const CELL_ERRORS: [&str; 8] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

/// What a line had wrong, and the part of it to mark.
pub(super) enum Fault<'a> {
    /// Nothing between two commas or semicolons. The fields after it would shift.
    EmptyField(&'a str),
    /// A comma between digits that may be a decimal mark, a thousands mark or a separator.
    UnclearComma(&'a str),
    /// A space in a cell that may be a thousands mark or a separator.
    UnclearSpace(&'a str),
    /// More fields than [`MAX_FIELDS`]. Those past it are not taken.
    TooLong,
}

/// A field of a line.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub text: &'a str,
    /// The number that it spells, which need not be finite.
    pub number: Option<f64>,
}

impl<'a> Field<'a> {
    /// A number may have a decimal comma or a typographic minus.
    fn new(text: &'a str) -> Self {
        let mended = || fast_float2::parse(text.replace(',', ".").replace(['−', '–', '‑'], "-")).ok();
        Self { text, number: fast_float2::parse(text).ok().or_else(mended) }
    }
}

/// Takes the first line off `text`, and puts its fields in `fields`. The first `fixed` fields have a meaning by
/// position, and only they can hold a decimal comma.
#[inline]
pub(super) fn take_line<'a>(text: &mut &'a str, fixed: usize, fields: &mut Vec<Field<'a>>) -> Option<Fault<'a>> {
    fields.clear();
    if let Some(rest) = take_numbers(text, fields) {
        *text = rest;
        return None;
    }
    fields.clear();
    let line;
    (line, *text) = text.split_at(text.bytes().position(|byte| b"\n\r".contains(&byte)).unwrap_or(text.len()));
    let comment = line.match_indices('#').find(|&(at, _)| !CELL_ERRORS.iter().any(|it| line[at..].starts_with(it)));
    let row = comment.map_or(line, |(at, _)| &line[..at]);
    let line = row.trim_matches(|c| is_space(c) || c == ',' || c == ';');
    split(line, fixed, keeps_commas(row, line, fixed), fields).or_else(|| unclear_space(line, fixed))
}

/// Nearly every line is plain numbers with one kind of separator, and one pass over its bytes is enough.
/// Returns what follows such a line.
#[inline]
fn take_numbers<'a>(text: &'a str, fields: &mut Vec<Field<'a>>) -> Option<&'a str> {
    let (bytes, mut at, mut separator) = (text.as_bytes(), 0, None);
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return text.get(at + 1..),
            b' ' | b'\t' => at += 1,
            _ if fields.len() == MAX_FIELDS => return None,
            _ => {
                let (number, length) = fast_float2::parse_partial(&bytes[at..]).ok()?;
                fields.push(Field { text: text.get(at..at + length)?, number: Some(number) });
                at += length;
                match *bytes.get(at)? {
                    b'\n' | b'\r' => {}
                    byte @ (b' ' | b'\t' | b',' | b';') if *separator.get_or_insert(byte) == byte => at += 1,
                    _ => return None,
                }
            }
        }
    }
}

/// Whether the commas in the fixed fields are decimal marks, since the line is whole without them as separators.
/// Its `row` still has the empty cells at its ends. They count, or a split number would stand in for a missing one.
fn keeps_commas(row: &str, line: &str, fixed: usize) -> bool {
    let words = line.split(|c| is_space(c) || c == ';').filter(|word| !word.is_empty()).take(fixed);
    words.clone().all(|word| !word.contains(',') || has_decimal_comma(word))
        && (words.count() == fixed || row.split(['\t', ';']).nth(fixed - 1).is_some())
}

/// Between quotes, and if `commas_stay`, the commas in the fixed fields are not separators.
fn split<'a>(line: &'a str, fixed: usize, commas_stay: bool, fields: &mut Vec<Field<'a>>) -> Option<Fault<'a>> {
    let mut fault = None;
    let (mut start, mut quoted, mut last_delimiter) = (0, false, None);
    for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
        let is_fixed = fields.len() < fixed;
        quoted ^= c == '"';
        let is_delimiter = c == ';' || (c == ',' && !(is_fixed && (commas_stay || quoted)));
        if !(is_delimiter || is_space(c) || c == '"') {
            continue;
        }
        let field = &line[start..at];
        start = at + c.len_utf8();
        if !field.is_empty() {
            if fields.len() == MAX_FIELDS {
                return Some(Fault::TooLong);
            }
            fields.push(Field::new(field));
            last_delimiter = None;
            let is_cell = || c == '"' || line.contains('\t');
            if has_decimal_comma(field) && !(line.contains(';') || (is_cell() && !may_be_thousands(field, ','))) {
                fault = fault.or(Some(Fault::UnclearComma(field)));
            }
        }
        if is_delimiter && let Some(last) = last_delimiter.replace(at).filter(|_| is_fixed) {
            fault = fault.or(Some(Fault::EmptyField(&line[last..=at])));
        }
    }
    fault
}

/// Finds a cell like `12 345` in a line that has enough cells without splitting it.
fn unclear_space(line: &str, fixed: usize) -> Option<Fault<'_>> {
    let cells = line.split([';', '\t']).map(|cell| cell.trim_matches([' ', '"'])).filter(|cell| !cell.is_empty());
    // Beside tabs, a plain space is too often typed as one more separator.
    let marks = &['\u{a0}', '\u{202f}', ' '][..if line.contains(';') { 3 } else { 2 }];
    let unclear = cells.clone().take(fixed).find(|cell| marks.iter().any(|&mark| may_be_thousands(cell, mark)))?;
    cells.clone().nth(fixed - 1).map(|_| Fault::UnclearSpace(unclear))
}

/// White space, with the marks that take no room and the Ctrl+Z that ends a DOS file.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Whether `word` has just one comma, and a digit on each side of it.
fn has_decimal_comma(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    word.split_once(',').is_some_and(|(a, b)| a.ends_with(is_digit) && b.starts_with(is_digit) && !b.contains(','))
}

/// Whether `field` starts like `12,345`, with `mark` for the comma.
pub(super) fn may_be_thousands(field: &str, mark: char) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = |text: &str| text.len() - text.trim_start_matches(is_digit).len();
    let parts = field.trim_start_matches(|c| !is_digit(c)).split_once(mark);
    parts.is_some_and(|(a, b)| {
        a.len() <= 3 && digits(a) == a.len() && !a.starts_with('0') && digits(b) == 3 && !b.contains(['e', 'E'])
    })
}
