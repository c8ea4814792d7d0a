//! Splits the rows of a table, which is CSV with the delimiter of its header.

use super::field::{self, Field, MAX_FIELDS, before_comment, is_separator, is_space};
use super::names::Columns;
use crate::files::{Problem, Source};
use csv::{ByteRecord, Position, Reader, ReaderBuilder};
use std::io::{Cursor, SeekFrom};

/// The delimiter of a table whose cells are separated by any run of white space.
pub(super) const BLANKS: char = ' ';

/// What a spreadsheet calls a row of sums.
const TOTAL_NAMES: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Splits rows into cells that are slices of the source, so that an error can mark one.
pub(super) struct TableSplitter<'a> {
    pub delimiter: char,
    reader: Reader<Cursor<&'a str>>,
    record: ByteRecord,
    /// The cells of the last row, with their quotes and spaces.
    pub cells: Vec<&'a str>,
}

impl<'a> TableSplitter<'a> {
    pub fn new(delimiter: char) -> Self {
        let mut builder = ReaderBuilder::new();
        // The buffer is filled afresh for each row, since comments between rows must not reach the reader.
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true).buffer_capacity(256);
        Self { delimiter, reader: builder.from_reader(Cursor::new("")), record: ByteRecord::new(), cells: Vec::new() }
    }

    /// Splits the row that `text` starts with, and returns what follows. A quoted cell may span lines.
    pub fn split(&mut self, text: &'a str) -> &'a str {
        self.reader.seek_raw(SeekFrom::Start(0), Position::new()).expect("it is in memory");
        *self.reader.get_mut() = Cursor::new(text);
        self.reader.read_byte_record(&mut self.record).expect("it is in memory");
        let (row, rest) = text.split_at(self.reader.position().byte() as usize);
        // The CSV reader gives no byte offsets, so find them: a cell spans one more piece of the row than it has
        // delimiters.
        let mut pieces = row.split(self.delimiter);
        self.cells.clear();
        for cell in self.record.iter().take(MAX_FIELDS + 1) {
            let inner = cell.iter().filter(|&&byte| byte == self.delimiter as u8).count();
            let Some(first) = pieces.next() else { break };
            let last = pieces.by_ref().take(inner).last().unwrap_or(first);
            let cell = &row[field::offset(row, first)..field::offset(row, last) + last.len()];
            if self.delimiter == BLANKS && !cell.starts_with('"') {
                self.cells.extend(cell.split(is_space).filter(|word| !word.is_empty()));
            } else {
                self.cells.push(cell);
            }
        }
        rest
    }

    /// Takes a row off `text`, and adds the fields that `columns` picks from it. A blank row or a comment has none.
    pub fn take_row(
        &mut self,
        source: &Source,
        columns: &Columns<'_>,
        text: &mut &'a str,
        fields: &mut Vec<Field<'a>>,
    ) -> Result<(), Problem> {
        let start = *text;
        let line = field::take_line(text);
        // Under a first column of names or colours, `#f00` is a cell.
        let is_text = |rest: &str| rest.starts_with(char::is_alphanumeric) && !columns.is_read(0);
        let is_full = || line.split(self.delimiter).count() == columns.names.len();
        if !(field::is_filled(line) || (line.strip_prefix('#').is_some_and(is_text) && is_full())) {
            return Ok(());
        }
        *text = self.split(start);
        let is_open = |cell: &&str| cell.starts_with('"') && !cell[1..].trim_end().ends_with('"');
        if let Some(cell) = self.cells.iter().copied().filter(is_open).find(|it| it.trim_end().contains(['\n', '\r'])) {
            return Err(source.error(cell, "this quote is not closed").with_help("end the cell with \""));
        }
        let has_comment = |(at, cell): (usize, &&str)| columns.is_read(at) && before_comment(cell).len() < cell.len();
        if let Some(at) = self.cells.iter().enumerate().position(has_comment) {
            self.cells.truncate(at + 1);
            self.cells[at] = before_comment(self.cells[at]);
        }
        self.cells.iter_mut().for_each(|cell| *cell = unquoted(cell));
        let is_total =
            |cell: &&&str| TOTAL_NAMES.iter().any(|name| cell.trim_end_matches(':').eq_ignore_ascii_case(name));
        if let Some(cell) = self.cells.first().filter(is_total).filter(|_| text.trim().is_empty()) {
            let help = "remove the row or, if it is not a sum of the others, give it another name";
            return Err(source.error(cell, "the last row looks like a spreadsheet's total").with_help(help));
        }
        self.check_width(source, columns, line)?;
        let cell = |at: Option<usize>| Field::new(at.map_or(&line[..0], |at| self.cells[at]));
        fields.extend(columns.fields.iter().copied().map(cell));
        let lists = self.cells.iter().enumerate().filter(|&(at, _)| columns.holds_children(at));
        let children = lists.flat_map(|(_, list)| list.split(|c| is_separator(c) || "[]()|".contains(c)));
        fields.extend(children.filter(|child| !child.is_empty()).take(MAX_FIELDS).map(Field::new));
        Ok(())
    }

    /// Refuses a row whose cells may not be under their names.
    fn check_width(&self, source: &Source, columns: &Columns<'_>, line: &str) -> Result<(), Problem> {
        let help = "give each row a cell for each name in the header, and quote a cell that holds the separator";
        // With white space as the delimiter an empty cell is invisible, so every cell is required.
        let is_needed = |&at: &usize| {
            columns.fields.contains(&Some(at)) || (self.delimiter == BLANKS && !columns.holds_children(at))
        };
        if let Some(at) = (self.cells.len()..columns.names.len()).find(is_needed) {
            return Err(source.error(line, format!("the line ends before {}", columns.names[at])).with_help(help));
        }
        let mut beyond = self.cells.iter().enumerate().skip(columns.names.len());
        match beyond.find(|&(at, cell)| !cell.is_empty() && !columns.holds_children(at)) {
            Some((_, cell)) => Err(source.error(cell, "the line has more cells than the header").with_help(help)),
            None => Ok(()),
        }
    }
}

/// `cell` without the quotes and white space round it.
pub(super) fn unquoted(cell: &str) -> &str {
    cell.trim_matches(|c| is_space(c) || c == '"')
}
