//! `config.json`: a table, its balls and perhaps a game in progress. `docs/formats.md` describes the format.
//!
//! ```
//! use carom::files::{Source, config::read_config};
//!
//! let text = r#"{"balls": [{"position": {"x": 50, "y": 50}, "velocity": {"x": 10, "y": 0}}]}"#;
//! let mut config = read_config(&Source::new("config.json", text))?.value;
//! config.world.advance(1.0);
//! assert!(config.world.ball(0).position.x > 59.0);
//! # Ok::<(), carom::files::Problem>(())
//! ```

mod game;
mod locations;
mod read;
mod scale;
mod write;

pub use read::read_config;
pub use write::write_config;

use super::{Loaded, Problem, Source};
use crate::pool::Config;
use std::path::Path;

/// The file that is read when none is named.
pub const DEFAULT_PATH: &str = "config.json";

/// The `config.json` that ships with carom.
pub fn built_in() -> Source {
    Source::new("the built-in config.json", include_str!("../../../config.json"))
}

/// What `existing` holds that writing a config over it would lose.
pub fn would_drop(existing: &Source) -> Option<&'static str> {
    match read::read_with_changes(existing) {
        Ok((loaded, _)) if loaded.warnings.iter().any(Problem::is_omission) => {
            Some("keys or pockets that carom left out")
        }
        Ok((_, changed)) => changed,
        Err(_) => (!existing.text().trim().is_empty()).then_some("text that is no valid config"),
    }
}

/// Reads the config at `path`. With none, it reads `./config.json`, or else the built-in copy.
pub fn load_config(path: Option<&Path>) -> Result<Loaded<Config>, Problem> {
    let path = path.or_else(|| Some(Path::new(DEFAULT_PATH)).filter(|path| path.exists()));
    read_config(&path.map_or_else(|| Ok(built_in()), Source::read)?)
}
