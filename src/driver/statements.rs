//! Stopping between BASIC's statements, and changing a variable there.

use super::{Breakpoints, Driver, GiveUp, Outcome, Probes};
use crate::basic::{self, Constant, LineName, Value};
use crate::machine::{Hook, Keys};

/// Whether the machine stands just before a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Elsewhere,
    /// A breakpoint stopped it there.
    AtBreakpoint,
    /// It was run there only so that a variable could be set. That is no visit to the line yet.
    AtAssignment,
    /// A debugger has stopped it at this hook, which need not be a statement's.
    AtEvent(Hook),
}

impl Driver {
    pub fn line_number(&self, name: &LineName) -> Result<u16, String> {
        name.number(self.origin.listing.as_ref())
    }

    pub fn has_line(&self, number: u16) -> bool {
        self.program().is_some_and(|program| program.lines().any(|line| line.number == number))
    }

    pub fn is_at_breakpoint(&self) -> bool {
        self.standing == Standing::AtBreakpoint
    }

    /// Runs until the line is about to run. A stop that has been made there already does not count.
    pub fn run_to_line(&mut self, line: u16, most_frames: u64, probes: &mut Probes) -> Outcome {
        let breakpoints = Breakpoints::Lines([line].into());
        if self.standing == Standing::AtAssignment && breakpoints.stop_statement(&self.machine) {
            self.standing = Standing::AtBreakpoint;
            return Outcome::Met;
        }
        match self.run_to(breakpoints, most_frames, probes, |_| false) {
            Outcome::Breakpoint => Outcome::Met,
            other => other,
        }
    }

    /// Runs to where no statement is half done, so that [`Self::set_variable`] is safe.
    pub fn finish_statement(&mut self, most_frames: u64, probes: &mut Probes) -> Outcome {
        let outcome = self.run_to(Breakpoints::EveryStatement, most_frames, probes, |driver| {
            driver.standing != Standing::Elsewhere
                || driver.first_hook == Some(Hook::Statement)
                || driver.waiting().is_some()
                || driver.is_pausing()
        });
        if outcome != Outcome::Breakpoint {
            return outcome;
        }
        self.standing = Standing::AtAssignment;
        Outcome::Met
    }

    pub fn set_variable(&mut self, reference: &str, value: &Value) -> Result<(), String> {
        self.wake();
        basic::assign(&mut self.machine, reference, &Constant::of(value)?)
    }

    fn run_to(
        &mut self,
        breakpoints: Breakpoints,
        most_frames: u64,
        probes: &mut Probes,
        is_there: impl Fn(&Self) -> bool,
    ) -> Outcome {
        let others = std::mem::replace(&mut probes.breakpoints, breakpoints);
        let outcome =
            self.run_until(most_frames, GiveUp::WhenWaiting, probes, |it, _| is_there(it));
        probes.breakpoints = others;
        outcome
    }

    /// Holds keys from now, for the rest of this frame if it has begun and then for `frames` more.
    pub fn hold_for(&mut self, keys: Keys, frames: u64, probes: &mut Probes) -> Outcome {
        self.hold_keys(keys);
        if self.is_mid_frame {
            self.machine.devices.keys = keys;
        }
        let outcome = self.run_frames(frames + u64::from(self.is_mid_frame), probes);
        self.hold_keys(Keys::NONE);
        self.wake();
        outcome
    }
}
