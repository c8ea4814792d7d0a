//! What the lines of a file hold, as far as that can be told without reading it as a map.

use super::split;
use crate::files::Source;

/// How many fields a shot has. A box has more.
const SHOT_FIELDS: usize = 4;

/// The line of each box of the map in `source`, which has `count` boxes. Lines count from 1.
pub fn box_lines(source: &Source, count: usize) -> Vec<u32> {
    let is_filled = |line: &str| line.starts_with(['0', '1']) || count_fields(line) > 0;
    let mut filled: Vec<u32> = (1..).zip(lines(source)).filter(|(_, line)| is_filled(line)).map(|it| it.0).collect();
    // The rest are titles, which stand above the data.
    filled.drain(..filled.len().saturating_sub(count));
    filled
}

/// Whether `source` is meant as shots and not as a map, by most of its first lines.
pub fn holds_shots(source: &Source) -> bool {
    let counts: Vec<usize> = lines(source).map(count_fields).filter(|&count| count > 0).take(64).collect();
    let has = |fits: fn(usize) -> bool| counts.iter().filter(|&&count| fits(count)).count();
    has(|count| count == SHOT_FIELDS) > has(|count| count > SHOT_FIELDS)
}

fn lines(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().flat_map(|line| line.split('\r'))
}

fn count_fields(mut line: &str) -> usize {
    let mut fields = Vec::new();
    split::take_line(&mut line, SHOT_FIELDS, &mut fields);
    fields.len()
}
