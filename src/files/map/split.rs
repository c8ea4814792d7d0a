//! Text into lines and fields, however it was typed or saved.

/// What a line had wrong, and the part of it to mark.
pub(super) enum Fault<'a> {
    /// Nothing between two commas or semicolons. The fields after it would shift.
    EmptyField(&'a str),
    /// A comma between digits that may be a decimal mark, a thousands mark or a separator.
    UnclearComma(&'a str),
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
    split(line.split_once('#').map_or(line, |(data, _comment)| data), fixed, fields)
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

fn split<'a>(line: &'a str, fixed: usize, fields: &mut Vec<Field<'a>>) -> Option<Fault<'a>> {
    let line = line.trim_matches(|c| is_space(c) || c == ',' || c == ';');
    let mut fault = None;
    // Between quotes, and in a line that is whole without them, commas are not separators.
    let words = line.split(|c| is_space(c) || c == ';').filter(|word| !word.is_empty()).take(fixed);
    let commas_stay = words.filter(|word| !word.contains(',') || has_decimal_comma(word)).count() == fixed;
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
            fields.push(Field::new(field));
            last_delimiter = None;
            let is_cell = || c == '"' || line.contains('\t');
            if has_decimal_comma(field) && !(line.contains(';') || (is_cell() && !may_be_thousands(field))) {
                fault = fault.or(Some(Fault::UnclearComma(field)));
            }
        }
        if is_delimiter && let Some(last) = last_delimiter.replace(at).filter(|_| is_fixed) {
            fault = fault.or(Some(Fault::EmptyField(&line[last..=at])));
        }
    }
    fault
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

/// Whether `field` looks like `12,345`.
fn may_be_thousands(field: &str) -> bool {
    let digits = field.trim_start_matches(|c: char| !c.is_ascii_digit());
    digits.split_once(',').is_some_and(|(a, b)| a.len() <= 3 && !a.starts_with('0') && b.len() == 3)
}
