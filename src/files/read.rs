//! Reading whole files, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::reason;
use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::formats::tape::{TapeFile, TapeFormat};
use crate::setup::NamedFile;

/// A whole file. `-` is standard input. A WAV that is too long to hold comes as a TZX of its blocks.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    long_sound(path)?.map_or_else(|| read_as_it_is(path), |file| Ok(file.tape.file.to_vec()))
}

/// A WAV that is over the size limit is heard a piece at a time.
pub(super) fn long_sound(path: &Path) -> Result<Option<TapeFile>> {
    let is_long = path.metadata().is_ok_and(|it| it.is_file() && it.len() > MOST_BYTES as u64);
    if !is_long || TapeFormat::of(&start_of(path, 12)) != Some(TapeFormat::Wav) {
        return Ok(None);
    }
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    TapeFile::of_wav(file).map(Some).map_err(|it| it.in_file(path.display()))
}

/// It is empty if the file cannot be read.
pub(super) fn start_of(path: &Path, count: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(count).read_to_end(&mut start));
    outcome.map(|_| start).unwrap_or_default()
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path.display(), format!("cannot be read: {}", reason(error)))
}

/// A whole file, within the size limit.
pub(super) fn read_as_it_is(path: &Path) -> Result<Vec<u8>> {
    let too_big = || {
        Error::in_file(path.display(), format!("it is over the limit of {} MiB", MOST_BYTES >> 20))
    };
    let failed = |error| unreadable(path, &error);
    let input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > MOST_BYTES as u64 {
            return Err(too_big());
        }
        Box::new(file)
    };
    // A pipe or a device has no length to go by.
    let mut bytes = Vec::new();
    input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    bytes.shrink_to_fit();
    if bytes.len() > MOST_BYTES { Err(too_big()) } else { Ok(bytes) }
}

/// The file that an option names.
pub fn read_named(path: &Path) -> Result<NamedFile> {
    Ok(NamedFile { name: path.display().to_string(), bytes: read(path)?.into() })
}
