//! Tapes, disks, snapshots, pictures and recordings: from bytes to the machine's data, and back. A reader's
//! error gives the place and the cause; its caller adds the file's name.

mod archive;
pub mod bytes;
mod code_files;
mod companions;
pub mod convert;
mod dck;
mod detect;
pub mod disk;
mod foreign;
pub mod gif;
mod open;
mod plus3dos;
pub mod png;
pub mod pok;
mod programs;
pub mod rzx;
mod saved_file;
mod screens;
pub mod snapshot;
pub mod symbols;
pub mod tape;
mod tokenized;
pub mod udgs;
pub mod wav;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use companions::{Attachment, Folder};
pub use foreign::Foreign;
pub use open::text;
pub use programs::NumberedFile;
pub use saved_file::{FileKind, SavedFile};

use crate::basic::Program;
use crate::diagnostic::{Diagnostic, Source};
use crate::error::{Error, Result};
use crate::machine::CartridgeChunk;
use crate::machine::disk::Disk;
use crate::machine::tape::Tape;

/// The most that a tape, a snapshot or an unpacked archive may be.
pub const MOST_BYTES: usize = 32 << 20;

pub enum Content {
    Text(Source),
    /// Already tokenized.
    Program(Program),
    Tape(tape::TapeFile),
    Snapshot(Box<snapshot::Snapshot>),
    Screen(Vec<u8>),
    Cartridge(Vec<CartridgeChunk>),
    Disk(Disk),
    Recording(rzx::Recording),
    /// The whole of a JPEG, or of a PNG that is no Spectrum screen. It may show a listing.
    Picture(Vec<u8>),
}

pub struct Opened {
    /// For messages: the path, and the member's name if it came from an archive.
    pub name: String,
    pub content: Content,
    /// It came out of an archive.
    pub is_packed: bool,
    /// A zip's listing and then its other files, each by its path from that listing's folder.
    pub packed_files: Vec<(String, Vec<u8>)>,
    /// What was chosen, or left out, in opening it.
    pub notices: Vec<Diagnostic>,
    /// What follows a listing on its tape.
    pub attachments: Vec<Attachment>,
    /// The other files that were read for a listing.
    pub companions: Vec<PathBuf>,
    /// Those of its machine code, with their sources.
    pub symbols: Vec<std::sync::Arc<symbols::SymbolFile>>,
}

impl Opened {
    pub fn new(name: &str, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            is_packed: false,
            packed_files: Vec::new(),
            notices: Vec::new(),
            attachments: Vec::new(),
            companions: Vec::new(),
            symbols: Vec::new(),
        }
    }

    pub fn of_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        match archive::open(name, bytes) {
            Some(member) => Ok(Self { is_packed: true, ..member? }),
            None => open::unpacked(name, bytes),
        }
    }

    /// Its notices, and the faults of a tape or a disk.
    pub fn all_notices(&self) -> Vec<Diagnostic> {
        let mut notices = self.notices.clone();
        match &self.content {
            Content::Tape(file) => notices.extend(file.faults(&self.name)),
            Content::Disk(it) => notices.extend(disk::faults(it)),
            _ => {}
        }
        notices
    }

    /// The tape that it must be, and the notices about it.
    pub fn into_tape(self) -> Result<(Arc<Tape>, Vec<Diagnostic>)> {
        let notices = self.all_notices();
        match self.content {
            Content::Tape(file) => Ok((file.tape.into(), notices)),
            _ => Err(Error::in_file(self.name, "it is not a tape")),
        }
    }
}

/// The end of a file's name, in lower case; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
