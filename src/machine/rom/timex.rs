//! The ROMs of the TC2048 and the TS 2068.

use super::record::{
    BasicRoutines, PageBytes, RomFile, RomPage, RomRecord, SavePrompt, Stack, TapeRoutines,
};
use super::sinclair::{BASIC_PAGE, BASIC_ROM, ROM_48};
use crate::machine::hooks::Hook;

/// The 48K's, except that it clears port FF just before it prints its copyright message.
static TC_2048_IMAGE: [u8; 0x4000] = {
    const STUB: usize = 0x386E;
    let mut image = *BASIC_ROM;
    // CALL STUB, in place of CALL PO-MSG.
    [image[0x129A], image[0x129B]] = (STUB as u16).to_le_bytes();
    // OUT (FF),A; CALL PO-MSG; RET.
    let stub = [0xD3, 0xFF, 0xCD, 0x0A, 0x0C, 0xC9];
    image.split_at_mut(STUB).1.split_at_mut(stub.len()).0.copy_from_slice(&stub);
    image
};

pub const ROM_2048: RomRecord = RomRecord {
    pages: &[RomPage { bytes: PageBytes::BuiltIn(&TC_2048_IMAGE), ..BASIC_PAGE }],
    ..ROM_48
};

const HOME: RomPage = RomPage {
    size: 0x4000,
    bytes: PageBytes::File(RomFile {
        usual_name: "tc2068-0.rom",
        sha1: "1446cb2780a9dedf640404a639fa3ae518b2d8aa",
        stand_in: &[],
    }),
    hooks: &[
        (0x0005, Hook::Reset),
        (0x02B0, Hook::KeyScan),
        (0x0500, Hook::Print),
        (0x0E3A, Hook::LineEntered),
        (0x0EC8, Hook::Report), // once ON ERR has passed it over
        (0x11DD, Hook::KeyWait),
        (0x1A5A, Hook::Statement),
        (0x2914, Hook::In), // STICK
        (0x2A04, Hook::Inkey),
        (0x3867, Hook::In),
        (0x386E, Hook::Peek),
        (0x3875, Hook::Usr),
    ],
};

const SAVE_PROMPT: u16 = 0x08BC;

/// It has the tape routines.
const EXROM: RomPage = RomPage {
    size: 0x2000,
    bytes: PageBytes::File(RomFile {
        usual_name: "tc2068-1.rom",
        sha1: "7e265a2c1f621ed365ea23bdcafdedbc79c1299c",
        stand_in: &[],
    }),
    hooks: &[
        (0x0076, Hook::Save),
        (0x0112, Hook::Load),
        (0x0199, Hook::TapeRead),
        (SAVE_PROMPT, Hook::KeyWait),
    ],
};

pub const ROM_2068: RomRecord = RomRecord {
    pages: &[HOME, EXROM],
    basic_page: 0,
    where_to_get: "they come with the Fuse emulator's source and its Windows and macOS builds; \
        ZEsarUX has the two joined, as ts2068.rom",
    basic: &BasicRoutines {
        messages: (0x0F66, 29),
        after_scroll_key: 0x07F1,
        save_prompt: SavePrompt::Polls(1, SAVE_PROMPT),
        after_pause_halt: 0x1FF3,
        editor_error_handlers: [0x0BE5, 0x0CCD],
        screen_bug: None,
        usr_stack: 4,
    },
    tape: TapeRoutines {
        save_bytes: 0x0068,
        load_bytes: 0x00FC,
        after_header: 0x04E0,
        after_data: 0x05C9,
    },
    editor: None,
    extra_keywords: &[
        (12, "DELETE"),
        (123, "ON ERR"),
        (124, "STICK"),
        (125, "SOUND"),
        (126, "FREE"),
        (127, "RESET"),
    ],
    line_scan: (0, 0x1A27),
    program_start: 26_710,
    stack: Stack::Below(0x6200),
};
