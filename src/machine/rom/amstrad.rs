//! The ROMs of the +2, and version 4.0 of the +2A's and +3's.

use super::record::{BasicRoutines, Editor, PageBytes, RomFile, RomPage, RomRecord, SavePrompt};
use super::sinclair::{BASIC, BASIC_PAGE, EDITOR, ROM_128, ROM_128_BASIC, ROM_128_EDITOR};
use crate::machine::hooks::Hook;

const fn page(
    usual_name: &'static str,
    sha1: &'static str,
    stand_in: &'static [u8],
    hooks: &'static [(u16, Hook)],
) -> RomPage {
    RomPage { bytes: PageBytes::File(RomFile { usual_name, sha1, stand_in }), hooks, ..BASIC_PAGE }
}

/// The restarts and the interrupt routine, which are the same in the 128K's editor and the +2's.
const EDITOR_RESTARTS: &[u8] = ROM_128_EDITOR.split_at(0x66).0;

pub const ROM_PLUS_2: RomRecord = RomRecord {
    pages: &[
        page(
            "plus2-0.rom",
            "72703f9a3e734f3c23ec34c0727aae4ccbef9a91",
            EDITOR_RESTARTS,
            &[
                (0x0001, Hook::Reset),
                (0x032C, Hook::Report),
                (0x0826, Hook::SerialPrint), // a character
                (0x083D, Hook::SerialPrint), // a control code
                (0x17F5, Hook::Statement),
                (0x1B66, Hook::Restart), // the menu's "48 BASIC"
                (0x2604, Hook::KeyWait), // with a report on the screen
                (0x36AB, Hook::KeyWait),
            ],
        ),
        page(
            "plus2-1.rom",
            "de8b0d2d0379cfe7c39322a086ca6da68c7f23cb",
            ROM_128_BASIC,
            BASIC_PAGE.hooks,
        ),
    ],
    where_to_get: "they come with the Fuse emulator, and in Debian's non-free `spectrum-roms`",
    editor: Some(&Editor { bank_switches: &[(0, 0x1F3F..0x1F7E)], ..EDITOR }),
    line_scan: (0, 0x17CE),
    ..ROM_128
};

pub const ROM_PLUS_3: RomRecord = RomRecord {
    pages: &[
        // The editor.
        page(
            "plus3-0.rom",
            "e319ed08b4d53a5e421a75ea00ea02039ba6555b",
            &[],
            &[
                (0x0001, Hook::Reset),
                (0x0695, Hook::KeyWait), // with a report on the screen
                (0x08DF, Hook::Restart), // the menu's "48 BASIC"
                (0x1877, Hook::KeyWait),
            ],
        ),
        // The commands of +3 BASIC.
        page(
            "plus3-1.rom",
            "c9969fc36095a59787554026a9adc3b87678c794",
            &[],
            &[
                (0x0396, Hook::KeyWait), // FORMAT's question
                (0x0483, Hook::KeyWait), // ERASE's
                (0x0FE6, Hook::Statement),
                (0x12F5, Hook::DiskLoader),
                (0x1FB5, Hook::SerialPrint), // a character
                (0x1FCC, Hook::SerialPrint), // a control code
                (0x25D6, Hook::Report),
                (0x327B, Hook::KeyWait), // a question from +3DOS
            ],
        ),
        // +3DOS.
        page("plus3-2.rom", "22e50c6ba4157a3f6a821bd9937cd26e292775c6", &[], &[]),
        page(
            "plus3-3.rom",
            "65f031caa8148a5493afe42c41f4929deab26b4e",
            ROM_128_BASIC,
            BASIC_PAGE.hooks,
        ),
    ],
    basic_page: 3,
    // +3 BASIC has its own SAVE, which calls the wait through a paging routine in RAM.
    basic: &BasicRoutines { save_prompt: SavePrompt::ReturnsTo(&[0x0984, 0x5B2A]), ..BASIC },
    editor: Some(&Editor {
        messages: (1, 0x2705),
        bank_switches: &[(0, 0x05A7..0x05E6), (1, 0x2B64..0x2BA3)],
        latch_copies: (0x5B5C, Some(0x5B67)),
        ..EDITOR
    }),
    line_scan: (1, 0x0FBF),
    ..ROM_PLUS_2
};
