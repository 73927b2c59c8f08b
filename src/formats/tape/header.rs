//! The ROM's files on tape: a 17-byte header, and then the data.

use std::fmt;
use std::ops::RangeInclusive;

use crate::basic::Program;
use crate::formats::bytes::words;
use crate::formats::saved_file::{FileKind, SCREEN_START, SavedFile, padded, unpadded};
use crate::machine::SCREEN_SIZE;
use crate::machine::tape::{Tape, framed, parity};

#[derive(Clone, Copy)]
pub struct Header {
    pub name: [u8; 10],
    pub length: u16,
    pub kind: FileKind,
}

impl Header {
    /// `block` has its flag and checksum.
    pub fn of(block: &[u8]) -> Option<Self> {
        let &[0, kind, ref name @ .., l0, l1, a0, a1, b0, b1, _] = block else { return None };
        let [length, fields @ ..] = [[l0, l1], [a0, a1], [b0, b1]].map(u16::from_le_bytes);
        Some(Self { name: name.try_into().ok()?, length, kind: FileKind::of_fields(kind, fields)? })
    }

    /// The block that SAVE would make of it.
    pub fn block(&self) -> Vec<u8> {
        let (kind, [first, second]) = self.kind.fields();
        framed(0x00, &[&[kind], &self.name[..], &words(&[self.length, first, second])].concat())
    }

    /// A program's header, with the name and the first line that `program` has.
    pub fn relabelled(mut self, program: &Program) -> Self {
        self.name = padded(program.name.as_deref().unwrap_or_default());
        if let FileKind::Program { autostart, .. } = &mut self.kind {
            *autostart = program.autostart.unwrap_or(*autostart);
        }
        self
    }

    pub fn is_screen(&self) -> bool {
        self.kind == FileKind::Code { start: SCREEN_START }
            && usize::from(self.length) == SCREEN_SIZE
    }

    /// `block` is the data that follows it, from its flag.
    fn file(&self, own_block: &[u8], block: &[u8]) -> SavedFile {
        let length = usize::from(self.length);
        let is_whole = parity(block) == 0;
        // The last byte of a block that is cut short is data, and not a checksum.
        let data = &block[1..(block.len() - usize::from(is_whole)).clamp(1, 1 + length)];
        let damage = if parity(own_block) != 0 {
            Some("its header's checksum is wrong".into())
        } else if data.len() < length && !is_whole {
            Some(format!("it is cut short after {} of its {length} bytes", data.len()).into())
        } else {
            (!is_whole).then(|| "its checksum is wrong".into())
        };
        SavedFile {
            name: unpadded(&self.name),
            kind: Some(self.kind),
            damage,
            ..SavedFile::of_bytes(data.into())
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.kind.describe(&self.name, self.length.into()))
    }
}

/// What to load first: a program if there is one, since LOAD "" passes over the rest.
pub fn first_header(tape: &Tape) -> Option<Header> {
    let headers = || tape.data().filter_map(Header::of);
    headers()
        .find(|header| matches!(header.kind, FileKind::Program { .. }))
        .or_else(|| headers().next())
}

/// Each header with its data, and each other block of bytes, with the indices of those blocks.
pub fn files(tape: &Tape) -> impl Iterator<Item = (RangeInclusive<usize>, SavedFile)> {
    let blocks =
        tape.blocks.iter().enumerate().filter_map(|(at, it)| Some((at, it.bytes.as_deref()?)));
    let mut blocks = blocks.peekable();
    std::iter::from_fn(move || {
        let (first, block) = blocks.next()?;
        if let Some(header) = Header::of(block)
            && let Some((last, data)) = blocks.next_if(|it| matches!(it.1, [0xFF, _, ..]))
        {
            return Some((first..=last, header.file(block, data)));
        }
        // A custom loader may have no flag, and a checksum of its own or none.
        let data = match block {
            [_, data @ .., _] if parity(block) == 0 => data,
            _ => block,
        };
        Some((first..=first, SavedFile::of_bytes(data.into())))
    })
}

/// The tape's BASIC programs, in order.
pub fn programs(tape: &Tape) -> impl Iterator<Item = Program> {
    files(tape).filter_map(|(_, file)| file.program())
}

/// The step at which the tape goes on once its first program has loaded, or 0 if it has none.
pub fn after_first_program(tape: &Tape) -> usize {
    let is_program = |header: Header| matches!(header.kind, FileKind::Program { .. });
    let played = tape.order.iter().map(|&index| &tape.blocks[index as usize]);
    let with_bytes = played.enumerate().filter_map(|(at, it)| Some((at, it.bytes.as_deref()?)));
    let mut from_header = with_bytes.skip_while(|(_, it)| !Header::of(it).is_some_and(is_program));
    from_header.nth(1).map_or(0, |(data, _)| data + 1)
}

/// The header, if it has one, and the data, as SAVE would make them.
pub fn blocks_of(file: &SavedFile) -> Vec<Vec<u8>> {
    let header =
        |kind| Header { name: padded(&file.name), length: file.data.len() as u16, kind }.block();
    let mut data = framed(0xFF, &file.data);
    // A damaged file must not load as if it were whole.
    if let (Some(checksum), Some(_)) = (data.last_mut(), &file.damage) {
        *checksum ^= 0xFF;
    }
    file.kind.map(header).into_iter().chain([data]).collect()
}

pub fn program_blocks(program: &Program) -> [Vec<u8>; 2] {
    blocks_of(&SavedFile::of_program(program)).try_into().expect("a program has a header")
}
