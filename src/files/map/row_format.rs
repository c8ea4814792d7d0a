//! What the rows of each kind of file hold.

use super::names::{ColumnName, Columns, fit_plain_boxes, fit_plain_shots};

/// The rows of one kind of file.
pub(super) struct RowFormat {
    /// The fields that every plain line has.
    pub fields: &'static [&'static str],
    /// Whether children may follow them.
    pub open_ended: bool,
    /// The fix for a plain line of the wrong shape.
    pub help: &'static str,
    /// Examples of valid headers, for error messages.
    pub headers: &'static str,
    /// The columns that a header's cells and their meanings choose.
    pub columns: for<'a> fn(&[&'a str], &[ColumnName]) -> Result<Columns<'a>, String>,
    /// Whether a header agrees with the plain order.
    pub fits_plain: fn(&[ColumnName]) -> bool,
}

pub(super) const BOX: RowFormat = RowFormat {
    fields: &["SOLID", "XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: true,
    help: "write a box as SOLID XMIN YMIN XMAX YMAX CHILD..., such as `1 0 0 10 2.5`, or name the columns in a header",
    headers: "`xmin,ymin,xmax,ymax`, `x,y,width,height` or `cx,cy,width,height`",
    columns: |cells, names| Columns::of_boxes(cells, names),
    fits_plain: fit_plain_boxes,
};

pub(super) const RECT: RowFormat = RowFormat {
    fields: &["XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: false,
    help: "write a rectangle as XMIN YMIN XMAX YMAX, such as `0 0 10 2.5`",
    ..BOX
};

pub(super) const SHOT: RowFormat = RowFormat {
    fields: &["X", "Y", "SLOPE", "FORWARDS"],
    open_ended: false,
    help: "write a shot as X Y SLOPE FORWARDS, such as `0 5 1.1 1`",
    headers: "`x,y,slope,forwards`",
    columns: |cells, names| Columns::of_shots(cells, names),
    fits_plain: fit_plain_shots,
};
