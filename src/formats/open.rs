//! Opening a file as what its content says it is. Its name only chooses which complaint to make.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::Format;
use super::plus3dos::{self, DiskFile};
use super::snapshot::{Snapshot, SnapshotFormat};
use super::tape::{TapeFile, TapeFormat};
use super::{Attachment, archive, dck, extension, tokenized};
use crate::basic::{self, Program};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::machine::tape::Tape;
use crate::machine::{CartridgeChunk, SCREEN_SIZE};

pub(super) const MOST_TEXT: usize = 1 << 20;

pub enum Content {
    Text(Source),
    /// Already tokenized.
    Program(Program),
    Tape(TapeFile),
    Snapshot(Box<Snapshot>),
    Screen(Vec<u8>),
    Cartridge(Vec<CartridgeChunk>),
}

pub struct Opened {
    /// For messages: the path, and the member's name if it came from an archive.
    pub name: String,
    pub content: Content,
    /// It came out of an archive.
    pub is_packed: bool,
    /// What was chosen, or left out, in opening it.
    pub notices: Vec<Diagnostic>,
    /// What follows a listing on its tape.
    pub attachments: Vec<Attachment>,
    /// The other files that were read for a listing.
    pub companions: Vec<PathBuf>,
}

/// A listing or a script, in whatever encoding.
pub fn text(name: &str, bytes: &[u8]) -> Result<Source> {
    if bytes.len() > MOST_TEXT {
        return Err(Error::in_file(
            name,
            format!("it is over the limit of {} MiB for a text", MOST_TEXT >> 20),
        ));
    }
    let text = basic::decode(bytes).ok_or_else(|| Error::in_file(name, "it is not text"))?;
    Ok(Source::new(name, text))
}

impl Opened {
    pub fn new(name: &str, content: Content) -> Self {
        let (notices, attachments, companions) = Default::default();
        Self { name: name.into(), content, is_packed: false, notices, attachments, companions }
    }

    pub fn of_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        match archive::open(name, bytes) {
            Some(member) => Ok(Self { is_packed: true, ..member? }),
            None => Self::unpacked(name, bytes),
        }
    }

    /// Its notices, and a tape's faults.
    pub fn all_notices(&self) -> Vec<Diagnostic> {
        match &self.content {
            Content::Tape(file) => [self.notices.clone(), file.faults(&self.name)].concat(),
            _ => self.notices.clone(),
        }
    }

    /// The tape that it must be, and the notices about it.
    pub fn into_tape(self) -> Result<(Arc<Tape>, Vec<Diagnostic>)> {
        let notices = self.all_notices();
        let Content::Tape(file) = self.content else {
            return Err(Error::in_file(self.name, "it is not a tape"));
        };
        Ok((file.tape.into(), notices))
    }

    /// Bytes that are not an archive.
    pub(super) fn unpacked(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut left_out = Vec::new();
        let found = match Format::of(bytes) {
            Some(Format::Listing | Format::Text) => Ok(Content::Text(text(name, bytes)?)),
            Some(Format::Tape(format)) => TapeFile::read(bytes, format).map(Content::Tape),
            Some(Format::Snapshot(format)) => format.read(bytes).map(|snapshot| {
                left_out.clone_from(&snapshot.left_out);
                Content::Snapshot(snapshot.into())
            }),
            Some(Format::Plus3Dos) => plus3dos::read(bytes).and_then(|file| match file {
                DiskFile::Program(program) => sinclair_basic(program),
                DiskFile::Screen(screen) => Ok(Content::Screen(screen.into())),
            }),
            Some(Format::Tokenized) => sinclair_basic(tokenized::read(bytes).unwrap_or_default()),
            Some(Format::Screen) => Ok(Content::Screen(bytes.into())),
            Some(Format::Cartridge) => dck::read(bytes).map(Content::Cartridge),
            None => Err(complaint(name, bytes)),
        };
        let mut opened = Self::new(name, found.map_err(|cause| Error::in_file(name, cause))?);
        opened
            .notices
            .extend(left_out.iter().map(|it| Diagnostic::note(Code::Lost, it).in_file(name)));
        Ok(opened)
    }
}

/// Why a file of no known format is not what its name says.
fn complaint(name: &str, bytes: &[u8]) -> String {
    let claimed = extension(Path::new(name.trim_end_matches(".gz")));
    let fault = match &claimed[..] {
        _ if bytes.is_empty() => Some("the file is empty".into()),
        "tap" => TapeFile::read(bytes, TapeFormat::Tap).map_or_else(Some, |file| file.damage),
        "tzx" | "pzx" | "szx" => {
            Some(format!("at offset 0: the signature of a .{claimed} file is not there"))
        }
        "dck" => dck::read(bytes).err(),
        "scr" => Some(format!("it is {} bytes long, and a screen is {SCREEN_SIZE}", bytes.len())),
        other => SnapshotFormat::named(other).and_then(|format| format.read(bytes).err()),
    };
    fault.unwrap_or_else(|| {
        "it is not a listing, tape, snapshot, cartridge or screen that typein knows".into()
    })
}

fn sinclair_basic(program: Program) -> std::result::Result<Content, String> {
    match basic::foreign_binary(&program) {
        Some((name, line)) => Err(format!("line {line} looks like {name}")),
        None => Ok(Content::Program(program)),
    }
}
