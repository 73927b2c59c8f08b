//! Where SAVE goes.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{is_stream, read, rescue, update, write_new};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::formats::tape::tap;
use crate::timeline::SavedTape;

/// Each write copies the whole file, so the saves of a program that loops are written in batches.
const LEAST_INTERVAL: Duration = Duration::from_millis(500);

pub struct TapeOut {
    /// None until the first SAVE, unless the user named it.
    path: Option<PathBuf>,
    stem: PathBuf,
    /// The tapes of the other files that have been open, by stem. None if the user named the tape.
    others: Option<HashMap<PathBuf, Option<PathBuf>>>,
    unwritten: SavedTape,
    last_written: Option<Instant>,
}

impl TapeOut {
    pub fn open(path: Option<&Path>, stem: impl Into<PathBuf>) -> Result<Self> {
        let mut size = 0;
        if let Some(path) = path.filter(|path| path.is_file() && !is_stream(path)) {
            let tape = read(path)?;
            check_whole(path, &tape)?;
            size = tape.len();
        }
        Ok(Self {
            path: path.map(Into::into),
            stem: stem.into(),
            others: path.is_none().then(HashMap::new),
            unwritten: SavedTape::after(size),
            last_written: None,
        })
    }

    /// Another file is open, and has a tape of its own. Returns notices.
    pub fn rename(&mut self, stem: impl Into<PathBuf>) -> Result<Vec<Diagnostic>> {
        let flushed = self.flush();
        if let Some(others) = &mut self.others {
            others.insert(std::mem::replace(&mut self.stem, stem.into()), self.path.take());
            self.path = others.remove(&self.stem).flatten();
        }
        flushed
    }

    /// Takes the blocks that have been saved. Returns notices.
    pub fn collect(&mut self, saved: &[Vec<u8>]) -> Result<Vec<Diagnostic>> {
        saved
            .iter()
            .try_for_each(|block| self.unwritten.add(block))
            .map_err(|_| self.overflow())?;
        let is_due = |written: Instant| written.elapsed() >= LEAST_INTERVAL;
        if self.last_written.is_none_or(is_due) { self.flush() } else { Ok(Vec::new()) }
    }

    fn overflow(&self) -> Error {
        let message = format!("SAVE would take it over the limit of {} MiB", MOST_BYTES >> 20);
        let error = Diagnostic::error(Code::File, message).in_file(self.name().display());
        error.with_help("the saves before this one are kept").into()
    }

    fn name(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(|| self.saved_stem().with_added_extension("tap"))
    }

    fn saved_stem(&self) -> PathBuf {
        let mut stem = self.stem.clone();
        stem.as_mut_os_string().push("-saved");
        stem
    }

    /// Saves that cannot be added to the tape begin another, which takes its place.
    pub fn flush(&mut self) -> Result<Vec<Diagnostic>> {
        if self.unwritten.bytes.is_empty() {
            return Ok(Vec::new());
        }
        self.last_written = Some(Instant::now());
        let blocks = std::mem::take(&mut self.unwritten.bytes);
        self.append(&blocks).map_err(|error| {
            let cause = error.diagnostics()[0].clone();
            let (error, kept) = rescue(&self.name(), Cursor::new(&blocks), cause);
            match kept {
                Some(path) => self.path = Some(path),
                None => self.unwritten.bytes = blocks,
            }
            error
        })
    }

    fn append(&mut self, blocks: &[u8]) -> Result<Vec<Diagnostic>> {
        if let Some(path) = &self.path {
            // Another run may be saving to the same tape.
            update(path, |tape| {
                check_whole(path, &tape)?;
                if tape.len() + blocks.len() > MOST_BYTES {
                    return Err(self.overflow());
                }
                Ok([&tape, blocks].concat())
            })?;
            return Ok(Vec::new());
        }
        let path = write_new(self.saved_stem(), "tap", blocks)?;
        let notice = Diagnostic::note(Code::Save, format!("SAVE goes to {}", path.display()));
        self.path = Some(path);
        Ok(vec![notice])
    }
}

/// Adding to anything but a whole TAP would spoil both it and what is saved.
fn check_whole(path: &Path, tape: &[u8]) -> Result<()> {
    if tap::is_whole(tape) {
        return Ok(());
    }
    let cause = "SAVE can only be appended to a whole .tap file, and this is not one";
    Err(Error::in_file(path.display(), cause))
}
