//! Files: opening by content, size limits, and writing that never leaves half a file.

mod archive;
mod format;
mod open;
mod programs;
mod write;

pub use open::{Content, Opened, read, text};
pub use write::{
    Spool, check_writable, finish_writing_and_exit, write, write_new, write_with_folders,
};

use std::io;
use std::path::{Path, PathBuf};

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The whole path with its links followed, or the path as given if it leads nowhere.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Whether two paths lead to one existing file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| a.is_file() && b.canonicalize().is_ok_and(|b| a == b))
}

/// The system's reason, without its number or the name of a temporary file.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).into()
}
