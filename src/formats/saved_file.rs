//! A file as the Spectrum saves it, on a tape or on a disk.

use std::fmt;

use super::bytes::{Fault, Result};
use crate::basic::{LINE_LIMIT, Program, charset, keyword};
use crate::machine::SCREEN_SIZE;

pub const SCREEN_START: u16 = 0x4000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedFile {
    /// As LOAD takes it.
    pub name: Vec<u8>,
    /// None for bytes that have no header.
    pub kind: Option<FileKind>,
    pub data: Vec<u8>,
    /// Whole sectors that TR-DOS counts as the file's, though they are past its length.
    pub extra: Vec<u8>,
    /// Why `data` may be short or wrong.
    pub damage: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Program { autostart: u16, program_length: u16 },
    Array { letter: char, is_string: bool },
    Code { start: u16 },
}

impl FileKind {
    /// In place of a number that a header has no use for, or of the line of a program that only loads.
    pub const UNUSED: u16 = 0x8000;

    /// From a header's type, and the two numbers after its length.
    pub fn of_fields(number: u8, [first, second]: [u16; 2]) -> Option<Self> {
        let name = first.to_le_bytes()[1] & 0x1F;
        Some(match number {
            0 => Self::Program { autostart: first, program_length: second },
            1 => Self::of_array(name),
            2 => Self::of_array(name | 0x40),
            3 => Self::Code { start: first },
            _ => return None,
        })
    }

    /// From the first byte that it has as a variable.
    pub fn of_array(name: u8) -> Self {
        Self::Array { letter: char::from(name & 0x1F | 0x60), is_string: name & 0x40 != 0 }
    }

    pub fn fields(self) -> (u8, [u16; 2]) {
        match self {
            Self::Program { autostart, program_length } => (0, [autostart, program_length]),
            Self::Array { letter, is_string } => {
                let name = letter as u16 & 0x1F | if is_string { 0xC0 } else { 0x80 };
                (1 + u8::from(is_string), [name << 8, Self::UNUSED])
            }
            Self::Code { start } => (3, [start, Self::UNUSED]),
        }
    }

    /// A file of this kind, in the words of LOAD and SAVE.
    pub fn describe(self, name: &[u8], length: usize) -> String {
        let name = charset::display(name.trim_ascii_end());
        match self {
            Self::Program { autostart: LINE_LIMIT.., .. } => {
                format!("Program \"{name}\", {length} bytes")
            }
            Self::Program { autostart, .. } => {
                format!("Program \"{name}\" LINE {autostart}, {length} bytes")
            }
            Self::Array { letter, is_string } => {
                let dollar = if is_string { "$" } else { "" };
                format!("Array \"{name}\" DATA {letter}{dollar}(), {length} bytes")
            }
            Self::Code { start: SCREEN_START } if length == SCREEN_SIZE => {
                format!("Bytes \"{name}\" SCREEN$")
            }
            Self::Code { start } => format!("Bytes \"{name}\" CODE {start},{length}"),
        }
    }
}

impl SavedFile {
    pub fn of_bytes(data: Vec<u8>) -> Self {
        Self { data, ..Self::default() }
    }

    pub fn of_code(start: u16, data: Vec<u8>) -> Self {
        Self { kind: Some(FileKind::Code { start }), ..Self::of_bytes(data) }
    }

    /// The program must fit in memory.
    pub fn of_program(program: &Program) -> Self {
        let autostart = program.autostart.unwrap_or(FileKind::UNUSED);
        Self {
            name: program.name.clone().unwrap_or_default(),
            kind: Some(FileKind::Program { autostart, program_length: program.bytes.len() as u16 }),
            ..Self::of_bytes([&program.bytes[..], &program.variables].concat())
        }
    }

    /// LOAD, too, looks only at the first ten characters of a name on a tape.
    pub fn named(self, name: &str) -> Self {
        Self { name: unpadded(&charset::tape_name(name)), ..self }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == unpadded(&charset::tape_name(name))
    }

    pub fn program(&self) -> Option<Program> {
        let FileKind::Program { autostart, program_length } = self.kind? else { return None };
        let name = Some(self.name.clone());
        Some(Program { name, ..Program::from_saved(&self.data, program_length, autostart) })
    }

    /// Bytes with no header that begin with a line of BASIC are most likely a program whose header is lost.
    pub fn as_program_with_no_header(&self) -> Option<Self> {
        // A block whose checksum is wrong still has its flag.
        let data = self.data.strip_prefix(&[0xFF]).unwrap_or(&self.data);
        let program =
            Program { bytes: data.get(..0xC000).unwrap_or(data).into(), ..Program::default() };
        let is_sound = |text: &[u8]| matches!(text, [first, .., charset::ENTER] if keyword::is_command(*first));
        let lines = program.lines().take_while(|line| line.body.ends_with(&[charset::ENTER]));
        let program_length = lines.map(|line| 4 + line.body.len() as u16).sum();
        let kind = Some(FileKind::Program { autostart: FileKind::UNUSED, program_length });
        let damage = self.damage.clone().or(Some("its header is missing".into()));
        let is_program =
            self.kind.is_none() && program.lines().next().is_some_and(|it| is_sound(it.body));
        is_program.then(|| Self { kind, damage, data: program.bytes.clone(), ..self.clone() })
    }

    /// The address that CODE was saved from.
    pub fn start(&self) -> Option<u16> {
        if let FileKind::Code { start } = self.kind? { Some(start) } else { None }
    }

    pub fn is_screen(&self) -> bool {
        self.start() == Some(SCREEN_START) && self.data.len() == SCREEN_SIZE
    }

    /// For a fault in it.
    pub fn place(&self) -> String {
        match self.kind {
            None if self.name.is_empty() => "a block with no header".into(),
            _ if self.name.is_empty() => "a file with no name".into(),
            _ => format!("the file \"{}\"", charset::display(&self.name)),
        }
    }

    /// Itself, unless it is damaged.
    pub fn whole(mut self) -> Result<Self> {
        self.damage.take().map_or(Ok(self), Err)
    }
}

/// A name without the spaces that fill its field.
pub fn unpadded(name: &[u8]) -> Vec<u8> {
    name[..name.iter().rposition(|&it| it != b' ').map_or(0, |last| last + 1)].into()
}

pub fn padded<const N: usize>(name: &[u8]) -> [u8; N] {
    std::array::from_fn(|at| name.get(at).copied().unwrap_or(b' '))
}

impl fmt::Display for SavedFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let length = self.data.len();
        match self.kind {
            Some(kind) => f.write_str(&kind.describe(&self.name, length)),
            None if self.name.is_empty() => write!(f, "{length} bytes with no header"),
            None => write!(f, "File \"{}\", {length} bytes", charset::display(&self.name)),
        }
    }
}
