//! Reading whole files, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::reason;
use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::setup::NamedFile;

/// A whole file, within the size limit. `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let too_big = || {
        Error::in_file(path.display(), format!("it is over the limit of {} MiB", MOST_BYTES >> 20))
    };
    let failed = |error: io::Error| {
        Error::in_file(path.display(), format!("cannot be read: {}", reason(&error)))
    };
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
