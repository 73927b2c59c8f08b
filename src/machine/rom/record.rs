//! What typein knows about a ROM. Addresses have the customary names of the ROM's disassembly.

use std::ops::{Range, RangeInclusive};

use crate::machine::hooks::Hook;

pub struct RomRecord {
    /// In the order in which a file holds them.
    pub pages: &'static [RomPage],
    /// Which of the pages is the BASIC interpreter.
    pub basic_page: usize,
    pub built_in: &'static [u8],
    pub basic: &'static BasicRoutines,
    pub tape: TapeRoutines,
    /// The full-screen editor, in a ROM that starts at a menu.
    pub editor: Option<&'static Editor>,
    /// The commands that it has besides the 48K's, each with its token.
    pub extra_keywords: &'static [(u8, &'static str)],
    /// The page and address of LINE-SCAN, which checks the line being edited.
    pub line_scan: (usize, u16),
    /// PROG, once the ROM has started.
    pub program_start: u16,
    pub stack: Stack,
}

pub struct RomPage {
    pub size: usize,
    pub hooks: &'static [(u16, Hook)],
}

/// Places in the BASIC interpreter at which the machine does not stop.
pub struct BasicRoutines {
    /// The table of report messages.
    pub messages: u16,
    /// Where the wait for a key returns to after `scroll?`.
    pub after_scroll_key: u16,
    /// Where the wait for a key returns to after SAVE's prompt.
    pub after_save_key: u16,
    /// The instruction after PAUSE's HALT.
    pub after_pause_halt: u16,
    /// ED-ERROR and ED-FULL. ERR_SP leads to one of them while the line editor is printing.
    pub editor_error_handlers: [u16; 2],
    /// SCREEN$ ends here with `JP STK-STO-$`, where `RET` was meant. None in a ROM without that bug.
    pub screen_bug: Option<u16>,
}

/// Where the 48K's tape routines are. Every ROM has them, instruction for instruction.
pub struct TapeRoutines {
    /// SA-BYTES.
    pub save_bytes: u16,
    /// LD-BYTES.
    pub load_bytes: u16,
    /// Where LD-BYTES returns to when BASIC has asked it for a header.
    pub after_header: u16,
    /// Where it returns to when BASIC has asked it for a file's data.
    pub after_data: u16,
}

/// The editor of the 128K and its successors, which has a RAM bank and a stack of its own.
pub struct Editor {
    pub page: usize,
    /// The number of its first report, and its table of their messages' addresses.
    pub messages: (u8, u16),
    /// Where SP is while one of its own banks is paged in.
    pub stack: RangeInclusive<u16>,
    /// The routines that change bank and stack, in which the two are briefly out of step.
    pub bank_switch: Range<u16>,
    /// The address and first bytes of its paging routine in RAM, which shows that it is in use.
    pub signature: (u16, &'static [u8]),
    /// The system variables for the serial printer's column and width.
    pub printer_column: u16,
    pub printer_width: u16,
}

/// Where the ROM keeps the machine stack.
#[derive(Clone, Copy)]
pub enum Stack {
    BelowRamtop,
}

impl RomRecord {
    /// The bytes in a file that holds all of it.
    pub fn size(&self) -> usize {
        self.pages.iter().map(|page| page.size).sum()
    }

    /// Where in such a file a page begins.
    pub fn offset_of(&self, page: usize) -> usize {
        self.pages[..page].iter().map(|page| page.size).sum()
    }
}
