//! Opening a file as what its content says it is. Its name only chooses which complaint to make.

use std::path::Path;

use super::bytes::{self, Fault};
use super::detect::Format;
use super::plus3dos::{self, DiskFile};
use super::snapshot::SnapshotFormat;
use super::tape::{TapeFile, TapeFormat};
use super::{Content, Opened, dck, extension, tokenized};
use crate::basic::{self, Program};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::machine::SCREEN_SIZE;

pub(super) const MOST_TEXT: usize = 1 << 20;

/// A listing or a script, in whatever encoding.
pub fn text(name: &str, bytes: &[u8]) -> Result<Source> {
    if bytes.len() > MOST_TEXT {
        return Err(Error::in_file(
            name,
            format!("it is over the limit of {} MiB for a text", MOST_TEXT >> 20),
        ));
    }
    basic::read_text(name, bytes)
}

/// Bytes that are not an archive.
pub(super) fn unpacked(name: &str, bytes: &[u8]) -> Result<Opened> {
    let found = match Format::of(bytes) {
        Some(Format::Listing | Format::Text) => Ok(Content::Text(text(name, bytes)?)),
        Some(Format::Tape(format)) => TapeFile::read(bytes, format).map(Content::Tape),
        Some(Format::Snapshot(format)) => format.read(bytes).map(|it| Content::Snapshot(it.into())),
        Some(Format::Plus3Dos) => plus3dos::read(bytes).and_then(|file| match file {
            DiskFile::Program(program) => sinclair_basic(program),
            DiskFile::Screen(screen) => Ok(Content::Screen(screen.into())),
        }),
        Some(Format::Tokenized) => sinclair_basic(tokenized::read(bytes).unwrap_or_default()),
        Some(Format::Screen) => Ok(Content::Screen(bytes.into())),
        Some(Format::Cartridge) => dck::read(bytes).map(Content::Cartridge),
        Some(Format::Foreign(kind)) => {
            Err(format!("it is {kind}, which typein cannot open").into())
        }
        None => Err(complaint(name, bytes)),
    };
    let mut opened = Opened::new(name, found.map_err(|it| it.in_file(name))?);
    if let Content::Snapshot(snapshot) = &opened.content {
        let notices = snapshot.left_out.iter().map(|it| Diagnostic::note(Code::Lost, it));
        opened.notices.extend(notices.map(|it| it.in_file(name)));
    }
    Ok(opened)
}

/// Why a file of no known format is not what its name says.
fn complaint(name: &str, bytes: &[u8]) -> Fault {
    let claimed = extension(Path::new(name.trim_end_matches(".gz")));
    let fault = match &claimed[..] {
        _ if bytes.is_empty() => Some("the file is empty".into()),
        "tap" => TapeFile::read(bytes, TapeFormat::Tap).map_or_else(Some, |file| file.damage),
        "tzx" | "pzx" | "szx" => {
            Some(format!("at offset 0: the signature of a .{claimed} file is not there").into())
        }
        "dck" => dck::read(bytes).err(),
        "scr" => {
            Some(format!("it is {} bytes long, and a screen is {SCREEN_SIZE}", bytes.len()).into())
        }
        other => SnapshotFormat::named(other).and_then(|format| format.read(bytes).err()),
    };
    fault.unwrap_or_else(|| {
        "it is not a listing, tape, snapshot, cartridge or screen that typein knows".into()
    })
}

fn sinclair_basic(program: Program) -> bytes::Result<Content> {
    match basic::foreign_binary(&program) {
        Some((name, line)) => Err(format!("line {line} looks like {name}").into()),
        None => Ok(Content::Program(program)),
    }
}
