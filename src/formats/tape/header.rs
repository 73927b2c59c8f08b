//! The ROM's files on tape: a 17-byte header, and then the data.

use std::fmt;

use crate::basic::{Program, charset};
use crate::formats::bytes::words;
use crate::machine::SCREEN_SIZE;
use crate::machine::tape::{Tape, framed};

/// In place of a number that a header has no use for, or of the line of a program that only loads.
const UNUSED: u16 = 0x8000;

#[derive(Clone, Copy)]
pub struct Header {
    pub(super) name: [u8; 10],
    pub length: u16,
    pub kind: HeaderKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeaderKind {
    Program { autostart: u16, program_length: u16 },
    Array { letter: char, is_string: bool },
    Code { start: u16 },
}

impl Header {
    /// `block` has its flag and checksum.
    pub fn of(block: &[u8]) -> Option<Self> {
        let &[0, kind, ref name @ .., l0, l1, a0, a1, b0, b1, _] = block else { return None };
        let [length, first, second] = [[l0, l1], [a0, a1], [b0, b1]].map(u16::from_le_bytes);
        let kind = match kind {
            0 => HeaderKind::Program { autostart: first, program_length: second },
            1 | 2 => {
                HeaderKind::Array { letter: char::from(a1 & 0x1F | 0x60), is_string: kind == 2 }
            }
            3 => HeaderKind::Code { start: first },
            _ => return None,
        };
        Some(Self { name: name.try_into().ok()?, length, kind })
    }

    /// The block that SAVE would make of it.
    pub fn block(&self) -> Vec<u8> {
        let (kind, first, second) = match self.kind {
            HeaderKind::Program { autostart, program_length } => (0, autostart, program_length),
            HeaderKind::Array { letter, is_string } => {
                let name = letter as u16 & 0x1F | if is_string { 0xC0 } else { 0x80 };
                (1 + u8::from(is_string), name << 8, UNUSED)
            }
            HeaderKind::Code { start } => (3, start, UNUSED),
        };
        framed(0x00, &[&[kind], &self.name[..], &words(&[self.length, first, second])].concat())
    }

    /// A program's header, with the name and the first line that `program` has.
    pub fn relabelled(mut self, program: &Program) -> Self {
        let name = program.name.as_deref().unwrap_or_default();
        self.name = std::array::from_fn(|at| name.get(at).copied().unwrap_or(b' '));
        if let HeaderKind::Program { autostart, .. } = &mut self.kind {
            *autostart = program.autostart.unwrap_or(*autostart);
        }
        self
    }

    pub fn is_screen(&self) -> bool {
        self.kind == HeaderKind::Code { start: 0x4000 } && usize::from(self.length) == SCREEN_SIZE
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = charset::display(self.name.trim_ascii_end());
        let length = self.length;
        match self.kind {
            HeaderKind::Program { autostart: 0x4000.., .. } => {
                write!(f, "Program \"{name}\", {length} bytes")
            }
            HeaderKind::Program { autostart, .. } => {
                write!(f, "Program \"{name}\" LINE {autostart}, {length} bytes")
            }
            HeaderKind::Array { letter, is_string } => {
                write!(
                    f,
                    "Array \"{name}\" DATA {letter}{}(), {length} bytes",
                    if is_string { "$" } else { "" }
                )
            }
            HeaderKind::Code { .. } if self.is_screen() => write!(f, "Bytes \"{name}\" SCREEN$"),
            HeaderKind::Code { start } => write!(f, "Bytes \"{name}\" CODE {start},{length}"),
        }
    }
}

/// What to load first: a program if there is one, since LOAD "" passes over the rest.
pub fn first_header(tape: &Tape) -> Option<Header> {
    let headers = || tape.data().filter_map(Header::of);
    headers()
        .find(|header| matches!(header.kind, HeaderKind::Program { .. }))
        .or_else(|| headers().next())
}

/// Each header that has data after it: its block's index, itself, and the data.
pub fn files(tape: &Tape) -> impl Iterator<Item = (usize, Header, &[u8])> {
    let blocks =
        tape.blocks.iter().enumerate().filter_map(|(at, it)| Some((at, it.bytes.as_deref()?)));
    blocks.zip(tape.data().skip(1)).filter_map(|((index, header), data)| {
        let (header, [0xFF, data @ .., _]) = (Header::of(header)?, data) else { return None };
        Some((index, header, &data[..data.len().min(header.length.into())]))
    })
}

/// The tape's BASIC programs, in order.
pub fn programs(tape: &Tape) -> impl Iterator<Item = Program> {
    files(tape).filter_map(|(_, header, data)| {
        let HeaderKind::Program { autostart, program_length } = header.kind else { return None };
        let name = Some(header.name.into());
        Some(Program { name, ..Program::from_saved(data, program_length, autostart) })
    })
}

/// The step at which the tape goes on once its first program has loaded, or 0 if it has none.
pub fn after_first_program(tape: &Tape) -> usize {
    let is_program = |header: Header| matches!(header.kind, HeaderKind::Program { .. });
    let played = tape.order.iter().map(|&index| &tape.blocks[index as usize]);
    let with_bytes = played.enumerate().filter_map(|(at, it)| Some((at, it.bytes.as_deref()?)));
    let mut from_header = with_bytes.skip_while(|(_, it)| !Header::of(it).is_some_and(is_program));
    from_header.nth(1).map_or(0, |(data, _)| data + 1)
}

/// The header and data blocks that SAVE would make. The program must fit in memory.
pub fn program_blocks(program: &Program) -> [Vec<u8>; 2] {
    let kind =
        HeaderKind::Program { autostart: UNUSED, program_length: program.bytes.len() as u16 };
    let header = Header { name: [b' '; 10], length: program.size() as u16, kind };
    [
        header.relabelled(program).block(),
        framed(0xFF, &[&program.bytes[..], &program.variables].concat()),
    ]
}
