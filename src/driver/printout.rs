//! What a program prints, as text: on the screen, and on the printer.

use super::Wait;
use crate::basic::charset::{self, ENTER};
use crate::basic::{keyword, sysvar};
use crate::machine::{Hook, Machine};

const COMMA: u8 = 6;
const TAB: u8 = 23;
/// The columns of the screen, and of the ZX Printer.
const WIDTH: u8 = 32;

/// Finished lines collect in `screen.text` and `printer.text`, to be drained as they grow.
#[derive(Clone, Default)]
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
            Hook::SerialPrint => {
                let Some(editor) = machine.model().rom().editor else { return };
                let [column, width] =
                    [editor.printer_column, editor.printer_width].map(|at| machine.peek(at));
                self.printer.print_on_roll(machine.cpu.a, column, width.max(1));
            }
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

    /// The screen's text from an offset on, with the lines that are still open.
    pub fn screen_from(&self, offset: usize) -> String {
        let Self { screen, lower, .. } = self;
        let gap = if screen.line.is_empty() || lower.text.len() + lower.line.len() == 0 {
            ""
        } else {
            "\n"
        };
        [&screen.text[offset..], &screen.line, gap, &lower.text, &lower.line].concat()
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
        // The TS 2068 spells out STICK and FREE even in a string, and its other keywords in a listing.
        let is_listing = machine.peek(sysvar::FLAGS) & sysvar::PRINTS_CHARACTERS == 0;
        let is_spelt = is_listing || matches!(code, keyword::STICK | keyword::FREE);
        if code < charset::FIRST_BLOCK && keyword::is_keyword(code, machine.model()) && is_spelt {
            return;
        }
        // The ROM counts columns down from 33, and rows down from 24.
        let position = |at: u16| (machine.peek(at + 1), 33_u8.saturating_sub(machine.peek(at)));
        let error_handler = machine.peek_word(machine.peek_word(sysvar::ERR_SP));
        let in_editor = machine.model().rom().basic.editor_error_handlers.contains(&error_handler);
        if machine.peek(sysvar::FLAGS) & sysvar::PRINTER_IN_USE != 0 {
            self.printer.print_on_roll(code, position(sysvar::P_POSN).1, WIDTH);
        } else if self.is_muted || in_editor {
        } else if machine.peek(sysvar::TV_FLAG) & sysvar::LOWER_SCREEN != 0 {
            self.lower.print(code, position(sysvar::S_POSNL), WIDTH);
        } else {
            self.screen.print(code, position(sysvar::S_POSN), WIDTH);
        }
    }
}

/// A line that runs past the right margin stays one line. AT begins a new one, unless it only moves
/// further along the same row.
#[derive(Clone, Default)]
pub struct Sheet {
    pub text: String,
    line: String,
    /// The row and column after the last character.
    next: (u8, u8),
    /// The spaces now coming are a comma's or a TAB's.
    is_padding: bool,
    /// How much of the open line [`Self::take_news`] has given.
    told: usize,
}

impl Sheet {
    /// Drains the text, and gives the open line too as far as it goes.
    pub fn take_news(&mut self) -> String {
        let open = self.line.trim_end();
        let all = std::mem::take(&mut self.text) + open;
        all[std::mem::replace(&mut self.told, open.len())..].into()
    }

    /// A printer has no rows, so each character is on the row of the one before.
    fn print_on_roll(&mut self, code: u8, column: u8, width: u8) {
        self.print(code, (self.next.0, column), width);
    }

    /// The column is `width` when the row is full, and the character will begin the next.
    fn print(&mut self, code: u8, (row, column): (u8, u8), width: u8) {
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
        let has_wrapped = last_column == width && column % width == 0;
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
        self.line.extend(std::iter::repeat_n(' ', (column % width).saturating_sub(from).into()));
        self.line.push(character);
        self.is_padding &= character == ' ';
        self.next = (row.wrapping_sub(u8::from(column == width)), column % width + 1);
    }

    fn end_line(&mut self) {
        self.text += std::mem::take(&mut self.line).trim_end();
        self.text.push('\n');
        self.next.1 = 0;
        self.is_padding = false;
    }

    fn end_open_line(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
    }
}
