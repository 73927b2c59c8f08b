//! Telling what a file is by its content. Its name only chooses which complaint to make.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{archive, extension, reason};
use crate::basic::{self, Program};
use crate::diagnostic::Source;
use crate::error::{Error, Result};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::tape::{TapeFile, TapeFormat};
use crate::formats::{MOST_BYTES, plus3dos};
use crate::machine::{Machine, SCREEN_SIZE};

const MOST_TEXT: usize = 1 << 20;

pub enum Content {
    Text(Source),
    /// Already tokenized.
    Program(Program),
    Tape(TapeFile),
    Snapshot(SnapshotFormat, Box<Machine>),
    Screen(Vec<u8>),
}

pub struct Opened {
    /// For messages: the path, and the member's name if it came from an archive.
    pub name: String,
    pub content: Content,
}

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
    if bytes.len() > MOST_BYTES { Err(too_big()) } else { Ok(bytes) }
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
    pub fn open(path: &Path) -> Result<Self> {
        Self::of_bytes(&path.display().to_string(), &read(path)?)
    }

    pub fn of_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let member = archive::unpack(name, bytes).map_err(|cause| Error::in_file(name, cause))?;
        let (name, bytes) = member.as_ref().map_or((name, bytes), |(name, bytes)| (name, bytes));
        Ok(Self { content: content(name, bytes)?, name: name.into() })
    }
}

fn content(name: &str, bytes: &[u8]) -> Result<Content> {
    let tape = |format| TapeFile::read(bytes, format).map(Content::Tape);
    let snapshot = |format: SnapshotFormat| {
        format.read(bytes).map(|machine| Content::Snapshot(format, machine.into()))
    };
    let claimed = extension(Path::new(name.trim_end_matches(".gz")));
    let found = if bytes.starts_with(plus3dos::MAGIC) {
        plus3dos::read(bytes).and_then(sinclair_basic)
    } else if let Some(format) = TapeFormat::of(bytes) {
        tape(format)
    } else if looks_like_text(bytes) {
        return text(name, bytes).map(Content::Text);
    } else if let Some(format) = SnapshotFormat::of(bytes)
        .filter(|format| bytes.len() != SCREEN_SIZE || format.read(bytes).is_ok())
    {
        snapshot(format)
    } else if bytes.len() == SCREEN_SIZE && claimed != "tap" {
        Ok(Content::Screen(bytes.into()))
    } else if claimed == "tap" || bytes.starts_with(&[19, 0, 0]) {
        tape(TapeFormat::Tap)
    } else if let Some(format) =
        SnapshotFormat::named(&claimed).filter(|&format| format != SnapshotFormat::Szx)
    {
        snapshot(format)
    } else {
        Err(match &claimed[..] {
            _ if bytes.is_empty() => "the file is empty".into(),
            "tzx" | "pzx" | "szx" => {
                format!("at offset 0: the signature of a .{claimed} file is not there")
            }
            "scr" => format!("it is {} bytes long, and a screen is {SCREEN_SIZE}", bytes.len()),
            _ => "it is not a listing, tape, snapshot or screen that typein knows".into(),
        })
    };
    found.map_err(|cause| Error::in_file(name, cause))
}

fn sinclair_basic(program: Program) -> std::result::Result<Content, String> {
    match basic::foreign_binary(&program) {
        Some((name, line)) => Err(format!("line {line} looks like {name}")),
        None => Ok(Content::Program(program)),
    }
}

/// Any bytes decode as something, so a text must also have letters or be blank, and not be mostly
/// accents.
fn looks_like_text(bytes: &[u8]) -> bool {
    basic::decode(&bytes[..bytes.len().min(0x10000)]).is_some_and(|text| {
        let plain = text.chars().filter(|it| it.is_ascii_graphic() || it.is_whitespace()).count();
        let is_blank = text.trim().is_empty() && !bytes.is_empty() && !bytes.contains(&0);
        let opens_like_basic =
            text.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '#');
        is_blank
            || text.contains(|it: char| it.is_ascii_alphabetic())
                && (opens_like_basic || 3 * plain > text.chars().count())
    })
}
