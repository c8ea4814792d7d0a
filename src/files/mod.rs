//! Text to model and back. Every format is read from a [`Source`], and its [`Problem`]s point at the line.

pub mod config;
pub mod json;
pub mod map;
mod problem;
pub mod samples;
mod save;
pub mod scene;
mod source;

pub use problem::{Loaded, Problem};
pub use save::save;
pub use source::Source;

/// The colour that a CSS name or `#rrggbb` stands for.
pub fn parse_colour(text: &str) -> Option<crate::geom::Colour> {
    csscolorparser::parse(text).ok().map(|colour| bytemuck::cast(colour.to_rgba8()))
}
