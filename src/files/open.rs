//! Opening a file to run it, with the files that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::DiskFolder;
use super::read::{long_sound, read, read_as_it_is};
use super::symbols::add_found_symbols;
use crate::diagnostic::Diagnostic;
use crate::driver::Target;
use crate::error::Result;
use crate::formats::{Content, Opened};
use crate::machine::tape::Tape;
use crate::player::file_name;

/// A listing, tape, snapshot or screen, as its content says.
pub fn open(path: &Path) -> Result<Opened> {
    open_long_sound(path)?.map_or_else(|| open_bytes(path, &read(path)?), Ok)
}

/// None unless it is a WAV that is too long to be read whole.
pub fn open_long_sound(path: &Path) -> Result<Option<Opened>> {
    Ok(long_sound(path)?.map(|file| Opened::new(&path.display().to_string(), Content::Tape(file))))
}

/// A file that must be a tape, and the notices about it.
pub fn open_tape(path: &Path) -> Result<(Arc<Tape>, Vec<Diagnostic>)> {
    open(path)?.into_tape()
}

/// To be run, and so with the symbols that lie beside it.
pub fn open_target(target: &Target) -> Result<Opened> {
    match target {
        Target::File(path) => {
            let mut opened = open(path)?;
            add_found_symbols(&mut opened, path);
            Ok(opened)
        }
        Target::Game(game) => game.open(),
    }
}

fn open_and_list(path: &Path, bytes: &[u8]) -> (Result<Opened>, Vec<PathBuf>) {
    let mut folder = DiskFolder::of(path);
    let opened = Opened::of_bytes(&path.display().to_string(), bytes);
    (opened.and_then(|it| it.with_companions(&file_name(path), &mut folder)), folder.asked_for)
}

/// Opens the `bytes` that were read from `path`, with the files that they name.
pub fn open_bytes(path: &Path, bytes: &[u8]) -> Result<Opened> {
    let (opened, mut companions) = open_and_list(path, bytes);
    companions.retain(|path| path.exists());
    opened.map(|opened| Opened { companions, ..opened })
}

/// `path`, the files that it names and its symbols, even if some are missing or wrong.
pub fn with_companions(path: &Path) -> Vec<PathBuf> {
    let bytes = path.is_file().then(|| read_as_it_is(path).ok()).flatten();
    let mut paths = vec![path.to_owned()];
    if let Some((opened, companions)) = bytes.map(|bytes| open_and_list(path, &bytes)) {
        let symbols = opened.iter().flat_map(|it| it.symbol_paths(&file_name(path))).flatten();
        paths.extend(companions.into_iter().chain(symbols.map(|it| path.with_file_name(it))));
    }
    paths
}
