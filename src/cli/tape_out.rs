//! Where SAVE goes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::MOST_BYTES;
use crate::formats::tape::tap;

/// Each write copies the whole file, so a program that saves in a loop is not written for each time.
const LEAST_INTERVAL: Duration = Duration::from_millis(500);

pub struct TapeOut {
    /// None until the first SAVE, unless the user named it.
    path: Option<PathBuf>,
    stem: String,
    unwritten: Vec<u8>,
    last_written: Option<Instant>,
}

impl TapeOut {
    pub fn open(path: Option<&Path>, stem: String) -> Result<Self> {
        if let Some(path) = path {
            files::check_writable(path)?;
            existing(path)?;
        }
        Ok(Self { path: path.map(Into::into), stem, unwritten: Vec::new(), last_written: None })
    }

    /// Takes the blocks that have been saved. Returns notices.
    pub fn collect(&mut self, saved: &mut Vec<Vec<u8>>) -> Result<Vec<Diagnostic>> {
        if saved.is_empty() && self.unwritten.is_empty() {
            return Ok(Vec::new());
        }
        self.unwritten.extend(tap::write(std::mem::take(saved).iter().map(Vec::as_slice)));
        if self.last_written.is_some_and(|time| time.elapsed() < LEAST_INTERVAL) {
            Ok(Vec::new())
        } else {
            self.flush()
        }
    }

    pub fn flush(&mut self) -> Result<Vec<Diagnostic>> {
        let mut notices = Vec::new();
        if self.unwritten.is_empty() {
            return Ok(notices);
        }
        self.last_written = Some(Instant::now());
        match &self.path {
            Some(path) => {
                let tape = [existing(path)?, self.unwritten.clone()].concat();
                if tape.len() > MOST_BYTES {
                    self.unwritten.clear();
                    return Err(Error::in_file(
                        path.display(),
                        format!("SAVE would take it over the limit of {} MiB", MOST_BYTES >> 20),
                    ));
                }
                files::write(path, &tape)?;
            }
            None => {
                let path =
                    files::write_new(&format!("{}-saved", self.stem), "tap", &self.unwritten)?;
                notices.push(Diagnostic::note("save", format!("SAVE goes to {}", path.display())));
                self.path = Some(path);
            }
        }
        self.unwritten.clear();
        Ok(notices)
    }
}

/// Adding to anything but a whole TAP would spoil both it and what is saved.
fn existing(path: &Path) -> Result<Vec<u8>> {
    let bytes = if path.is_file() { files::read(path)? } else { Vec::new() };
    if tap::is_whole(&bytes) {
        Ok(bytes)
    } else {
        Err(Error::in_file(
            path.display(),
            "SAVE can only be appended to a whole .tap file, and this is not one",
        ))
    }
}
