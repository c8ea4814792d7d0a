use super::columns;
use super::record::{Layout, Record};
use crate::files::{Loaded, Problem, Source};
use crate::geom::Rect;
use crate::map::{MAX_COUNT, Map, MapBuilder, MapError, Shot};
use glam::DVec2;

const BOX: Layout = Layout {
    names: &["SOLID", "XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: true,
    help: "write a box as SOLID XMIN YMIN XMAX YMAX CHILD..., such as `1 0 0 10 2.5`",
};
const RECT: Layout = Layout {
    names: &["XMIN", "YMIN", "XMAX", "YMAX"],
    open_ended: false,
    help: "write a rectangle as XMIN YMIN XMAX YMAX, such as `0 0 10 2.5`",
};
const SHOT: Layout = Layout {
    names: &["X", "Y", "SLOPE", "FORWARDS"],
    open_ended: false,
    help: "write a shot as X Y SLOPE FORWARDS, such as `0 5 1.1 1`",
};

/// Where a box's children start among its fields.
const CHILDREN: usize = BOX.names.len();

/// Reads a map: `SOLID XMIN YMIN XMAX YMAX CHILD...` on each line.
pub fn read_map(source: &Source) -> Result<Loaded<Map>, Problem> {
    let mut record = Record::new(source, &BOX);
    let (mut builder, mut children, mut count) = (MapBuilder::default(), Vec::new(), 0);
    while record.advance()? {
        within_limit(&record, count, "boxes")?;
        let solid = record.flag(0, "write 1 for a solid box, or 0 for one that holds others")?;
        let rect = rect(&record, 1)?;
        read_children(&record, solid, &mut children)?;
        count = builder.push(rect, children.drain(..)) + 1;
    }
    let doubt = columns::check::<CHILDREN>(&record)?;
    match builder.build() {
        Ok(value) => Ok(Loaded { value, warnings: record.finish()?.into_iter().chain(doubt).collect() }),
        Err(error) if count == 0 && source.text().trim_start().starts_with('{') => {
            Err(locate(source, &error, count)?.with_help("it looks like JSON: a scene or a config, and not a map"))
        }
        Err(error) => Err(locate(source, &error, count)?),
    }
}

/// Reads shots: `X Y SLOPE FORWARDS` on each line.
pub fn read_shots(source: &Source) -> Result<Loaded<Vec<Shot>>, Problem> {
    let mut record = Record::new(source, &SHOT);
    let (mut value, mut doubt) = (Vec::new(), None);
    while record.advance()? {
        within_limit(&record, value.len(), "shots")?;
        value.push(shot(&record)?);
        doubt = doubt.or_else(|| unlikely_vertical(&record));
    }
    let mut warnings = record.finish()?;
    warnings.extend(doubt);
    if value.is_empty() {
        warnings.push(Problem::new(format!("{} has no shot", source.name())).with_help(SHOT.help).into_warning());
    }
    Ok(Loaded { value, warnings })
}

/// Reads a rectangle from a text of one line: `XMIN YMIN XMAX YMAX`.
pub fn read_rect(source: &Source) -> Result<Rect, Problem> {
    rect(&Record::only(source, &RECT)?, 0)
}

/// Reads a shot from a text of one line.
pub fn read_shot(source: &Source) -> Result<Shot, Problem> {
    shot(&Record::only(source, &SHOT)?)
}

#[inline]
fn within_limit(record: &Record, so_far: usize, things: &str) -> Result<(), Problem> {
    if so_far < MAX_COUNT {
        return Ok(());
    }
    Err(record.error(.., format!("the file has more than the limit of 10 million {things}")).with_help("split it"))
}

#[inline]
fn rect(record: &Record, first: usize) -> Result<Rect, Problem> {
    let min = DVec2::new(record.finite(first)?, record.finite(first + 1)?);
    let max = DVec2::new(record.finite(first + 2)?, record.finite(first + 3)?);
    Rect::new(min, max).filter(|_| min.cmplt(max).all()).ok_or_else(|| {
        let axis = usize::from(min.x < max.x);
        let [(low, low_text), (high, high_text)] =
            [axis, axis + 2].map(|k| (RECT.names[k], record.fields()[first + k].text));
        record
            .error(first + axis..=first + axis + 2, format!("{low} ({low_text}) is not below {high} ({high_text})"))
            .with_help("give the lower left corner, then the upper right, of a box that has width and height")
    })
}

#[inline]
fn read_children(record: &Record, solid: bool, children: &mut Vec<usize>) -> Result<(), Problem> {
    let places = CHILDREN..record.fields().len();
    for place in places.clone() {
        let help = "a child is the number of a box, counted from 0; start a remark with #";
        children.push(record.whole(place).ok_or_else(|| record.is_not(place, "a box's number").with_help(help))?);
    }
    match (solid, places.is_empty()) {
        (true, false) => Err(record
            .error(places, "a solid box cannot have children")
            .with_help("remove what follows YMAX, or start the line with 0")),
        (false, true) => Err(record
            .error(.., "a box that is not solid needs children")
            .with_help("list their numbers after YMAX, or start the line with 1")),
        _ => Ok(()),
    }
}

/// A warning for a slope that is a word, and so vertical, but that can hardly have been meant so: `O.5`, say.
fn unlikely_vertical(record: &Record) -> Option<Problem> {
    let field = record.fields()[2];
    let is_level = || ["horizontal", "flat", "level"].iter().any(|word| field.text.eq_ignore_ascii_case(word));
    let is_odd =
        field.number.is_none() && !field.text.starts_with('#') && (field.text.contains(char::is_numeric) || is_level());
    let problem = || record.error(2..3, format!("`{}` is no number, so this shot is vertical", field.text));
    is_odd.then(|| problem().with_help("write a number such as 0 or -0.5, or `Vertical`").into_warning())
}

fn shot(record: &Record) -> Result<Shot, Problem> {
    let origin = DVec2::new(record.finite(0)?, record.finite(1)?);
    let field = record.fields()[2];
    // A word is vertical, but what starts like a number, such as `1/2`, was meant as one.
    let is_word = || !field.text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric);
    let slope = field.number.or_else(|| is_word().then_some(f64::INFINITY)).ok_or_else(|| {
        record.is_not(2, "a number or a word").with_help("write a number such as -0.5, or `Vertical`")
    })?;
    let forwards = record.flag(3, "write 1 for towards +x (+y if vertical), or 0 for the other way")?;
    Ok(Shot::new(origin, slope, forwards).expect("the origin is finite"))
}

