//! A file is written under a temporary name and renamed, so a failure never damages what was there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::{reason, resolved};
use crate::error::{Error, Result};

/// Shared for as long as a temporary file has a name.
static WRITING: RwLock<()> = RwLock::new(());

/// Ends the process, but not in the middle of a write.
pub fn finish_writing_and_exit(status: u8) -> ! {
    let _no_more = WRITING.write();
    std::process::exit(status.into())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_from(path, bytes, true).map_err(|error| failure(path, &error))
}

pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder(path)).map_err(|error| failure(path, &error))?;
    write(path, bytes)
}

/// Writes `STEM.EXTENSION` in the current folder, or `STEM-2.EXTENSION` and so on if that is taken.
pub fn write_new(stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let paths = [format!("{stem}.{extension}")].into_iter().chain(numbered).map(PathBuf::from);
    for path in paths.filter(|path| path.symlink_metadata().is_err()) {
        match write_from(&path, bytes, false) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(failure(&path, &error)),
        }
    }
    unreachable!("the numbers have no end")
}

/// Fails now, and not after an hour's run, if `path` could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    Spool::new(path).map(drop)
}

/// An output that grows during a run. It has no name until it is whole, so that not even a crash
/// leaves anything behind.
pub struct Spool {
    path: PathBuf,
    file: File,
}

impl Spool {
    pub fn new(path: &Path) -> Result<Self> {
        let file = match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => tempfile::tempfile(),
            _ => tempfile::tempfile_in(folder(path)),
        };
        Ok(Self { path: path.into(), file: file.map_err(|error| failure(path, &error))? })
    }

    pub fn writer(&self) -> Result<io::BufWriter<File>> {
        self.check(self.file.try_clone().map(io::BufWriter::new))
    }

    /// Names the file in an error from its writer.
    pub fn check<T>(&self, outcome: io::Result<T>) -> Result<T> {
        outcome.map_err(|error| failure(&self.path, &error))
    }

    /// The writer must have been flushed.
    pub fn finish(self) -> Result<()> {
        self.check((&self.file).rewind().and_then(|()| write_from(&self.path, &self.file, true)))
    }
}

fn write_from(path: &Path, mut content: impl Read, may_replace: bool) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A pipe or a device such as /dev/stdout must be written to, not replaced.
    if existing.as_ref().is_some_and(|found| !found.is_file())
        || path.starts_with("/dev") && path.is_symlink()
    {
        return io::copy(&mut content, &mut OpenOptions::new().append(true).open(path)?).map(drop);
    }
    if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Through a link, to the file itself.
    let path = &resolved(path);
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let mut temporary = tempfile::Builder::new()
        .prefix(".typein-")
        .make_in(folder(path), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(&mut content, temporary.as_file_mut())?;
    if may_replace { temporary.persist(path) } else { temporary.persist_noclobber(path) }?;
    Ok(())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path.display(), format!("cannot be written: {}", reason(error)))
}
