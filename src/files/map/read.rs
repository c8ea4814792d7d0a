//! Rows to boxes and shots.

use super::alignment;
use super::names::AxisRole;
use super::row_format::{BOX, RECT, SHOT};
use super::rows::Rows;
use crate::files::kind::{self, Format};
use crate::files::{Loaded, Problem, Source};
use crate::geom::{Rect, round::add_decimals};
use crate::map::{MAX_COUNT, Map, MapBuilder, MapError, Shot};
use glam::DVec2;

/// Where a box's children start among its fields.
const CHILDREN: usize = BOX.fields.len();

/// Reads a map: `SOLID XMIN YMIN XMAX YMAX CHILD...` on each line, or a table of boxes with a header.
pub fn read_map(source: &Source) -> Result<Loaded<Map>, Problem> {
    Rows::read(source, &BOX, |rows| boxes(rows, |_| {})).map_err(|problem| {
        kind::mismatch(source, Format::Map).unwrap_or_else(|| match Rows::read(source, &SHOT, shots) {
            Ok(shots) if !shots.value.is_empty() => problem.with_help(format!(
                "it reads as shots, which go after a map: `carom map fire MAP SHOTS`. For a map, {}",
                BOX.help
            )),
            _ => problem,
        })
    })
}

/// Reads shots: `X Y SLOPE FORWARDS` on each line, or a table with those names in its header.
pub fn read_shots(source: &Source) -> Result<Loaded<Vec<Shot>>, Problem> {
    let explain = |problem: Problem| match Rows::read(source, &BOX, |rows| boxes(rows, |_| {})) {
        Ok(_) => {
            problem.with_help("it reads as a map, and not as shots: open it with `carom boxes` or `carom map print`")
        }
        Err(_) => problem,
    };
    match Rows::read(source, &SHOT, shots) {
        Ok(loaded) if !loaded.value.is_empty() => Ok(loaded),
        other => kind::mismatch(source, Format::Shots).map_or_else(|| other.map_err(explain), Err),
    }
}

/// Reads a rectangle from a text of one line: `XMIN YMIN XMAX YMAX`.
pub fn read_rect(source: &Source) -> Result<Rect, Problem> {
    plain_rect(&Rows::only(source, &RECT)?, 0)
}

/// Reads a shot from a text of one line.
pub fn read_shot(source: &Source) -> Result<Shot, Problem> {
    shot(&Rows::only(source, &SHOT)?)
}

/// Builds the map from `rows`. `seen` is called with the remaining text at the start of each row.
pub(super) fn boxes(mut rows: Rows<'_>, mut seen: impl FnMut(&str)) -> Result<Loaded<Map>, Problem> {
    let (mut builder, mut children, mut count) = (MapBuilder::default(), Vec::new(), 0);
    while rows.advance()? {
        within_limit(&rows, count, "boxes")?;
        seen(rows.text);
        let solid = match rows.table() {
            Some((columns, _)) if columns.fields[0].is_none() => rows.fields.len() == CHILDREN,
            _ => rows.flag(0, "write 1 for a solid box, or 0 for one that holds others")?,
        };
        let rect = match rows.table().and_then(|(columns, _)| columns.extents) {
            Some(extents) => check_id(&rows, count).and_then(|()| table_rect(&rows, extents))?,
            None => plain_rect(&rows, 1)?,
        };
        read_children(&rows, solid, &mut children)?;
        count = builder.push(rect, children.drain(..)) + 1;
    }
    let doubt = alignment::check::<CHILDREN>(&rows)?;
    match builder.build() {
        Ok(value) => Ok(Loaded { value, warnings: rows.finish()?.into_iter().chain(doubt).collect() }),
        Err(error) => Err(locate(rows.restarted(), &error, count)?),
    }
}

fn shots(mut rows: Rows<'_>) -> Result<Loaded<Vec<Shot>>, Problem> {
    let (mut value, mut doubt) = (Vec::new(), None);
    while rows.advance()? {
        within_limit(&rows, value.len(), "shots")?;
        value.push(shot(&rows)?);
        doubt = doubt.or_else(|| unlikely_vertical(&rows));
    }
    let mut warnings = rows.finish()?;
    warnings.extend(doubt);
    if value.is_empty() {
        warnings.push(Problem::new(format!("{} has no shot", rows.source.name())).with_help(SHOT.help).into_warning());
    }
    Ok(Loaded { value, warnings })
}

#[inline]
fn within_limit(rows: &Rows<'_>, so_far: usize, things: &str) -> Result<(), Problem> {
    if so_far < MAX_COUNT {
        return Ok(());
    }
    let message = format!("the file has more than the limit of 10 million {things}");
    Err(rows.error(0..rows.fields.len(), message).with_help("split it"))
}

/// The rectangle whose corners are the four fields from `first`. It must have width and height.
#[inline]
fn plain_rect(rows: &Rows<'_>, first: usize) -> Result<Rect, Problem> {
    let min = DVec2::new(rows.finite(first)?, rows.finite(first + 1)?);
    let max = DVec2::new(rows.finite(first + 2)?, rows.finite(first + 3)?);
    Rect::new(min, max).filter(|_| min.cmplt(max).all()).ok_or_else(|| {
        out_of_order(rows, first + usize::from(min.x < max.x), "is not below")
            .with_help("give the lower left corner, then the upper right, of a box that has width and height")
    })
}

