//! A log of the statements that run, and of the values that they assign.

use std::fmt::Write;

use crate::basic::{self, Place, Report, Variables, sysvar};
use crate::machine::{Hook, Machine};

#[derive(Default)]
pub struct Trace {
    /// To be drained as it grows.
    pub text: String,
    /// What the running statement assigns to, and the variables before it.
    assignment: Option<(Vec<String>, Variables)>,
}

impl Trace {
    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        match hook {
            Hook::Report if Report::current(machine).is_error() => self.assignment = None,
            Hook::Report => self.log_values(machine),
            Hook::Statement => {
                self.log_values(machine);
                self.log_statement(machine);
            }
            _ => {}
        }
    }

    fn log_statement(&mut self, machine: &Machine) {
        let [start, next_line] = [sysvar::CH_ADD, sysvar::NXTLIN].map(|at| machine.peek_word(at));
        let bytes = machine.basic_memory().between(start, next_line.saturating_sub(1));
        let statement = basic::write_statement(&bytes, machine.model());
        let _ = writeln!(self.text, "{} {statement}", Place::current(machine));
        let names = Some(basic::assigned_names(&bytes)).filter(|names| !names.is_empty());
        self.assignment = names.map(|names| (names, Variables::in_memory(machine)));
    }

    fn log_values(&mut self, machine: &Machine) {
        let Some((mut names, before)) = self.assignment.take() else { return };
        names.dedup();
        let after = Variables::in_memory(machine);
        for value in names.iter().flat_map(|name| after.assigned(name, &before)) {
            let _ = writeln!(self.text, "    {value}");
        }
    }
}
