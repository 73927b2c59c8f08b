//! The keys that work the ROM's editors.

use crate::basic::charset::ENTER;
use crate::basic::{console, sysvar};
use crate::machine::Machine;

pub const EDIT: u8 = 0x07;
pub const CURSOR_DOWN: u8 = 0x0A;
pub const CURSOR_UP: u8 = 0x0B;
const DELETE: u8 = 0x0C;
/// The full-screen editor has this from the 128K's keypad.
const KEYPAD_DELETE_RIGHT: u8 = 0xAA;

pub fn is_full_screen(machine: &Machine) -> bool {
    machine.model().rom().editor.is_some() && !machine.memory.basic_rom_is_paged()
}

/// Deletes the character after the cursor, for which the Spectrum has no key.
pub fn delete_forward(machine: &mut Machine) {
    let cursor = machine.peek_word(sysvar::K_CUR);
    if is_full_screen(machine) {
        console::offer_key(machine, KEYPAD_DELETE_RIGHT);
    } else if machine.basic_memory().peek(cursor) != ENTER {
        machine.poke_word(sysvar::K_CUR, cursor.wrapping_add(1));
        console::offer_key(machine, DELETE);
    }
}
