//! The ROM's files on tape: a 17-byte header, and then the data.

use std::fmt;

use crate::basic::{Program, charset};
use crate::formats::bytes::words;
use crate::machine::SCREEN_SIZE;
use crate::machine::tape::{Tape, framed};

const NO_AUTOSTART: u16 = 0x8000;

pub struct Header {
    name: [u8; 10],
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

    pub fn is_screen(&self) -> bool {
        self.kind == HeaderKind::Code { start: 0x4000 } && usize::from(self.length) == SCREEN_SIZE
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, length) = (charset::display(self.name.trim_ascii_end()), self.length);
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

/// The tape's BASIC programs, in order.
pub fn programs(tape: &Tape) -> impl Iterator<Item = Program> {
    tape.data().zip(tape.data().skip(1)).filter_map(|(header, data)| {
        let (header, [0xFF, data @ .., _]) = (Header::of(header)?, data) else { return None };
        let HeaderKind::Program { autostart, program_length } = header.kind else { return None };
        let data = &data[..data.len().min(header.length.into())];
        Some(Program {
            name: Some(header.name.into()),
            ..Program::from_saved(data, program_length, autostart)
        })
    })
}

/// The header and data blocks that SAVE would make. The program must fit in memory.
pub fn program_blocks(program: &Program) -> [Vec<u8>; 2] {
    let mut name = program.name.clone().unwrap_or_default();
    name.resize(10, b' ');
    let sizes = words(&[
        program.size() as u16,
        program.autostart.unwrap_or(NO_AUTOSTART),
        program.bytes.len() as u16,
    ]);
    [
        framed(0x00, &[&[0], &name[..], &sizes].concat()),
        framed(0xFF, &[&program.bytes[..], &program.variables].concat()),
    ]
}
