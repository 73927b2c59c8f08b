//! What a debugger needs of a driver: stops at BASIC's events.

use super::statements::StoppedAt;
use super::{Driver, Fault, ending};
use crate::basic::{self, Constant, Expression, Report, StatementStart, Trail};
use crate::machine::Hook;

impl Driver {
    /// The hook at which [`super::Probes::follows_basic`] has stopped it.
    pub fn event(&self) -> Option<Hook> {
        if let StoppedAt::Event(hook) = self.stopped_at { Some(hook) } else { None }
    }

    /// The report that the ROM is about to print, or is printing.
    pub fn coming_report(&self) -> Option<&Report> {
        if let ending::End::Printing(report) = &self.ending.end { Some(report) } else { None }
    }

    /// The error or the crash that it has just stopped at.
    pub fn new_fault(&self) -> Option<Fault> {
        match self.event()? {
            Hook::Report => {
                self.coming_report().filter(|it| it.is_error()).cloned().map(Fault::Report)
            }
            Hook::Reset => self.fault(),
            _ => None,
        }
    }

    /// It must be at a statement.
    pub fn statement_start(&self) -> StatementStart {
        StatementStart::of(&self.machine)
    }

    /// `start` is that of the latest statement.
    pub fn evaluate(&self, start: &StatementStart, it: &Expression) -> Result<Constant, String> {
        basic::evaluate(&self.machine, start, it)
    }

    pub fn trail(&self, start: &StatementStart) -> Trail {
        Trail::during(&self.machine, start)
    }

    /// A byte as the processor sees it, whatever bank is paged in.
    pub fn peek_as_cpu(&self, address: u16) -> u8 {
        self.machine.peek(address)
    }

    /// Four bytes, which is the length of the longest instruction.
    pub fn code_at(&self, address: u16) -> [u8; 4] {
        [0, 1, 2, 3].map(|offset| self.peek_as_cpu(address.wrapping_add(offset)))
    }

    /// Whether an address is in the ROM, or in the paging routines that a ROM keeps in RAM.
    pub fn is_system_code(&self, address: u16) -> bool {
        let routines = self.model().rom().editor.map(|it| it.signature.0..it.latch_copies.0);
        self.machine.memory.is_system_code(address)
            || routines.is_some_and(|it| it.contains(&address))
    }
}
