//! The reports with which a run ends.

use std::fmt;

use super::sysvar;
use crate::basic::{LINE_LIMIT, keyword};
use crate::machine::Machine;

/// A statement's place in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// None for a command typed at the prompt.
    pub line: Option<u16>,
    /// Counted from 1.
    pub statement: u8,
}

impl Place {
    /// GO SUB and FOR each keep their line, and the number of the statement after them.
    pub(super) fn before([low, high, next]: [u8; 3]) -> Self {
        let line = Some(u16::from_le_bytes([low, high])).filter(|&line| line < LINE_LIMIT);
        Self { line, statement: next.wrapping_sub(1) }
    }

    pub fn current(machine: &Machine) -> Self {
        let line = Some(machine.peek_word(sysvar::PPC)).filter(|line| line & 0x8000 == 0);
        Self { line, statement: machine.peek(sysvar::SUBPPC) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line.unwrap_or(0), self.statement)
    }
}

/// How a run ended. It displays as on the screen: `6 Number too big, 20:2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub(crate) number: u8,
    /// The +3's disk errors are shown without one.
    has_code: bool,
    message: String,
    pub(crate) place: Place,
}

impl Report {
    /// The report that the ROM is about to print.
    pub(crate) fn current(machine: &Machine) -> Self {
        let number = machine.peek(sysvar::ERR_NR).wrapping_add(1);
        Self::new(number, Place::current(machine), machine)
    }

    /// `number` is one more than ERR_NR.
    pub(crate) fn new(number: u8, place: Place, machine: &Machine) -> Self {
        let rom = machine.memory.rom();
        let editor = rom.record.editor.filter(|editor| number >= editor.lettered_reports.start);
        let message = match editor {
            Some(editor) => {
                let page = rom.page(editor.messages.0);
                let first = editor.lettered_reports.start;
                let entry = usize::from(editor.messages.1) + 2 * usize::from(number - first);
                let start = u16::from_le_bytes([page[entry], page[entry + 1]]);
                page.get(start.into()..).and_then(|text| keyword::rom_words(text).next())
            }
            None => {
                let (table, count) = rom.record.basic.messages;
                let words = keyword::rom_words(&rom.basic_page()[table.into()..]);
                words.take(count.into()).nth(number.into())
            }
        };
        let has_code = editor.is_none_or(|editor| editor.lettered_reports.contains(&number));
        Self {
            number,
            has_code,
            message: message.unwrap_or_else(|| "Unknown report".into()),
            place,
        }
    }

    /// Whether it is anything but `0 OK` or `9 STOP statement`.
    pub fn is_error(&self) -> bool {
        !matches!(self.number, 0 | 9)
    }

    /// Whether the player asked for it.
    pub(crate) fn is_break(&self) -> bool {
        matches!(self.code(), 'D' | 'L')
    }

    /// The digit or letter that it begins with, or `?` if it has none.
    pub fn code(&self) -> char {
        match self.number {
            _ if !self.has_code => '?',
            digit @ ..10 => char::from(b'0' + digit),
            letter @ 10..29 => char::from(b'A' + letter - 10),
            letter @ 29..55 => char::from(b'a' + letter - 29),
            _ => '?',
        }
    }

    /// As in `6 Number too big`.
    pub(crate) fn without_place(&self) -> String {
        if self.has_code {
            format!("{} {}", self.code(), self.message)
        } else {
            self.message.clone()
        }
    }

    /// The line at which the run ended; none for a command typed at the prompt.
    pub fn line(&self) -> Option<u16> {
        self.place.line
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}", self.without_place(), self.place)
    }
}
