//! The files beside a listing. Listings are downloaded, so nothing outside its folder is read.

use std::path::{Path, PathBuf};

use super::{folder, read, resolved};
use crate::diagnostic::Source;
use crate::error::Result;
use crate::formats::{Content, Folder, Opened};

pub struct DiskFolder<'a> {
    listing: &'a Path,
    /// What an editor has in place of a file.
    edited: &'a dyn Fn(&Path) -> Option<Vec<u8>>,
    /// Every file that was asked for, there or not.
    asked_for: Vec<PathBuf>,
}

impl<'a> DiskFolder<'a> {
    pub fn of(listing: &'a Path) -> Self {
        Self { listing, edited: &|_| None, asked_for: Vec::new() }
    }

    fn path_of(&self, path: &str) -> PathBuf {
        self.listing.parent().unwrap_or(Path::new("")).join(path)
    }
}

impl Folder for DiskFolder<'_> {
    fn read(&mut self, path: &str) -> std::result::Result<Option<Vec<u8>>, String> {
        let path = self.path_of(path);
        let target = resolved(&path);
        if target.exists() && !target.starts_with(resolved(folder(self.listing))) {
            return Err("is a link that leads outside the listing's folder".into());
        }
        if let Some(bytes) = (self.edited)(self.asked_for.push_mut(path)) {
            return Ok(Some(bytes));
        }
        let bytes = target.is_file().then(|| read(&target)).transpose();
        bytes.map_err(|error| error.diagnostics()[0].message().into())
    }

    fn name_of(&self, path: &str) -> String {
        self.path_of(path).display().to_string()
    }
}

fn open_and_list(path: &Path, bytes: &[u8]) -> (Result<Opened>, Vec<PathBuf>) {
    add_companions(path, Opened::of_bytes(&path.display().to_string(), bytes), &|_| None)
}

/// A listing that is in an editor, and every file that it names. `edited` gives those that are too.
pub fn open_edited(
    path: &Path,
    source: Source,
    edited: &dyn Fn(&Path) -> Option<Vec<u8>>,
) -> (Result<Opened>, Vec<PathBuf>) {
    add_companions(path, Ok(Opened::new(&source.name.clone(), Content::Text(source))), edited)
}

fn add_companions(
    path: &Path,
    opened: Result<Opened>,
    edited: &dyn Fn(&Path) -> Option<Vec<u8>>,
) -> (Result<Opened>, Vec<PathBuf>) {
    let mut folder = DiskFolder { edited, ..DiskFolder::of(path) };
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    (opened.and_then(|opened| opened.with_companions(&own_name, &mut folder)), folder.asked_for)
}

/// Opens the `bytes` that were read from `path`, with the files that they name.
pub fn open_bytes(path: &Path, bytes: &[u8]) -> Result<Opened> {
    let (opened, mut companions) = open_and_list(path, bytes);
    companions.retain(|path| path.exists());
    opened.map(|opened| Opened { companions, ..opened })
}

/// `path` and the files that it names, even if some are missing or wrong.
pub fn with_companions(path: &Path) -> Vec<PathBuf> {
    let bytes = path.is_file().then(|| read(path).ok()).flatten();
    let companions = bytes.map(|bytes| open_and_list(path, &bytes).1).unwrap_or_default();
    [path.to_owned()].into_iter().chain(companions).collect()
}
