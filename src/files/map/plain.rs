//! Splits the lines of a plain file, whose fields have their meaning by position.
//!
//! Such a file is often typed, so it is not CSV: any run of spaces, tabs, commas and semicolons separates two fields.
//! Its dialect is one choice, made for the whole file: whether `2,1` is one number or two.

use super::field::{self, Field, MAX_FIELDS, NUMBER_HELP, before_comment, is_space, may_be_thousands};
use crate::files::{Problem, Source};

/// How to split the lines of a plain file.
#[derive(Clone, Copy)]
pub(super) struct PlainSplitter {
    /// How many fields every line has. Those that follow are children, which have no decimals.
    pub fixed: usize,
    /// Whether `2,1` is one number even outside quotes.
    pub decimal_comma: bool,
}

impl PlainSplitter {
    /// A file has decimal commas if one stands in a full row of cells between tabs or semicolons.
    pub fn of(text: &str, fixed: usize) -> Self {
        let shows_one = |line| has_decimal_commas(line, fixed) && line.contains(['\t', ';']);
        let is_possible = text.contains(',') && (text.contains('\t') || text.contains(';'));
        Self { fixed, decimal_comma: is_possible && field::lines(text).map(before_comment).any(shows_one) }
    }

    /// Adds the fields of `line`, which has no comment.
    pub fn split<'a>(self, line: &'a str, fields: &mut Vec<Field<'a>>) {
        for (is_quoted, part) in [false, true].into_iter().cycle().zip(line.split('"')) {
            for word in words(part) {
                let is_one = fields.len() < self.fixed && (is_quoted || (self.decimal_comma && is_decimal(word)));
                let texts = word.split(|c| c == ',' && !is_one).filter(|text| !text.is_empty());
                fields.extend(texts.take(MAX_FIELDS + 1 - fields.len()).map(Field::new));
            }
        }
    }

    /// Refuses a `line` whose `fields` may not be the ones that were meant.
    pub fn check(self, source: &Source, line: &str, fields: &[Field<'_>]) -> Result<(), Problem> {
        let mut gaps = fields.windows(2).take(self.fixed - 1).map(|it| field::between(line, it[0].text, it[1].text));
        if let Some(gap) = gaps.find(|gap| gap.matches([',', ';']).count() > 1) {
            return Err(source.error(gap, "a field is empty").with_help("fill it, or the rest would shift"));
        }
        let unclear = |text: &str, mark: &str, meaning: &str| {
            let message = format!("the {mark} in `{text}` may be a {meaning} mark or a separator");
            Err(source.error(text, message).with_help(NUMBER_HELP))
        };
        if !self.decimal_comma && has_decimal_commas(line, self.fixed) {
            return unclear(words(line).find(|word| is_decimal(word)).unwrap_or(line), "comma", "decimal");
        }
        // Beside tabs, a plain space is too often typed as one more separator.
        let spaces = &['\u{a0}', '\u{202f}', ' '][..if line.contains(';') { 3 } else { 2 }];
        let cells = line.split([';', '\t']).map(|cell| cell.trim_matches([' ', '"'])).filter(|cell| !cell.is_empty());
        match cells.clone().take(self.fixed).find(|cell| spaces.iter().any(|&mark| may_be_thousands(cell, mark))) {
            Some(cell) if cells.count() >= self.fixed => unclear(cell, "space", "thousands"),
            _ => Ok(()),
        }
    }
}

/// The fast path: nearly every line is bare numbers with one kind of separator, and needs one pass and no check.
/// If `text` starts with such a line, this adds its fields and returns what follows.
#[inline]
pub(super) fn take_numbers<'a>(text: &'a str, fields: &mut Vec<Field<'a>>) -> Option<&'a str> {
    let (bytes, mut at, mut separator) = (text.as_bytes(), 0, None);
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return text.get(at + 1..),
            b' ' => at += 1,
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

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c| is_space(c) || c == ';').filter(|word| !word.is_empty())
}

/// Whether `word` has just one comma, with a digit on each side of it, and no quotes.
fn is_decimal(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_between_digits = |(a, b): (&str, &str)| a.ends_with(is_digit) && b.starts_with(is_digit);
    word.split_once(',').is_some_and(is_between_digits) && word.matches([',', '"']).count() == 1
}

/// Whether `line` has all its `fixed` fields without splitting at commas, and each comma in them could be decimal.
/// Empty cells count as fields. Otherwise half of a decimal number could be read as the missing field.
fn has_decimal_commas(line: &str, fixed: usize) -> bool {
    let mut with_commas = words(line).take(fixed).filter(|word| word.contains(',')).peekable();
    let is_full = || words(line).nth(fixed - 1).or_else(|| line.split(['\t', ';']).nth(fixed - 1)).is_some();
    line.contains(',') && with_commas.peek().is_some() && with_commas.all(is_decimal) && is_full()
}
