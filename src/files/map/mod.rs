//! Maps and shots: text with a box or a ray on each line, in the plain order or under a header that names the
//! columns. `docs/formats.md` describes both.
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

mod alignment;
mod field;
mod header;
mod lines;
mod names;
mod plain;
mod read;
mod row_format;
mod rows;
mod table;
mod write;

pub use lines::{box_lines, holds_shots};
pub use read::{read_map, read_rect, read_shot, read_shots};
pub use write::{would_drop, write_map};
