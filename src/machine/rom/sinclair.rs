//! The ROMs of the 48K and the 128K. See `roms/README.md` for where their bytes come from.

use super::record::{
    BasicRoutines, Editor, PageBytes, RomPage, RomRecord, SavePrompt, Stack, TapeRoutines,
};
use crate::machine::hooks::Hook;

/// The 48K's ROM.
pub static BASIC_ROM: &[u8; 0x4000] = include_bytes!(concat!(env!("OUT_DIR"), "/48.rom"));
/// Where the ROM has its characters, of eight bytes each, from the space on.
pub const ROM_FONT: usize = 0x3D00;
static BOTH_128_PAGES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/128.rom"));
pub const ROM_128_EDITOR: &[u8] = BOTH_128_PAGES.split_at(0x4000).0;
pub const ROM_128_BASIC: &[u8] = BOTH_128_PAGES.split_at(0x4000).1;

pub const BASIC_PAGE: RomPage = RomPage {
    size: 0x4000,
    bytes: PageBytes::BuiltIn(BASIC_ROM),
    hooks: &[
        (0x0005, Hook::Reset),       // START, at its jump to START/NEW
        (0x028E, Hook::KeyScan),     // KEY-SCAN
        (0x04D0, Hook::Save),        // SA-FLAG
        (0x056C, Hook::Load),        // LD-START
        (0x05F3, Hook::TapeRead),    // LD-SAMPLE, after its IN
        (0x09F4, Hook::Print),       // PRINT-OUT
        (0x12B4, Hook::LineEntered), // MAIN-2, after the editor
        (0x1303, Hook::Report),      // MAIN-4
        (0x15E2, Hook::KeyWait),     // WAIT-KEY1, as it goes round again
        (0x1B3D, Hook::Statement),   // STMT-L-1, once it has found a command
        (0x2646, Hook::Inkey),       // S-INKEY$, at its scan
        (0x34A8, Hook::In),          // in
        (0x34AF, Hook::Peek),        // peek
        (0x34B6, Hook::Usr),         // usr-no
    ],
};

pub const BASIC: BasicRoutines = BasicRoutines {
    messages: (0x1392, 28),
    after_scroll_key: 0x0CB6,
    save_prompt: SavePrompt::ReturnsTo(&[0x0984]),
    after_pause_halt: 0x1F3E,
    editor_error_handlers: [0x107F, 0x1167],
    screen_bug: Some(0x257D),
    usr_stack: 0,
};

pub const ROM_48: RomRecord = RomRecord {
    pages: &[BASIC_PAGE],
    basic_page: 0,
    where_to_get: "it is built in",
    basic: &BASIC,
    tape: TapeRoutines {
        save_bytes: 0x04C2,
        load_bytes: 0x0556,
        after_header: 0x0771,
        after_data: 0x0805,
    },
    editor: None,
    extra_keywords: &[],
    line_scan: (0, 0x1B17),
    program_start: 23_755,
    stack: Stack::BelowRamtop,
};

const EDITOR_PAGE: RomPage = RomPage {
    size: 0x4000,
    bytes: PageBytes::BuiltIn(ROM_128_EDITOR),
    hooks: &[
        (0x0001, Hook::Reset),
        (0x032C, Hook::Report),
        (0x0807, Hook::SerialPrint), // a character
        (0x081E, Hook::SerialPrint), // a control code
        (0x17D6, Hook::Statement),
        (0x1B47, Hook::Restart), // the menu's "48 BASIC"
        (0x25E5, Hook::KeyWait), // with a report on the screen
        (0x3685, Hook::KeyWait),
    ],
};

pub const EDITOR: Editor = Editor {
    messages: (0, 0x046C),
    lettered_reports: 29..44,
    stack: 0x5B7C..=0x5BFF,
    bank_switches: &[(0, 0x1F20..0x1F5F)],
    signature: (0x5B00, &[0xF5, 0xC5, 0x01, 0xFD, 0x7F]),
    latch_copies: (0x5B5C, None),
    printer_column: 0x5B63,
    printer_width: 0x5B64,
};

pub const ROM_128: RomRecord = RomRecord {
    pages: &[EDITOR_PAGE, RomPage { bytes: PageBytes::BuiltIn(ROM_128_BASIC), ..BASIC_PAGE }],
    basic_page: 1,
    editor: Some(&EDITOR),
    extra_keywords: &[(0xA3, "SPECTRUM"), (0xA4, "PLAY")],
    line_scan: (0, 0x17AF),
    ..ROM_48
};
