//! A file is written under a temporary name and renamed, so a failure never damages what was there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use tempfile::NamedTempFile;

use super::read::read_as_it_is;
use super::{folder, reason, resolved};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};

/// Shared for as long as a temporary file has a name.
static WRITING: RwLock<()> = RwLock::new(());

/// Ends the process, but not in the middle of a write.
pub fn finish_writing_and_exit(status: u8) -> ! {
    let _no_more = WRITING.write();
    std::process::exit(status.into())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_from(path, bytes, true).map_err(|error| failure(path, &error).into())
}

/// Writes all of these files, or none of them.
pub fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let mut ready = Vec::new();
    for (path, bytes) in files {
        let new = write_beside(path, &bytes[..]).map_err(|error| failure(path, &error))?;
        ready.push((path, new, path.exists().then(|| read_as_it_is(path)).transpose()?));
    }
    let mut replaced: Vec<(&PathBuf, Option<Vec<u8>>)> = Vec::new();
    for (path, new, old) in ready {
        if let Err(refusal) = new.persist(resolved(path)) {
            let undone = replaced.iter().map(|(path, old)| {
                restore(path, old.as_deref()).map_err(|error| failure(path, &error).into())
            });
            let failed = Err(failure(path, &refusal.error).into());
            return Error::gather([failed].into_iter().chain(undone));
        }
        replaced.push((path, old));
    }
    Ok(())
}

/// `old` is none if there was no file.
fn restore(path: &Path, old: Option<&[u8]>) -> io::Result<()> {
    let Some(old) = old else { return fs::remove_file(resolved(path)) };
    write_beside(path, old)?.persist(resolved(path))?;
    Ok(())
}

/// Replaces a file with what `change` makes of it, while no other typein can. A file that is not
/// there, or is a stream, counts as empty.
pub fn update(path: &Path, change: impl FnOnce(Vec<u8>) -> Result<Vec<u8>>) -> Result<()> {
    // The file cannot carry the lock, since it is replaced. Windows cannot lock a folder.
    let lock = if cfg!(windows) {
        File::create(std::env::temp_dir().join("typein.lock"))
    } else {
        File::open(folder(&resolved(path)))
    };
    // A file system with no locks is still written to.
    let _lock = lock.and_then(|file| file.lock().map(|()| file));
    let old = if path.is_file() && !is_stream(path) { read_as_it_is(path)? } else { Vec::new() };
    write(path, &change(old)?)
}

pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder(&resolved(path))).map_err(|error| failure(path, &error))?;
    write(path, bytes)
}

/// For what took a run to make. If it cannot be put at `path`, the error says where it is instead.
pub fn write_result(path: &Path, bytes: &[u8]) -> Result<()> {
    write_or_rescue(path, Cursor::new(bytes))
}

fn write_or_rescue(path: &Path, mut content: impl Read + Seek) -> Result<()> {
    let written = content.rewind().and_then(|()| write_from(path, &mut content, true));
    written.map_err(|error| rescue(path, content, failure(path, &error)).0)
}

/// Keeps what was meant for `path` under another name: beside it, in the current folder, or among
/// the system's temporary files. Returns `failure`, with that name in it, and the name.
pub fn rescue(
    path: &Path,
    mut content: impl Read + Seek,
    failure: Diagnostic,
) -> (Error, Option<PathBuf>) {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push("-kept");
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let folders = [path.parent().unwrap_or(path), Path::new(""), &std::env::temp_dir()];
    let keep = |folder: &Path| write_numbered(&folder.join(&name), &extension, &mut content).ok();
    let kept = if is_stream(path) { None } else { folders.into_iter().find_map(keep) };
    match &kept {
        Some(other) => {
            let other_help = failure.help().map(|help| format!("; {help}")).unwrap_or_default();
            let help = format!("it is kept as {}{other_help}", other.display());
            (failure.with_help(help).into(), kept)
        }
        None => (failure.into(), None),
    }
}

/// Writes `STEM.EXTENSION`, or `STEM-2.EXTENSION` and so on if that is taken.
pub fn write_new(stem: impl AsRef<Path>, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    write_numbered(stem.as_ref(), extension, Cursor::new(bytes))
}

