//! Working the ROM from outside: booting it, and putting a program or a line where it expects one.

use std::sync::OnceLock;

use super::sysvar;
use crate::basic::charset::ENTER;
use crate::basic::{Diagnostic, Program};
use crate::diagnostic::{Code, Remedy};
use crate::error::{Error, Result};
use crate::machine::{Hook, Hooks, Machine, Model, SavePrompt, Stop};
use crate::z80::ZERO;

/// The ROM's stack, the edit line, and the 80 bytes that it always leaves free.
const KEPT_SPARE: usize = 140;
/// The most that any model has [`room`] for.
pub const ROOM: usize = room(Model::ALL[0]);

/// The most bytes of program and variables that leave the ROM room to run.
pub const fn room(model: Model) -> usize {
    model.basic_space() - KEPT_SPARE
}

/// A machine at its prompt or its menu, which boots only once. None if its ROM is missing.
pub fn booted(model: Model) -> Option<&'static Machine> {
    static MACHINES: [OnceLock<Machine>; Model::ALL.len()] = [const { OnceLock::new() }; _];
    let boot = || {
        let mut machine = Machine::new(model);
        wait_for_editor(&mut machine);
        machine
    };
    model.has_rom().then(|| MACHINES[model as usize].get_or_init(boot))
}

/// The error for a model whose ROM the user has not supplied.
pub fn missing_rom(model: Model) -> Diagnostic {
    let names: Vec<_> = model.rom().files().map(|file| file.usual_name).collect();
    let names = names.join(", ");
    let where_to_get = model.rom().where_to_get;
    Diagnostic::error(
        Code::MissingRom,
        format!("the {model}'s ROMs are needed, and were not found"),
    )
    .with_help(format!("they are usually called {names}; {where_to_get}"))
    .with_remedy(Remedy::ADD_ROMS)
}

/// At a [`Hook::Report`]: what was typed for an INPUT, if the ROM was in the middle of that.
pub fn answer_being_read(machine: &Machine) -> Option<Vec<u8>> {
    const WORKSP: u16 = 23649;
    let [start, at] = [WORKSP, sysvar::CH_ADD].map(|it| machine.peek_word(it));
    let rest = machine.basic_memory().between(start, start.saturating_add(255));
    let length = rest.iter().position(|&it| it == crate::basic::charset::ENTER)?;
    let is_in_it = (start..=start + length as u16).contains(&at);
    is_in_it.then(|| crate::basic::syntax::without_hidden_numbers(&rest[..length]).0)
}

/// Whether it is in 128 BASIC or +3 BASIC, which have a menu and a full-screen editor.
pub fn is_in_128_basic(machine: &Machine) -> bool {
    machine.model().rom().editor.is_some()
        && machine.peek(sysvar::FLAGS) & sysvar::IN_128_BASIC != 0
}

/// At a [`Hook::KeyWait`]: whether it is a SAVE that reads the keyboard for itself.
pub fn is_polling_to_save(machine: &Machine) -> bool {
    let place = machine.memory.paged_rom().map(|page| SavePrompt::Polls(page, machine.cpu.pc));
    place == Some(machine.model().rom().basic.save_prompt)
}

/// At a [`Hook::KeyWait`]: whether the ROM is about to find a key after all.
pub fn is_about_to_take_key(machine: &Machine) -> bool {
    if is_polling_to_save(machine) { machine.cpu.f & ZERO == 0 } else { has_unread_key(machine) }
}

/// At a [`Hook::KeyWait`]: answers a prompt that any key will do for.
pub fn press_any_key(machine: &mut Machine) {
    if is_polling_to_save(machine) { machine.cpu.f &= !ZERO } else { offer_key(machine, ENTER) }
}

/// Runs until the ROM wants a key. One that is not recognised is simply given long enough.
pub fn wait_for_editor(machine: &mut Machine) {
    let longest_boot = 5 * machine.model().second();
    let mut frames = 0;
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

/// As [`room`], but for a machine whose RAMTOP may have been moved.
pub fn check_room(machine: &Machine, program: &Program) -> Result<()> {
    let [start, top] = [sysvar::PROG, sysvar::RAMTOP].map(|at| usize::from(machine.peek_word(at)));
    let size = program.size();
    let room = top.saturating_sub(start + KEPT_SPARE);
    if size > room {
        Err(Error::input(format!("the program takes {size} bytes, and there is room for {room}")))
    } else {
        Ok(())
    }
}

impl Program {
    /// The program in a machine's memory; none if the system variables make no sense.
    pub fn in_memory(machine: &Machine) -> Option<Self> {
        let [start, variables, edit_line] =
            [sysvar::PROG, sysvar::VARS, sysvar::E_LINE].map(|at| machine.peek_word(at));
        (start > sysvar::RAMTOP && start <= variables && variables < edit_line).then(|| Self {
            bytes: machine.basic_memory().between(start, variables),
            variables: machine.basic_memory().between(variables, edit_line - 1),
            ..Self::default()
        })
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

/// Brings the editor's own copies of the paging latches into line with them.
pub fn note_latches(machine: &mut Machine) {
    if let Some((banks, plus3)) = machine.model().rom().editor.map(|editor| editor.latch_copies) {
        let latches = machine.memory.latches();
        machine.poke(banks, latches.banks);
        plus3.into_iter().for_each(|copy| machine.poke(copy, latches.plus3));
    }
}

/// Hands the editor each character code, and lets it deal with each.
pub fn type_codes(machine: &mut Machine, codes: &[u8]) {
    for &code in codes {
        offer_key(machine, code);
        wait_for_editor(machine);
    }
}

/// The ROM goes through the same loop to check a statement as to run it.
pub fn is_running(machine: &Machine) -> bool {
    machine.peek(sysvar::FLAGS) & sysvar::RUNNING != 0
}
