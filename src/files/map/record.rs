//! The data lines of a file, and their fields as numbers.

use super::split::{self, Fault, Field};
use crate::files::{Problem, Source};

const PLAIN_NUMBERS: &str = "write decimals with a point and no thousands marks, and use one kind of separator";

/// What each line of a kind of file holds.
pub(super) struct Layout {
    /// The names of the fields that every line has.
    pub names: &'static [&'static str],
    /// Whether more may follow.
    pub open_ended: bool,
    /// The fix for a line of the wrong shape.
    pub help: &'static str,
}

/// A cursor on the data lines of a source. It passes over blank lines, comments and titles.
pub(super) struct Record<'a> {
    source: &'a Source,
    layout: &'static Layout,
    /// The text from the start of this line, and from the next.
    line: &'a str,
    rest: &'a str,
    fields: Vec<Field<'a>>,
    in_data: bool,
    has_wide_gap: bool,
    /// The first title line, and how many there are.
    titles: Option<(&'a str, usize)>,
}

impl<'a> Record<'a> {
    pub fn new(source: &'a Source, layout: &'static Layout) -> Self {
        let (line, rest) = (source.text(), source.text());
        Self { source, layout, line, rest, fields: Vec::new(), in_data: false, has_wide_gap: false, titles: None }
    }

    /// A cursor at the start of the same source.
    pub fn restarted(&self) -> Self {
        Self::new(self.source, self.layout)
    }