fn write_numbered(stem: &Path, extension: &str, mut content: impl Read + Seek) -> Result<PathBuf> {
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let paths = numbers.map(|number| {
        let mut name = stem.as_os_str().to_owned();
        name.push(number);
        PathBuf::from(name).with_added_extension(extension)
    });
    for path in paths.filter(|path| path.symlink_metadata().is_err()) {
        match content.rewind().and_then(|()| write_from(&path, &mut content, false)) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(failure(&path, &error).into()),
        }
    }
    unreachable!("the numbers have no end")
}

/// Fails now, and not after an hour's run, if `path` could not be written.
pub(super) fn check_writable(path: &Path, makes_folders: bool) -> Result<()> {
    let target = resolved(path);
    let mut folders = folder(&target).ancestors().filter(|it| !makes_folders || it.exists());
    let tried =
        replaceable(path).and_then(|_| tempfile::tempfile_in(folders.next().unwrap_or(&target)));
    tried.map(drop).map_err(|error| failure(path, &error).into())
}

/// A pipe, or a device such as /dev/stdout, is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| {
        let is_descriptor = (path.starts_with("/dev") || path.starts_with("/proc"))
            && !path.starts_with("/dev/shm")
            && path.is_symlink();
        !found.is_dir() && (!found.is_file() || is_descriptor)
    })
}

/// An output that grows during a run. It has no name until it is whole, so that not even a crash
/// leaves anything behind.
pub struct Spool {
    path: PathBuf,
    file: File,
}

impl Spool {
    pub fn new(path: &Path) -> Result<Self> {
        let file = if is_stream(path) {
            tempfile::tempfile()
        } else {
            tempfile::tempfile_in(folder(&resolved(path)))
        };
        Ok(Self { path: path.into(), file: file.map_err(|error| failure(path, &error))? })
    }

    pub fn writer(&self) -> Result<io::BufWriter<File>> {
        self.check(self.file.try_clone().map(io::BufWriter::new))
    }

    /// Names the file in an error from its writer.
    pub fn check<T>(&self, outcome: io::Result<T>) -> Result<T> {
        outcome.map_err(|error| failure(&self.path, &error).into())
    }

    /// As [`Self::finish`], but if `check` refuses the text it is kept under another name.
    pub fn finish_if(mut self, check: impl FnOnce(&Path, &[u8]) -> Result<()>) -> Result<()> {
        let mut text = Vec::new();
        let outcome = self.file.rewind().and_then(|()| self.file.read_to_end(&mut text));
        self.check(outcome)?;
        match check(&self.path, &text) {
            Ok(()) => self.finish(),
            Err(error) => Err(rescue(&self.path, self.file, error.diagnostics()[0].clone()).0),
        }
    }

    /// The writer must have been flushed.
    pub fn finish(self) -> Result<()> {
        write_or_rescue(&self.path, self.file)
    }
}

/// The file that is at `path` now, if any. It fails if that must not be replaced.
fn replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if found.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() != io::ErrorKind::NotFound || names_folder => Err(error),
        Err(_) => Ok(None),
    }
}

fn write_from(path: &Path, mut content: impl Read, may_replace: bool) -> io::Result<()> {
    if is_stream(path) {
        return io::copy(&mut content, &mut OpenOptions::new().append(true).open(path)?).map(drop);
    }
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let temporary = write_beside(path, content)?;
    // Through a link, to the file itself.
    let path = resolved(path);
    if may_replace { temporary.persist(path) } else { temporary.persist_noclobber(path) }?;
    Ok(())
}

/// A temporary file that is ready to take the place of `path`.
fn write_beside(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let existing = replaceable(path)?;
    let mut temporary = tempfile::Builder::new()
        .prefix(".typein-")
        .make_in(folder(&resolved(path)), |path| File::create_new(path))?;
    io::copy(&mut content, temporary.as_file_mut())?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
        // If the power failed before the bytes reached the disk, both versions would be lost.
        temporary.as_file().sync_all()?;
    }
    Ok(temporary)
}

fn failure(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::File, format!("cannot be written: {}", reason(error)))
        .in_file(path.display())
}

#[test]
fn files_that_are_written_together_may_be_new() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    fs::write(&old, "0").unwrap();
    write_all(&[(new.clone(), b"1".into()), (old.clone(), b"2".into())]).unwrap();
    assert_eq!([new, old].map(|path| fs::read_to_string(path).unwrap()), ["1", "2"]);
}
