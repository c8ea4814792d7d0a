//! JSON, for configs, scenes and results.

mod read;
mod write;

pub use read::{JsonDocument, Value};
pub use write::{List, Object, Style, Xy, Xyz};
