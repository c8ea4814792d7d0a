//! Imports run one way, as the diagram in `docs/architecture.md` shows them.

use std::collections::BTreeSet;
use std::{fs, path::Path};

const ARCHITECTURE: &str = include_str!("../docs/architecture.md");

/// Libraries, and the only modules that may name them.
const CONFINED: [(&str, &[&str]); 4] = [
    ("wgpu", &["gpu", "overlay", "window", "bench"]),
    ("winit", &["window"]),
    ("egui", &["window"]),
    ("clap", &["bin"]),
];

/// The modules that the arrows lead to from `module`, in any number of steps.
fn below(module: &str) -> BTreeSet<&str> {
    let (mut found, mut unvisited) = (BTreeSet::new(), vec![module]);
    while let Some(from) = unvisited.pop() {
        let arrows = ARCHITECTURE.lines().filter_map(|line| line.trim().split_once(" --> "));
        let targets = arrows.filter(|arrow| arrow.0 == from).flat_map(|arrow| arrow.1.split(" & "));
        unvisited.extend(targets.filter(|&target| found.insert(target)));
    }
    found
}

/// The code in a file or below a folder, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    fs::read_to_string(path).unwrap().lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

/// The first word of each path that starts with `crate::`, as in `crate::{a::B, c::{D, E}}`.
fn imports(code: &str) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match character {
                _ if depth <= 0 => break,
                '{' | ',' if depth == 1 => starts.push(at + 1),
                _ => {}
            }
        }
        found.extend(starts.iter().flat_map(|&at| path[at..].trim_start().split(|c: char| !c.is_alphabetic()).next()));
    }
    found.remove("");
    found
}

#[test]
fn every_import_follows_the_arrows() {
    assert_eq!(imports("use crate::{a::B, c::{D, E},\n f}; crate::g::h(i, j)"), ["a", "c", "f", "g"].into());
    for path in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|entry| entry.unwrap().path()) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        let (code, allowed) = (code(&path), below(module));
        assert!(!allowed.contains(module), "the diagram has a loop through {module}");
        // The command is a crate of its own, in which the library is `carom`.
        let library_paths =
            if module == "bin" { code.replace("crate::", "").replace("carom::", "crate::") } else { code.clone() };
        for import in imports(&library_paths).into_iter().filter(|&import| import != "glam") {
            assert!(import == module || allowed.contains(import), "{module} imports {import}");
        }
        for (library, users) in CONFINED {
            assert!(users.contains(&module) || !code.contains(&format!("{library}::")), "{module} uses {library}");
        }
    }
}
