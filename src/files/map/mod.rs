//! Maps and shots: text with a box or a ray on each line.

mod lines;
mod read;
mod record;
mod split;
mod write;

pub use lines::{box_lines, holds_shots};
pub use read::{omitted, read_map, read_rect, read_shot, read_shots};
pub use write::write_map;