/// The rectangle in a table's row. It may be flat.
fn table_rect(rows: &Rows<'_>, extents: [[AxisRole; 2]; 2]) -> Result<Rect, Problem> {
    let along = |axis: usize| {
        let (a, b) = (rows.finite(1 + axis)?, rows.finite(3 + axis)?);
        let (min, max) = match extents[axis] {
            [_, AxisRole::Size] if b < 0.0 => {
                return Err(rows.is_not(3 + axis, "0 or more").with_help("remove the sign"));
            }
            [AxisRole::Centre, _] => (add_decimals(a, -b / 2.0), add_decimals(a, b / 2.0)),
            [_, AxisRole::Size] => (a, add_decimals(a, b)),
            [AxisRole::Bottom, _] => (a.min(b), a.max(b)),
            _ if a > b => return Err(out_of_order(rows, 1 + axis, "is above").with_help("swap them, or their names")),
            _ => (a, b),
        };
        Ok((min, max))
    };
    let (x, y) = (along(0)?, along(1)?);
    Rect::new(DVec2::new(x.0, y.0), DVec2::new(x.1, y.1))
        .ok_or_else(|| rows.error(1..CHILDREN, "the box reaches past the largest number").with_help("scale it down"))
}

/// The error that the minimum at `position` stands in the wrong `relation` to its maximum.
#[cold]
fn out_of_order(rows: &Rows<'_>, position: usize, relation: &str) -> Problem {
    let [min, max] = [position, position + 2].map(|at| format!("{} ({})", rows.name(at), rows.fields[at].text));
    rows.error(position..position + 3, format!("{min} {relation} {max}"))
}

/// Children are row numbers. If the table has ids that differ from those, its children are ambiguous and refused.
fn check_id(rows: &Rows<'_>, number: usize) -> Result<(), Problem> {
    match rows.table().and_then(|(columns, cells)| cells.get(columns.id?)) {
        Some(id) if id.parse() != Ok(number as f64) => Err((rows.source)
            .error(id, format!("box {number} has another id, so it is unclear which boxes the children are"))
            .with_help("number the boxes in file order from 0, in the ids and in the children")),
        _ => Ok(()),
    }
}

#[inline]
fn read_children(rows: &Rows<'_>, solid: bool, children: &mut Vec<usize>) -> Result<(), Problem> {
    let positions = CHILDREN..rows.fields.len();
    for position in positions.clone() {
        let help = "a child is the number of a box, counted from 0; start a remark with #";
        children.push(
            rows.fields[position].whole().ok_or_else(|| rows.is_not(position, "a box's number").with_help(help))?,
        );
    }
    match (solid, positions.is_empty()) {
        (true, false) => {
            Err(rows.error(positions, "a solid box cannot have children").with_help("remove them, or make SOLID 0"))
        }
        (false, true) => Err(rows
            .error(0..CHILDREN, "a box that is not solid needs children")
            .with_help("list their numbers after YMAX or in a column `children`, or make SOLID 1")),
        _ => Ok(()),
    }
}

/// Warns of a slope that is read as vertical because it is a word, but looks like a mistyped number such as `O.5`.
fn unlikely_vertical(rows: &Rows<'_>) -> Option<Problem> {
    let field = rows.fields[2];
    let is_level = || ["horizontal", "flat", "level"].iter().any(|word| field.text.eq_ignore_ascii_case(word));
    let is_odd =
        field.number.is_none() && !field.text.starts_with('#') && (field.text.contains(char::is_numeric) || is_level());
    let problem = || rows.error(2..3, format!("`{}` is no number, so this shot is vertical", field.text));
    is_odd.then(|| problem().with_help("write a number such as 0 or -0.5, or `Vertical`").into_warning())
}

fn shot(rows: &Rows<'_>) -> Result<Shot, Problem> {
    let origin = DVec2::new(rows.finite(0)?, rows.finite(1)?);
    let slope = rows.fields[2].number.map_or_else(|| check_vertical(rows).map(|()| f64::INFINITY), Ok)?;
    let forwards = rows.flag(3, "write 1 for towards +x (+y if vertical), or 0 for the other way")?;
    Ok(Shot::new(origin, slope, forwards).expect("the origin is finite"))
}

/// Refuses a slope that is neither a number nor a word.
fn check_vertical(rows: &Rows<'_>) -> Result<(), Problem> {
    let text = rows.fields[2].text;
    // `#DIV/0!` means a vertical slope. A spreadsheet's other errors say nothing about the slope.
    let problem = if (text.starts_with('#') && text != "#DIV/0!") || text.starts_with("Err:") {
        rows.error(2..3, format!("{} is the spreadsheet error `{text}`", rows.name(2)))
    } else if text.is_empty() || text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric) {
        rows.is_not(2, "a number or a word")
    } else {
        return Ok(());
    };
    Err(problem.with_help("write a number such as -0.5, or `Vertical`"))
}

/// Points `error` at its line, by reading again: remembering every box's line would slow down every good map.
fn locate(mut rows: Rows<'_>, error: &MapError, count: usize) -> Result<Problem, Problem> {
    let mut go_to = |number: usize| (0..=number).try_for_each(|_| rows.advance().map(drop));
    Ok(match *error {
        MapError::Empty => Problem::new(format!("{}:1: {error}", rows.source.name())).with_help(BOX.help),
        MapError::NoSuchChild { parent, position } => {
            go_to(parent)?;
            let help = format!("boxes are numbered in file order, from 0 to {}", count - 1);
            rows.error(CHILDREN + position..CHILDREN + position + 1, error.to_string()).with_help(help)
        }
        MapError::Loop { parent, child } => {
            go_to(parent)?;
            let help = format!("its child {child} leads back to it: remove a child to break the loop");
            rows.error(CHILDREN..rows.fields.len(), format!("{error}, in a loop")).with_help(help)
        }
    })
}
