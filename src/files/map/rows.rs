//! A cursor over the rows of a file. It yields plain lines and table rows alike, as fields in the plain order.

use super::field::{self, Field, MAX_FIELDS, NUMBER_HELP, before_comment, may_be_thousands, offset};
use super::header::Header;
use super::names::Columns;
use super::plain::{PlainSplitter, take_numbers};
use super::row_format::RowFormat;
use super::table::TableSplitter;
use crate::files::{Problem, Source};
use std::ops::Range;

/// How the rows of a file are split.
enum Dialect<'a> {
    Plain(PlainSplitter),
    Table(Box<TableSplitter<'a>>, &'a Columns<'a>),
}

/// A cursor on the rows of a source. It passes over blank lines, comments and titles.
pub(super) struct Rows<'a> {
    pub source: &'a Source,
    /// The text from the start of this row.
    pub text: &'a str,
    pub fields: Vec<Field<'a>>,
    /// Whether a plain line so far had tabs in a row, or a tab, comma or semicolon before its first field.
    pub has_empty_cell: bool,
    row_format: &'static RowFormat,
    dialect: Dialect<'a>,
    /// The text below the header, and below this row.
    body: &'a str,
    rest: &'a str,
    in_data: bool,
    has_decimal_comma: bool,
    /// The first title line, and how many there are.
    titles: Option<(&'a str, usize)>,
}

