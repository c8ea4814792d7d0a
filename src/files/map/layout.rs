//! What the rows of each kind of file hold.

use super::names::{Columns, Name, fit_plain_boxes, fit_plain_shots};

/// The rows of one kind of file.
pub(super) struct Layout {
    /// The fields that every plain line has.
    pub fields: &'static [&'static str],
    /// Whether children may follow them.
    pub open_ended: bool,
    /// The fix for a plain line of the wrong shape.
    pub help: &'static str,
    /// Headers that would do.
    pub headers: &'static str,
    /// The columns that a header's cells and their meanings choose.
    pub columns: for<'a> fn(&[&'a str], &[Name]) -> Result<Columns<'a>, String>,
    /// Whether a header agrees with the plain order.
    pub fits_plain: fn(&[Name]) -> bool,
}

pub(super) const BOX: Layout = Layout {
    fields: &["SOLID", "XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: true,
    help: "write a box as SOLID XMIN YMIN XMAX YMAX CHILD..., such as `1 0 0 10 2.5`, or name the columns in a header",
    headers: "`xmin,ymin,xmax,ymax`, `x,y,width,height` or `cx,cy,width,height`",
    columns: |cells, names| Columns::of_boxes(cells, names),
    fits_plain: fit_plain_boxes,
};

pub(super) const RECT: Layout = Layout {
    fields: &["XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: false,
    help: "write a rectangle as XMIN YMIN XMAX YMAX, such as `0 0 10 2.5`",
    ..BOX
};

pub(super) const SHOT: Layout = Layout {
    fields: &["X", "Y", "SLOPE", "FORWARDS"],
    open_ended: false,
    help: "write a shot as X Y SLOPE FORWARDS, such as `0 5 1.1 1`",
    headers: "`x,y,slope,forwards`",
    columns: |cells, names| Columns::of_shots(cells, names),
    fits_plain: fit_plain_shots,
};
