//! Telling a file's format by its content alone.

use super::foreign::Foreign;
use super::snapshot::SnapshotFormat;
use super::tape::{TapeFormat, tap};
use super::{dck, disk, plus3dos, png, rzx, tokenized};
use crate::basic::{self, keyword};
use crate::machine::disk::DiskFormat;
use crate::machine::{Model, is_screen_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tape(TapeFormat),
    Snapshot(SnapshotFormat),
    Disk(DiskFormat),
    Recording,
    /// A PNG or a JPEG.
    Picture,
    Plus3Dos,
    Tokenized,
    /// Text that has a numbered line of BASIC.
    Listing,
    /// Any other text, which may still be a listing.
    Text,
    Screen,
    Cartridge,
    Foreign(Foreign),
}

impl Format {
    /// The surest signs are tried first.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let is_screen_sized = is_screen_size(bytes.len());
        // Any bytes at all make a screen or an SNA, so other formats must be plain to see.
        let is_dump_sized = is_screen_sized || SnapshotFormat::is_sna_size(bytes.len());
        let tape = TapeFormat::of(bytes).filter(|&format| {
            format != TapeFormat::Tap || !is_dump_sized || !tap::ends_with_empty_block(bytes)
        });
        if bytes.starts_with(rzx::MAGIC) {
            Some(Self::Recording)
        } else if bytes.starts_with(png::MAGIC) || is_jpeg(bytes) {
            Some(Self::Picture)
        } else if let Some(foreign) = Foreign::of(bytes) {
            Some(Self::Foreign(foreign))
        } else if bytes.starts_with(plus3dos::MAGIC) {
            Some(Self::Plus3Dos)
        } else if dck::read(bytes).is_ok() {
            Some(Self::Cartridge)
        } else if let Some(format) = tape {
            Some(Self::Tape(format))
        } else if let Some(format) = disk::format_of(bytes) {
            Some(Self::Disk(format))
        } else if tokenized::read(bytes).is_some() {
            Some(Self::Tokenized)
        } else if let Some(text) = as_text(bytes).filter(|it| !is_dump_sized || has_command(it)) {
            Some(if text.lines().any(is_numbered_line) { Self::Listing } else { Self::Text })
        } else if let Some(format) = SnapshotFormat::of(bytes)
            .filter(|format| !is_screen_sized || format.read(bytes).is_ok())
        {
            Some(Self::Snapshot(format))
        } else if is_screen_sized {
            Some(Self::Screen)
        } else {
            tap::is_possible(bytes).then_some(Self::Tape(TapeFormat::Tap))
        }
    }
}

/// Its first bytes could also be a screen's pixels or a snapshot's registers, so one of their sizes
/// must end as a JPEG does too.
fn is_jpeg(bytes: &[u8]) -> bool {
    let is_dump_sized = is_screen_size(bytes.len()) || SnapshotFormat::is_sna_size(bytes.len());
    matches!(bytes, [0xFF, 0xD8, 0xFF, 0xC0..=0xFE, ..])
        && (!is_dump_sized || bytes.ends_with(&[0xFF, 0xD9]))
}

/// The start of a text. Any bytes decode as something, so a text must also have letters or be
/// blank, and not be mostly accents.
fn as_text(bytes: &[u8]) -> Option<String> {
    basic::decode(&bytes[..bytes.len().min(0x10000)]).filter(|text| {
        let plain = text.chars().filter(|it| it.is_ascii_graphic() || it.is_whitespace()).count();
        let is_blank = text.trim().is_empty() && !bytes.is_empty() && !bytes.contains(&0);
        let opens_like_basic =
            text.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '#');
        is_blank
            || text.contains(|it: char| it.is_ascii_alphabetic())
                && (opens_like_basic || 3 * plain > text.chars().count())
    })
}

/// Whether some line begins with a command, after its number if it has one.
fn has_command(text: &str) -> bool {
    text.lines().any(begins_with_command)
}

fn is_numbered_line(line: &str) -> bool {
    line.trim_start().starts_with(|it: char| it.is_ascii_digit()) && begins_with_command(line)
}

fn begins_with_command(line: &str) -> bool {
    let rest = line.trim_start_matches(|it: char| it.is_ascii_digit() || it.is_whitespace());
    rest.starts_with(|it: char| it.is_ascii_alphabetic())
        && keyword::all(Model::Spectrum48).any(|(token, word)| {
            let first_word = word.split(' ').next().unwrap_or(word);
            keyword::is_command(token)
                && rest
                    .get(..first_word.len())
                    .is_some_and(|it| it.eq_ignore_ascii_case(first_word))
        })
}
