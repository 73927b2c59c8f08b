//! ZIP and gzip.

use std::io::{Cursor, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;
use zip::ZipArchive;

use super::MOST_BYTES;
use super::detect::Format;
use super::{Opened, extension};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};

const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B, 0x08];
/// This much of a member is enough to tell its format.
const SAMPLE_SIZE: u64 = 256 << 10;
/// How much may be unpacked from a zip in all, in choosing a member.
const MOST_UNPACKED: usize = 8 * MOST_BYTES;
const MOST_NAMES_SHOWN: usize = 20;

/// What an archive holds; none if it is not one.
pub fn open(name: &str, bytes: &[u8]) -> Option<Result<Opened>> {
    if bytes.starts_with(GZIP_MAGIC) {
        Some(open_gzip(name, bytes))
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        Some(Zip::new(name, bytes).and_then(Zip::open))
    } else {
        None
    }
}

/// A file may be several streams, and may be padded to a round size.
fn open_gzip(name: &str, mut rest: &[u8]) -> Result<Opened> {
    let mut bytes = Vec::new();
    while rest.starts_with(GZIP_MAGIC) {
        unpack(GzDecoder::new(&mut rest), &mut bytes).map_err(|it| Error::in_file(name, it))?;
        rest = &rest[rest.iter().take_while(|&&byte| matches!(byte, 0 | 0x1A)).count()..];
    }
    bytes.shrink_to_fit();
    let mut opened = Opened::unpacked(name, &bytes)?;
    if !rest.is_empty() {
        let message = format!("the last {} bytes are not gzip data, and are ignored", rest.len());
        opened.notices.push(Diagnostic::note(Code::Archive, message).in_file(name));
    }
    Ok(opened)
}

/// Adds to `bytes`, as far as the size limit allows.
fn unpack(unpacker: impl Read, bytes: &mut Vec<u8>) -> std::result::Result<(), String> {
    let room = MOST_BYTES - bytes.len();
    match unpacker.take(room as u64 + 1).read_to_end(bytes) {
        Ok(added) if added <= room => Ok(()),
        Ok(_) => Err(format!("it unpacks to more than the limit of {} MiB", MOST_BYTES >> 20)),
        Err(error) => {
            Err(format!("the archive is damaged after {} unpacked bytes: {error}", bytes.len()))
        }
    }
}

/// What to take from a zip of several files, best first. Among equals, the archive's order decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Tape,
    Snapshot,
    Program,
    /// A text that has a line of BASIC, but is not called a listing and may be the instructions.
    LikelyListing,
    Screen,
    Text,
    Unknown,
}

impl Rank {
    /// The name counts only where the content leaves a doubt.
    fn of(format: Option<Format>, name: &str) -> Self {
        match (format, &extension(Path::new(name))[..]) {
            (Some(Format::Tape(_)), _) | (None, "tap" | "tzx" | "pzx") => Self::Tape,
            (Some(Format::Snapshot(_) | Format::Cartridge), _)
            | (None, "szx" | "z80" | "sna" | "dck") => Self::Snapshot,
            (Some(Format::Screen), _) | (None | Some(Format::Plus3Dos), "scr") => Self::Screen,
            (Some(Format::Plus3Dos | Format::Tokenized), _) | (_, "bas") => Self::Program,
            (Some(Format::Listing), _) => Self::LikelyListing,
            (Some(Format::Text), _) => Self::Text,
            (None, _) => Self::Unknown,
        }
    }
}

struct Zip<'a> {
    name: &'a str,
    archive: ZipArchive<Cursor<&'a [u8]>>,
    unpacked: usize,
}

impl<'a> Zip<'a> {
    fn new(name: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            Error::in_file(name, format!("the archive cannot be read: {error}"))
        })?;
        Ok(Self { name, archive, unpacked: 0 })
    }

    /// Opens the best member that can be opened.
    fn open(mut self) -> Result<Opened> {
        let files: Vec<usize> = (0..self.archive.len())
            .filter(|&index| {
                let name = self.member_name(index);
                !name.ends_with(['/', '\\']) && !name.starts_with("__MACOSX")
            })
            .collect();
        let (mut failures, mut ranked) = (Vec::new(), Vec::new());
        // Nothing outranks a tape, so the members after one need not be looked at.
        for &index in &files {
            match self.rank(index)? {
                Rank::Tape => match self.open_member(index) {
                    Ok(opened) => return Ok(self.with_notices(opened, index, &files, failures)),
                    Err(error) => {
                        failures.extend((failures.len() < MOST_NAMES_SHOWN).then_some(error))
                    }
                },
                rank => ranked.push((rank, index)),
            }
        }
        ranked.sort();
        for (rank, index) in ranked {
            // A cover or the instructions are no stand-in for a program that is damaged.
            if rank > Rank::Program && !failures.is_empty() {
                break;
            }
            self.check_limit()?;
            match self.open_member(index) {
                Ok(opened) => return Ok(self.with_notices(opened, index, &files, failures)),
                Err(error) => failures.extend((failures.len() < MOST_NAMES_SHOWN).then_some(error)),
            }
        }
        let empty = || Error::in_file(self.name, "the archive is empty");
        Err(failures.into_iter().next().unwrap_or_else(empty))
    }

    fn member_name(&self, index: usize) -> String {
        self.archive.name_for_index(index).and_then(|name| name.ok()).unwrap_or_default().into()
    }

    fn rank(&mut self, index: usize) -> Result<Rank> {
        self.check_limit()?;
        let mut sample = Vec::new();
        let member = self.archive.by_index(index);
        let is_read = member.is_ok_and(|it| it.take(SAMPLE_SIZE).read_to_end(&mut sample).is_ok());
        self.unpacked += sample.len();
        Ok(Rank::of(is_read.then(|| Format::of(&sample)).flatten(), &self.member_name(index)))
    }

    fn check_limit(&self) -> Result<()> {
        if self.unpacked <= MOST_UNPACKED {
            return Ok(());
        }
        let cause =
            format!("its members unpack to more than the limit of {} MiB", MOST_UNPACKED >> 20);
        Err(Error::in_file(self.name, cause))
    }

    fn open_member(&mut self, index: usize) -> Result<Opened> {
        let (name, mut bytes) = (format!("{}/{}", self.name, self.member_name(index)), Vec::new());
        let member =
            self.archive.by_index(index).map_err(|it| format!("it cannot be unpacked: {it}"));
        let outcome = member.and_then(|member| unpack(member, &mut bytes));
        self.unpacked += bytes.len();
        outcome.map_err(|cause| Error::in_file(&name, cause))?;
        bytes.shrink_to_fit();
        Opened::unpacked(&name, &bytes)
    }

    fn with_notices(
        &self,
        mut opened: Opened,
        taken: usize,
        files: &[usize],
        failures: Vec<Error>,
    ) -> Opened {
        let quoted = |index| format!("\"{}\"", self.member_name(index));
        let others = files.iter().copied().filter(|&index| index != taken);
        let names: Vec<_> = others.take(MOST_NAMES_SHOWN).map(quoted).collect();
        if !names.is_empty() {
            let more = match files.len() - 1 - names.len() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let message =
                format!("took {}, and passed over {}{more}", quoted(taken), names.join(", "));
            opened.notices.push(Diagnostic::note(Code::Archive, message).in_file(self.name));
        }
        opened
            .notices
            .extend(failures.iter().map(|it| Diagnostic::note(Code::Archive, it.to_string())));
        opened
    }
}