    pub fn source(&self) -> &'a Source {
        self.source
    }

    /// The one line of `source`, which has no title.
    pub fn only(source: &'a Source, layout: &'static Layout) -> Result<Self, Problem> {
        let mut record = Self { in_data: true, ..Self::new(source, layout) };
        if record.advance()? {
            return Ok(record);
        }
        Err(Problem::new(format!("{} is empty", source.name())).with_help(layout.help))
    }

    /// Moves to the next data line, and says whether there is one. It has as many fields as the layout asks.
    pub fn advance(&mut self) -> Result<bool, Problem> {
        while !self.rest.is_empty() {
            self.line = self.rest;
            let fault = split::take_line(&mut self.rest, self.layout.names.len(), &mut self.fields);
            if self.fields.is_empty() || (!self.in_data && self.pass_title()?) {
                continue;
            }
            self.in_data = true;
            self.check_shape(fault)?;
            let fixed = &self.fields[..self.layout.names.len()];
            let before_last: usize = fixed[..fixed.len() - 1].iter().map(|field| field.text.len() + 1).sum();
            self.has_wide_gap |= offset(self.line, fixed[fixed.len() - 1].text) > before_last;
            return Ok(true);
        }
        Ok(false)
    }

    fn pass_title(&mut self) -> Result<bool, Problem> {
        let numbers = self.fields.iter().filter(|field| field.number.is_some()).count();
        let is_title = 2 * numbers < self.fields.len();
        if is_title {
            self.check_header()?;
            let line = self.span(..);
            self.titles.get_or_insert((line, 0)).1 += 1;
        }
        Ok(is_title)
    }

    /// Refuses a header that has the layout's own names in another order, as the columns would be mixed up.
    fn check_header(&self) -> Result<(), Problem> {
        let (names, help) = (self.layout.names, self.layout.help);
        let place =
            |name: &&str| self.fields.iter().position(|field| field.text.replace('_', "").eq_ignore_ascii_case(name));
        // A sentence may name them too, in any order.
        let places =
            names.iter().map(place).collect::<Option<Vec<_>>>().filter(|_| self.fields.len() <= names.len() + 1);
        if places.is_none_or(|places| places.is_sorted()) {
            return Ok(());
        }
        Err(self.error(.., format!("the columns must be in the order {}", names.join(" "))).with_help(help))
    }

    #[inline]
    fn check_shape(&self, fault: Option<Fault>) -> Result<(), Problem> {
        let (found, wanted, help) = (self.fields.len(), self.layout.names.len(), self.layout.help);
        Err(match fault {
            Some(Fault::EmptyField(gap)) => self.source.error(gap, "a field is empty").with_help(help),
            Some(Fault::UnclearComma(field)) => (self.source)
                .error(field, format!("the comma in `{field}` may be a decimal mark or a separator"))
                .with_help(PLAIN_NUMBERS),
            Some(Fault::UnclearSpace(cell)) => (self.source)
                .error(cell, format!("the space in `{cell}` may be a thousands mark or a separator"))
                .with_help(PLAIN_NUMBERS),
            Some(Fault::TooLong) => {
                self.error(.., "the line has more than the limit of 10 million fields").with_help(help)
            }
            None if found < wanted => {
                self.error(.., format!("the line ends before {}", self.layout.names[found])).with_help(help)
            }
            None if found > wanted && !self.layout.open_ended => {
                self.error(wanted.., format!("the line has {found} fields, not {wanted}")).with_help(help)
            }
            None => return Ok(()),
        })
    }

    /// Checks what only the whole file shows, and gives the warning about the titles passed, if any were.
    pub fn finish(&self) -> Result<Vec<Problem>, Problem> {
        self.check_decimal_marks()?;
        let warning = |(line, count): (&str, usize)| {
            let lines = if count == 1 { "this line".to_owned() } else { format!("{count} lines from here") };
            let problem = self.source.error(line, format!("skipped {lines} as a title or header"));
            problem.with_help("start a line with # to make it a comment").into_omission()
        };
        Ok(self.titles.map(warning).into_iter().collect())
    }

    /// Refuses `1.234` in a file with decimal commas, and `1,234` in one with decimal points.
    fn check_decimal_marks(&self) -> Result<(), Problem> {
        // This is a second reading, which few files need: a decimal comma stands only in a cell.
        let has = |c: char| self.source.text().contains(c);
        if !(has(',') && has('.') && (has(';') || has('\t') || has('"'))) {
            return Ok(());
        }
        let (mut record, mut first, mut unclear) = (self.restarted(), [None; 2], [None; 2]);
        while record.advance()? {
            for field in record.fields[..self.layout.names.len()].iter().filter(|field| field.number.is_some()) {
                for (kind, mark) in [',', '.'].into_iter().enumerate().filter(|&(_, mark)| field.text.contains(mark)) {
                    first[kind].get_or_insert(field.text);
                    unclear[kind] = unclear[kind].or(split::may_be_thousands(field.text, mark).then_some(field.text));
                }
            }
        }
        let Some((unclear, other)) = unclear[0].zip(first[1]).or(unclear[1].zip(first[0])) else { return Ok(()) };
        let message =
            format!("`{unclear}` may have a decimal mark or a thousands mark, as the file also has `{other}`");
        Err(self.source.error(unclear, message).with_help(PLAIN_NUMBERS))
    }

    /// The fields of this line.
    pub fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    /// What lies between the field at `place` and the one before it, or the start of the line.
    pub fn gap(&self, place: usize) -> &'a str {
        let before = self.fields[..place].last().map_or(0, |field| offset(self.line, field.text) + field.text.len());
        &self.line[before..offset(self.line, self.fields[place].text)]
    }

    /// Whether a line so far had more than single separators up to its last fixed field.
    pub fn has_wide_gap(&self) -> bool {
        self.has_wide_gap
    }

    /// The field at `place` as a finite number.
    #[inline]
    pub fn finite(&self, place: usize) -> Result<f64, Problem> {
        self.fields[place]
            .number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.is_not(place, "a finite number").with_help("write a number such as 12, -0.5 or 1e3"))
    }

    /// The field at `place` as 1 or 0. `help` says what they mean.
    #[inline]
    pub fn flag(&self, place: usize, help: &str) -> Result<bool, Problem> {
        match self.whole(place) {
            Some(flag @ 0..=1) => Ok(flag == 1),
            _ => Err(self.is_not(place, "1 or 0").with_help(help)),
        }
    }

    /// The field at `place`, if it is a whole number from 0 up. Spreadsheets write 7 as `7.0`.
    #[inline]
    pub fn whole(&self, place: usize) -> Option<usize> {
        self.fields[place]
            .number
            .and_then(|number| Some(number as u32).filter(|&whole| f64::from(whole) == number))
            .map(|whole| whole as usize)
    }

    /// The error that the field at `place` is not what is `wanted`.
    #[cold]
    pub fn is_not(&self, place: usize, wanted: &str) -> Problem {
        let name = self.layout.names.get(place).unwrap_or(&"CHILD");
        self.error(place..=place, format!("{name} must be {wanted}, not `{:.40}`", self.fields[place].text))
    }

    /// An error that marks the fields at `places`.
    #[cold]
    pub fn error(&self, places: impl Places<'a>, message: impl Into<String>) -> Problem {
        self.source.error(self.span(places), message)
    }

    fn span(&self, places: impl Places<'a>) -> &'a str {
        let fields = &self.fields[..][places];
        let last = fields[fields.len() - 1].text;
        &self.line[offset(self.line, fields[0].text)..offset(self.line, last) + last.len()]
    }
}

/// Where in `text` its slice `part` starts.
#[inline]
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// A range of fields that is not empty.
pub(super) trait Places<'a>: std::slice::SliceIndex<[Field<'a>], Output = [Field<'a>]> {}
impl<'a, T: std::slice::SliceIndex<[Field<'a>], Output = [Field<'a>]>> Places<'a> for T {}
