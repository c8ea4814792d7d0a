//! Runs the `carom` command.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const CAROM: &str = env!("CARGO_BIN_EXE_carom");

/// `carom ARGUMENTS`, in the crate's folder and with no display.
pub fn carom(arguments: &str) -> Command {
    let mut command = Command::new(CAROM);
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A temporary folder to run carom in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with one file.
    pub fn with(name: &str, text: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `carom ARGUMENTS` in this folder.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = carom(arguments);
        command.current_dir(self);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// A shell that runs `script` in this folder, with carom as `$0`.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        // Mesa's own cache must not run into a script's limit on files.
        command.args(["-c", script, CAROM]).env("MESA_SHADER_CACHE_DISABLE", "true");
        command.current_dir(self);
        command
    }
}

impl AsRef<Path> for Folder {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}

/// What a finished command printed, and its exit code.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::with_input(command, "")
    }

    pub fn with_input(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// Checks the exit code, and that stderr has `words` and no panic.
    #[track_caller]
    pub fn assert_failure(self, code: i32, words: &str) -> Self {
        let is_explained = self.stderr.contains(words) && !self.stderr.contains("panicked");
        assert!(self.code == Some(code) && is_explained, "expected exit {code} and `{words}`: {self:?}");
        self
    }

    /// Stdout as JSON, from a run with no error or warning.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.code == Some(0) && self.stderr.is_empty(), "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Stdout as JSON Lines.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
