//! Where quick saves are kept.

use std::path::PathBuf;

use directories::ProjectDirs;

use crate::driver::Target;
use crate::error::{Error, Result};
use crate::files;

/// Each program has its own.
pub fn path(target: &Target) -> Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "typein")
        .ok_or_else(|| Error::input("there is no home folder to keep quick saves in"))?;
    Ok(folders.data_dir().join("quick-saves").join(name(target)))
}

/// The name is a stored format: see `docs/window.md`.
pub(super) fn name(target: &Target) -> String {
    match target {
        Target::Game(game) => format!("game-{}.szx", game.name),
        Target::File(path) => {
            let mut checksum = flate2::Crc::new();
            // Standard input has no path to resolve.
            let path = if path.exists() { &files::resolved(path) } else { path };
            checksum.update(path.as_os_str().as_encoded_bytes());
            format!("{}-{:08x}.szx", target.stem(), checksum.sum())
        }
    }
}
