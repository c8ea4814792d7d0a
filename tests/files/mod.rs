//! What all the formats share: files as people write them, damaged files, the limits, and saves that fail.

mod as_written;
mod config;
mod kinds;
mod mutations;
mod tables;

use carom::files::config::{read_config, write_config};
use carom::files::map::{read_map, read_shots, write_map};
use carom::files::scene::{read_scene, write_scene};
use carom::files::{Loaded, Problem, Source};
use proptest::test_runner::{Config, RngSeed};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Config,
    Map,
    Shots,
    Scene,
}

impl Format {
    /// What `source` holds, as carom writes it.
    fn read(self, source: &Source) -> Result<Loaded<String>, Problem> {
        fn written<T>(it: Loaded<T>, write: impl Fn(&T, &mut dyn Write) -> io::Result<()>) -> Loaded<String> {
            let mut bytes = Vec::new();
            write(&it.value, &mut bytes).unwrap();
            Loaded { value: String::from_utf8(bytes).unwrap(), warnings: it.warnings }
        }
        Ok(match self {
            Self::Config => written(read_config(source)?, write_config),
            Self::Map => written(read_map(source)?, write_map),
            Self::Scene => written(read_scene(source)?, write_scene),
            Self::Shots => written(read_shots(source)?, |shots, out| {
                shots.iter().try_for_each(|shot| {
                    let (at, slope) = (shot.origin(), shot.slope().unwrap_or(f64::INFINITY));
                    writeln!(out, "{} {} {slope} {}", at.x, at.y, u8::from(shot.forwards()))
                })
            }),
        })
    }

    fn read_text(self, text: &str) -> Result<Loaded<String>, Problem> {
        self.read(&Source::new("file", text))
    }

    /// The same from a file on disk.
    fn read_bytes(self, bytes: &[u8]) -> Result<Loaded<String>, Problem> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        self.read(&Source::read(file.path())?)
    }
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these tests into a longer fuzz.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
