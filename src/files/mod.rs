//! Text to model and back. Every format is read from a [`Source`], and its [`Problem`]s point at the line.
//!
//! ```
//! use carom::files::{Source, map::read_map};
//!
//! let map = read_map(&Source::new("map.txt", "1 0 0 10 10"))?.value;
//! assert_eq!(map.solids().len(), 1);
//! let problem = read_map(&Source::new("map.txt", "1 0 0 10 10\n1 5 5 4 9")).unwrap_err();
//! assert_eq!(problem.line(), Some(2));
//! # Ok::<(), carom::files::Problem>(())
//! ```

pub mod config;
mod json;
mod kind;
pub mod map;
mod problem;
pub mod results;
pub mod samples;
mod save;
pub mod scene;
mod source;

pub use problem::{Loaded, Problem};
pub use save::{check_replace, save};
pub use source::Source;

/// The colour that a CSS name or `#rrggbb` stands for.
pub fn parse_colour(text: &str) -> Option<crate::geom::Colour> {
    let text = text.trim();
    // The parser would take "bad" and "100" for hex, and recurses into brackets without end.
    let is_unclear = text.len() > 200 || (text.len() < 6 && text.bytes().all(|byte| byte.is_ascii_hexdigit()));
    csscolorparser::parse(Some(text).filter(|_| !is_unclear)?).ok().map(|colour| bytemuck::cast(colour.to_rgba8()))
}
