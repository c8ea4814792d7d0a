use crate::map::Map;
use std::io::{self, Write};

/// Writes `map` so that [`read_map`](super::read_map) gives every bit of it back.
pub fn write_map(map: &Map, out: &mut dyn Write) -> io::Result<()> {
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