impl<'a> Rows<'a> {
    /// Reads `source` with `read`: by its header if it has one, and else by position.
    pub fn read<T>(
        source: &Source,
        row_format: &'static RowFormat,
        read: impl Fn(Rows<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let plain = || Dialect::Plain(PlainSplitter::of(source.text(), row_format.fields.len()));
        let Some(header) = Header::find(source.text(), row_format) else {
            return read(Rows::new(source, row_format, plain(), source.text()));
        };
        let columns = header.columns.as_ref().map_err(|cause| {
            let help = format!("name the columns {}, or put \"# Title:\" before a title", row_format.headers);
            source.error(header.line, cause).with_help(help)
        })?;
        let (above, rest) = source.text().split_at(offset(source.text(), header.line));
        let read_in = |dialect| {
            let mut rows = Rows::new(source, row_format, dialect, &rest[header.line.len()..]);
            field::lines(above).filter(|line| field::is_filled(line)).for_each(|line| rows.add_title(line));
            read(rows)
        };
        let as_table = || read_in(Dialect::Table(Box::new(TableSplitter::new(header.delimiter)), columns));
        if !header.fits_plain {
            return as_table();
        }
        // A plain file may have a header and not use its delimiter. If both readings fail, report the one that got further.
        read_in(plain())
            .or_else(|first| as_table().map_err(|other| if first.line() > other.line() { first } else { other }))
    }

    /// The one line of `source`, which has no title.
    pub fn only(source: &'a Source, row_format: &'static RowFormat) -> Result<Self, Problem> {
        let dialect = Dialect::Plain(PlainSplitter::of(source.text(), row_format.fields.len()));
        let mut rows = Self { in_data: true, ..Self::new(source, row_format, dialect, source.text()) };
        if !rows.advance()? {
            return Err(Problem::new(format!("{} is empty", source.name())).with_help(row_format.help));
        }
        rows.finish().map(|_| rows)
    }

    fn new(source: &'a Source, row_format: &'static RowFormat, dialect: Dialect<'a>, body: &'a str) -> Self {
        let (text, rest, fields, titles) = (body, body, Vec::new(), None);
        let (has_empty_cell, in_data, has_decimal_comma) = (false, false, false);
        Self {
            source,
            text,
            fields,
            has_empty_cell,
            row_format,
            dialect,
            body,
            rest,
            in_data,
            has_decimal_comma,
            titles,
        }
    }

    /// A cursor before the first of the same rows.
    pub fn restarted(&self) -> Self {
        let dialect = match &self.dialect {
            Dialect::Plain(plain) => Dialect::Plain(*plain),
            Dialect::Table(table, columns) => Dialect::Table(Box::new(TableSplitter::new(table.delimiter)), columns),
        };
        Self::new(self.source, self.row_format, dialect, self.body)
    }

    /// The table's columns, and the cells of this row. `None` in a plain file.
    #[inline]
    pub fn table(&self) -> Option<(&'a Columns<'a>, &[&'a str])> {
        match &self.dialect {
            Dialect::Plain(_) => None,
            Dialect::Table(table, columns) => Some((columns, &table.cells)),
        }
    }

    /// Moves to the next row, and says whether there is one. It has as many fields as the layout asks.
    pub fn advance(&mut self) -> Result<bool, Problem> {
        while !self.rest.is_empty() {
            self.text = self.rest;
            self.fields.clear();
            if self.table().is_none()
                && let Some(rest) = take_numbers(self.text, &mut self.fields)
            {
                self.rest = rest;
            } else {
                self.split()?;
            }
            if !self.fields.is_empty() {
                self.in_data = true;
                return self.check_count().map(|()| true);
            }
        }
        Ok(false)
    }

    /// Splits the next row in the file's dialect. A title is left with no fields.
    fn split(&mut self) -> Result<(), Problem> {
        self.fields.clear();
        let line = before_comment(field::take_line(&mut self.rest));
        match &mut self.dialect {
            Dialect::Plain(plain) => plain.split(line, &mut self.fields),
            Dialect::Table(table, columns) => {
                self.rest = self.text;
                table.take_row(self.source, columns, &mut self.rest, &mut self.fields)?;
            }
        }
        if !self.in_data && self.is_title() {
            self.add_title(line);
            self.fields.clear();
        } else if let Dialect::Plain(plain) = self.dialect
            && !self.fields.is_empty()
        {
            plain.check(self.source, line, &self.fields)?;
            let has_empty_cell = self.gaps().enumerate().any(|(at, gap)| cells_in(gap) > at.min(1));
            self.has_empty_cell |= has_empty_cell;
        }
        let has_decimal_comma = self.numbers().any(|text| text.contains(','));
        self.has_decimal_comma |= has_decimal_comma;
        Ok(())
    }

    /// Above the data, a title is a plain line that is mostly words, or a table's row of words, such as units.
    fn is_title(&self) -> bool {
        let numbers = self.fields.iter().filter(|field| field.number.is_some()).count();
        match self.dialect {
            Dialect::Plain(_) => 2 * numbers < self.fields.len(),
            Dialect::Table(..) => numbers == 0 && self.fields.iter().any(|field| !field.text.is_empty()),
        }
    }

    fn add_title(&mut self, line: &'a str) {
        self.titles.get_or_insert((line, 0)).1 += 1;
    }

    #[inline]
    fn check_count(&self) -> Result<(), Problem> {
        let (found, wanted) = (self.fields.len(), self.row_format.fields.len());
        let problem = if found < wanted {
            self.error(0..found, format!("the line ends before {}", self.row_format.fields[found]))
        } else if found > wanted && !self.row_format.open_ended {
            self.error(wanted..found, format!("the line has {found} fields, not {wanted}"))
        } else if found > MAX_FIELDS {
            self.error(0..found, "the line has more than the limit of 10 million fields")
        } else {
            return Ok(());
        };
        Err(problem.with_help(self.row_format.help))
    }

    /// Checks what only the whole file shows, and gives the warning about its titles, if it has any.
    pub fn finish(&self) -> Result<Vec<Problem>, Problem> {
        if self.has_decimal_comma {
            self.restarted().check_thousands()?;
        }
        let warning = |(line, count): (&str, usize)| {
            let lines = if count == 1 { "this line".to_owned() } else { format!("{count} lines from here") };
            let order = self
                .table()
                .map_or(format!(", and read the rest as {}", self.row_format.fields.join(" ")), |_| String::new());
            let problem = self.source.error(line, format!("skipped {lines} as a title{order}"));
            problem.with_help("start a line with # to make it a comment").into_omission()
        };
        Ok(self.titles.map(warning).into_iter().collect())
    }

    /// A file has one decimal mark. This refuses `1,234` and `1.234` where it may be the other one.
    fn check_thousands(mut self) -> Result<(), Problem> {
        let (mut first, mut unclear, mut is_comma_sure) = ([None; 2], [None; 2], false);
        while self.advance()? {
            for (kind, mark) in [',', '.'].into_iter().enumerate() {
                for text in self.numbers().filter(|text| text.contains(mark)) {
                    first[kind].get_or_insert(text);
                    unclear[kind] = unclear[kind].or(may_be_thousands(text, mark).then_some(text));
                    is_comma_sure |= mark == ',' && !may_be_thousands(text, mark);
                }
            }
            // Spreadsheets write semicolons where the comma is the decimal mark.
            is_comma_sure |= match &self.dialect {
                Dialect::Plain(_) => self.gaps().any(|gap| gap.contains(';')),
                Dialect::Table(table, _) => table.delimiter == ';',
            };
        }
        let (text, reason) = match (unclear[0].zip(first[1]).or(unclear[1].zip(first[0])), unclear[0]) {
            (Some((text, other)), _) => (text, format!(", as the file also has `{other}`")),
            (None, Some(text)) if !is_comma_sure => (text, String::new()),
            _ => return Ok(()),
        };
        let message = format!("`{text}` may have a decimal mark or a thousands mark{reason}");
        Err(self.source.error(text, message).with_help(NUMBER_HELP))
    }

    /// The text of each of this row's numbers, up to its children.
    fn numbers(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().take(self.row_format.fields.len()).filter(|it| it.number.is_some()).map(|field| field.text)
    }

    /// What lies before each field of a plain line, up to its children.
    pub fn gaps(&self) -> impl Iterator<Item = &'a str> {
        let texts = self.fields.iter().take(self.row_format.fields.len()).map(|field| field.text);
        let before = [&self.text[..0]].into_iter().chain(texts.clone());
        before.zip(texts).map(|(before, text)| field::between(self.text, before, text))
    }

    /// The field at `position` as a finite number.
    #[inline]
    pub fn finite(&self, position: usize) -> Result<f64, Problem> {
        let number = self.fields[position].number.filter(|number| number.is_finite());
        number
            .ok_or_else(|| self.is_not(position, "a finite number").with_help("write a number such as 12, -0.5 or 1e3"))
    }

    /// The field at `position` as 1 or 0, or as a word for one. `help` says what they mean.
    #[inline]
    pub fn flag(&self, position: usize, help: &str) -> Result<bool, Problem> {
        let is_any = |words: [&str; 2]| words.iter().any(|word| self.fields[position].text.eq_ignore_ascii_case(word));
        match self.fields[position].whole() {
            Some(flag @ 0..=1) => Ok(flag == 1),
            _ if is_any(["true", "yes"]) => Ok(true),
            _ if is_any(["false", "no"]) => Ok(false),
            _ => Err(self.is_not(position, "1 or 0").with_help(help)),
        }
    }

    /// What the file calls the field at `position`.
    pub fn name(&self, position: usize) -> &'a str {
        let in_header = self.table().and_then(|(columns, _)| Some(columns.names[(*columns.fields.get(position)?)?]));
        in_header.or(self.row_format.fields.get(position).copied()).unwrap_or("CHILD")
    }

    /// The error that the field at `position` is not what is `wanted`.
    #[cold]
    pub fn is_not(&self, position: usize, wanted: &str) -> Problem {
        let found = match self.fields[position].text {
            "" => "empty".to_owned(),
            text => format!("`{text:.40}`"),
        };
        self.error(position..position + 1, format!("{} must be {wanted}, not {found}", self.name(position)))
    }

    /// An error that marks the fields at `positions`, of which there is at least one.
    #[cold]
    pub fn error(&self, positions: Range<usize>, message: impl Into<String>) -> Problem {
        let spans = self.fields[positions].iter().map(|field| (offset(self.text, field.text), field.text.len()));
        let (start, end) =
            spans.fold((usize::MAX, 0), |(start, end), (at, length)| (start.min(at), end.max(at + length)));
        self.source.error(&self.text[start..end], message)
    }
}

/// How many cell boundaries a spreadsheet would see in `gap`.
pub(super) fn cells_in(gap: &str) -> usize {
    gap.matches('\t').count().max(gap.matches([',', ';']).count())
}
