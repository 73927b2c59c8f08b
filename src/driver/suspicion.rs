//! Signs that a running program was written for another model.

use super::Driver;
use crate::basic::{Program, Report};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::machine::{Machine, Model};

#[derive(Clone, Copy, Default)]
pub struct Suspicion {
    pub(super) model: Option<Model>,
    is_told: bool,
}

impl Suspicion {
    pub(super) fn end_frame(&mut self, machine: &Machine) {
        let mut writes = machine.devices.log.stray_writes.iter();
        self.model = self.model.or_else(|| writes.find_map(|&it| machine.model().hinted_at_by(it)));
    }

    /// The ROM calls another model's keyword nonsense.
    pub(super) fn at_report(&mut self, machine: &Machine) {
        let report = Report::current(machine);
        let Some(line) = report.line().filter(|_| report.code() == 'C') else { return };
        let program = Program::in_memory(machine).unwrap_or_default();
        let found = program.foreign_keywords(machine.model()).find(|it| it.line == line);
        self.model = found.map(|it| it.model).or(self.model);
    }
}

impl Driver {
    /// Another model, whose ports or keywords the program has tried to use.
    pub fn suspected_model(&self) -> Option<Model> {
        self.suspicion.model.filter(|_| !self.origin.names_its_model)
    }

    /// The notice of that, the first time that it is asked for.
    pub fn take_suspicion(&mut self) -> Option<Diagnostic> {
        let notice = self.suspicion_notice().filter(|_| !self.suspicion.is_told)?;
        self.suspicion.is_told = true;
        Some(notice)
    }

    pub fn suspicion_notice(&self) -> Option<Diagnostic> {
        let (model, own) = (self.suspected_model()?, self.model());
        let message = format!("it uses features of the {model} that this {own} lacks");
        let remedy = Remedy { setting: Setting::Machine(model), effect: "has them" };
        Some(
            Diagnostic::note(Code::Machine, message).in_file(&self.origin.name).with_remedy(remedy),
        )
    }
}
