use super::Problem;
use atomic_write_file::AtomicWriteFile;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces the file at `path` with what `write` writes, or leaves it whole if anything fails.
pub fn save(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    let path = path.as_ref();
    let attempt = || {
        // Renaming over a link, a pipe or a device such as /dev/stdout would replace it, not write to it.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            let mut out = BufWriter::new(std::fs::File::create(path)?);
            return write(&mut out).and_then(|()| out.flush());
        }
        let mut out = BufWriter::new(AtomicWriteFile::open(target)?);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    };
    attempt().map_err(|cause| Problem::new(format!("cannot write {}: {cause}", path.display())))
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
