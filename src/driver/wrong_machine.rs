//! Signs that a running program was written for another model.

use crate::basic::{Program, Report, console};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::machine::{Machine, Model};
use crate::z80::InterruptMode;

/// The model whose ports the last frame wrote to in vain.
pub fn by_ports(machine: &Machine, ignores_ay: bool) -> Option<Model> {
    let writes = machine.devices.log.stray_writes.iter();
    let mut writes = writes.filter(|it| !ignores_ay || it.ay_access().is_none());
    writes.find_map(|&it| machine.model().hinted_at_by(it))
}

/// The model whose keyword the ROM has just called nonsense.
pub fn by_report(machine: &Machine) -> Option<Model> {
    let report = Report::current(machine);
    if report.code() != 'C' {
        return None;
    }
    let program = Program::in_memory(machine)?;
    let mut keywords = program.foreign_keywords(machine.model());
    keywords.find(|it| Some(it.line) == report.line()).map(|it| it.model)
}

pub fn notice(wanted: Model, own: Model) -> Diagnostic {
    let message = format!("it uses features of the {wanted} that this {own} lacks");
    let remedy = Remedy { setting: Setting::Machine(wanted), effect: "has them" };
    Diagnostic::note(Code::Machine, message).with_remedy(remedy)
}

/// What may keep a snapshot's program from running on `resumed` as it did on `saved`.
pub fn of_snapshot(saved: &Machine, resumed: &Machine, is_named: bool) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    if resumed.model() == Model::Spectrum128
        && !is_named
        && let Some(sign) = sign_of_pentagon(resumed)
    {
        let message = format!("its program looks like a Pentagon's, as {sign}");
        let remedy =
            Remedy { setting: Setting::Machine(Model::Pentagon), effect: "runs it on one" };
        notices.push(Diagnostic::note(Code::Machine, message).with_remedy(remedy));
    }
    let [old, new] = [saved, resumed].map(|it| it.memory.rom());
    // A 48K's program keeps to 48 BASIC, which every Spectrum has.
    let is_replaced =
        old != new && (saved.model().has_banks() || !old.is_stock() || !new.is_stock());
    if is_replaced || has_other_paging_routines(resumed) {
        let message = "it was saved with another ROM, so it may fail when it next calls this one";
        notices.push(Diagnostic::note(Code::Rom, message));
    }
    notices
}

fn sign_of_pentagon(machine: &Machine) -> Option<&'static str> {
    /// TR-DOS moves the channels up to make room for its variables, among which is a RET.
    const CHANS: (u16, u16) = (23_631, 23_846);
    const RET: (u16, u8) = (23_746, 0xC9);
    let has_tr_dos_variables =
        machine.peek_word(CHANS.0) == CHANS.1 && machine.peek(RET.0) == RET.1;
    if machine.memory.has_add_on_rom() || has_tr_dos_variables {
        Some("it has used TR-DOS")
    } else if machine.cpu.mode == InterruptMode::Im2 && machine.cpu.i >> 6 == 1 {
        Some("its interrupt vectors are in memory that the 128K's ULA shares")
    } else {
        None
    }
}

/// Each ROM with an editor keeps routines in RAM, which have its own addresses in them.
fn has_other_paging_routines(machine: &Machine) -> bool {
    const SIZE: u16 = 0x52;
    let Some(editor) = machine.model().rom().editor else { return false };
    let (start, signature) = editor.signature;
    let routines = |it: &Machine| it.basic_memory().between(start, start + SIZE);
    let own = routines(machine);
    machine.memory.rom().is_stock()
        && console::is_in_128_basic(machine)
        && own.starts_with(signature)
        && console::booted(machine.model()).is_some_and(|booted| routines(booted) != own)
}
