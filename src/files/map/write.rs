use super::{header::Header, read_map, row_format::BOX};
use crate::files::{Problem, Source};
use crate::map::Map;
use std::io::{self, Write};

/// The header that makes a map file a table. Only a table may hold a box of zero width or height.
const HEADER: &str = "solid xmin ymin xmax ymax children";

/// Writes `map` so that [`read_map`] gives every bit of it back. It gets a header if it [has a flat box](Map::has_flat_box).
pub fn write_map(map: &Map, out: &mut dyn Write) -> io::Result<()> {
    if map.has_flat_box() {
        writeln!(out, "{HEADER}")?;
    }
    let (mut line, mut real, mut whole) = (String::new(), zmij::Buffer::new(), itoa::Buffer::new());
    for (number, rect) in map.rects().iter().enumerate() {
        line.clear();
        line.push(if map.is_solid(number) { '1' } else { '0' });
        for coordinate in [rect.min().x, rect.min().y, rect.max().x, rect.max().y] {
            let digits = real.format_finite(coordinate);
            line.extend([" ", digits.strip_suffix(".0").unwrap_or(digits)]);
        }
        map.children(number).for_each(|child| line.extend([" ", whole.format(child)]));
        line.push('\n');
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// What `existing` holds that writing a map over it would lose.
pub fn would_drop(existing: &Source) -> Option<&'static str> {
    let text = existing.text();
    match read_map(existing) {
        Ok(_) if Header::find(text, &BOX).is_some_and(|header| header.line != HEADER) => {
            Some("a header and its columns")
        }
        Ok(_) if text.contains('#') => Some("comments"),
        Ok(loaded) => loaded.warnings.iter().any(Problem::is_omission).then_some("a title"),
        Err(_) => (!text.trim().is_empty()).then_some("text that is no valid map"),
    }
}
