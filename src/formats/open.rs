//! Opening a file as what its content says it is. Its name only chooses which complaint to make.

use std::path::Path;

use super::bytes::{self, Fault};
use super::detect::Format;
use super::foreign::Foreign;
use super::snapshot::SnapshotFormat;
use super::tape::{TapeFile, TapeFormat};
use super::{Content, Opened, dck, disk, extension, plus3dos, png, rzx, screens, tokenized};
use crate::basic::{self, Program};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::machine::SCREEN_SIZE;
use crate::machine::disk::DiskFormat;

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
    let mut notices = Vec::new();
    let found = match Format::of(bytes) {
        Some(Format::Listing | Format::Text) => Ok(Content::Text(text(name, bytes)?)),
        Some(Format::Tape(format)) => TapeFile::read(bytes, format).map(Content::Tape),
        Some(Format::Disk(format)) => spectrum_disk(name, bytes, format, &mut notices),
        Some(Format::Snapshot(format)) => format.read(bytes).map(|snapshot| {
            notices.extend(snapshot.left_out.iter().map(|it| Diagnostic::note(Code::Lost, it)));
            Content::Snapshot(snapshot.into())
        }),
        Some(Format::Recording) => rzx::read(bytes).map(Content::Recording),
        Some(Format::Plus3Dos) => plus3dos_file(bytes),
        Some(Format::Tokenized) => sinclair_basic(tokenized::read(bytes).unwrap_or_default()),
        Some(Format::Screen) => Ok(Content::Screen(bytes.into())),
        Some(Format::Picture) => Ok(match screens::read(bytes) {
            Ok((screen, clash)) if bytes.starts_with(png::MAGIC) => {
                notices.extend(clash.map(|it| Diagnostic::warning(Code::File, it)));
                Content::Screen(screen)
            }
            _ => Content::Picture(bytes.into()),
        }),
        Some(Format::Cartridge) => dck::read(bytes).map(Content::Cartridge),
        Some(Format::Foreign(Foreign { kind, help })) => {
            let error =
                Diagnostic::error(Code::File, format!("it is {kind}, which typein cannot open"));
            return Err(Diagnostic { help: help.map(Into::into), ..error }.in_file(name).into());
        }
        None => Err(complaint(name, bytes)),
    };
    let notices = notices.into_iter().map(|it| it.in_file(name)).collect();
    Ok(Opened { notices, ..Opened::new(name, found.map_err(|it| it.in_file(name))?) })
}

fn spectrum_disk(
    name: &str,
    bytes: &[u8],
    format: DiskFormat,
    notices: &mut Vec<Diagnostic>,
) -> bytes::Result<Content> {
    let (mut disk, fault) = disk::read(bytes, format)?;
    disk.name = name.into();
    notices.extend(fault.map(|it| Diagnostic::warning(Code::Disk, it.to_string())));
    Ok(Content::Disk(disk))
}

fn plus3dos_file(bytes: &[u8]) -> bytes::Result<Content> {
    let file = plus3dos::read(bytes)?.whole()?;
    match file.program() {
        Some(program) => sinclair_basic(Program { name: None, ..program }),
        None if file.start().is_some() && file.data.len() == SCREEN_SIZE => {
            Ok(Content::Screen(file.data))
        }
        None => Err("this +3DOS file holds code or data, not a BASIC program or a screen".into()),
    }
}

/// Why a file of no known format is not what its name says.
fn complaint(name: &str, bytes: &[u8]) -> Fault {
    let claimed = extension(Path::new(name.trim_end_matches(".gz")));
    let fault = match &claimed[..] {
        _ if bytes.is_empty() => Some("the file is empty".into()),
        "tap" => TapeFile::read(bytes, TapeFormat::Tap).map_or_else(Some, |file| file.damage),
        "tzx" | "pzx" | "szx" | "rzx" | "wav" | "csw" => {
            Some(format!("at offset 0: the signature of a .{claimed} file is not there").into())
        }
        "dsk" | "trd" | "scl" => {
            disk::format_named(&claimed).and_then(|it| disk::read(bytes, it).err())
        }
        "mp3" => Some("typein cannot open an MP3; if it is a cassette, save it as a WAV".into()),
        "dck" => dck::read(bytes).err(),
        "scr" => {
            Some(format!("it is {} bytes long, and a screen is {SCREEN_SIZE}", bytes.len()).into())
        }
        other => SnapshotFormat::named(other).and_then(|format| format.read(bytes).err()),
    };
    fault.unwrap_or_else(|| {
        "it is not a listing, tape, disk, snapshot, recording, cartridge or picture that typein knows".into()
    })
}

fn sinclair_basic(program: Program) -> bytes::Result<Content> {
    match basic::foreign_binary(&program) {
        Some((name, line)) => Err(format!("line {line} looks like {name}").into()),
        None => Ok(Content::Program(program)),
    }
}
