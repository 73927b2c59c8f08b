//! Stopping between BASIC's statements, and changing a variable there.

use super::{Breakpoints, Driver, GiveUp, Outcome, Probes};
use crate::basic::LineName;
use crate::error::Result;
use crate::machine::{Hook, Keys};

/// Whether the machine stands just before a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoppedAt {
    Elsewhere,
    /// A breakpoint stopped it there.
    Breakpoint,
    /// A breakpoint stopped it before an instruction.
    Address,
    /// It was run there only to look at a value or to set one. That is no visit to the line yet.
    Statement,
    /// A debugger has stopped it at this hook, which need not be a statement's.
    Event(Hook),
}

impl Driver {
    pub fn line_number(&self, name: &LineName) -> Result<u16> {
        name.number(self.origin.listing.as_ref())
    }

    pub fn has_line(&self, number: u16) -> bool {
        self.program().is_some_and(|program| program.lines().any(|line| line.number == number))
    }

    pub fn is_at_breakpoint(&self) -> bool {
        matches!(self.stopped_at, StoppedAt::Breakpoint | StoppedAt::Address)
    }

    /// Runs until the line is about to run. A stop that has been made there already does not count.
    pub fn run_to_line(&mut self, line: u16, most_frames: u64, probes: &mut Probes) -> Outcome {
        let breakpoints = Breakpoints::Lines([line].into());
        let outcome = self.watch(breakpoints.clone(), most_frames, probes, |it| {
            it.stopped_at == StoppedAt::Statement
                && breakpoints.stop_statement(&it.machine, &it.origin)
        });
        if outcome == Outcome::Met {
            self.stopped_at = StoppedAt::Breakpoint;
        }
        outcome
    }

    /// Runs to where no statement is half done, so that a variable can be set.
    pub fn finish_statement(&mut self, most_frames: u64, probes: &mut Probes) -> Outcome {
        self.watch(Breakpoints::EveryStatement, most_frames, probes, |driver| {
            !matches!(
                driver.stopped_at,
                StoppedAt::Elsewhere | StoppedAt::Address | StoppedAt::Event(Hook::Usr)
            ) || driver.first_hook == Some(Hook::Statement)
                || driver.waiting().is_some()
                || driver.is_pausing()
        })
    }

    /// Runs until `holds`, which is asked now, after each frame, and at each of the breakpoints.
    pub fn watch(
        &mut self,
        breakpoints: Breakpoints,
        most_frames: u64,
        probes: &mut Probes,
        mut holds: impl FnMut(&Self) -> bool,
    ) -> Outcome {
        let last = self.frames.saturating_add(most_frames);
        let others = std::mem::replace(&mut probes.breakpoints, breakpoints);
        let mut run = |driver: &mut Self| {
            driver.run_until(last - driver.frames, GiveUp::WhenWaiting, probes, |it, _| holds(it))
        };
        let mut outcome = run(self);
        while outcome == Outcome::Breakpoint {
            if self.stopped_at == StoppedAt::Breakpoint {
                self.stopped_at = StoppedAt::Statement;
            }
            outcome = run(self);
        }
        probes.breakpoints = others;
        outcome
    }

    /// Holds keys from now, for the rest of this frame if it has begun and then for `frames` more.
    pub fn hold_for(&mut self, keys: Keys, frames: u64, probes: &mut Probes) -> Outcome {
        self.typist.forced = keys;
        if self.is_mid_frame {
            self.machine.devices.keys = keys;
        }
        let outcome = self.run_frames(frames + u64::from(self.is_mid_frame), probes);
        self.typist.forced = Keys::NONE;
        self.activity.wake();
        outcome
    }
}
