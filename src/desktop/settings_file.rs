//! Reading and writing `settings.json`.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::player::{Settings, StoredSettings};

/// With no path, nothing is remembered.
#[derive(Default)]
pub struct SettingsFile(pub(super) Option<PathBuf>);

impl SettingsFile {
    pub fn of_user() -> Self {
        Self(crate::files::user_folders().map(|folders| folders.config_dir().join("settings.json")))
    }

    /// A file that cannot be used gives the defaults and a warning.
    pub fn read(&self) -> (Settings, Option<Diagnostic>) {
        match self.0.as_deref().map(read).transpose() {
            Ok(found) => (found.unwrap_or_default().settings, None),
            Err(error) => {
                let warning = error.as_warning();
                let help = "it is left alone, and choices are not remembered until it is mended or removed";
                (Settings::default(), Some(warning.with_help(help)))
            }
        }
    }

    /// A file that cannot be read is never written over.
    pub(super) fn write(&self, settings: &Settings) -> Result<()> {
        let Some((path, Ok(stored))) = self.0.as_deref().map(|path| (path, read(path))) else {
            return Ok(());
        };
        files::write_with_folders(path, stored.text_with(settings).as_bytes())
    }
}

fn read(path: &Path) -> Result<StoredSettings> {
    if !path.exists() {
        return Ok(StoredSettings::default());
    }
    let source = crate::formats::text(&path.display().to_string(), &files::read(path)?)?;
    StoredSettings::parse(&source.text).map_err(|cause| Error::in_file(path.display(), cause))
}