/// Points `error` at its line, by reading again: remembering every box's line would slow down every good map.
fn locate(source: &Source, error: &MapError, count: usize) -> Result<Problem, Problem> {
    let mut record = Record::new(source, &BOX);
    let mut go_to = |number: usize| (0..=number).try_for_each(|_| record.advance().map(drop));
    Ok(match *error {
        MapError::Empty => Problem::new(format!("{}:1: {error}", source.name())).with_help(BOX.help),
        MapError::NoSuchChild { parent, place } => {
            go_to(parent)?;
            let help = format!("boxes are numbered in file order, from 0 to {}", count - 1);
            record.error(CHILDREN + place..=CHILDREN + place, error.to_string()).with_help(help)
        }
        MapError::Loop { parent, child } => {
            go_to(parent)?;
            let help = format!("its child {child} leads back to it: remove a child to break the loop");
            record.error(CHILDREN.., format!("{error}, in a loop")).with_help(help)
        }
    })
}

/// What `existing` holds that writing a map over it would lose.
pub fn would_drop(existing: &Source) -> Option<&'static str> {
    match read_map(existing) {
        Ok(_) if existing.text().contains('#') => Some("comments"),
        Ok(loaded) => loaded.warnings.iter().any(Problem::is_omission).then_some("a title"),
        Err(_) => (!existing.text().trim().is_empty()).then_some("text that is no valid map"),
    }
}
