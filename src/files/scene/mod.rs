//! Scene files. `docs/formats.md` describes the format.
//!
//! ```
//! use carom::files::scene::{read_scene, write_scene};
//! use carom::files::{Source, samples};
//!
//! let (scene, mut text) = (read_scene(&samples::puppet())?.value, Vec::new());
//! write_scene(&scene, &mut text)?;
//! assert_eq!(read_scene(&Source::new("copy.json", String::from_utf8(text)?))?.value, scene);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod write;

pub use read::read_scene;
pub use write::write_scene;

use super::Source;

/// The version of the format.
const VERSION: u32 = 1;

/// A scene file with nothing in it yet.
pub fn blank() -> Source {
    Source::new("a new scene", r#"{"duration": 2, "nodes": []}"#)
}

/// What `existing` holds that writing a scene over it would lose.
pub fn would_drop(existing: &Source) -> Option<&'static str> {
    match read_scene(existing) {
        Ok(loaded) => (!loaded.warnings.is_empty()).then_some("keys or characters that carom could not read"),
        Err(_) => (!existing.text().trim().is_empty()).then_some("text that does not read as a scene"),
    }
}
