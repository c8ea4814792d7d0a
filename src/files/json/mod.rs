//! JSON, for configs, scenes and results.

mod read;
mod write;

pub use read::{Document, Value};
pub use write::{List, Object, Style, Xy, Xyz};
