//! Scene files. `docs/formats.md` describes the format.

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
