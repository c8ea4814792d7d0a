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

/// The version of the format.
const VERSION: u32 = 1;

/// A scene file with nothing in it yet.
pub fn blank() -> super::Source {
    super::Source::new("a new scene", r#"{"duration": 2, "nodes": []}"#)
}
