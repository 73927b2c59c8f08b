//! The reports with which a run ends.

use std::fmt;

use super::{keyword, sysvar};
use crate::machine::{BASIC_ROM, Machine};

/// A statement's place in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// None for a command typed at the prompt.
    pub line: Option<u16>,
    /// Counted from 1.
    pub statement: u8,
}

impl Place {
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
    number: u8,
    message: String,
    pub(crate) place: Place,
}

impl Report {
    /// The report that the ROM is about to print.
    pub(crate) fn current(machine: &Machine) -> Self {
        const FIRST_OF_128K: u8 = 29;
        const MESSAGES_128K: u16 = 0x046C;
        let number = machine.peek(sysvar::ERR_NR).wrapping_add(1);
        let message = if number >= FIRST_OF_128K && !machine.memory.basic_rom_is_paged() {
            let start = machine.peek_word(MESSAGES_128K + 2 * u16::from(number - FIRST_OF_128K));
            keyword::rom_words(&machine.peek_between(start, start.saturating_add(32))).next()
        } else {
            keyword::rom_words(&BASIC_ROM[0x1392..]).take(28).nth(number.into())
        };
        let message = message.unwrap_or_else(|| "Unknown report".into());
        Self { number, message, place: Place::current(machine) }
    }

    /// Whether it is anything but `0 OK` or `9 STOP statement`.
    pub fn is_error(&self) -> bool {
        !matches!(self.number, 0 | 9)
    }

    /// Whether the player asked for it.
    #[cfg(feature = "window")]
    pub(crate) fn is_break(&self) -> bool {
        matches!(self.code(), 'D' | 'L')
    }

    /// The digit or letter that it begins with.
    pub fn code(&self) -> char {
        match self.number {
            digit @ ..10 => char::from(b'0' + digit),
            letter @ 10..29 => char::from(b'A' + letter - 10),
            letter @ 29..55 => char::from(b'a' + letter - 29),
            _ => '?',
        }
    }

    /// The line at which the run ended; none for a command typed at the prompt.
    pub fn line(&self) -> Option<u16> {
        self.place.line
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}, {}", self.code(), self.message, self.place)
    }
}
