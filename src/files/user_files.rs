//! The computer's files, as a player's storage.

use std::fs;
use std::path::{Path, PathBuf};

use super::{is_stream, reason, resolved};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::Opened;
use crate::player::{Entry, Storage};
use crate::setup::Setup;

#[derive(Clone)]
pub struct UserFiles {
    pub data_folder: Option<PathBuf>,
    pub settings_file: Option<PathBuf>,
    /// Where a new file goes if its name has no folder. It is empty for the current folder.
    pub working_folder: PathBuf,
}

impl UserFiles {
    pub fn of_user() -> Self {
        Self {
            data_folder: super::data_folder(),
            settings_file: super::settings_folder().map(|it| it.join("settings.json")),
            working_folder: PathBuf::new(),
        }
    }
}

impl Storage for UserFiles {
    fn data_folder(&self) -> Result<&Path> {
        let missing = || Error::input("there is no home folder to keep anything in");
        self.data_folder.as_deref().ok_or_else(missing)
    }

    fn settings_file(&self) -> Option<&Path> {
        self.settings_file.as_deref()
    }

    fn open(&self, target: &Target) -> Result<Opened> {
        super::open_target(target)
    }

    fn open_again(&self, target: &Target, setup: &Setup) -> Result<Opened> {
        let mut setup = setup.clone();
        for file in setup.symbols.iter_mut().filter(|it| !self.is_stream(it.name.as_ref())) {
            *file = super::read_named(file.name.as_ref())?;
        }
        super::with_symbols(self.open(target)?, &setup)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        super::read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file() && !self.is_stream(path)
    }

    fn is_stream(&self, path: &Path) -> bool {
        path == Path::new("-") || is_stream(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        if path.exists() { resolved(path) } else { path.into() }
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        let entries = fs::read_dir(folder).map_err(|error| {
            Error::in_file(folder.display(), format!("cannot be read: {}", reason(&error)))
        })?;
        let entries = entries.filter_map(|entry| {
            let path = entry.ok()?.path();
            let found = fs::metadata(&path).ok().filter(|it| it.is_dir() || it.is_file())?;
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            Some(Entry { path, is_folder: found.is_dir(), age: age.unwrap_or_default() })
        });
        Ok(entries.collect())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        super::write_with_folders(path, bytes)
    }

    fn replace(&self, path: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool> {
        // If the folder cannot be made, the write says why.
        let _ = path.parent().map(fs::create_dir_all);
        let mut has_changed = false;
        let outcome = super::update(path, |old| {
            has_changed = old != expected;
            if has_changed { Err(Error::input("it has changed")) } else { Ok(bytes.into()) }
        });
        if has_changed { Ok(false) } else { outcome.map(|()| true) }
    }

    fn write_new(&self, stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        let stem = self.working_folder.join(stem);
        // If the folder cannot be made, the write says why.
        let _ = stem.parent().map(fs::create_dir_all);
        super::write_new(stem, extension, bytes)
    }
}
