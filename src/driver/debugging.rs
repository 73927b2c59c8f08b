//! What a debugger needs of a driver: stops at BASIC's events.

use super::statements::StoppedAt;
use super::{Driver, Fault, ending};
use crate::basic::Report;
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

    /// Whether an address is in the ROM, or in the paging routines that a ROM keeps in RAM.
    pub fn is_system_code(&self, address: u16) -> bool {
        let routines = self.model().rom().editor.map(|it| it.signature.0..it.latch_copies.0);
        self.machine.memory.is_system_code(address)
            || routines.is_some_and(|it| it.contains(&address))
    }
}
