//! Signs that a running program was written for another model.

use crate::basic::{Program, Report};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::machine::{Machine, Model};

/// The model whose ports the last frame wrote to in vain.
pub fn by_ports(machine: &Machine) -> Option<Model> {
    machine.devices.log.stray_writes.iter().find_map(|&it| machine.model().hinted_at_by(it))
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
