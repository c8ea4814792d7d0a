//! Finds a file's header among the titles and comments above its data.

use super::field::{self, before_comment, is_separator, is_space};
use super::names::{AxisRole, ColumnName, Columns};
use super::row_format::RowFormat;
use super::table::{BLANKS, TableSplitter, unquoted};

/// The longest line that can be a header, in bytes.
const MAX_HEADER: usize = 1 << 16;

/// Words that show a line to be a sentence, as in "Boxes from bottom left to top right".
const PROSE: [&str; 12] = ["the", "and", "to", "of", "from", "with", "in", "is", "are", "for", "by", "at"];

/// A line that names columns.
pub(super) struct Header<'a> {
    pub line: &'a str,
    pub delimiter: char,
    /// The columns that it chooses, or why it cannot be read.
    pub columns: Result<Columns<'a>, String>,
    /// Whether the lines below may also be those of a plain file.
    pub fits_plain: bool,
}

impl<'a> Header<'a> {
    /// The last header above the data in `text`. One in a comment, as NumPy writes it, counts if there is no other.
    pub fn find(text: &'a str, row_format: &RowFormat) -> Option<Self> {
        let (mut header, mut comment) = (None, None);
        for line in field::lines(text) {
            let words = before_comment(line).split(|c| is_separator(c) || c == '|').filter(|word| !word.is_empty());
            let numbers = words.clone().filter(|word| field::Field::new(word).number.is_some()).count();
            if numbers >= 3 && (header.is_some() || 2 * numbers >= words.count()) {
                break;
            }
            match line.strip_prefix('#') {
                Some(names) => comment = Self::new(line, names, row_format).or(comment),
                None => header = Self::new(line, line.split(" # ").next()?, row_format).or(header),
            }
        }
        header.or(comment)
    }

    /// `line` as a header, going by its slice `text`, or `None` if it is a title or a remark.
    fn new(line: &'a str, text: &'a str, row_format: &RowFormat) -> Option<Self> {
        let delimiter = delimiter(text)?;
        let mut table = TableSplitter::new(delimiter);
        table.split(text);
        let mut cells = Vec::from_iter(table.cells.into_iter().map(unquoted));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let names = Vec::from_iter(cells.iter().map(|cell| ColumnName::of(cell)));
        let is_comment = line.starts_with('#');
        let is_remark =
            is_comment && cells.iter().zip(&names).any(|it| !it.0.is_empty() && *it.1 == ColumnName::Unknown);
        let is_prose = delimiter == BLANKS && cells.iter().any(|cell| PROSE.contains(cell));
        if is_remark || (is_prose && !names.windows(4).any(|four| four.iter().all(|name| name.is_geometry()))) {
            return None;
        }
        let columns = (row_format.columns)(&cells, &names);
        let fits_plain = (row_format.fits_plain)(&names) || (is_comment && cells.len() < row_format.fields.len());
        let is_header = columns.is_ok() || (!fits_plain && names_coordinates(&names, delimiter, row_format));
        is_header.then_some(Self { line, delimiter, columns, fits_plain })
    }
}

/// The delimiter that finds the most names in `text`, if it finds two.
fn delimiter(text: &str) -> Option<char> {
    let names = |&delimiter: &char| {
        let cells = text.split(|c| c == delimiter || (delimiter == BLANKS && is_space(c)));
        cells.filter(|cell| ColumnName::of(cell).is_geometry()).count()
    };
    // Tabs in a row align the columns. A tie goes to the last.
    let is_possible =
        |&delimiter: &char| text.len() <= MAX_HEADER && !(delimiter == '\t' && text.trim().contains("\t\t"));
    let best = |delimiters: &[char]| delimiters.iter().copied().filter(is_possible).max_by_key(names);
    let marked = best(&['|', ',', '\t', ';']).filter(|it| names(it) >= 4);
    marked.or_else(|| best(&[BLANKS, '|', ',', '\t', ';'])).filter(|it| names(it) >= 2)
}

/// Whether `names`, which choose no columns, are still those of coordinates and not a title.
fn names_coordinates(names: &[ColumnName], delimiter: char, row_format: &RowFormat) -> bool {
    let is_coordinate = |name: &ColumnName| {
        name.is_geometry() && !matches!(name, ColumnName::Axis(_, AxisRole::Top | AxisRole::Bottom))
    };
    let is_pair = |at: usize| names.get(at..at + 2).is_some_and(|pair| pair.iter().all(is_coordinate));
    let (width, count) = (row_format.fields.len(), names.iter().filter(|name| name.is_geometry()).count());
    count >= 4
        || (delimiter != BLANKS && names.len() >= 3)
        || (names.len() >= width && [4, 2].into_iter().any(|it| is_pair(width - it)))
}
