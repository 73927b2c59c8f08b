//! Listings, scripts, saved games and cassettes are people's work, so no output replaces one unasked.

use std::fs::File;
use std::path::Path;

use super::read::{read_as_it_is, start_of};
use super::write::is_stream;
use crate::basic::{Listing, is_near, keyword};
use crate::diagnostic::{Code, Diagnostic, Remedy, Source};
use crate::error::Result;
use crate::formats::tape::{TapeFile, TapeFormat};
use crate::formats::{self, disk, extension};
use crate::machine::Model;
use crate::setup::Setup;

/// Refuses to put anything else in place of such work. `new` is empty if it is not known yet.
pub fn check_loss(path: &Path, new: &[u8], may_overwrite: bool) -> Result<()> {
    if may_overwrite || !path.is_file() || is_stream(path) {
        return Ok(());
    }
    let holds_work =
        holds_recording(path, new) || holds_other_files(path, new) || holds_source(path);
    check_replacement(path, new, !holds_work)
}

/// Refuses to put other text in place of a file's.
pub fn check_replacement(path: &Path, new: &[u8], may_overwrite: bool) -> Result<()> {
    if may_overwrite || !path.is_file() || is_stream(path) {
        return Ok(());
    }
    // One that is too big to read is not the same.
    if read_as_it_is(path).is_ok_and(|old| old == new || old.trim_ascii().is_empty()) {
        return Ok(());
    }
    let what = if formats::text("", new).is_ok() || new.is_empty() { "text" } else { "contents" };
    let error = Diagnostic::error(Code::Clash, format!("it has other {what}, which would be lost"));
    Err(error.in_file(path.display()).with_remedy(Remedy::OVERWRITE).into())
}

/// Whether a file is a listing or a script, by its name or by its content.
pub(super) fn holds_source(path: &Path) -> bool {
    /// Enough of a text to tell what it is.
    const LINES_READ: usize = 100;
    if !path.is_file() || is_stream(path) {
        return false;
    }
    let Ok(bytes) = read_as_it_is(path) else { return false };
    let Ok(source) = formats::text("", &bytes) else { return false };
    let rows = source.text.lines().map(str::trim).filter(|row| !row.is_empty());
    let rows: Vec<_> = rows.take(LINES_READ).collect();
    if matches!(&extension(path)[..], "bas" | "zxt") {
        return !rows.is_empty();
    }
    if is_screen(&bytes) {
        return false;
    }
    let is_script = rows.iter().any(|row| row.starts_with("test \""));
    let written_as_basic = rows.iter().filter(|row| looks_like_basic(row)).count();
    if is_script
        || 2 * written_as_basic > rows.len()
        || 2 * rows.iter().filter(|row| is_mistyped_basic(row)).count() >= rows.len().max(1)
    {
        return true;
    }
    // With no numbers, or in lower case, it is a listing if the ROM accepts most of it.
    let listing = Listing::read(Source::new("", rows.join("\n")), &Setup::default());
    listing.lines.len() > listing.diagnostics.iter().filter(|it| it.is_error()).count()
}

/// Whether a file is a disk that has something, such as a saved game, whose name the `new` one lacks.
fn holds_other_files(path: &Path, new: &[u8]) -> bool {
    let names = |bytes: &[u8]| {
        let (disk, _) = disk::read(bytes, disk::format_of(bytes)?).ok()?;
        Some(
            disk::catalogue(&disk)
                .map(|it| Vec::from_iter(it.files.into_iter().map(|file| file.name))),
        )
    };
    match (read_as_it_is(path).ok().and_then(|old| names(&old)), names(new)) {
        (None, _) => false,
        (Some(Ok(old)), Some(Ok(new))) => old.iter().any(|name| !new.contains(name)),
        (Some(_), _) => true,
    }
}

/// Whether a file is a sound that may be the only copy of a cassette.
fn holds_recording(path: &Path, new: &[u8]) -> bool {
    /// From after the file's length to before that of its sound.
    const FORMAT: std::ops::Range<usize> = 8..40;
    let old = start_of(path, 1000);
    if TapeFormat::of(&old) != Some(TapeFormat::Wav) {
        false
    } else if new.is_empty() {
        File::open(path).is_ok_and(|file| TapeFile::of_wav(file).is_ok())
    } else {
        // Those that typein makes of tapes all begin with perfect silence.
        old.get(FORMAT) != new.get(FORMAT) || old.get(44..) != new.get(44..1000)
    }
}

/// A screen that typein has written as text may well show a listing.
fn is_screen(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let fits = |width| text.lines().all(|line| line.chars().count() <= width);
    // A Timex's 64 columns are as wide as most listings, but those seldom end with a blank line.
    text.lines().count() == 24 && (fits(32) || fits(64) && text.ends_with("\n\n"))
}

/// It is a comment, or a round number and then a word in capitals. The ROM may still refuse it.
fn looks_like_basic(row: &str) -> bool {
    let rest = row.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_round = row[..row.len() - rest.len()].ends_with(['0', '5']);
    let capitals = rest.trim_start().bytes().take_while(u8::is_ascii_uppercase).count();
    row.starts_with("# ") || is_round && capitals >= 2
}

/// It is any number, and then something like a statement. A menu's `1 LOAD GAME` is only words.
fn is_mistyped_basic(row: &str) -> bool {
    let statement = row.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_numbered = statement.len() < row.len();
    let statement = statement.trim_start();
    let rest = statement.trim_start_matches(|it: char| it.is_ascii_alphabetic());
    let word = statement[..statement.len() - rest.len()].to_ascii_uppercase();
    let is_like_command = keyword::all(Model::Spectrum48).any(|(token, spelling)| {
        keyword::is_command(token) && is_near(&word, &spelling.replace(' ', ""))
    });
    let is_only_words =
        rest.trim().len() > 1 && rest.chars().all(|it| it.is_alphabetic() || it == ' ');
    let has_code = rest.contains(['"', '$']) || rest.starts_with(['=', '(']);
    is_numbered && !word.is_empty() && (has_code || is_like_command && !is_only_words)
}
