//! Whether a run of tabs aligns a plain map's columns, or is a spreadsheet's empty cell.
//!
//! A row with an empty cell may still have enough fields, because its first child is then read as YMAX. One line cannot
//! show that, but a spreadsheet keeps each field in one column throughout the file.

use super::rows::{Rows, cells_in};
use crate::files::Problem;

/// The widths that editors give a tab.
const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

/// The positions of the `N` fixed fields of a line.
struct Row<'a, const N: usize> {
    /// What lies before each field, and the field.
    parts: [(&'a str, &'a str); N],
    /// The column index of each field, if every separator ends a cell.
    cells: [usize; N],
    is_solid: bool,
    /// Whether the last field could be a child's number.
    ends_whole: bool,
}

impl<'a, const N: usize> Row<'a, N> {
    /// The line that `rows` is at, if all its fields are in cells of their own.
    fn new(rows: &Rows<'a>) -> Option<Self> {
        let (mut gaps, mut cell) = (rows.gaps(), 0);
        let parts = std::array::from_fn(|position| (gaps.next().unwrap_or_default(), rows.fields[position].text));
        let cells: [usize; N] = parts.map(|(gap, _)| {
            cell += cells_in(gap);
            cell
        });
        let (is_solid, ends_whole) = (rows.fields[0].whole() == Some(1), rows.fields[N - 1].whole().is_some());
        cells.is_sorted_by(|a, b| a < b).then_some(Self { parts, cells, is_solid, ends_whole })
    }

    /// Whether it could be a container with an empty cell, in a sheet whose columns are `typical`.
    fn may_have_shifted(&self, typical: &[usize; N]) -> bool {
        let in_columns = self.cells.iter().all(|cell| typical.contains(cell) || *cell > typical[N - 1]);
        in_columns && self.ends_whole && !(self.is_solid && self.cells[0] == typical[0])
    }

    /// Where each field starts on the screen, counted from the first.
    fn starts(&self, tab: usize) -> [usize; N] {
        let pass = |at: usize, c: char| if c == '\t' { (at / tab + 1) * tab } else { at + 1 };
        let mut end = 0;
        let starts = self.parts.map(|(gap, field)| {
            let start = gap.chars().fold(end, pass);
            end = field.chars().fold(start, pass);
            start
        });
        starts.map(|start| start - starts[0])
    }
}

/// Refuses a line that clearly has an empty cell. A line that could also be tab-aligned gets a warning.
pub(super) fn check<const N: usize>(read: &Rows<'_>) -> Result<Option<Problem>, Problem> {
    // This reads the file twice more, but few files get here.
    if !read.has_empty_cell {
        return Ok(None);
    }
    let rows = || {
        let mut rows = read.restarted();
        std::iter::from_fn(move || rows.advance().ok()?.then(|| Row::<N>::new(&rows))).flatten()
    };
    let Some(typical) = rows().min_by_key(|row| row.cells[N - 1]) else { return Ok(None) };
    let mut warning = None;
    let mut error = None;
    for row in rows().filter(|row| row.cells != typical.cells) {
        if !row.may_have_shifted(&typical.cells) {
            // No spreadsheet wrote this file.
            return Ok(None);
        }
        let position = (0..N).position(|position| row.cells[position] != typical.cells[position]).expect("they differ");
        let gap = row.parts[position].0;
        let is_aligned = |tab| row.starts(tab) == typical.starts(tab);
        let is_by_hand = gap.contains('\t') && (position == 0 || TAB_WIDTHS.into_iter().any(is_aligned));
        if is_by_hand { &mut warning } else { &mut error }.get_or_insert(gap);
    }
    let help = "fill the cell if it is empty, or else align the columns with spaces";
    let at = |gap, message| read.source.error(gap, message).with_help(help);
    match error {
        Some(gap) => Err(at(gap, "a cell is empty, going by the columns of the other lines")),
        None => {
            Ok(warning.map(|gap| at(gap, "these tabs are taken for alignment, not for an empty cell").into_warning()))
        }
    }
}
