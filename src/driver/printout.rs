//! What a program prints, as text: on the screen, and on the printer.

use super::Wait;
use crate::basic::charset::{self, ENTER};
use crate::basic::sysvar;
use crate::machine::{Hook, Machine, address};

const COMMA: u8 = 6;
const TAB: u8 = 23;

/// Finished lines collect in `screen.text` and `printer.text`, to be drained as they grow.
#[derive(Default)]
pub struct Printout {
    pub screen: Sheet,
    pub printer: Sheet,
    /// The lower screen. It is held back, because the ROM's own prompts are printed there too.
    lower: Sheet,
    /// A run has ended, so what is printed now is the ROM's.
    is_muted: bool,
}

impl Printout {
    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        match hook {
            Hook::Print => self.print(machine.cpu.a, machine),
            Hook::KeyWait
                if matches!(Wait::at_key_wait(machine), Wait::Scroll | Wait::StartTape) =>
            {
                self.lower = Sheet::default();
            }
            Hook::Statement | Hook::Report | Hook::KeyWait => {
                self.take_lower_screen();
                self.is_muted = hook == Hook::Report || self.is_muted && hook == Hook::KeyWait;
            }
            _ => {}
        }
    }

    /// Ends the lines that are still open.
    pub fn finish(&mut self) {
        self.take_lower_screen();
        self.screen.end_open_line();
        self.printer.end_open_line();
    }

    fn take_lower_screen(&mut self) {
        self.lower.end_open_line();
        if !self.lower.text.is_empty() {
            self.screen.end_open_line();
            self.screen.text += &std::mem::take(&mut self.lower).text;
        }
    }

    fn print(&mut self, code: u8, machine: &Machine) {
        // The ROM counts columns down from 33, and rows down from 24.
        let position = |at: u16| (machine.peek(at + 1), 33_u8.saturating_sub(machine.peek(at)));
        let in_editor = matches!(
            machine.peek_word(machine.peek_word(sysvar::ERR_SP)),
            address::ED_ERROR | address::ED_FULL
        );
        if !machine.memory.basic_rom_is_paged() {
            // The 128K's serial port, which gets plain text.
            let column = self.printer.next.1;
            self.printer.print(code, (0, column % 32));
        } else if machine.peek(sysvar::FLAGS) & sysvar::PRINTER_IN_USE != 0 {
            self.printer.print(code, (0, position(sysvar::P_POSN).1));
        } else if self.is_muted || in_editor {
        } else if machine.peek(sysvar::TV_FLAG) & sysvar::LOWER_SCREEN != 0 {
            self.lower.print(code, position(sysvar::S_POSNL));
        } else {
            self.screen.print(code, position(sysvar::S_POSN));
        }
    }
}

/// A line that runs past the right margin stays one line. AT begins a new one, unless it only moves
/// further along the same row.
#[derive(Default)]
pub struct Sheet {
    pub text: String,
    line: String,
    /// The row and column after the last character.
    next: (u8, u8),
    /// The spaces now coming are a comma's or a TAB's.
    is_padding: bool,
}

impl Sheet {
    fn print(&mut self, code: u8, (row, column): (u8, u8)) {
        /// Keeps memory flat under a program that never prints a newline.
        const LONGEST_LINE: usize = 0x10000;
        match code {
            ENTER => self.end_line(),
            COMMA | TAB => self.is_padding = true,
            _ => {}
        }
        // A keyword comes back through here letter by letter.
        let Some(character) = charset::to_unicode(code) else { return };
        let (last_row, last_column) = self.next;
        let has_wrapped = last_column == 32 && column % 32 == 0;
        // A line that begins below the last row is moved up as its first character is printed.
        let has_scrolled = last_row <= 2 && row == last_row + 1 && column == last_column;
        let goes_on = if has_wrapped {
            !self.is_padding && last_row.wrapping_sub(row) <= 1
        } else {
            (row == last_row || has_scrolled) && column >= last_column
        };
        if !goes_on || self.line.len() > LONGEST_LINE {
            self.end_open_line();
        }
        let from = if self.line.is_empty() || has_wrapped { 0 } else { last_column };
        self.line.extend(std::iter::repeat_n(' ', (column % 32).saturating_sub(from).into()));
        self.line.push(character);
        self.is_padding &= character == ' ';
        self.next = (row.wrapping_sub(u8::from(column == 32)), column % 32 + 1);
    }

    fn end_line(&mut self) {
        self.text += std::mem::take(&mut self.line).trim_end();
        self.text.push('\n');
        (self.next.1, self.is_padding) = (0, false);
    }

    fn end_open_line(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
    }
}
