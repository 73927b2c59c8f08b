//! Ways of watching a run. One that is not asked for costs nothing.

use std::collections::BTreeSet;

use super::{Printout, Profile, Tones, Trace};
use crate::basic::{Place, console};
use crate::machine::{Hook, Hooks, Machine, Stop};
use crate::z80::CrossCheck;

#[derive(Default)]
pub struct Probes {
    pub breakpoints: Breakpoints,
    /// It also stops at every statement, USR, report and reset.
    pub follows_basic: bool,
    /// The blocks that SAVE has made, to be drained as they come.
    pub saved: Option<Vec<Vec<u8>>>,
    pub printout: Option<Printout>,
    pub profile: Option<Profile>,
    pub trace: Option<Trace>,
    pub tones: Option<Tones>,
    pub cross_check: Option<Box<CrossCheck>>,
    /// The first difference that the cross-check could not explain.
    pub difference: Option<String>,
}

/// Places at which a run stops, even in the middle of a frame.
#[derive(Clone, Debug, Default)]
pub enum Breakpoints {
    #[default]
    None,
    EveryStatement,
    /// Before the first statement of each of these lines.
    Lines(BTreeSet<u16>),
    EveryInstruction,
    Addresses(BTreeSet<u16>),
}

impl Breakpoints {
    pub(super) fn stop_statement(&self, machine: &Machine) -> bool {
        let Place { line, statement } = Place::current(machine);
        console::is_running(machine)
            && match self {
                Self::EveryStatement => true,
                Self::Lines(lines) => statement == 1 && line.is_some_and(|it| lines.contains(&it)),
                _ => false,
            }
    }

    fn stop_address(&self, address: u16) -> bool {
        matches!(self, Self::EveryInstruction)
            || matches!(self, Self::Addresses(addresses) if addresses.contains(&address))
    }
}

impl Probes {
    pub(super) fn hooks(&self, hooks: Hooks) -> Hooks {
        let prints = self.printout.is_some();
        let follows_statements = prints
            || self.follows_basic
            || self.profile.is_some()
            || self.trace.is_some()
            || matches!(self.breakpoints, Breakpoints::EveryStatement | Breakpoints::Lines(_));
        let hooks = hooks.with(Hook::Statement, follows_statements);
        hooks.with(Hook::Print, prints).with(Hook::SerialPrint, prints)
    }

    pub(super) fn stop_event(&self, hook: Hook, machine: &Machine) -> bool {
        self.follows_basic
            && (matches!(hook, Hook::Usr | Hook::Report | Hook::Reset)
                || hook == Hook::Statement && console::is_running(machine))
    }

    pub(super) fn run(&mut self, machine: &mut Machine, hooks: Hooks) -> Stop {
        let Self { breakpoints, cross_check, difference, .. } = self;
        let watches_addresses =
            matches!(breakpoints, Breakpoints::EveryInstruction | Breakpoints::Addresses(_));
        if cross_check.is_none() && !watches_addresses {
            return machine.run(hooks);
        }
        machine.run_stepwise(hooks, &|address| breakpoints.stop_address(address), &mut |step| {
            if let Some(check) = cross_check.as_mut().filter(|_| difference.is_none()) {
                *difference = check.compare(step).err();
            }
        })
    }

    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        if hook == Hook::Statement && !console::is_running(machine) {
            return;
        }
        if let Some(printout) = &mut self.printout {
            printout.at_hook(hook, machine);
        }
        if let Some(profile) = &mut self.profile {
            profile.at_hook(hook, machine);
        }
        if let Some(trace) = &mut self.trace {
            trace.at_hook(hook, machine);
        }
    }

    pub(super) fn take_saved(&mut self, machine: &mut Machine) {
        if let Some(saved) = &mut self.saved {
            saved.extend(machine.devices.deck.take_saved());
        }
    }

    pub(super) fn end_frame(&mut self, machine: &mut Machine) {
        self.take_saved(machine);
        if let Some(tones) = &mut self.tones {
            tones.listen(machine);
        }
        if let Some(profile) = &mut self.profile {
            profile.charge(machine.now());
        }
    }
}
