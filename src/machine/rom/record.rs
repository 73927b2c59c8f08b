//! What typein knows about a ROM. Addresses have the customary names of the ROM's disassembly.

use std::ops::{Range, RangeInclusive};

use crate::machine::hooks::Hook;

pub struct RomRecord {
    /// In the order in which a file holds them.
    pub pages: &'static [RomPage],
    /// Which of the pages is the BASIC interpreter.
    pub basic_page: usize,
    /// Where a user can get the pages that are not built in.
    pub where_to_get: &'static str,
    pub basic: &'static BasicRoutines,
    pub tape: TapeRoutines,
    /// The full-screen editor, in a ROM that starts at a menu.
    pub editor: Option<&'static Editor>,
    /// The keywords that it has besides the 48K's, each with its token.
    pub extra_keywords: &'static [(u8, &'static str)],
    /// The page and address of LINE-SCAN, which checks the line being edited.
    pub line_scan: (usize, u16),
    /// PROG, once the ROM has started.
    pub program_start: u16,
    pub stack: Stack,
}

pub struct RomPage {
    pub size: usize,
    pub bytes: PageBytes,
    pub hooks: &'static [(u16, Hook)],
}

pub enum PageBytes {
    BuiltIn(&'static [u8]),
    /// The user must supply them.
    File(RomFile),
}

pub struct RomFile {
    pub usual_name: &'static str,
    pub sha1: &'static str,
    /// Built-in bytes that do the same as the page's first ones, for when it has not been supplied.
    pub stand_in: &'static [u8],
}

/// Places in the BASIC interpreter at which the machine does not stop.
pub struct BasicRoutines {
    /// The table of report messages, and how many it has.
    pub messages: (u16, u8),
    /// Where the wait for a key returns to after `scroll?`.
    pub after_scroll_key: u16,
    pub save_prompt: SavePrompt,
    /// The instruction after PAUSE's HALT.
    pub after_pause_halt: u16,
    /// ED-ERROR and ED-FULL. ERR_SP leads to one of them while the line editor is printing.
    pub editor_error_handlers: [u16; 2],
    /// SCREEN$ ends here with `JP STK-STO-$`, where `RET` was meant. None in a ROM without that bug.
    pub screen_bug: Option<u16>,
    /// The bytes that USR stacks after its hook, apart from the address that the code returns to.
    pub usr_stack: u16,
}

/// How SAVE waits for "any key".
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SavePrompt {
    /// In the usual wait for a key, which returns to one of these addresses.
    ReturnsTo(&'static [u16]),
    /// In a loop of its own that reads the keyboard, and ends with a `JR Z` at this page and address.
    Polls(usize, u16),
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
    /// The page and address of its table of reports, each entry of which is a message's address.
    pub messages: (usize, u16),
    /// The numbers of its reports that are printed with a letter. Later ones have none.
    pub lettered_reports: Range<u8>,
    /// Where SP is while one of its own banks is paged in.
    pub stack: RangeInclusive<u16>,
    /// The routines that change bank and stack, in which the two are briefly out of step.
    pub bank_switches: &'static [(usize, Range<u16>)],
    /// The address and first bytes of its paging routine in RAM, which shows that it is in use.
    pub signature: (u16, &'static [u8]),
    /// The system variables in which it remembers ports 7FFD and 1FFD.
    pub latch_copies: (u16, Option<u16>),
    /// The system variables for the printer's column and width.
    pub printer_column: u16,
    pub printer_width: u16,
}

/// Where the ROM keeps the machine stack.
#[derive(Clone, Copy)]
pub enum Stack {
    BelowRamtop,
    Below(u16),
}

impl RomRecord {
    /// The bytes in a file that holds all of it.
    pub fn size(&self) -> usize {
        self.offset_of(self.pages.len())
    }

    /// Where in such a file a page begins.
    pub fn offset_of(&self, page: usize) -> usize {
        self.pages[..page].iter().map(|page| page.size).sum()
    }

    /// The files that the user must supply.
    pub fn files(&self) -> impl Iterator<Item = &'static RomFile> + use<> {
        self.pages.iter().filter_map(RomPage::file)
    }
}

impl RomPage {
    pub fn file(&self) -> Option<&RomFile> {
        if let PageBytes::File(file) = &self.bytes { Some(file) } else { None }
    }
}
