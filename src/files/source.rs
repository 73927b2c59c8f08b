//! Listings and scripts are people's work, so no output replaces one unasked.

use std::path::Path;

use super::read::read;
use super::write::is_stream;
use crate::basic::Listing;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::Result;
use crate::formats::{self, extension};
use crate::setup::Setup;

/// Refuses to put other text in place of a file's.
pub fn check_replacement(path: &Path, new: &[u8], may_overwrite: bool) -> Result<()> {
    if may_overwrite || !path.is_file() || is_stream(path) {
        return Ok(());
    }
    let old = read(path)?;
    if old == new || old.trim_ascii().is_empty() {
        return Ok(());
    }
    let error = Diagnostic::error(Code::Clash, "it has other text, which would be lost");
    Err(error.in_file(path.display()).with_help("`--overwrite` replaces it").into())
}

/// Whether a file is a listing or a script, by its name or by its content.
pub fn holds_source(path: &Path) -> bool {
    /// Enough of a text to tell what it is.
    const LINES_READ: usize = 100;
    if !path.is_file() || is_stream(path) {
        return false;
    }
    let Ok(source) = read(path).and_then(|bytes| formats::text("", &bytes)) else { return false };
    let lines: Vec<_> = source.text.lines().take(LINES_READ).collect();
    let is_screen = lines.len() == 24 && lines.iter().all(|line| line.chars().count() <= 32);
    if matches!(&extension(path)[..], "bas" | "zxt") {
        return !source.text.trim().is_empty();
    } else if is_screen {
        return false;
    } else if lines.iter().any(|line| line.trim_start().starts_with("test \"")) {
        return true;
    }
    // It is a listing if the ROM accepts most of it.
    let start = Source::new("", lines.join("\n"));
    let listing = Listing::read(start, &Setup::default());
    listing.lines.len() > listing.diagnostics.iter().filter(|it| it.is_error()).count()
}
