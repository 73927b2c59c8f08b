//! Working the ROM from outside: booting it, and putting a program or a line where it expects one.

use std::sync::OnceLock;

use super::charset::ENTER;
use super::{Program, sysvar};
use crate::machine::{Hook, Hooks, Machine, Model, Stop};

/// The ROM's stack, the edit line, and the 80 bytes that it always leaves free.
const KEPT_SPARE: usize = 140;
/// The most bytes of program and variables that leave the ROM room to run. No model has more.
pub const ROOM: usize = Model::Spectrum48.basic_space() - KEPT_SPARE;

/// A machine with Sinclair's ROM, at the 48K's prompt or the 128K's menu. It boots only once.
pub fn booted(model: Model) -> &'static Machine {
    static MACHINES: [OnceLock<Machine>; Model::ALL.len()] = [const { OnceLock::new() }; _];
    MACHINES[model as usize].get_or_init(|| {
        let mut machine = Machine::new(model);
        wait_for_editor(&mut machine);
        machine
    })
}

/// Runs until the ROM wants a key. One that is not recognised is simply given long enough.
pub fn wait_for_editor(machine: &mut Machine) {
    let (longest_boot, mut frames) = (5 * machine.model().second(), 0);
    while frames < longest_boot {
        match machine.run(Hooks::NONE | Hook::KeyWait) {
            Stop::FrameEnd => frames += 1,
            _ if has_unread_key(machine) => {}
            _ => break,
        }
    }
}

pub fn has_unread_key(machine: &Machine) -> bool {
    machine.peek(sysvar::FLAGS) & sysvar::NEW_KEY != 0
}

/// Hands the ROM a character, as its keyboard scan would.
pub fn offer_key(machine: &mut Machine, code: u8) {
    machine.poke(sysvar::LAST_K, code);
    machine.poke(sysvar::FLAGS, machine.peek(sysvar::FLAGS) | sysvar::NEW_KEY);
}

/// As [`ROOM`], but for a machine whose RAMTOP may have been moved.
pub fn check_room(machine: &Machine, program: &Program) -> Result<(), String> {
    let [start, top] = [sysvar::PROG, sysvar::RAMTOP].map(|at| usize::from(machine.peek_word(at)));
    let (size, room) = (program.size(), top.saturating_sub(start + KEPT_SPARE));
    if size > room {
        Err(format!("the program takes {size} bytes, and there is room for {room}"))
    } else {
        Ok(())
    }
}

/// Replaces the program and variables of a machine that waits in the editor.
pub fn install(machine: &mut Machine, program: &Program) {
    const END_OF_VARIABLES: u8 = 0x80;
    let start = machine.peek_word(sysvar::PROG);
    machine
        .basic_poke(start, &[&program.bytes[..], &program.variables, &[END_OF_VARIABLES]].concat());
    machine.poke_word(sysvar::VARS, start.wrapping_add(program.bytes.len() as u16));
    machine.poke_word(sysvar::E_LINE, start.wrapping_add(program.size() as u16).wrapping_add(1));
    set_edit_line(machine, &[]);
}

/// The line being edited, without its ENTER.
pub fn edit_line(machine: &Machine) -> Vec<u8> {
    let end = machine.peek_word(sysvar::WORKSP).saturating_sub(2);
    machine.basic_memory().between(machine.peek_word(sysvar::E_LINE), end)
}

pub fn set_edit_line(machine: &mut Machine, text: &[u8]) {
    let start = machine.peek_word(sysvar::E_LINE);
    let cursor = start.wrapping_add(text.len() as u16);
    machine.basic_poke(start, text);
    machine.basic_poke(cursor, &[ENTER, 0x80]);
    machine.poke_word(sysvar::K_CUR, cursor);
    for pointer in [sysvar::WORKSP, sysvar::STKBOT, sysvar::STKEND] {
        machine.poke_word(pointer, cursor.wrapping_add(2));
    }
}
