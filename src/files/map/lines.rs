//! What the lines of a file hold, as far as that can be told without building a map.

use super::field::{self, before_comment, is_filled, offset};
use super::header::Header;
use super::plain::PlainSplitter;
use super::read::boxes;
use super::row_format::{BOX, SHOT};
use super::rows::Rows;
use crate::files::Source;

/// The line of each box of the map in `source`, which has `count` boxes. Lines count from 1.
pub fn box_lines(source: &Source, count: usize) -> Vec<u32> {
    let text = source.text();
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    if Header::find(text, &BOX).is_none() {
        let filled = lines.filter(|(_, line)| line.starts_with(['0', '1']) || is_filled(line));
        let filled: Vec<u32> = filled.map(|(number, _)| number).collect();
        // The rest are titles, which stand above the data.
        return filled[filled.len().saturating_sub(count)..].to_vec();
    }
    // A table's row may span lines, so this takes a second reading.
    let starts = Rows::read(source, &BOX, |rows| {
        let mut starts = Vec::new();
        boxes(rows, |row| starts.push(offset(text, row))).map(|_| starts)
    });
    let starts = starts.unwrap_or_default();
    lines.filter(|(_, line)| starts.binary_search(&offset(text, line)).is_ok()).map(|(number, _)| number).collect()
}

/// Whether `source` is meant as shots and not as a map, by its header or else by most of its first lines.
pub fn holds_shots(source: &Source) -> bool {
    let (text, fixed) = (source.text(), SHOT.fields.len());
    let has_header = |row_format| Header::find(text, row_format).is_some_and(|header| header.columns.is_ok());
    let (plain, mut fields) = (PlainSplitter::of(text, fixed), Vec::new());
    let votes = field::lines(text).filter(|line| is_filled(line)).take(64).map(|line| {
        fields.clear();
        plain.split(before_comment(line), &mut fields);
        i32::from(fields.len() == fixed) - i32::from(fields.len() > fixed)
    });
    !has_header(&BOX) && (has_header(&SHOT) || votes.sum::<i32>() > 0)
}
