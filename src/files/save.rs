use super::{Problem, Source};
use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

const STDOUT: &str = "/dev/stdout";

/// Replaces the file at `path` with what `write` writes, or leaves it whole if anything fails or the process is killed.
/// A pipe or a device is written to as it is.
pub fn save(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    let path = path.as_ref();
    let attempt = || match path.metadata() {
        // It may be redirected to a file that already holds some of our output, so it must not be replaced.
        _ if path == STDOUT => stream(io::stdout(), write),
        Ok(existing) if !existing.is_file() => stream(File::create(path)?, write),
        // A rename needs only write permission on the folder, and would replace a symbolic link rather than its target.
        Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().append(true).open(path).and_then(|_| replace(&path.canonicalize()?, write)),
        Err(_) => replace(path, write),
    };
    attempt().map_err(|cause| Problem::new(format!("cannot write {}: {cause}", path.display())).with_source(cause))
}

/// Refuses a `path` whose file holds something that saving over it would lose, by a format's `would_drop`.
pub fn check_replace(path: &Path, would_drop: impl FnOnce(&Source) -> Option<&'static str>) -> Result<(), Problem> {
    if !path.is_file() || path == STDOUT {
        return Ok(());
    }
    let Some(what) = Source::read(path).map_or(Some("content that carom cannot read"), |it| would_drop(&it)) else {
        return Ok(());
    };
    let problem = Problem::new(format!("{} has {what}, which saving over it would drop", path.display()));
    Err(problem.with_help("choose another name, or delete the file first"))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(AtomicWriteFile::open(path)?);
    write(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
}

/// Ignores a broken pipe: the reader has stopped because it has all it wants.
fn stream(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_save_leaves_the_old_file_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        save(&path, |out| out.write_all(b"old")).unwrap();
        let failed = save(&path, |out| out.write_all(&[b'x'; 100_000]).and(Err(io::Error::other("disk full"))));
        assert!(failed.unwrap_err().message().ends_with("kept.txt: disk full"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
    }
}
