//! Files: reading within the size limit, and writing that never leaves half a file.

mod capture;
mod disk_out;
mod open;
mod plan;
mod project;
mod read;
pub mod roms;
mod source;
mod symbols;
mod tape_out;
mod user_files;
mod watch;
mod write;

pub use capture::Capture;
pub use disk_out::DiskOut;
pub use open::{open, open_bytes, open_long_sound, open_tape, open_target, with_companions};
pub use plan::Plan;
pub use project::{DiskFolder, Project, Projects};
pub use read::{read, read_named};
pub use source::{check_loss, check_replacement};
pub use symbols::with_symbols;
pub use tape_out::TapeOut;
pub use user_files::UserFiles;
pub use watch::Stamps;
pub use write::{
    Spool, finish_writing_and_exit, is_stream, rescue, update, write, write_all, write_new,
    write_result, write_with_folders,
};

use std::path::{Path, PathBuf};
use std::{env, io};

use directories::ProjectDirs;

use crate::diagnostic::Diagnostic;
use crate::driver::Driver;
use crate::error::Result;

/// Where kept programs, quick saves and ROMs go.
fn data_folder() -> Option<PathBuf> {
    user_folder("TYPEIN_DATA", ProjectDirs::data_dir)
}

fn settings_folder() -> Option<PathBuf> {
    user_folder("TYPEIN_CONFIG", ProjectDirs::config_dir)
}

/// The one that `variable` names, or else the system's. Only Linux has variables of its own for them.
fn user_folder(variable: &str, of_system: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    match env::var_os(variable).filter(|it| !it.is_empty()) {
        Some(named) => Some(named.into()),
        None => ProjectDirs::from("", "", "typein").map(|it| of_system(&it).into()),
    }
}

/// Writes a snapshot as a run's result. Returns notices of what its format cannot hold.
pub fn write_snapshot(path: &Path, driver: &Driver) -> Result<Vec<Diagnostic>> {
    let (bytes, notices) = driver.snapshot_for(path)?;
    write_result(path, &bytes).map(|()| notices)
}

/// The whole path with its links followed, as far as they lead. The file need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    /// A circle of links has no end.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if let Ok(existing) = path.canonicalize() {
            return existing;
        }
        let Ok(target) = path.read_link() else { break };
        path = folder(&path).join(target);
    }
    match path.file_name() {
        Some(name) if !path.is_symlink() => resolved(folder(&path)).join(name),
        _ => path,
    }
}

/// The way from the folder `base` to `path`. The empty path is the current folder.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    let path = resolved(path);
    pathdiff::diff_paths(&path, resolved(&Path::new(".").join(base))).unwrap_or(path)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The system's reason, without its number or the name of a temporary file.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).into()
}
