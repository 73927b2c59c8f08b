//! Where a disk goes when a program has written to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{is_stream, write_new, write_result};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::Driver;
use crate::error::{Error, Result};
use crate::formats::{disk, extension};
use crate::machine::disk::{Disk, DiskFormat};
use crate::timeline::ChangedDisks;

/// Each write is of the whole image, so those of a program that saves in a loop are put together.
const LEAST_INTERVAL: Duration = Duration::from_millis(500);
/// FORMAT writes again within this time.
const LONGEST_FORMAT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct DiskOut {
    /// The file that the user has named. It is for the first disk, and never for one put in later.
    named: Option<PathBuf>,
    first: Option<Disk>,
    /// The folder for copies.
    folder: PathBuf,
    /// By the name of the disk.
    copies: HashMap<Arc<str>, PathBuf>,
    changes: ChangedDisks,
    /// With the time at which it came.
    unwritten: Option<(Disk, Instant)>,
    last_written: Option<Instant>,
}

impl DiskOut {
    pub fn new(named: Option<&Path>, folder: &Path) -> Self {
        Self { named: named.map(Into::into), folder: folder.into(), ..Self::default() }
    }

    /// The format that a file's name asks for.
    pub fn format_of(path: &Path) -> Result<DiskFormat> {
        disk::format_named(&extension(path))
            .ok_or(Error::input("a disk's name ends in .dsk, .trd or .scl"))
    }

    /// Fails now, and not after the game, if the named file could not hold the disk in the drive.
    pub fn check(&self, driver: &Driver) -> Result<()> {
        let (Some(path), Some(disk)) = (&self.named, driver.disk()) else { return Ok(()) };
        bytes_for(disk, path).map(drop)
    }

    /// Call after each frame. Returns notices.
    pub fn add_frame(&mut self, driver: &Driver) -> Result<Vec<Diagnostic>> {
        self.follow_first(driver);
        let mut notices = Vec::new();
        if let Some(disk) = self.changes.note(driver) {
            notices = self.queue(disk)?;
        }
        if let Some((disk, since)) = &self.unwritten
            && self.last_written.is_none_or(|it| it.elapsed() >= LEAST_INTERVAL)
        {
            self.last_written = Some(Instant::now());
            // In the middle of FORMAT, a disk may for a while be one that its file cannot hold.
            if since.elapsed() >= LONGEST_FORMAT || disk::write(disk, disk.format).is_ok() {
                notices.extend(self.write_unwritten()?);
            }
        }
        Ok(notices)
    }

    /// Writes every change so far. Returns notices.
    pub fn flush(&mut self) -> Result<Vec<Diagnostic>> {
        let notices = self.changes.take().map(|disk| self.queue(disk)).transpose()?;
        Ok([notices.unwrap_or_default(), self.write_unwritten()?].concat())
    }

    /// The named file is written even if nothing has changed.
    pub fn finish(mut self, driver: &Driver) -> Result<Vec<Diagnostic>> {
        self.follow_first(driver);
        let notices = self.flush()?;
        let Some(path) = self.named.clone() else { return Ok(notices) };
        let no_disk = || Error::in_file(path.display(), "there was no disk in the drive to write");
        let disk = self.first.take().ok_or_else(no_disk)?;
        match bytes_for(&disk, &path) {
            Ok(bytes) => write_result(&path, &bytes).map(|()| notices),
            Err(refusal) => {
                self.write_copy(&disk)?;
                let help = format!("it is kept as {}", self.copies[&disk.name].display());
                Err(refusal.diagnostics()[0].clone().with_help(help).into())
            }
        }
    }

    fn follow_first(&mut self, driver: &Driver) {
        if let (Some(_), Some(disk)) = (&self.named, driver.disk())
            && self.first.as_ref().is_none_or(|first| first.name == disk.name)
        {
            self.first = Some(disk.clone());
        }
    }

    fn queue(&mut self, disk: Disk) -> Result<Vec<Diagnostic>> {
        let is_another = self.unwritten.as_ref().is_some_and(|it| it.0.name != disk.name);
        let notices = if is_another { self.write_unwritten() } else { Ok(Vec::new()) };
        self.unwritten = Some((disk, Instant::now()));
        notices
    }

    fn write_unwritten(&mut self) -> Result<Vec<Diagnostic>> {
        let Some((disk, _)) = self.unwritten.take() else { return Ok(Vec::new()) };
        self.last_written = Some(Instant::now());
        if let (Some(path), Some(first)) = (&self.named, &self.first)
            && first.name == disk.name
            && let Ok(bytes) = bytes_for(&disk, path)
        {
            // A pipe can be given only one image.
            let written = if is_stream(path) { Ok(()) } else { write_result(path, &bytes) };
            return written.map(|()| Vec::new());
        }
        self.write_copy(&disk)
    }

    fn write_copy(&mut self, disk: &Disk) -> Result<Vec<Diagnostic>> {
        let (format, bytes, warning) = disk::image_to_keep(disk)?;
        if let Some(path) = self.copies.get(&disk.name)
            && extension(path) == format.extension()
        {
            return write_result(path, &bytes).map(|()| Vec::new());
        }
        let path = write_new(self.copy_stem(disk), format.extension(), &bytes)?;
        let message = format!("the changed disk goes to {}", path.display());
        self.copies.insert(disk.name.clone(), path);
        Ok([Diagnostic::note(Code::Save, message)].into_iter().chain(warning).collect())
    }

    /// A disk's name may come from a snapshot or an archive, so only its plainest part is used.
    fn copy_stem(&self, disk: &Disk) -> PathBuf {
        let name = disk.name.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim();
        let stem = Path::new(name.trim_end_matches(".gz")).file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().replace(char::is_control, "");
        let stem = if stem.is_empty() || stem == "-" { "disk" } else { &stem };
        self.folder.join(format!("{stem}-saved"))
    }
}

fn bytes_for(disk: &Disk, path: &Path) -> Result<Vec<u8>> {
    disk::write(disk, DiskOut::format_of(path)?).map_err(|fault| {
        Error::in_file(path.display(), format!("it cannot hold the disk: {fault}"))
    })
}
