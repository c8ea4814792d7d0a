//! Maps and shots: text with a box or a ray on each line.
//!
//! ```
//! use carom::files::Source;
//! use carom::files::map::{read_map, read_shots};
//!
//! let map = read_map(&Source::new("map.txt", "1 5 0 9 40"))?.value;
//! let shots = read_shots(&Source::new("shots.txt", "0 23 1 1"))?.value;
//! assert_eq!(map.volley(&shots, false).most_hit(), Some(0));
//! # Ok::<(), carom::files::Problem>(())
//! ```

mod columns;
mod lines;
mod read;
mod record;
mod split;
mod write;

pub use lines::{box_lines, holds_shots};
pub use read::{read_map, read_rect, read_shot, read_shots, would_drop};
pub use write::write_map;
